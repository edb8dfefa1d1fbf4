"""What the Ratings page shows of the whole corpus. A background job works it out, and it is cached."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import polars as pl

from lager_core import json_cache, progress, records
from lager_core.corpus.batch import rating_column
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.scale import Scale
from lager_core.corpus.shard import Shard
from lager_core.project.project import Project
from lager_core.project.rating.material import rated_positions
from lager_core.project.rating.predictors import Predictor, predictor, rater
from lager_core.stars.polarity import Polarity

T = TypeVar("T")

MOST_DISAGREEMENTS = 100
SAMPLE = 20_000  # reviews, for polarity and the pairwise table
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class Cached(Generic[T]):
    kind: type[T]
    path: Path
    build: Callable[[], T]

    def find(self) -> T | None:
        try:
            return records.load(self.kind, self.path)
        except records.DAMAGE:
            return None

    def get(self) -> T:
        return records.cached(self.kind, self.path, self.build)


@dataclass(frozen=True)
class Disagreements:
    """The reviews whose text is farthest from their overall rating, farthest first."""

    ids: list[str]
    given: np.ndarray
    expected: np.ndarray


@dataclass(frozen=True)
class Boxes:
    levels: np.ndarray  # (L,) the overall ratings that occur
    reviews: np.ndarray  # (L,)
    quantiles: np.ndarray  # (L, 5) of the reviews' summed polarity


@dataclass(frozen=True)
class Pairs:
    alpha: np.ndarray  # (K, K, L, L) over the ratings model's aspects, centred


def disagreements(project: Project) -> Cached[Disagreements] | None:
    """None without a model of the overall rating."""
    found, corpus, overall = rater(project), project.corpus, project.settings.overall
    if found is None or overall is None or overall not in found.predictors:
        return None
    model = found.predictors[overall]
    path = model.version.cache / f"disagreements-{corpus.fingerprint}.npz"
    return Cached(Disagreements, path, partial(_disagreements, model, overall, corpus))


def polarity_boxes(project: Project) -> Cached[Boxes] | None:
    """None without an overall rating."""
    corpus, settings = project.corpus, project.settings
    if settings.overall is None or settings.overall not in settings.scales:
        return None
    path = project.cache / "ratings" / f"polarity-{settings.overall}-{corpus.fingerprint}.npz"
    return Cached(Boxes, path, partial(_boxes, corpus, settings.overall, settings.scales[settings.overall]))


def pairwise_table(project: Project) -> Cached[Pairs] | None:
    """α of eq. 17: the ratings model's own if it has one, else one learned for the purpose."""
    model = predictor(project, "ratings")
    if model is None or len(model.version.aspect_ids) < 2:
        return None
    return Cached(Pairs, model.version.cache / "pairs.npz", partial(_pairs, model, project.corpus))


def correlations(ratings: np.ndarray) -> np.ndarray:
    """(K, K) from (K, R) ratings, over the reviews that give both of a pair; NaN where that is undefined."""
    given = np.isfinite(ratings).astype(float)
    values = np.nan_to_num(ratings).astype(float)
    count, sums = given @ given.T, values @ given.T
    spread = (count * (values**2 @ given.T) - sums**2).round(6).clip(0)
    scale = np.sqrt(spread * spread.T)
    return (count * (values @ values.T) - sums * sums.T) / np.where(scale > 0, scale, np.nan)


def comparison_path(project: Project, task: str) -> Path:
    """Where the last comparison of a task's models on today's reviews is kept."""
    return project.cache / "ratings" / f"comparison-{task}-{project.corpus.fingerprint}.json"


def last_comparison(project: Project, task: str) -> dict[str, Any] | None:
    return json_cache.find(comparison_path(project, task))


def survey(project: Project) -> None:
    """The job."""
    parts: list[Cached[Any] | None] = [disagreements(project), polarity_boxes(project), pairwise_table(project)]
    for cached in filter(None, parts):
        cached.get()


def _disagreements(model: Predictor, overall: int, corpus: Corpus) -> Disagreements:
    parts = map_shards(partial(_shard_disagreements, model, overall), corpus.shards, "Comparing text and stars")
    worst = _farthest(pl.concat(parts))
    return Disagreements(worst["id"].to_list(), worst["given"].to_numpy(), worst["expected"].to_numpy())


def _shard_disagreements(model: Predictor, overall: int, shard: Shard) -> pl.DataFrame:
    batch = shard.batch(["id", rating_column(overall)])
    rated = model.rated(batch)
    expected = model.columns.stars(model.forecast(replace(rated, levels=rated.levels * np.nan)).expected)
    rows = batch.reviews.select("id", given=rating_column(overall))
    return _farthest(rows.with_columns(expected=expected[:, model.version.aspect_ids.index(overall)]).drop_nulls())


def _farthest(rows: pl.DataFrame) -> pl.DataFrame:
    gap = (pl.col("given") - pl.col("expected")).abs()
    return rows.sort(gap, descending=True, maintain_order=True).head(MOST_DISAGREEMENTS)


def _boxes(corpus: Corpus, overall: int, scale: Scale) -> Boxes:
    progress.report("Counting positive and negative words")
    batch = corpus.gather(_rated_sample(corpus, [overall]), [rating_column(overall)])
    stars = scale.levels[np.abs(batch.ratings([overall]) - scale.levels).argmin(axis=1)]
    totals, (levels, counts) = Polarity.vader().totals(batch.tokens), np.unique(stars, return_counts=True)
    quantiles = np.array([np.quantile(totals[stars == level], QUANTILES) for level in levels])
    return Boxes(levels, counts, quantiles.reshape(len(levels), len(QUANTILES)))


def _pairs(model: Predictor, corpus: Corpus) -> Pairs:
    from lager_core.ratings.paper import PaperRatings

    learned, ids, sizes = model.model, model.version.aspect_ids, model.columns.sizes
    if not isinstance(learned, PaperRatings) or not len(learned.alpha):
        positions = _rated_sample(corpus, [id for id in ids if id != model.columns.overall_id])
        if not len(positions):
            return Pairs(np.zeros((len(ids), len(ids), sizes.max(), sizes.max())))
        reviews = model.rated(corpus.gather(positions, model.columns.names))
        learned = PaperRatings.fit(reviews, "segmented-pairwise", penalty=1.5)
    return Pairs(learned.affinities(sizes))


def _rated_sample(corpus: Corpus, ids: list[int]) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rated_positions(corpus, ids))[:SAMPLE])
