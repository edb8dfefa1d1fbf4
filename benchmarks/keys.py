"""From a key to the next sentence on screen, in a real browser: `python -m benchmarks.keys [PROJECT]`."""

import json
import time
from pathlib import Path
from typing import Annotated

import psutil
import typer

from benchmarks.serving import MARKED, chromium, labeller, served, spread, wait_until_saved

# From the browser's stamp on the key to the end of the first frame in which another sentence is marked.
_STOPWATCH = f"""
window.delays = [];
addEventListener("keydown", ({{ timeStamp }}) => {{
  const marked = () => document.querySelector("{MARKED}");
  const before = marked();
  const frame = () => {{
    if (!marked() || marked() === before) return requestAnimationFrame(frame);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => delays.push(performance.now() - timeStamp);
    channel.port2.postMessage(null);
  }};
  requestAnimationFrame(frame);
}}, true);
"""


def main(project: Annotated[Path | None, typer.Argument()] = None, keys: int = 600, rate: float = 20) -> None:
    """Presses keys at a fixed rate, whatever the page shows. The project is copied, not changed."""
    with served(project) as server, chromium() as browser:
        page = labeller(browser, server, "simulated typist", script=_STOPWATCH)
        before, start = len(server.project.labels.history()), time.monotonic()
        for number in range(keys):
            time.sleep(max(0, start + number / rate - time.monotonic()))
            page.keyboard.press(str(number % 2))
        seconds = time.monotonic() - start
        page.wait_for_function(f"delays.length === {keys}")
        wait_until_saved(page)
        stored = len(server.project.labels.history()) - before
        result = {"keys": keys, "keys_a_second": round(keys / seconds, 1), "stored": stored}
        memory = {"server_mb": psutil.Process(server.pid).memory_info().rss // 2**20}
        print(json.dumps(result | spread(page.evaluate("delays")) | memory))


if __name__ == "__main__":
    typer.run(main)
