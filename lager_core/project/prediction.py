"""What the trained models say about reviews, as a table with a row for each review."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from lager_core.corpus.batch import SPANS, Batch, sentence_rows
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.corpus.tables import Source, write_table
from lager_core.corpus.tables.writing import check_format
from lager_core.errors import LagerError
from lager_core.project.project import Project
from lager_core.project.segmenting import Segmenter, rating_columns, segmenter
from lager_core.project.settings import Settings

if TYPE_CHECKING:
    from lager_core.project.rating.predictors import Rater


def predict(project: Project, source: Source | None = None) -> pl.DataFrame:
    """For the reviews of a file or frame, else the project's own. The columns are the keys of `lager predict`."""
    return pl.concat(_parts(project, source, flat=False))


def write_predictions(project: Project, out: str | os.PathLike[str], source: Source | None = None) -> int:
    """As `predict`, streamed to a file; returns its number of rows. A CSV has a row for each sentence instead."""
    flat, rows = check_format(Path(out)) in (".csv", ".tsv"), 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        paths = []
        for number, part in enumerate(_parts(project, source, flat)):
            paths.append(Path(scratch, f"{number}.arrow"))
            part.write_ipc(paths[-1])
            rows += len(part)
        write_table(pl.scan_ipc(paths, glob=False), out)
    return rows


def _parts(project: Project, source: Source | None, flat: bool) -> Iterator[pl.DataFrame]:
    predictor = _Predictor(segmenter(project), _rater(project), project.settings, project.aspects.names(), flat)
    if not (predictor.segmenter or predictor.rater):
        raise LagerError(f"{project.name} has no model yet. Run `lager train` first.")
    if source is None:
        if not (shards := project.corpus.shards):
            raise LagerError(f"{project.name} has no reviews. Import some, or name a file.")
        return map_shards(predictor.for_shard, shards, "Predicting")
    from lager_core.project.importing import batches_to_predict

    return map_shards(predictor.for_batch, batches_to_predict(project, source), "Predicting")


def _rater(project: Project) -> "Rater | None":
    if not (project.versions.current("ratings") or project.versions.current("stars")):
        return None  # and its kernels need not be loaded
    from lager_core.project.rating.predictors import rater

    return rater(project)


@dataclass(frozen=True)
class _Predictor:
    segmenter: Segmenter | None
    rater: "Rater | None"
    settings: Settings
    names: dict[int, str]
    flat: bool

    def for_shard(self, shard: Shard) -> pl.DataFrame:
        return self.for_batch(shard.batch([*rating_columns(self.settings), *SPANS, *["text"] * self.flat]))

    def for_batch(self, batch: Batch) -> pl.DataFrame:
        table = batch.reviews.select("id", *["text"] * self.flat)
        if self.segmenter:
            table = table.hstack(self._aspects(self.segmenter, batch))
        if self.rater:
            table = table.hstack(self._ratings(self.rater, batch))
        return _flattened(table) if self.flat else table

    def _aspects(self, model: Segmenter, batch: Batch) -> pl.DataFrame:
        reading, names = model.segment(batch), [self.names[id] for id in model.aspect_ids]
        sentences = sentence_rows(batch.reviews).select(
            "start",
            "end",
            aspect=pl.Series(names)[reading.aspects],
            probabilities=_by_aspect(reading.probabilities, names).to_struct(),
            ambiguous=reading.ambiguous,
        )
        bounds = batch.tokens.review_offsets
        everything = pl.lit(sentences.to_struct().implode())
        spans = pl.DataFrame({"first": bounds[:-1], "count": np.diff(bounds)})
        summary = _by_aspect(reading.summary, names).select(pl.all().replace(-1, None)).to_struct()
        return spans.select(sentences=everything.list.slice("first", "count"), summary=summary)

    def _ratings(self, rater: "Rater", batch: Batch) -> pl.DataFrame:
        ids = sorted({*self.settings.scales, *rater.aspect_ids})
        names, given = [self.names[id] for id in ids], batch.ratings(ids)
        levels, expected = given.copy(), given.copy()
        columns = [ids.index(id) for id in rater.aspect_ids]
        levels[:, columns], expected[:, columns] = rater.fill(batch)
        tables = {"ratings": levels, "expected_ratings": expected, "predicted": np.isnan(given) & ~np.isnan(levels)}
        return pl.DataFrame({key: _by_aspect(table, names).fill_nan(None).to_struct() for key, table in tables.items()})


def _by_aspect(values: np.ndarray, names: list[str]) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(names, np.ascontiguousarray(values.T), strict=True)))


def _flattened(table: pl.DataFrame) -> pl.DataFrame:
    """For a spreadsheet: a row for each sentence, with its text, and a column for each aspect's value."""
    if "sentences" in table:
        table = table.with_columns(sentence=pl.int_ranges(pl.col("sentences").list.len()))
        table = table.explode("sentence", "sentences", empty_as_null=True).unnest("sentences")
        text = pl.col("text").str.slice("start", pl.col("end") - pl.col("start"))
        table = table.select("id", "sentence", text, pl.exclude("id", "sentence", "text"))
    return table.unnest([name for name, kind in table.schema.items() if kind == pl.Struct], separator=".")
