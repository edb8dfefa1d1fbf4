"""The background process of `jobs`: requests come on stdin and progress leaves on stdout, as JSON lines."""

import importlib
import json
import os
import pkgutil
import queue
import signal
import sys
import threading
import traceback
from typing import Any, TextIO

from lager_core import progress
from lager_core.errors import LagerError
from lager_core.project.project import Project


def main() -> None:
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    lines, replies = _private_pipes()

    def listen() -> None:
        for line in lines:
            requests.put(json.loads(line))
        os._exit(0)  # the app has gone, however it went: leave no orphan

    def reply(state: str, stage: str, done: float | None = None) -> None:
        try:
            print(json.dumps({"state": state, "stage": stage, "done": done}), file=replies, flush=True)
        except OSError:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app, and this process ends with it
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=listen, daemon=True).start()
    importlib.import_module("lager_core.project.learner")  # while nobody waits
    while request := requests.get():
        try:
            with progress.watched_by(lambda stage, done: reply("running", stage, done)):
                pkgutil.resolve_name(request["function"])(Project(request["folder"]), **request["options"])
            reply("done", "Done", 1)
        except (LagerError, OSError) as error:
            reply("failed", str(error))
        except Exception as error:
            traceback.print_exc()
            reply("failed", f"Something went wrong ({error!r}). The console has the details.")


def _private_pipes() -> tuple[TextIO, TextIO]:
    """Take stdin and stdout out of the libraries' reach.

    On Windows, importing SciPy hangs while another thread waits on stdin. And whatever is printed is no reply.
    """
    pipes = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


if __name__ == "__main__":
    main()
