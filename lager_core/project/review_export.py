"""Giving the reviews back, in a form that imports again."""

import os

import polars as pl

from lager_core.corpus.batch import EXTRA, rating_column
from lager_core.corpus.tables import write_table
from lager_core.corpus.tables.chunks import column_names
from lager_core.errors import LagerError
from lager_core.project.project import Project


def reviews_table(project: Project) -> pl.LazyFrame:
    """`id`, `item`, `date`, `text`, the ratings under their aspects' names, and the files' other columns."""
    if not (shards := project.corpus.shards):
        raise LagerError(f"{project.name} has no reviews to export.")
    reviews = pl.concat([pl.scan_parquet(shard.path, glob=False) for shard in shards], how="diagonal")
    stored = reviews.collect_schema().names()
    names = {name: name for name in ("id", "item", "date", "text")}
    names |= {rating_column(id): name for id, name in project.aspects.names().items() if rating_column(id) in stored}
    names |= {name: name.removeprefix(EXTRA) for name in stored if name.startswith(EXTRA)}
    return reviews.select(pl.col(old).alias(new) for old, new in zip(names, column_names(names.values()), strict=True))


def export_reviews(project: Project, path: str | os.PathLike[str]) -> None:
    write_table(reviews_table(project), path)
