"""Long work in a background process, so that labelling stays quick and a crash harms nothing.

A job is a module-level function of a project and JSON options. Whatever it makes, it stores itself.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from lager_core.project.project import Project


@dataclass(frozen=True)
class Status:
    state: Literal["running", "done", "failed", "cancelled"]
    stage: str = "Starting"  # or what went wrong
    done: float | None = None


@dataclass
class _Job:
    worker: "subprocess.Popen[str]"
    status: Status


_guard = threading.Lock()
_jobs: dict[tuple[Path, str], _Job] = {}
_occasions: dict[tuple[Path, str], Hashable] = {}
_idle: list["subprocess.Popen[str]"] = []


def start(project: Project, name: str, function: Callable[..., object], **options: Any) -> None:
    """Run `function(project, **options)`, unless the project's job of this name is still running."""
    request = {"folder": str(project.folder), "function": f"{function.__module__}:{function.__name__}"}
    with _guard:
        if is_running(project, name):
            return
        _idle[:] = [worker for worker in _idle if worker.poll() is None]
        job = _jobs[project.folder, name] = _Job(_idle.pop() if _idle else _spawn(), Status("running"))
    threading.Thread(target=_follow, args=(job, request | {"options": options}), daemon=True).start()


def start_once(project: Project, name: str, function: Callable[..., object], occasion: Hashable) -> None:
    """`start`, unless it failed or was cancelled on this same occasion: a page may ask on every visit."""
    found = status(project, name)
    if (
        found is None
        or found.state == "done"
        or (found.state != "running" and _occasions.get((project.folder, name)) != occasion)
    ):
        _occasions[project.folder, name] = occasion
        start(project, name, function)


def status(project: Project, name: str) -> Status | None:
    job = _jobs.get((project.folder, name))
    return job.status if job else None


def is_running(project: Project, name: str) -> bool:
    return (found := status(project, name)) is not None and found.state == "running"


def cancel(project: Project, name: str) -> None:
    with _guard:
        if is_running(project, name):
            job = _jobs[project.folder, name]
            job.status = Status("cancelled", "Cancelled")
            job.worker.kill()


def warm_up() -> None:
    """Have a worker ready, so that the next job doesn't wait for imports."""
    with _guard:
        if not _idle:
            _idle.append(_spawn())


def _spawn() -> "subprocess.Popen[str]":
    """In this working folder, so that relative paths mean the same. -P imports nothing from that folder."""
    command = [sys.executable, "-P", "-m", "lager_core.project.worker"]
    root = str(Path(__file__).parents[2])  # the same Lager as this one, installed or not
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env=environment)


def _follow(job: _Job, request: dict[str, Any]) -> None:
    worker = job.worker
    assert worker.stdin and worker.stdout
    last = Status("failed", "The background process stopped before it was done.")
    try:
        print(json.dumps(request), file=worker.stdin, flush=True)
        for line in worker.stdout:
            if (update := Status(**json.loads(line))).state != "running":
                last = update
                break
            with _guard:
                job.status = replace(update, state=job.status.state)
    except (OSError, ValueError):
        pass
    with _guard:
        if job.status.state == "running":
            job.status = last
        if job.status.state == "done" and not _idle:
            _idle.append(worker)
            return
    worker.kill()
    worker.communicate()
