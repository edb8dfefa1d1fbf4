"""Items' ratings: means with intervals, a ranking that distrusts small samples, and trends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lager_core.corpus.scale import Scale

_Z = 1.96
_BORROWED = 4  # ratings' worth of the corpus's spread in an item's, so that two equal ratings don't look certain
_MOST_PERIODS = 24


class Mean(NamedTuple):
    """Of `n` ratings, with a 95% interval."""

    n: int
    mean: float
    margin: float
    low: float  # within the scale
    high: float

    def differs_from(self, other: "Mean") -> bool:
        return abs(self.mean - other.mean) > math.hypot(self.margin, other.margin)


def ranking(items: np.ndarray, ratings: np.ndarray) -> pl.DataFrame:
    """Rated items, best first: `place`, `n`, `mean`, and the mean `adjusted`.

    The adjustment is empirical Bayes: a mean moves toward the corpus's by as much as its sample is small.
    """
    known = (items >= 0) & ~np.isnan(ratings)
    items, values = items[known], ratings[known].astype(float)
    sizes = np.bincount(items)
    places = np.flatnonzero(sizes)
    n = sizes[places]
    means = np.bincount(items, values)[places] / n
    overall = float(np.nanmean(ratings, dtype=float)) if len(values) else 0.0
    within, between = _variances(values, n, means)
    trust = between / (between + within / n)
    table = pl.DataFrame({"place": places, "n": n, "mean": means, "adjusted": overall + trust * (means - overall)})
    return table.sort(-pl.col("adjusted"), "place")


def interval(ratings: np.ndarray, spread: float, scale: Scale) -> Mean | None:
    """None without ratings. `spread` is the corpus's variance."""
    values = ratings[~np.isnan(ratings)].astype(float)
    if not (n := len(values)):
        return None
    mean = float(values.mean())
    margin = _Z * ((n * values.var() + _BORROWED * spread) / (n - 1 + _BORROWED) / n) ** 0.5
    return Mean(n, mean, margin, max(mean - margin, scale.low), min(mean + margin, scale.high))


def trend(dates: Sequence[np.ndarray], ratings: Sequence[np.ndarray]) -> pl.DataFrame:
    """Several items' mean ratings over the same periods: `series`, `date`, `mean`, `n`. Empty for a single period."""
    parts = [pl.DataFrame({"date": days, "rating": values}) for days, values in zip(dates, ratings, strict=True)]
    dated = pl.concat(part.with_columns(series=index) for index, part in enumerate(parts)).drop_nulls().drop_nans()
    enough = np.clip(len(dated) / len(parts) / 8, 4, _MOST_PERIODS)
    periods = (dated["date"].dt.truncate(length) for length in ("1w", "1mo", "1q", "1y"))
    period = next((starts for starts in periods if starts.n_unique() <= enough), dated["date"].dt.truncate("1y"))
    means = dated.with_columns(period).group_by("series", "date").agg(mean=pl.mean("rating"), n=pl.len())
    return means.sort("series", "date") if period.n_unique() > 1 else means.clear()


def _variances(values: np.ndarray, n: np.ndarray, means: np.ndarray) -> tuple[float, float]:
    """Of one item's ratings, and of the items' true means, by one-way analysis of variance."""
    total, groups = len(values), len(n)
    if groups < 2 or total == groups or not values.var():
        return 1.0, 0.25  # the two can't be told apart
    explained = n @ (means - values.mean()) ** 2
    within = max((total * values.var() - explained) / (total - groups), values.var() / 100)
    between = (explained - (groups - 1) * within) / (total - n @ n / total)
    return within, max(between, within / 100)
