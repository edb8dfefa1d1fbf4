"""A real server and a real browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds; only a failure waits this long
NO_BROWSER = "No browser. Put Chromium on PATH, or run `playwright install chromium`."

expect.set_options(timeout=PATIENCE * 1000)


class Server:
    """`lager serve` in a process of its own, on a free port. A `launcher` is another module, up to its port option."""

    def __init__(self, folder, arguments, log, launcher=None):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        launcher = launcher or ["lager_core", "serve", str(folder), "--port"]
        self.command = [sys.executable, "-m", *launcher, str(self.port), *arguments]
        self.environment = {"LAGER_ENCODER": "off", "LAGER_FOLDER": str(folder)}
        self.log = log
        self.process = None

    def start(self):
        with self.log.open("w") as log:
            environment = os.environ | self.environment
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, cwd=ROOT, env=environment)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return direct.open(f"{self.url}/_stcore/health").close()
            except OSError:
                time.sleep(0.05)
        pytest.fail(f"The server did not start:\n{self.console}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def console(self):
        return self.log.read_text("utf-8")

    @property
    def lead_link(self):
        return re.search(r"http\S+\?invite=\S+", self.console)[0]


@pytest.fixture
def serve(tmp_path_factory):
    """`serve(folder, *options)` starts a server that lasts until the test ends."""
    yield from _servers(tmp_path_factory)


@pytest.fixture(scope="module")
def serve_for_module(tmp_path_factory):
    yield from _servers(tmp_path_factory)


def _servers(tmp_path_factory):
    started = []

    def serve(folder, *arguments, launcher=None):
        started.append(Server(folder, arguments, tmp_path_factory.mktemp("server") / "console.txt", launcher))
        started[-1].start()
        return started[-1]

    yield serve
    for server in started:
        server.kill()
    for server in started:
        assert "Traceback" not in server.console, server.console


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        candidates = [*map(shutil.which, ("chromium", "chromium-browser")), playwright.chromium.executable_path]
        found = next((path for path in candidates if path and Path(path).exists()), None)
        if found is None:
            (pytest.fail if os.environ.get("LAGER_REQUIRE_BROWSER") == "1" else pytest.skip)(NO_BROWSER)
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """`new_page()` is another person's browser: it has its own cookies and storage."""
    contexts = []

    def new_page(**options):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}, **options))
        contexts[-1].set_default_timeout(PATIENCE * 1000)
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
