"""A team labelling while the model retrains: `python -m benchmarks.load [PROJECT]`.

Some annotators are real browsers. The others make the labeller's requests from threads.
"""

import json
import random
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import polars as pl
import psutil
import typer
from playwright.sync_api import Page

from benchmarks.serving import Served, chromium, labeller, served, spread, wait_until_saved
from lager_core.project.site import identity

# From each key to the server's word that its label is on disk.
_STOPWATCH = """
window.delays = [];
const plainFetch = window.fetch;
window.fetch = async (url, options) => {
  const response = await plainFetch(url, options);
  const stored = `${url}`.endsWith("/save") && response.ok ? JSON.parse(options.body).entries : [];
  delays.push(...stored.map(({ at }) => Date.now() - at));
  return response;
};
"""


class Client:
    """Any failed request ends the benchmark."""

    def __init__(self, server: Served, name: str) -> None:
        self._server, self._sender = server, {"project": identity(server.project), "annotator": name}
        self._web = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
        self._web.open(server.invitation(name)).close()
        self._known: dict[str, str] = {}
        self._sentences: list[dict[str, Any]] = []
        self.fetch_desk()

    def call(self, action: str, **body: Any) -> dict[str, Any]:
        with self._web.open(f"{self._server.url}api/{action}", json.dumps(self._sender | body).encode()) as response:
            return json.load(response)

    def fetch_desk(self) -> dict[str, Any]:
        desk = self.call("desk", known=self._known, reopen=[])
        for card in desk["cards"]:
            if card["id"] not in self._known:
                self._sentences += [{"review": card["id"], **sentence} for sentence in card["sentences"]]
            self._known[card["id"]] = card["version"]
        return desk

    def label(self, times: list[float]) -> list[float]:
        """A key at each time, however late the last answer was. Returns each label's delay in milliseconds."""
        delays: list[float] = []
        with ThreadPoolExecutor(1) as background:
            fetches = []
            while len(delays) < len(times):
                time.sleep(max(0, times[len(delays)] - time.monotonic()))
                due = [at for at in times[len(delays) :] if at <= time.monotonic()]
                sentences = [self._sentences.pop(0) for _ in due]
                entry = {"client": self._sender["annotator"], "kind": "label", "aspect": 1}
                entries = [entry | sentence | {"seq": len(delays) + n} for n, sentence in enumerate(sentences)]
                assert self.call("save", entries=entries) == {"refused": []}
                delays += [1000 * (time.monotonic() - at) for at in due]
                if sentences and sentences[0]["review"] != self._sentences[0]["review"]:
                    fetches.append(background.submit(self.fetch_desk))
        for fetch in fetches:
            fetch.result()
        return delays


def main(
    project: Annotated[Path | None, typer.Argument()] = None,
    annotators: int = 20,
    browsers: int = 3,
    rate: float = 3,
    seconds: int = 30,
) -> None:
    """The project is copied, not changed."""
    with served(project) as server, chromium() as browser, ThreadPoolExecutor(annotators + 1) as threads:
        pages = [labeller(browser, server, f"simulated browser {n}", _STOPWATCH) for n in range(browsers)]
        clients = [Client(server, f"simulated client {n}") for n in range(annotators - browsers)]
        lead, before = Client(server, "simulated trainer"), server.project.labels.last_id()
        start, rng, count = time.monotonic() + 1, random.Random(0), round(rate * seconds)
        offsets = [rng.random() for _ in range(annotators)]
        schedules = [[start + (offset + n) / rate for n in range(count)] for offset in offsets]
        idle = sum(psutil.Process(server.pid).cpu_times()[:2])
        training = threads.submit(lambda: list(_keep_training(lead, lambda: time.monotonic() < start + seconds)))
        labelling = [threads.submit(client.label, times) for client, times in zip(clients, schedules, strict=False)]
        in_browsers = _type(pages, schedules[len(clients) :])
        delays = in_browsers + [delay for each in labelling for delay in each.result()]
        stored = server.project.labels.history().filter(pl.col("id") > before)
        result = {"annotators": annotators, "browsers": browsers, "sent": annotators * count, "stored": len(stored)}
        result |= {"distinct": stored.n_unique(["annotator", "review_id", "start"]), "retrains": len(training.result())}
        result["server_cpu_seconds"] = round(sum(psutil.Process(server.pid).cpu_times()[:2]) - idle, 1)
        print(json.dumps(result | spread(delays) | {"in_browsers": spread(in_browsers) if pages else None}))


def _type(pages: list[Page], schedules: list[list[float]]) -> list[float]:
    for at, number in sorted((at, number) for number, times in enumerate(schedules) for at in times):
        time.sleep(max(0, at - time.monotonic()))
        pages[number].keyboard.press("1")
    for page in pages:
        wait_until_saved(page)
    return [delay for page in pages for delay in page.evaluate("delays")]


def _keep_training(client: Client, going: Callable[[], bool]) -> Iterator[None]:
    """Start a run whenever none is under way, and yield for each."""
    while going():
        status = client.fetch_desk()["training"]
        assert status.get("state") != "failed", status["stage"]
        if status.get("state") != "running":
            client.call("retrain")
            yield
        time.sleep(0.25)


if __name__ == "__main__":
    typer.run(main)
