"""The default aspect model: PALE LAGER with word meaning, word forms and the order of sentences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lager_core.aspects.base import Base
from lager_core.aspects.chain import Chain, likelihoods
from lager_core.aspects.examples import Examples, Guidance
from lager_core.aspects.features import Features, forms
from lager_core.aspects.head import fit_head
from lager_core.aspects.meaning import UNKNOWN, Meaning
from lager_core.aspects.model import STARS, Segmentation
from lager_core.aspects.vocabulary import rows_for, without
from lager_core.corpus.tokens import Tokens, lookup

_SURPRISE = 0.02  # the share of labels that nothing in the text foretells
_SUMMARY_CHANCE = 0.4  # below it, the review is taken not to discuss the aspect
_SENTIMENT_BONUS = 0.02  # only a tie-break: a summary must first be about its aspect


@dataclass(frozen=True)
class ContextModel:
    """Weights have a column for each aspect, and a last one for `ambiguous`."""

    words: pl.Series
    banned: list[str]
    importance: np.ndarray  # (V,)
    known: np.ndarray  # (V, K + 1) the weights of `words`; any other word has only those of its form
    cues: np.ndarray  # (V, K)
    hashed: np.ndarray  # (BUCKETS, K + 1)
    shape: np.ndarray
    transitions: np.ndarray  # (GAPS, K, K)
    phi: np.ndarray  # (V, K, STARS)

    @staticmethod
    def fit(labelled: Examples, meaning: Meaning, base: Base, guidance: Guidance) -> "ContextModel":
        tokens = without(labelled.tokens, guidance.banned_words)
        head = fit_head(Examples(tokens, labelled.sentiment, labelled.labels), meaning, base)
        known = head.weights.theta(meaning.words, meaning)
        hashed = head.weights.hashed.astype(np.float16)
        parts = meaning.importance, known, base.cues, hashed, head.weights.shape, head.transitions, base.phi
        return ContextModel(meaning.words, guidance.banned_words, *parts)

    @property
    def theta(self) -> np.ndarray:
        return self.known[:, :-1] * self.importance[:, None]

    def word_weights(self, words: pl.Series) -> np.ndarray:
        importance, weights = self._describe(words)
        return weights[:, :-1] * importance[:, None]

    def segment(self, tokens: Tokens, sentiment: np.ndarray | None = None) -> Segmentation:
        """The ratings choose between sentences for a summary. They never change a sentence's aspect."""
        tokens = without(tokens, self.banned)
        importance, weights = self._describe(tokens.words)
        features = Features.of(tokens, importance, rows_for(tokens.words, self.words, self.cues))
        scores = features.scores(weights, self._hashed, self.shape)
        beliefs = Chain(tokens).posterior(likelihoods(scores[:, :-1]), np.exp(self.transitions))
        probabilities = (1 - _SURPRISE) * beliefs + _SURPRISE / beliefs.shape[1]
        ambiguous = (1 + np.tanh(scores[:, -1] / 2)) / 2
        chances = beliefs * (1 - ambiguous[:, None])
        merit = np.where(chances >= _SUMMARY_CHANCE, chances, 0)
        if sentiment is not None:
            tone = features.words @ rows_for(tokens.words, self.words, self._tone)
            merit *= 1 + _SENTIMENT_BONUS * np.tanh(10 * tone * np.nan_to_num(sentiment - 0.5))
        return Segmentation(probabilities, ambiguous, _best_of_each_review(merit, tokens))

    def _describe(self, words: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        places = lookup(words, self.words)
        new = places < 0
        weights = self.known[places]
        weights[new] = forms(words.filter(new)) @ self._hashed
        return np.where(new, np.float32(UNKNOWN), self.importance[places]), weights

    @cached_property
    def _hashed(self) -> np.ndarray:
        return self.hashed.astype(np.float32)

    @cached_property
    def _tone(self) -> np.ndarray:
        """(V, K) how φ rises with the stars."""
        return self.phi.astype(np.float32) @ np.linspace(-1, 1, STARS, dtype=np.float32)


def _best_of_each_review(merit: np.ndarray, tokens: Tokens) -> np.ndarray:
    """(R, K) the sentence of most merit, or -1 if none has any. A sentence stands for one aspect at most."""
    aspect = merit.argmax(axis=1)
    value, review = merit[np.arange(len(merit)), aspect], tokens.review_of_sentence
    best = np.zeros((tokens.n_reviews, merit.shape[1]), merit.dtype)
    np.maximum.at(best.ravel(), review * merit.shape[1] + aspect, value)
    winners = np.flatnonzero((value == best[review, aspect]) & (value > 0))[
        ::-1
    ]  # of equals, the first is written last
    summary = np.full(best.shape, -1, np.int16)
    summary[review[winners], aspect[winners]] = winners - tokens.review_offsets[review[winners]]
    return summary
