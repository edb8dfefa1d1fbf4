"""Keeping a project's folder tidy while its reviews change, whatever goes wrong."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from lager_core.errors import LagerError
from lager_core.files import PARTIAL_PREFIX, discard
from lager_core.project.project import DATABASE, Project

_SHARD = "[0-9a-f]" * 16


@contextmanager
def changing_reviews(project: Project) -> Iterator[None]:
    """One change at a time. Shards that the database does not list go, before (after a crash) and afterwards."""
    with project.lock("reviews"):
        if not Project.exists(project.folder):
            raise LagerError(f"{project.folder} was removed while this import waited. Import the file again.")
        _clear_strays(project)
        try:
            yield
        finally:
            with suppress(LagerError, OSError):  # the next change tries again
                if Project.exists(project.folder):
                    _clear_strays(project)


@contextmanager
def opened_or_created(target: Project | str | os.PathLike[str]) -> Iterator[Project]:
    """The project, held for `changing_reviews`. One that was created for a block that fails is removed again."""
    folder = target.folder if isinstance(target, Project) else Path(target).expanduser().resolve()
    if Project.exists(folder):
        with changing_reviews(project := target if isinstance(target, Project) else Project(folder)):
            yield project
        return
    if folder.is_file():
        raise LagerError(f"{folder} is a file. Name the project's folder first, then the file to import.")
    if any((folder / "reviews").glob(f"{_SHARD}.parquet")) and not Project.exists(folder):
        raise LagerError(f"{folder} holds reviews, but its {DATABASE} is gone. Restore it, or use another folder.")
    parts = [folder / name for name in ("reviews", "rejected", "cache")]
    made = [path for path in (*parts, folder, *folder.parents) if not path.exists()]
    with ExitStack() as undo:
        undo.callback(_remove_folders, folder, made)
        project = Project(folder, create=True)
        with changing_reviews(project), ExitStack() as undo_database:
            undo_database.callback(_remove_if_empty, project)
            yield project
            undo_database.pop_all()
        undo.pop_all()


def _remove_if_empty(project: Project) -> None:
    """Another import may have got there first."""
    if project.corpus.shards or project.aspects.all():
        return
    _clear_strays(project)
    project.database.close()
    for ending in ("", "-wal", "-shm"):
        (project.folder / f"{DATABASE}{ending}").unlink(missing_ok=True)


def _remove_folders(folder: Path, made: list[Path]) -> None:
    if Project.exists(folder):
        return
    for path in made:
        if path.parent == folder:
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(OSError):  # no longer empty
                path.rmdir()


def _clear_strays(project: Project) -> None:
    with project.database.transaction():  # waits for a change that is yet to be committed
        listed = {shard.name for shard in project.corpus.shards}
    for pattern in (f"{_SHARD}.parquet", f"{PARTIAL_PREFIX}*"):
        discard(path for path in (project.folder / "reviews").glob(pattern) if path.stem not in listed)
    for path in (project.cache / "shards").glob(_SHARD):
        if path.name not in listed:
            shutil.rmtree(path, ignore_errors=True)
