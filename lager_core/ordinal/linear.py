"""Logistic regression on the n-grams that a review holds, each scaled by its log-count ratio."""

from dataclasses import dataclass

import numpy as np

from lager_core.ordinal.compiling import kernel
from lager_core.ordinal.ngrams import Bags
from lager_core.ordinal.targets import Targets, logit

_RATE = np.float32(0.8)
_NEGLIGIBLE = 0.005  # an error too small to be worth a step
_NONE = np.zeros((0, 2), np.float32)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray  # (F, N)

    def scores(self, bags: Bags, rows: np.ndarray) -> np.ndarray:
        """(len(rows), N) what the text adds to each target's log-odds."""
        return _pass(bags, rows, self.weights.reshape(len(self.weights), 1, self.weights.shape[1]), _NONE, _NONE)


class LinearLearner:
    def __init__(self, ratios: np.ndarray) -> None:
        gains = (ratios + 0.08) ** 2.4 / 4  # scaling a feature by x is the same as scaling its steps by x²
        self._table = np.stack([np.zeros_like(gains), gains, np.full_like(gains, 0.1)], axis=1)

    @property
    def model(self) -> Linear:
        return Linear(self._table[:, 0].copy())

    def learn(self, bags: Bags, rows: np.ndarray, targets: Targets) -> None:
        _pass(bags, rows, self._table, targets.values, logit(targets.guesses))


@kernel(error_model="numpy")
def _pass(bags: Bags, rows: np.ndarray, table: np.ndarray, values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Score each review and, if there are `values`, take a step of AdaGrad on it.

    `table` (F, 3, N) keeps an n-gram's weights, gains and sums of squares together, so that it misses the cache once.
    """
    width = table.shape[2]
    scores = np.zeros((len(rows), width), np.float32)
    last_seen, distinct = np.zeros(len(table), np.int32), np.zeros(len(table) + 1, np.uint32)
    for turn in range(len(rows)):
        review = rows[turn]
        count = _distinct(bags, review, turn + 1, last_seen, distinct)
        shrink = np.float32(0.2 * ((count + 10) / 250) ** -0.42)
        for target in range(width):
            score = np.float32(0)
            for at in range(count):
                score += table[distinct[at], 0, target]
            scores[turn, target] = score = shrink * score
            if not len(values) or np.isnan(values[review, target]):
                continue
            error = shrink * np.float32(1 / (1 + np.exp(-score - offsets[review, target])) - values[review, target])
            if abs(error) < shrink * _NEGLIGIBLE:
                continue
            for at in range(count):
                feature = distinct[at]
                step = error * table[feature, 1, target]
                table[feature, 2, target] += step * error
                table[feature, 0, target] -= _RATE * step / np.sqrt(table[feature, 2, target])
    return scores


@kernel()
def _distinct(bags: Bags, review: int, stamp: int, last_seen: np.ndarray, distinct: np.ndarray) -> int:
    """Write the review's n-grams to `distinct`, once each, and count them."""
    ids, sentence_offsets, review_offsets = bags
    count = 0
    for at in range(sentence_offsets[review_offsets[review]], sentence_offsets[review_offsets[review + 1]]):
        distinct[count] = ids[at]
        count += last_seen[ids[at]] != stamp
        last_seen[ids[at]] = stamp
    return count
