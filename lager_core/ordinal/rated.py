"""What a rating model reads and gives. A rating is the number of its level here: 0 is the lowest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from lager_core.corpus.tokens import Tokens

FOLDS = 5


@dataclass(frozen=True)
class Rated:
    """R reviews of S sentences, with their ratings on K aspects."""

    tokens: Tokens
    levels: np.ndarray  # (R, K), NaN where the reviewer gave none
    sizes: np.ndarray  # (K,) how many levels each scale has
    topics: np.ndarray  # (S, K + 1) the chance of each aspect, then of the likeliest other; (S, 0) if not segmented
    items: np.ndarray  # (R,) a number for each item, or for each review that has none
    overall: int | None = None  # the column of the overall rating

    def __len__(self) -> int:
        return len(self.levels)

    @property
    def given(self) -> np.ndarray:
        return ~np.isnan(self.levels)

    @property
    def fractions(self) -> np.ndarray:
        """(R, K) the ratings from 0 to 1."""
        return self.levels / (self.sizes - 1)

    @property
    def overall_levels(self) -> np.ndarray:
        """(R,) the overall rating where it is there to help with the others, else -1."""
        if self.overall is None:
            return np.full(len(self), -1)
        return np.nan_to_num(self.hidden().levels[:, self.overall], nan=-1).astype(int)

    def take(self, rows: np.ndarray) -> "Rated":
        topics = self.topics[self.tokens.sentences_of(rows)]
        return Rated(self.tokens.take(rows), self.levels[rows], self.sizes, topics, self.items[rows], self.overall)

    @property
    def asked(self) -> np.ndarray:
        """(R, K) the ratings that a test hides, and so can be scored on."""
        return self.given & ~self.hidden().given

    def sample(self, size: int, seed: int) -> "Rated":
        if len(self) <= size:
            return self
        return self.take(np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False)))

    def split(self, count: int, fold: int, seed: int) -> tuple["Rated", "Rated"]:
        """The reviews to learn from and the reviews to test on, for one of `count` folds."""
        tested = folds(self.items, count, seed) == fold
        return self.take(np.flatnonzero(~tested)), self.take(np.flatnonzero(tested))

    def hidden(self) -> "Rated":
        """The reviews as a test shows them: with the overall rating at most, and not if it is the only one."""
        levels = np.full_like(self.levels, np.nan)
        if self.overall is not None and len(self.sizes) > 1:
            levels[:, self.overall] = self.levels[:, self.overall]
        return replace(self, levels=levels)


@dataclass(frozen=True)
class Forecast:
    levels: np.ndarray  # (R, K) the best guess
    expected: np.ndarray  # (R, K) the mean
    chances: np.ndarray | None = None  # (R, K, L), from the models that have them

    @staticmethod
    def of_chances(chances: np.ndarray) -> "Forecast":
        """The best guess is the median, which has the least absolute error."""
        median = (chances.cumsum(axis=2) < 0.5).sum(axis=2)
        return Forecast(median.astype(float), chances @ np.arange(chances.shape[2], dtype=float), chances)

    @staticmethod
    def of_estimates(estimates: np.ndarray, sizes: np.ndarray) -> "Forecast":
        expected = estimates.clip(0, sizes - 1).astype(float)
        return Forecast(expected.round(), expected)


class RatingModel(Protocol):
    def forecast(self, reviews: Rated) -> Forecast:
        """Every rating of these reviews. What it says of a rating that they hold is of no use."""


@dataclass(frozen=True)
class Fit:
    """A model of all the reviews, and how some of them were forecast, `hidden`, before it learned from them."""

    model: RatingModel
    rows: np.ndarray
    held_out: Forecast

    @staticmethod
    def twice(fit: Callable[[Rated], RatingModel], reviews: Rated, seed: int) -> "Fit":
        """For a model that has no cheaper way: fit without one fold, and then again with it."""
        taught, tested = reviews.split(FOLDS, 0, seed)
        held_out = fit(taught).forecast(tested.hidden())
        return Fit(fit(reviews), np.flatnonzero(folds(reviews.items, FOLDS, seed) == 0), held_out)


def folds(items: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """(R,) each review's fold. Folds are equal in size, and only an item on the border of two is in both."""
    rng = np.random.default_rng(seed)
    _, item = np.unique(items, return_inverse=True)
    order = np.lexsort([rng.random(len(items)), rng.permutation(len(items))[item]])
    fold = np.empty(len(items), int)
    fold[order] = np.arange(len(items)) * count // max(1, len(items))
    return fold
