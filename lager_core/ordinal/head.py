"""From the text's scores and whichever ratings the reviewer gave, to the chance of every level of every rating.

One hidden layer beside a linear path, with an output for each "is it above this level?".
"""

from dataclasses import dataclass, replace

import numpy as np

from lager_core.ordinal.rated import Forecast
from lager_core.ordinal.targets import logit, smoothed_means, steps

_BATCH = 256
_RATE = 0.02
_APART = 1.0  # how freely one rating's thresholds depart from their common weights
_DECAY = 200.0
_MASKINGS = 6


@dataclass(frozen=True)
class Head:
    sizes: np.ndarray  # (K,)
    centre: np.ndarray  # (D,)
    spread: np.ndarray  # (D,)
    inner: np.ndarray  # (D, H)
    inner_bias: np.ndarray  # (H,)
    outer: np.ndarray  # (D + H, K * (L - 1))
    outer_bias: np.ndarray  # (K * (L - 1),)

    @staticmethod
    def fit(scores: np.ndarray, levels: np.ndarray, sizes: np.ndarray, overall: int | None, seed: int) -> "Head":
        """`scores` (R, N) must come from models that never saw these reviews' ratings."""
        rng = np.random.default_rng(seed)
        shown, asked = _maskings(levels, overall, rng)
        inputs = _inputs(np.tile(scores, (len(shown) // len(scores), 1)), shown, sizes)
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
        decay = _DECAY * inputs.shape[1] ** 0.5 / len(scores) ** 1.5  # few reviews can't be trusted with many weights
        weights = _descend((inputs - centre) / spread, asked.astype(np.float32), sizes.max() - 1, decay, rng)
        return Head(sizes, centre, spread, *weights)

    def shifted(self, drift: np.ndarray) -> "Head":
        """The same head, for scores that are this much higher."""
        return replace(self, centre=self.centre + np.pad(drift, (1, len(self.centre) - 1 - len(drift))))

    def forecast(self, scores: np.ndarray, levels: np.ndarray) -> Forecast:
        inputs = (_inputs(scores, levels, self.sizes) - self.centre) / self.spread
        _, above = _forward(inputs.astype(float), self.inner, self.inner_bias, self.outer, self.outer_bias)
        thresholds = np.arange(self.sizes.max() - 1)
        above = above.reshape(len(inputs), len(self.sizes), len(thresholds)) * (thresholds < self.sizes[:, None] - 1)
        return Forecast.of_chances(np.diff(np.sort(1 - above, axis=2), axis=2, prepend=0, append=1))


def _inputs(scores: np.ndarray, levels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(R, D) the mean of the given ratings, the scores, and each given rating."""
    fractions = levels / (sizes - 1)
    given = np.dstack([steps(fractions) - 0.5, 2 * fractions - 1, 0 * fractions + 1]).reshape(
        len(levels), 6 * len(sizes)
    )
    mood = np.nansum(fractions - 0.7, axis=1) / np.isfinite(fractions).sum(axis=1).clip(1)
    return np.column_stack([mood, scores, np.nan_to_num(given)]).astype(np.float32)


def _maskings(levels: np.ndarray, overall: int | None, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Copies of the ratings, each split at random into those shown and those asked for."""
    if levels.shape[1] == 1:
        return np.full_like(levels, np.nan), levels
    copies = np.tile(levels, (_MASKINGS, 1))
    share = rng.uniform(-1.2, 1, (len(copies), 1))  # most reviewers who skip one aspect skip them all
    shown = rng.random(copies.shape) < share
    if overall is not None:
        shown[:, overall] = rng.random(len(copies)) < 0.8
    return np.where(shown, copies, np.nan), np.where(shown, np.nan, copies)


def _forward(
    inputs: np.ndarray, inner: np.ndarray, inner_bias: np.ndarray, outer: np.ndarray, outer_bias: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    units = np.hstack([inputs, np.maximum(inputs @ inner + inner_bias, 0)])
    return units, (1 + np.tanh((units @ outer + outer_bias) / 2)) / 2


def _above(levels: np.ndarray, thresholds: int) -> np.ndarray:
    """(R, K * thresholds) 1 where a rating is above a level, else 0; NaN stays NaN."""
    return (levels[..., None] - np.arange(thresholds, dtype=np.float32)).clip(0, 1).reshape(len(levels), -1)


def _descend(
    inputs: np.ndarray, asked: np.ndarray, thresholds: int, decay: float, rng: np.random.Generator
) -> list[np.ndarray]:
    """Adam on the log loss of the `asked` (R, K) levels."""
    (count, width), aspects = inputs.shape, asked.shape[1]
    hidden, rounds = (32, 400) if aspects == 1 else (96, int(np.clip(count / 40, 400, 4000)))
    above = _above(asked[:: -(-count // 20_000)], thresholds)
    tie = np.vstack([np.repeat(np.eye(aspects), thresholds, axis=1), _APART * np.eye(above.shape[1])], dtype=np.float32)
    start = [rng.normal(0, width**-0.5, (width, hidden)), np.zeros(hidden), np.zeros((width + hidden, len(tie)))]
    weights = [array.astype(np.float32) for array in (*start, logit(smoothed_means(above)))]
    inner, inner_bias, loose, outer_bias = weights
    trusted = (np.arange(len(loose)) == 0)[:, None] & (np.arange(len(tie)) < aspects)  # ratings always go together
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in weights]
    for turn in range(1, rounds + 1):
        rows, outer = rng.integers(count, size=_BATCH), loose @ tie
        units, chances = _forward(inputs[rows], inner, inner_bias, outer, outer_bias)
        errors = np.nan_to_num(chances - _above(asked[rows], thresholds)) / _BATCH
        back = (errors @ outer[width:].T) * (units[:, width:] > 0)
        gradients = [
            units[:, :width].T @ back + decay * inner,
            back.sum(axis=0),
            units.T @ errors @ tie.T + decay * loose * np.where(trusted, 0.01, 1).astype(np.float32),
            errors.sum(axis=0),
        ]
        for array, (mean, square), gradient in zip(weights, moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= _RATE * (1 - turn / rounds) * mean / (np.sqrt(square / (1 - 0.99**turn)) + 1e-6)
    return [inner, inner_bias, loose @ tie, outer_bias]
