"""What the text is asked to explain, and how telling each n-gram is about it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from lager_core.ordinal.compiling import kernel
from lager_core.ordinal.ngrams import Bags
from lager_core.ordinal.threads import together

STEPS = 4
_SMOOTHING = 3.0  # imaginary reviews in every count of a yes-or-no target


class Targets(NamedTuple):
    values: np.ndarray  # (R, N) from 0 to 1, or NaN
    guesses: np.ndarray  # (R, N) what each would be without reading the text

    @staticmethod
    def of(values: np.ndarray, guesses: np.ndarray | None = None) -> "Targets":
        """Without `guesses`, each target's mean is the guess."""
        guesses = np.broadcast_to(smoothed_means(values) if guesses is None else guesses, values.shape)
        return Targets(
            np.array(values, np.float32, order="C"), np.array(guesses.clip(0.01, 0.99), np.float32, order="C")
        )


def steps(fractions: np.ndarray) -> np.ndarray:
    """(..., STEPS) how much of each quarter of its scale a rating passes: on 1-5, is it above 1, 2, 3 and 4?"""
    return (STEPS * fractions[..., None] - np.arange(STEPS)).clip(0, 1)


def smoothed_means(values: np.ndarray) -> np.ndarray:
    return (np.nansum(values, axis=0) + 0.5) / (np.isfinite(values).sum(axis=0) + 1)


def logit(chances: np.ndarray) -> np.ndarray:
    return np.log(chances / (1 - chances))


def log_count_ratios(bags: Bags, features: int, targets: Targets, rows: np.ndarray) -> np.ndarray:
    """(F, N) how far each target's log-odds are from the guess, in the reviews that hold each n-gram.

    Graded targets stray less than yes-or-no ones, so their ratios are smoothed more and then scaled up.
    """
    known, mean = np.isfinite(targets.values), targets.guesses.mean(axis=0)
    strays, most = np.nan_to_num(targets.values - targets.guesses), known * targets.guesses * (1 - targets.guesses)
    spread = (((strays[rows] ** 2).sum(axis=0) + 0.1) / (most[rows].sum(axis=0) + 0.1)).clip(0.1, 1)
    each = np.hstack([strays, known], dtype=np.float32)
    halves = together(*(partial(_totals, bags, half, each, features) for half in np.array_split(rows, 2)))
    excess, count = np.hsplit(halves[0] + halves[1], 2)
    shift = np.clip(excess, -count * mean, count * (1 - mean)) / (count + _SMOOTHING / spread)
    return np.abs(logit(mean + shift) - logit(mean)) / np.sqrt(spread)


@kernel()
def _totals(bags: Bags, rows: np.ndarray, each: np.ndarray, features: int) -> np.ndarray:
    ids, sentence_offsets, review_offsets = bags
    totals = np.zeros((features, each.shape[1]), np.float32)
    for review in rows:
        for at in range(sentence_offsets[review_offsets[review]], sentence_offsets[review_offsets[review + 1]]):
            feature = ids[at]
            for column in range(each.shape[1]):
                totals[feature, column] += each[review, column]
    return totals
