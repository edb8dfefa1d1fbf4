"""What every aspect model gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from lager_core.corpus.tokens import Tokens

STARS = 5


@dataclass(frozen=True)
class Segmentation:
    """A model's reading of S sentences in R reviews, over its K aspects."""

    probabilities: np.ndarray  # (S, K), rows sum to 1
    ambiguous: np.ndarray  # (S,) the chance that a sentence is about no one aspect
    summary: np.ndarray  # (R, K) the sentence that stands for each aspect, counted within its review, or -1

    @property
    def aspects(self) -> np.ndarray:
        """(S,) each sentence's likeliest aspect."""
        return self.probabilities.argmax(axis=1)


class AspectModel(Protocol):
    @property
    def words(self) -> pl.Series:
        """(V,) the vocabulary."""

    @property
    def theta(self) -> np.ndarray:
        """(V, K) how much each word speaks for each aspect."""

    @property
    def phi(self) -> np.ndarray:
        """(V, K, STARS) what it adds when the aspect has one to five stars."""

    def segment(self, tokens: Tokens, sentiment: np.ndarray | None = None) -> Segmentation:
        """`sentiment` (S, K) is the rating behind each sentence and aspect, from 0 to 1, or NaN."""

    def word_weights(self, words: pl.Series) -> np.ndarray:
        """(len(words), K) θ for any words, also ones outside the vocabulary."""


def star_shares(sentiment: np.ndarray) -> np.ndarray:
    """Ratings of any scale, spread over a new last axis of five stars.

    A half star is shared by its two neighbours, and a missing rating by all.
    """
    distance = np.abs(sentiment[..., None] * np.float32(STARS - 1) - np.arange(STARS, dtype=np.float32))
    shares = np.maximum(1 - distance, 0, dtype=np.float32)
    shares[np.isnan(sentiment)] = 1 / STARS
    return shares
