"""Every page and command on a copy of a trained project: `python -m benchmarks.pages [PROJECT]`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.serving import chromium, running, served
from benchmarks.timing import lager, report
from lager_core import Project
from lager_core.project import refreshing, scoring

PAGES = [
    "Overview",
    "Agreement",
    "Adjudicate",
    "Train",
    "Lexicons",
    "Items",
    "Ratings",
    "Data",
    "Team",
    "Label",
    "Reviews",
]
SEARCHES = ["good", "not clean", '"a bit"', "th*"]
_RUNS = """() => {
  const app = document.querySelector("[data-test-script-state]");
  window.finished = new Promise((resolve) => {
    const check = () => app.dataset.testScriptState === "notRunning" && resolve();
    new MutationObserver(check).observe(app, { attributeFilter: ["data-test-script-state"] });
  });
}"""


def seconds(page: Page, action: Callable[[], object]) -> float:
    """From the action until the page's script has run and the browser has its result."""
    page.evaluate(_RUNS)
    started = time.perf_counter()
    action()
    page.evaluate("finished")
    taken = round(time.perf_counter() - started, 2)
    page.wait_for_timeout(500)
    return taken


def start_up(browser: Browser, project: Project) -> float:
    """From the command until Overview shows its figures, in a browser with an empty cache."""
    with browser.new_page() as page:
        started = time.perf_counter()
        with running(project) as server:
            page.goto(server.url)
            page.locator(".lg-figures").first.wait_for()
            return round(time.perf_counter() - started, 2)


def main(folder: str | None = None) -> None:
    def fill_caches(project: Project) -> None:
        refreshing.refresh(project)
        scoring.score(project)

    with chromium() as browser, served(Path(folder) if folder else None, fill_caches) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        page.goto(server.invitation("simulated lead", "lead"))
        page.locator(".lg-figures").first.wait_for()
        page.wait_for_timeout(2000)
        links = {
            name: page.get_by_test_id("stSidebarNav").get_by_text(name, exact=True) for name in PAGES[1:] + PAGES[:1]
        }
        first = {name: seconds(page, link.click) for name, link in links.items()}
        for name, link in links.items():
            report(f"page {name}", first_seconds=first[name], seconds=seconds(page, link.click))
        seconds(page, links["Reviews"].click)
        for words in SEARCHES:
            page.get_by_role("searchbox").fill(words)
            report(f"search {words}", seconds=seconds(page, lambda: page.keyboard.press("Enter")))
        report("server", mb=psutil.Process(server.pid).memory_info().rss // 2**20)
        page.close()
        report("start to a usable page", seconds=median(start_up(browser, server.project) for _ in range(5)))
        copy, out = server.project.folder, server.project.folder.parent
        for command in (
            ["--help"],
            ["agreement", copy],
            ["labels", "export", copy, out / "labels.csv"],
            ["labels", "import", copy, out / "labels.csv"],
            ["lexicon", copy, "--out", out / "lexicon.csv"],
            ["report", copy, "--out", out / "report.html"],
            ["train", copy],
            ["predict", copy, "--out", out / "predictions.parquet"],
            ["backup", copy, out / "backup"],
        ):
            report(" ".join(word for word in command[:2] if isinstance(word, str)), **lager(*command)._asdict())


if __name__ == "__main__":
    main(*sys.argv[1:])
