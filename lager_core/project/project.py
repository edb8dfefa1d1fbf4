import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from annotations.database import Database
from annotations.store import Annotations
from lager_core import progress
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.shard import Shard
from lager_core.errors import LagerError
from lager_core.project import settings
from lager_core.project.versions import Versions

DATABASE = "lager.db"


class Project:
    """A folder of reviews, labels and models. Safe to share between threads, and always up to date."""

    def __init__(self, folder: str | os.PathLike[str], *, create: bool = False) -> None:
        self.folder = Path(folder).expanduser().resolve()
        if not self.exists(self.folder):
            if not create:
                raise LagerError(f"{self.folder} is not a Lager project. Start one with `lager import`.")
            self.folder.mkdir(parents=True, exist_ok=True)
        self.database = Database(self.folder / DATABASE)
        self.annotations = Annotations(self.database)
        self.aspects = self.annotations.aspects
        self.labels = self.annotations.labels
        self.versions = Versions(self.folder, self.database)

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / DATABASE).is_file()

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def cache(self) -> Path:
        """Everything under it can be deleted."""
        return self.folder / "cache"

    @property
    def corpus(self) -> Corpus:
        """The reviews as they are now. Keep the result to go on seeing the same ones."""
        return _corpus(self.folder, tuple(self.database.query("SELECT name, size FROM shards ORDER BY place")))

    @property
    def settings(self) -> settings.Settings:
        return settings.read(self.database)

    def configure(self, **changes: Any) -> None:
        settings.change(self.database, **changes)

    @contextmanager
    def lock(self, work: str) -> Iterator[None]:
        """Wait until no other thread or process does this work here. A killed holder leaves no lock behind."""
        lock = FileLock(self.cache / "locks" / f"{work}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress.report("Waiting for another run to finish")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def __repr__(self) -> str:
        return f"Project({str(self.folder)!r})"


@lru_cache(maxsize=4)
def _corpus(folder: Path, shards: tuple[tuple[str, int], ...]) -> Corpus:
    return Corpus(tuple(Shard(folder, name, size) for name, size in shards))
