"""The background process of `jobs`: requests come on stdin and progress leaves on stdout, as JSON lines."""

import importlib
import json
import os
import pkgutil
import queue
import sys
import threading
import traceback
from typing import Any

from lager_core import progress
from lager_core.errors import LagerError
from lager_core.project.project import Project


def main() -> None:
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    replies, sys.stdout = sys.stdout, sys.stderr

    def listen() -> None:
        for line in sys.stdin:
            requests.put(json.loads(line))
        os._exit(0)  # the app has gone, however it went: leave no orphan

    def reply(state: str, stage: str, done: float | None = None) -> None:
        try:
            print(json.dumps({"state": state, "stage": stage, "done": done}), file=replies, flush=True)
        except OSError:
            os._exit(0)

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


if __name__ == "__main__":
    main()
