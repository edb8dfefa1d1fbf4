"""Lager beside its peers, in one run: `python -m benchmarks.speed REVIEWS.parquet LABELS.csv [import options]`.

The LDA peer needs `pip install tomotopy`. The encoder should already be downloaded.
"""

import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.serving import chromium, labeller, served, wait_until_saved
from benchmarks.timing import Cost, lager, report, run

NEW_LABELS = 50


def main(reviews: str, labels: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, old, new, out = (Path(scratch, name) for name in ("project", "old.csv", "new.csv", "out.parquet"))
        table = pl.read_csv(labels, infer_schema=False)
        table[:-NEW_LABELS].write_csv(old)
        table[-NEW_LABELS:].write_csv(new)
        peers = {"script": run("benchmarks.peers", "script", reviews, labels, out)}
        peers["lda"] = run("benchmarks.peers", "lda", reviews)

        def beside(peer: str, work: str, cost: Cost) -> None:
            theirs = peers[peer].seconds
            report(work, **cost._asdict(), peer=peer, peer_seconds=theirs, times_faster=round(theirs / cost.seconds, 1))

        beside("script", "import", lager("import", folder, reviews, *options))
        lager("labels", "import", folder, old)
        beside("lda", "first training", lager("train", folder))
        beside("script", "retrain, click to suggestions", Cost(_retrain_in_the_browser(folder), 0))
        lager("labels", "import", folder, new)
        beside("script", "lager train again", lager("train", folder))
        beside("script", "predict to Parquet", lager("predict", folder, "--out", out))
        beside("lda", "the paper's model", lager("train", folder, "--model", "paper"))


def _retrain_in_the_browser(folder: Path) -> float:
    """Until the Label page holds reviews with the new version's suggestions."""
    with served(folder) as server, chromium() as browser:
        page = labeller(browser, server, "simulated typist")
        pressed = 0
        while pressed < NEW_LABELS or not page.locator(".labeller li[data-state=suggested]").count():
            page.keyboard.press(str(1 + pressed % 2), delay=50)
            pressed += 1
        wait_until_saved(page)
        button = page.get_by_role("button", name="new labels")
        started = time.perf_counter()
        with page.expect_response(lambda reply: "/api/desk" in reply.url and _suggests(reply.json(), "2")):
            button.click()
        return round(time.perf_counter() - started, 2)


def _suggests(desk: dict, version: str) -> bool:
    return any(card.get("version") == version for card in desk.get("cards", []))


if __name__ == "__main__":
    main(*sys.argv[1:])
