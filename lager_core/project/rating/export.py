"""The reviews with their missing ratings filled in."""

import hashlib
from functools import partial
from pathlib import Path

import polars as pl

from lager_core.corpus.batch import rating_column
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.corpus.tables import write_table
from lager_core.corpus.tables.chunks import column_names
from lager_core.errors import LagerError
from lager_core.files import discard
from lager_core.project.project import Project
from lager_core.project.rating.predictors import Rater, rater
from lager_core.project.review_export import reviews_table


def filled_table(project: Project) -> pl.LazyFrame:
    """The reviews as exported, then `<aspect> filled` and `<aspect> source`, which is given or predicted.

    An aspect's own column keeps its gaps, so importing the table again teaches nothing that a model made up.
    """
    reviews, corpus, names, found = reviews_table(project), project.corpus, project.aspects.names(), rater(project)
    if found is None:
        raise LagerError(f"{project.name} has no model of ratings yet. Train one with --task ratings or --task stars.")
    filled = pl.concat(map_shards(partial(_filled, found), corpus.shards, "Filling the gaps"))
    taken = reviews.collect_schema().names()
    wanted = [f"{names[id]} {part}" for id in found.aspect_ids for part in ("filled", "source")]
    filled.columns = list(column_names([*taken, *wanted])[len(taken) :])
    if project.corpus != corpus:
        raise LagerError("The reviews changed while their gaps were being filled. Try again.")
    return pl.concat([reviews, filled.lazy()], how="horizontal")


def filled_path(project: Project, suffix: str) -> Path:
    """Where `export_filled` writes. Other reviews, models or names give another path."""
    state = [project.corpus.fingerprint, project.aspects.names(), rater(project)]
    return project.cache / "ratings" / f"filled-{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}{suffix}"


def export_filled(project: Project, suffix: str) -> None:
    """The Ratings page's job."""
    path = filled_path(project, suffix)
    discard(path.parent.glob(f"filled-*{suffix}"))
    write_table(filled_table(project), path)


def _filled(found: Rater, shard: Shard) -> pl.DataFrame:
    batch = shard.batch(list(map(rating_column, found.aspect_ids)))
    columns, sources = [], pl.Enum(["given", "predicted"])
    for given, levels in zip(batch.reviews, found.fill(batch)[0].T, strict=True):
        source = given.is_null().replace_strict({False: "given", True: "predicted"}, return_dtype=sources)
        columns += [pl.Series(given.name, levels), source.alias(f"{given.name} source")]
    return pl.DataFrame(columns)
