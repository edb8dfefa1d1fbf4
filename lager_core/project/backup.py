"""Copies of a project, taken while people go on working in it."""

import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from lager_core.errors import LagerError
from lager_core.files import PARTIAL_PREFIX, move
from lager_core.project.project import DATABASE, Project

SAFEGUARDS = 10  # the automatic backups that are kept


def backup(project: Project, out: str | os.PathLike[str]) -> Path:
    """Make `out` a project of its own, with the same reviews, labels, team and models: whole, or not at all."""
    out = Path(out).expanduser().resolve()
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise LagerError(f"{out} already exists. Name a new folder for the backup.")
    _copy(project, out, link=False)
    return out


def safeguard(project: Project, reason: str) -> Path:
    """Back up into the project's `backups` folder. Call it before a destructive edit, outside its transaction."""
    folder = project.folder / "backups"
    slug = "-".join("".join(letter if letter.isalnum() else " " for letter in reason).split())[:40]
    out = folder / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{time.time_ns() % 10**9:09}-{slug}"
    _copy(project, out, link=True)
    for old in sorted(folder.glob("[0-9]*"))[:-SAFEGUARDS]:
        shutil.rmtree(old, ignore_errors=True)
    return out


def _copy(project: Project, out: Path, link: bool) -> None:
    scratch = out.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex[:8]}")
    scratch.mkdir(parents=True)
    try:
        with project.lock("reviews"):
            project.database.copy_to(scratch / DATABASE)
            for shard in project.corpus.shards:
                _copy_file(project.folder, shard.path.relative_to(project.folder), scratch, link)
        for path in sorted(project.folder.glob("models/*/*/[!.]*")):
            with suppress(FileNotFoundError):  # an old version, pruned just now
                _copy_file(project.folder, path.relative_to(project.folder), scratch, link)
        if out.exists():
            out.rmdir()
        move(scratch, out)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _copy_file(source: Path, path: Path, target: Path, link: bool) -> None:
    (target / path).parent.mkdir(parents=True, exist_ok=True)
    if link:
        with suppress(OSError):  # these files never change, so a link is as good as a copy where the disk has links
            return (target / path).hardlink_to(source / path)
    shutil.copyfile(source / path, target / path)
    return None
