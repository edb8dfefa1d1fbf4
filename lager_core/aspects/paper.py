"""PALE LAGER as published (McAuley, Leskovec and Jurafsky 2012). Equation numbers are the paper's."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.special import softmax

from lager_core.aspects.model import STARS, Segmentation, star_shares
from lager_core.aspects.vocabulary import word_counts
from lager_core.corpus.tokens import Tokens, lookup


@dataclass(frozen=True)
class PaperModel:
    words: pl.Series
    theta: np.ndarray  # (V, K)
    phi: np.ndarray  # (V, K, STARS)
    slack: int  # how many aspects a review may skip

    @staticmethod
    def of(words: pl.Series, weights: np.ndarray, slack: int) -> "PaperModel":
        """From `compatibility`'s weights, with φ shifted into θ until it sums to one (eq. 7). No score changes."""
        shift = weights[..., 1:].mean(axis=2) - 1 / STARS
        return PaperModel(words, weights[..., 0] + shift, weights[..., 1:] - shift[..., None], slack)

    def segment(self, tokens: Tokens, sentiment: np.ndarray | None = None) -> Segmentation:
        from lager_core.aspects import matching  # SciPy's optimisers are slow to import

        if sentiment is None:
            sentiment = np.full((tokens.n_sentences, self.theta.shape[1]), np.nan, np.float32)
        weights = np.dstack([self.theta, self.phi])
        scores = compatibility(word_counts(tokens.recode(self.words)), terms(sentiment), weights)
        summary = matching.summarise(scores, tokens.review_offsets)
        # Where the cover overrules a sentence's own words, the aspect that it gives becomes just the likeliest.
        matched = matching.cover(scores, tokens.review_offsets, self.slack)
        overruled = np.flatnonzero(matched != scores.argmax(axis=1))
        scores[overruled, matched[overruled]] = scores[overruled].max(axis=1) + 0.01
        return Segmentation(softmax(scores, axis=1), np.zeros(tokens.n_sentences, np.float32), summary)

    def word_weights(self, words: pl.Series) -> np.ndarray:
        return np.pad(self.theta, ((0, 1), (0, 0)))[lookup(words, self.words)]


def terms(sentiment: np.ndarray) -> np.ndarray:
    """(S, K, 1 + STARS) how much θ and each star's φ count in each sentence."""
    return np.dstack([np.ones(sentiment.shape, np.float32), star_shares(sentiment)])


def compatibility(counts: sp.csr_array, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(S, K) eq. 8, for `weights` (V, K, 1 + STARS) that hold θ and then φ."""
    return np.einsum("skl,skl->sk", (counts @ weights.reshape(len(weights), -1)).reshape(terms.shape), terms)


def weight_gradient(counts: sp.csr_array, terms: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """The gradient in the weights of a loss whose gradient in `compatibility` is `slope`."""
    spread = (terms * slope[..., None]).reshape(len(slope), terms.shape[1] * terms.shape[2])
    return (counts.T @ spread).reshape(-1, *terms.shape[1:])
