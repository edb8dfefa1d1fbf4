"""Trained models. A version never changes once it is published; one for each task is in use."""

import json
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

import polars as pl

from annotations.database import Database
from lager_core import records
from lager_core.errors import LagerError
from lager_core.files import replacing

T = TypeVar("T")
Task = Literal["aspects", "ratings", "stars"]
TASKS = get_args(Task)

KEPT = 10  # versions of each task, beside the one in use


@dataclass(frozen=True)
class Version:
    folder: Path
    task: Task
    number: int
    created: float
    model: str  # its name, as in `--model`
    aspect_ids: list[int]  # what the columns of its arrays stand for
    facts: dict[str, Any]  # the settings and labels that it used, and what training found

    @property
    def cache(self) -> Path:
        """The folder for whatever is derived from this version."""
        return self.folder.parents[2] / "cache" / "models" / f"{self.task}-{self.number}-{int(self.created * 1000)}"

    def load(self, kind: type[T]) -> T:
        try:
            return _load(kind, self.folder / "model.npz", self.created)  # type: ignore[arg-type]
        except records.DAMAGE:
            raise LagerError(f"The model in {self.folder} is missing or damaged. Train again, or roll back.") from None

    def labels(self) -> pl.DataFrame:
        """The labels that an aspect model learned from."""
        try:
            return pl.read_parquet(self.folder / "labels.parquet", glob=False)
        except (OSError, pl.exceptions.PolarsError):
            raise LagerError(f"The labels in {self.folder} are missing or damaged. Train again.") from None


class Versions:
    def __init__(self, folder: Path, database: Database) -> None:
        self._folder = folder / "models"
        self._database = database

    def all(self, task: Task = "aspects") -> list[Version]:
        """Oldest first."""
        found = []
        for path in (self._folder / task).glob("*/version.json"):
            with suppress(OSError, ValueError, TypeError):  # a damaged one counts as gone
                found.append(Version(path.parent, task, **json.loads(path.read_bytes())))
        return sorted(found, key=lambda version: version.number)

    def current(self, task: Task = "aspects") -> Version | None:
        number = self._database.setting(f"model:{task}", 0)
        return next((version for version in reversed(self.all(task)) if version.number <= number), None)

    def use(self, task: Task, number: int) -> None:
        """Roll back, or forward."""
        if number not in {version.number for version in self.all(task)}:
            raise LagerError(f"There is no version {number} of the {task} model.")
        self._database.set_setting(f"model:{task}", number)

    def publish(
        self,
        task: Task,
        name: str,
        model: Any,
        aspect_ids: list[int],
        facts: dict[str, Any],
        labels: pl.DataFrame | None = None,
    ) -> Version:
        """Store a model (see `records`) and put it in use. The caller holds the task's `Project.lock`."""
        number = 1 + max((int(path.name) for path in (self._folder / task).glob("[0-9]" * 6)), default=0)
        folder = self._folder / task / f"{number:06}"
        about: dict[str, Any] = {"number": number, "created": time.time(), "model": name}
        about |= {"aspect_ids": aspect_ids, "facts": facts}
        records.save(model, folder / "model.npz")
        if labels is not None:
            with replacing(folder / "labels.parquet") as scratch:
                labels.write_parquet(scratch)
        with replacing(folder / "version.json") as scratch:  # last: without it, the folder is no version
            scratch.write_text(json.dumps(about, indent=2), "utf-8")
        replaced = self.current(task)
        self.use(task, number)
        self._prune(task, spare=replaced)
        return Version(folder, task, **about)

    def _prune(self, task: Task, spare: Version | None) -> None:
        versions = self.all(task)
        spared = [spare] if spare else []
        kept = {version.folder for version in versions[-KEPT:] + spared}
        cached = {version.cache for version in versions[-1:] + spared}
        caches = set(versions[-1].cache.parent.glob(f"{task}-*"))
        for folder in (set((self._folder / task).glob("[0-9]" * 6)) - kept) | (caches - cached):
            shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=4)
def _load(kind: type[T], path: Path, created: float) -> T:
    return records.load(kind, path)
