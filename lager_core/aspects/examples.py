"""What the aspect models learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from lager_core.corpus.tokens import Tokens

UNLABELLED = -1
AMBIGUOUS = -2

Mode = Literal["unsupervised", "semi", "supervised"]


@dataclass(frozen=True)
class Examples:
    tokens: Tokens
    sentiment: np.ndarray  # (S, K) the rating behind each sentence and aspect, from 0 to 1, or NaN
    labels: np.ndarray  # (S,) an aspect's column, UNLABELLED or AMBIGUOUS

    def take(self, reviews: np.ndarray) -> "Examples":
        sentences = self.tokens.sentences_of(reviews)
        return Examples(self.tokens.take(reviews), self.sentiment[sentences], self.labels[sentences])

    def without_labels(self) -> "Examples":
        return replace(self, labels=np.full_like(self.labels, UNLABELLED))


Parts = Sequence[Callable[[], Examples]]
"""A corpus too large to hold: each call loads one part of it."""


@dataclass(frozen=True)
class Guidance:
    """What people said about the aspects, short of labelling."""

    seed_words: list[list[str]]  # for each aspect; its name comes first
    language: str = "en"
    banned_words: list[str] = field(default_factory=list)
    overall: int | None = None  # the column of the aspect for remarks on the whole
