"""Taking reviews out of a project, with their labels. A backup is made first."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.corpus.batch import rating_column
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.shard import Shard
from lager_core.errors import LagerError
from lager_core.project.backup import safeguard
from lager_core.project.importing.folder import changing_reviews
from lager_core.project.project import Project


@dataclass(frozen=True)
class Import:
    id: int
    at: float
    source: str
    size: int  # its reviews that are still there


def imports(project: Project) -> list[Import]:
    """Newest first."""
    sql = "SELECT id, at, source, sum(size) FROM imports JOIN shards ON import_id = id GROUP BY id ORDER BY id DESC"
    return [Import(*row) for row in project.database.query(sql)]


def reviews_of(project: Project, import_id: int) -> pl.Series:
    """The ids of the reviews that an import added."""
    names = project.database.column("SELECT name FROM shards WHERE import_id = ?", [import_id])
    return Corpus(tuple(shard for shard in project.corpus.shards if shard.name in names)).ids


def labels_on(project: Project, review_ids: Iterable[str]) -> int:
    """How many labels would go with these reviews."""
    return int(project.labels.current()["review_id"].is_in(_series(review_ids).implode()).sum())


def undo_import(project: Project, import_id: int) -> None:
    if import_id not in {found.id for found in imports(project)}:
        raise LagerError(f"There is no import {import_id}. It may have been undone already.")
    safeguard(project, "undo import")
    with changing_reviews(project):
        ids = reviews_of(project, import_id)
        with project.database.transaction() as connection:
            connection.execute("DELETE FROM shards WHERE import_id = ?", [import_id])
            connection.execute("DELETE FROM imports WHERE id = ?", [import_id])
            _forget(project, ids)


def delete_reviews(project: Project, review_ids: Iterable[str]) -> None:
    """The other reviews keep their order and their sentences."""
    ids = _series(review_ids)
    for unknown in ids.filter(project.corpus.locate(ids) < 0).head(1):
        raise LagerError(f"There is no review with the id {unknown!r}.")
    safeguard(project, "delete reviews")
    with changing_reviews(project):
        corpus = project.corpus
        keep = np.split(~corpus.ids.is_in(ids.implode()).to_numpy(), corpus.offsets[1:-1])
        changed = {old: _only(old, rows) for old, rows in zip(corpus.shards, keep, strict=False) if not rows.all()}
        with project.database.transaction() as connection:
            for old, new in changed.items():
                if new:
                    connection.execute(
                        "UPDATE shards SET name = ?, size = ? WHERE name = ?", [new.name, new.size, old.name]
                    )
                else:
                    connection.execute("DELETE FROM shards WHERE name = ?", [old.name])
            _forget(project, ids)


def _forget(project: Project, ids: pl.Series) -> None:
    """Their labels go. So does a scale with no rating left: the next file may be on another, which no model knows."""
    project.labels.erase(ids)
    settings, shards = project.settings, project.corpus.shards
    gone = {id for id in settings.scales if not any(shard.read([rating_column(id)]).count().item() for shard in shards)}
    project.configure(scales={id: scale for id, scale in settings.scales.items() if id not in gone})
    for task in ("ratings", "stars"):
        if (version := project.versions.current(task)) and gone & {settings.overall, *version.aspect_ids}:
            project.database.set_setting(f"model:{task}", 0)


def _only(shard: Shard, keep: np.ndarray) -> Shard | None:
    return Shard.write(shard.folder, shard.batch(rows=np.flatnonzero(keep))) if keep.any() else None


def _series(ids: Iterable[str]) -> pl.Series:
    ids = [ids] if isinstance(ids, str) else ids
    return ids if isinstance(ids, pl.Series) else pl.Series(list(ids), dtype=pl.String)
