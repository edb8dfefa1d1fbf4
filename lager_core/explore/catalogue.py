"""What is known of every review without reading it, small enough to keep in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.corpus.batch import EXTRA, rating_column
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.scale import Scale

_AUTHORS = r"(?i)^extra:(review[/_ ]?)?(user|author|reviewer|profile|customer)[_ ]?(id|name)?$"


@dataclass(frozen=True)
class Catalogue:
    """R reviews, by position."""

    names: list[str]  # of the items, in order
    items: np.ndarray  # (R,) each review's place in `names`, or -1
    dates: np.ndarray  # (R,) days, or NaT
    rated: list[int]  # the aspects that have ratings
    ratings: np.ndarray  # (len(rated), R) NaN where there is none
    sentences: int
    authors: int | None  # None where no column names them
    other_columns: list[str]

    @staticmethod
    def of(corpus: Corpus, rated: Sequence[int]) -> "Catalogue":
        reviews = corpus.read(["item", "date", *map(rating_column, rated)])
        names = reviews["item"].drop_nulls().unique().sort()
        ratings = [reviews[rating_column(id)].cast(pl.Float32).to_numpy() for id in rated]
        stored = pl.Series(corpus.read(None, corpus.offsets[:-1]).columns)
        authors = stored.filter(stored.str.contains(_AUTHORS)).to_list()[:1]
        return Catalogue(
            names.to_list(),
            (reviews["item"].rank("dense").cast(pl.Int32).fill_null(0) - 1).to_numpy(),
            reviews["date"].to_numpy(),
            list(rated),
            np.array(ratings, np.float32).reshape(len(rated), len(corpus)),
            sentences=sum(shard.tokens().n_sentences for shard in corpus.shards),
            authors=corpus.read(authors).drop_nulls().n_unique() if authors else None,
            other_columns=[name.removeprefix(EXTRA) for name in stored if name.startswith(EXTRA)],
        )

    def rating(self, aspect_id: int | None) -> np.ndarray:
        """(R,) all NaN for an aspect without ratings."""
        if aspect_id is None or aspect_id not in self.rated:
            return np.full(len(self.items), np.nan, np.float32)
        return self.ratings[self.rated.index(aspect_id)]

    def of_item(self, name: str) -> np.ndarray:
        """(R,) whether each review is of this item."""
        return self.items == self.places.get(name, len(self.names))

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def item_sizes(self) -> np.ndarray:
        """How many reviews each item has."""
        return np.bincount(self.items + 1, minlength=len(self.names) + 1)[1:]

    def distribution(self, aspect_id: int, scale: Scale) -> dict[float, int]:
        """How many reviews give each level, or a rating that is nearest to it."""
        edges = (scale.low - scale.step / 2, scale.high + scale.step / 2)
        counts = np.histogram(self.rating(aspect_id), len(scale.levels), edges)[0]
        return dict(zip(scale.levels.tolist(), counts.tolist(), strict=True))

    @cached_property
    def period(self) -> str:
        """The years that the reviews span, if they have dates."""
        years = pl.Series(self.dates).dt.year().drop_nulls().to_numpy()
        return "–".join(dict.fromkeys([str(years.min()), str(years.max())])) if len(years) else ""

    @cached_property
    def moments(self) -> dict[int, tuple[float, float]]:
        """The mean and variance of each aspect that has any ratings."""
        given = {id: ratings[~np.isnan(ratings)] for id, ratings in zip(self.rated, self.ratings, strict=True)}
        return {
            id: (float(part.mean(dtype=float)), float(part.var(dtype=float))) for id, part in given.items() if len(part)
        }

    @cached_property
    def correlation(self) -> float | None:
        """The mean correlation between two aspects' ratings: CC in the paper's Table I."""
        columns = [pl.lit(pl.Series(ratings, nan_to_null=True)) for ratings in self.ratings]
        pairs = [pl.select(pl.corr(a, b)).item() for i, a in enumerate(columns) for b in columns[:i]]
        defined = [value for value in pairs if value is not None and np.isfinite(value)]
        return float(np.mean(defined)) if defined else None
