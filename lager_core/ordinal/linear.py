"""Logistic regression on the n-grams that a review holds, each scaled by its log-count ratio."""

from dataclasses import dataclass

import numba
import numpy as np

from lager_core.ordinal.ngrams import Bags
from lager_core.ordinal.targets import Targets, logit

_RATE = np.float32(0.8)
_NONE = np.zeros((0, 2), np.float32)


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray  # (F, N)

    def scores(self, bags: Bags, rows: np.ndarray) -> np.ndarray:
        """(len(rows), N) what the text adds to each target's log-odds."""
        return _pass(bags, rows, self.weights, _NONE, _NONE, _NONE, _NONE)


class LinearLearner:
    def __init__(self, ratios: np.ndarray) -> None:
        self.model = Linear(np.zeros_like(ratios))
        self._gains = (ratios + 0.08) ** 2.4 / 4  # scaling a feature by x is the same as scaling its steps by x²
        self._squares = np.full_like(ratios, 0.1)

    def learn(self, bags: Bags, rows: np.ndarray, targets: Targets) -> None:
        _pass(bags, rows, self.model.weights, self._gains, self._squares, targets.values, logit(targets.guesses))


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _pass(
    bags: Bags,
    rows: np.ndarray,
    weights: np.ndarray,
    gains: np.ndarray,
    squares: np.ndarray,
    values: np.ndarray,
    offsets: np.ndarray,
) -> np.ndarray:
    """Score each review and, if there are `values`, take a step of AdaGrad on it."""
    width = weights.shape[1]
    scores, errors = np.zeros((len(rows), width), np.float32), np.zeros(width, np.float32)
    last_seen, distinct = np.zeros(len(weights), np.int32), np.zeros(len(weights) + 1, np.uint32)
    for turn in range(len(rows)):
        review = rows[turn]
        count = _distinct(bags, review, turn + 1, last_seen, distinct)
        shrink = np.float32(0.2 * ((count + 10) / 250) ** -0.42)
        for at in range(count):
            for target in range(width):
                scores[turn, target] += shrink * weights[distinct[at], target]
        if not len(values):
            continue
        for target in range(width):
            error = 1 / (1 + np.exp(-scores[turn, target] - offsets[review, target])) - values[review, target]
            errors[target] = 0 if np.isnan(error) else error * shrink
        for at in range(count):
            feature = distinct[at]
            for target in range(width):
                step = errors[target] * gains[feature, target]
                squares[feature, target] += step * errors[target]
                weights[feature, target] -= _RATE * step / np.sqrt(squares[feature, target])
    return scores


@numba.njit(cache=True, nogil=True)
def _distinct(bags: Bags, review: int, stamp: int, last_seen: np.ndarray, distinct: np.ndarray) -> int:
    """Write the review's n-grams to `distinct`, once each, and count them."""
    ids, sentence_offsets, review_offsets = bags
    count = 0
    for at in range(sentence_offsets[review_offsets[review]], sentence_offsets[review_offsets[review + 1]]):
        distinct[count] = ids[at]
        count += last_seen[ids[at]] != stamp
        last_seen[ids[at]] = stamp
    return count
