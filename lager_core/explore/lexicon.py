"""The words of each aspect (θ) and of each of its stars (φ), weighed by the evidence for them.

A model's own weights only have to tell aspects apart, so they favour rare words. Here they are estimated again from
the sentences that the model gives to each aspect, as log rate ratios, shrunk and weighed by how often a term occurs.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.corpus.tokens import Tokens
from lager_core.explore.phrases import Phrasebook

FEW_SENTENCES = 100  # a star with fewer says so
_PRIOR = 3.0  # uses that a term is taken to have, at its usual rate, before any are seen
_LEAST_USES = 2
_FAINTEST = 0.12  # of the leading terms' weight


@dataclass(frozen=True)
class Lexicon:
    """T terms over K aspects, the longest of whose scales has L whole stars."""

    phrasebook: Phrasebook
    codes: np.ndarray  # (T,) ascending
    terms: pl.Series  # (T,) as they are written
    families: pl.Series  # (T,) the same for forms of one term
    stars: list[list[float]]  # each aspect's
    by_aspect: np.ndarray  # (T, K) reviews that use the term for each aspect
    by_star: np.ndarray  # (T, K, L) the same at each star
    sentences: np.ndarray  # (K, L) how many sentences stand behind each star
    shares: np.ndarray  # (K,) of the corpus's sentences, less the ambiguous ones

    def top(self, aspect: int, star: float | None, count: int, banned: Collection[str] = ()) -> pl.DataFrame:
        """The best terms for an aspect or one of its stars, one form of each: `word`, `weight`, `lift`, `uses`."""
        if star is None:
            weight, ratio, uses = self.aspect_weights[:, aspect], self.theta[:, aspect], self.by_aspect[:, aspect]
        else:
            cell = (slice(None), aspect, self.stars[aspect].index(star))
            weight, ratio, uses = self.star_weights[cell], self.phi[cell], self.by_star[cell]
        terms = pl.DataFrame({"word": self.terms, "weight": weight, "lift": np.exp(ratio), "uses": uses})
        allowed = ~is_banned(self.terms, banned)
        ranked = terms.with_columns(family=self.families).filter(allowed, weight > 0, uses >= _LEAST_USES)
        ranked = ranked.sort(-pl.col("weight"), "word").filter(pl.col("family").is_first_distinct())
        ranked = ranked.filter(pl.col("weight") >= _FAINTEST * pl.col("weight").head(5).median())
        return ranked.head(count).drop("family").cast({pl.Float32: pl.Float64})

    def tone(self, tokens: Tokens, aspects: np.ndarray) -> np.ndarray:
        """(S,) how each sentence speaks of its aspect, from -1 (complaint) to 1 (praise)."""
        if not len(self.codes):
            return np.zeros(tokens.n_sentences)
        uses = self.phrasebook.find(tokens)
        terms = np.searchsorted(self.codes, uses.codes).clip(max=len(self.codes) - 1)
        slopes = self.slopes[terms, aspects[uses.sentences]] * (self.codes[terms] == uses.codes)
        total = np.bincount(uses.sentences, slopes, tokens.n_sentences)
        return np.tanh(total / np.sqrt(4 + np.bincount(uses.sentences, minlength=tokens.n_sentences)) / 2)

    @cached_property
    def theta(self) -> np.ndarray:
        """(T, K) the log of how much more often a term is used for an aspect than for the others."""
        sizes = self.by_aspect.sum(axis=0)
        return _log_ratio(
            self.by_aspect, sizes, self.by_aspect.sum(1, keepdims=True) - self.by_aspect, sizes.sum() - sizes
        )

    @cached_property
    def phi(self) -> np.ndarray:
        """(T, K, L) the same for each star against the aspect's other stars."""
        sizes = self.by_star.sum(axis=0)
        others = sizes.sum(axis=1, keepdims=True) - sizes
        return _log_ratio(self.by_star, sizes, self.by_star.sum(2, keepdims=True) - self.by_star, others)

    @cached_property
    def slopes(self) -> np.ndarray:
        """(T, K) the log of how much more often a term is used at an aspect's best stars than at its worst."""
        goodness = np.zeros(self.sentences.shape, np.float32)
        for aspect, stars in enumerate(self.stars):
            goodness[aspect, : len(stars)] = np.linspace(-1, 1, len(stars))
        high, low = ((self.by_star * np.maximum(side * goodness, 0)).sum(axis=2) for side in (1, -1))
        return _log_ratio(high, high.sum(axis=0), low, low.sum(axis=0))

    @cached_property
    def aspect_weights(self) -> np.ndarray:
        """(T, K) high for terms that are common in an aspect, rare outside it, and used at every star."""
        if len(self.stars) == 1:
            return self.by_aspect**0.5 / (1 + self.slopes**2)
        return np.minimum(self.theta, 3) * self.by_aspect**0.5 / (1 + self.slopes**2 / 2)

    @cached_property
    def star_weights(self) -> np.ndarray:
        """(T, K, L) high for terms that mark a star, and more so for this aspect than for any."""
        belonging = 1 / (1 + np.exp(-self.theta))
        sure_of = np.maximum(self.phi - 0.7 / np.sqrt(self.by_star + 1), 0) * _beyond_chance(self.by_star)
        return sure_of * self.by_star**0.38 * belonging[..., None] ** 0.5


def is_banned(terms: pl.Series, banned: Collection[str]) -> pl.Series:
    """Whether each term is, or holds, a banned word or phrase."""
    patterns = [f" {word.lower()} " for word in banned]
    return (" " + terms + " ").str.contains_any(patterns) if patterns else terms.is_null()


def _beyond_chance(counts: np.ndarray) -> np.ndarray:
    """Whether each of (T, K, L) counts is further from its star's share than luck takes one of so many terms."""
    sizes, uses = counts.sum(axis=0), counts.sum(axis=2, keepdims=True)
    expected = uses * sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1)
    cells = ((counts, expected), (np.maximum(uses - counts, 0), np.maximum(uses - expected, 0)))
    deviance = 2 * sum(seen * np.log((seen + 1e-6) / (due + 1e-6)) for seen, due in cells)
    tested = np.maximum((uses >= 3).sum(axis=0), 1)
    return deviance >= np.maximum(2 * np.log(tested) - 7.5, 2.7)


def _log_ratio(here: np.ndarray, size: np.ndarray, elsewhere: np.ndarray, size_elsewhere: np.ndarray) -> np.ndarray:
    """Of a term's rates in two bodies of text, shrunk toward 0 where it has few uses."""
    share = (size + 1) / (size + size_elsewhere + 2)
    prior = _PRIOR / 2 / np.sqrt(share * (1 - share))
    return np.log((here / share + prior * 2) / (elsewhere / (1 - share) + prior * 2), dtype=np.float32)
