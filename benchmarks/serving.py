"""A server on a scratch copy of a project, and browsers on its Label page."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from annotations.accounts import Role
from lager_core import Project
from lager_core.project.backup import backup
from lager_core.project.sample import create_sample
from lager_core.project.site import Site

MARKED = ".labeller li[aria-current=true]"


@dataclass(frozen=True)
class Served:
    project: Project
    url: str
    pid: int

    def invitation(self, name: str, role: Role = "annotator") -> str:
        folder = self.project.folder
        return f"{self.url}?invite={Site(folder).accounts(folder).invite(name, role)}"


@contextmanager
def served(folder: Path | None, prepare: Callable[[Project], None] | None = None) -> Iterator[Served]:
    """With sign-in. With no folder, the synthetic sample."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = Path(scratch, "project")
        project = Project(backup(Project(folder), copy)) if folder else create_sample(copy)
        if folder and (folder / "cache").is_dir():
            shutil.copytree(folder / "cache", project.cache, dirs_exist_ok=True)
        if prepare:
            prepare(project)
        with running(project, "--team") as server:
            yield server


@contextmanager
def running(project: Project, *options: str) -> Iterator[Served]:
    command = [sys.executable, "-m", "lager_core", "serve", os.fspath(project.folder), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            yield Served(project, url, server.pid)
        finally:
            server.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def labeller(browser: Browser, server: Served, name: str, script: str = "") -> Page:
    """`script` runs before any of the page's own."""
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(120_000)
    page.add_init_script(script)
    page.goto(server.invitation(name))
    page.wait_for_selector(MARKED)
    return page


def wait_until_saved(page: Page) -> None:
    page.wait_for_selector(".labeller .saving[data-state=saved]")


def spread(milliseconds: list[float]) -> dict[str, float]:
    return dict(
        zip(
            ("median_ms", "p95_ms", "max_ms"), np.percentile(milliseconds, [50, 95, 100]).round(1).tolist(), strict=True
        )
    )
