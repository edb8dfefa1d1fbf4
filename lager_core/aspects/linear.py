"""The default model's weights, and the linear map that fitting them goes through."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp

from lager_core.aspects.features import BUCKETS, Features, forms
from lager_core.aspects.meaning import UNKNOWN, Meaning
from lager_core.aspects.vocabulary import rows_for
from lager_core.corpus.tokens import Tokens


@dataclass(frozen=True)
class Weights:
    vectors: np.ndarray  # (D, K) on the directions of word meaning
    hashed: np.ndarray  # (BUCKETS, K) on word forms, pairs and openers
    shape: np.ndarray  # (SHAPE + C, K)

    def theta(self, words: pl.Series, meaning: Meaning) -> np.ndarray:
        """(len(words), K) meaning and form are both linear in the word, so they fold into one weight."""
        return meaning.vectors_of(words) @ self.vectors + forms(words) @ self.hashed


class LinearMap:
    """From a matrix of free weights, (size, K), to the scores of some sentences, and back."""

    def __init__(self, tokens: Tokens, meaning: Meaning, cues: np.ndarray) -> None:
        """`cues` (V, C) are over the meaning's words."""
        tokens = tokens.compact()
        importance = rows_for(tokens.words, meaning.words, meaning.importance, missing=UNKNOWN)
        features = Features.of(tokens, importance, rows_for(tokens.words, meaning.words, cues))
        spelling, phrases = forms(tokens.words), features.pairs + features.openers
        uses = np.bincount(phrases.indices, minlength=BUCKETS) + (spelling > 0).T @ tokens.counts()
        self._buckets = np.flatnonzero(uses > 1)  # what was seen once teaches little, and there is a lot of it
        self._spelling, self._phrases = spelling[:, self._buckets], phrases[:, self._buckets]
        self._vectors = meaning.vectors_of(tokens.words)
        self.words, self.features = tokens.words, features
        self._splits = np.cumsum([self._vectors.shape[1], len(self._buckets)])
        self.size = int(self._splits[-1]) + features.shape.shape[1]

    def scores(self, free: np.ndarray) -> np.ndarray:
        vectors, hashed, shape = np.split(free, self._splits)
        theta = self._vectors @ vectors + self._spelling @ hashed
        return self.features.words @ theta + self._phrases @ hashed + self.features.shape @ shape

    def gradient(self, slope: np.ndarray) -> np.ndarray:
        """The gradient in the free weights of a loss whose gradient in the scores is `slope`."""
        by_word = self.features.words.T @ slope
        hashed = self._spelling.T @ by_word + self._phrases.T @ slope
        return np.vstack([self._vectors.T @ by_word, hashed, self.features.shape.T @ slope])

    def energy(self) -> np.ndarray:
        """(size, 1) about the sum of each feature's squares, which says how steep its weights are."""
        by_word = _squares(self.features.words).sum(axis=0)
        hashed = _squares(self._spelling).T @ by_word + _squares(self._phrases).sum(axis=0)
        parts = [by_word @ np.square(self._vectors), hashed, np.square(self.features.shape).sum(axis=0)]
        return np.concatenate(parts, dtype=np.float32)[:, None]

    def weights(self, free: np.ndarray) -> Weights:
        vectors, used, shape = np.split(free, self._splits)
        hashed = np.zeros((BUCKETS, free.shape[1]), np.float32)
        hashed[self._buckets] = used
        return Weights(vectors, hashed, shape)

    def apply(self, weights: Weights) -> np.ndarray:
        """The scores under weights that were fitted elsewhere."""
        theta = self._vectors @ weights.vectors + forms(self.words) @ weights.hashed
        return self.features.scores(theta, weights.hashed, weights.shape)


def _squares(matrix: sp.csr_array) -> sp.csr_array:
    return sp.csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
