"""Three models of the text that err in different ways: one linear, and two networks."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lager_core.ordinal.attention import Attention, AttentionLearner, sentence_context
from lager_core.ordinal.linear import Linear, LinearLearner
from lager_core.ordinal.ngrams import Bags, Ngrams
from lager_core.ordinal.rated import Rated
from lager_core.ordinal.targets import Targets
from lager_core.ordinal.threads import together

_USUAL_RATIO = 0.25


class Text(NamedTuple):
    bags: Bags
    context: np.ndarray  # (S, C)
    lengths: np.ndarray  # (R,) on a log scale

    @staticmethod
    def of(reviews: Rated, ngrams: Ngrams) -> "Text":
        tokens = reviews.tokens
        lengths = np.log(10 + np.diff(tokens.sentence_offsets[tokens.review_offsets]))
        return Text(ngrams.bags(tokens), sentence_context(tokens.review_offsets, reviews.topics[:, :-1]), lengths)


@dataclass(frozen=True)
class Readers:
    linear: Linear
    keen: Attention  # it learned fastest from the n-grams with the largest log-count ratios
    even: Attention  # it learned from all alike

    def scores(self, text: Text, rows: np.ndarray) -> np.ndarray:
        """(len(rows), 2N + 1) the linear model's scores, the networks', and the review's length."""
        networks = (partial(network.scores, text.bags, text.context, rows) for network in (self.keen, self.even))
        linear, keen, even = together(partial(self.linear.scores, text.bags, rows), *networks)
        return np.column_stack([linear, keen + even, text.lengths[rows]])


class ReadersLearner:
    def __init__(self, ratios: np.ndarray, topics: int, rng: np.random.Generator) -> None:
        self._linear, self._rng = LinearLearner(ratios), rng
        self._networks = [AttentionLearner(each, topics, rng) for each in (ratios, np.full_like(ratios, _USUAL_RATIO))]

    @property
    def model(self) -> Readers:
        return Readers(self._linear.model, *(network.model for network in self._networks))

    def learn(self, text: Text, rows: np.ndarray, targets: Targets) -> None:
        """One pass; more would not help. The first reviews weigh most, so each reader takes them in its own order."""
        order = self._rng.permutation(rows)
        keen, even = (partial(network.learn, text.bags, text.context) for network in self._networks)
        together(
            partial(keen, order, targets),
            partial(even, order[::-1].copy(), targets),
            partial(self._linear.learn, text.bags, self._rng.permutation(rows), targets),
        )
