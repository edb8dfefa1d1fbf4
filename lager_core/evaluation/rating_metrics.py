"""How far forecasts are from the ratings that reviewers gave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lager_core.corpus.scale import Scale
from lager_core.ordinal.rated import Forecast


@dataclass(frozen=True)
class Errors:
    ratings: int  # how many were tested
    mae: float  # of the chosen level, in stars
    mae_margin: float  # half its 95% interval, taking reviews as independent
    mse: float  # of the expected rating, on a scale of 0 to 1
    level_mse: float  # the same of the chosen level, as PALE LAGER reports it
    accuracy: float


def errors(forecast: Forecast, levels: np.ndarray, asked: np.ndarray, scales: Sequence[Scale]) -> Errors:
    """Over the ratings where `asked` (R, K) holds, of which there must be some."""
    step, span = np.array([scale.step for scale in scales]), np.array([len(scale.levels) - 1 for scale in scales])
    misses, count = np.where(asked, np.abs(forecast.levels - levels), 0), int(asked.sum())
    mae = (misses * step).sum() / count
    by_review = (misses * step - mae * asked).sum(axis=1)
    return Errors(
        ratings=count,
        mae=float(mae),
        mae_margin=float(1.96 * np.sqrt((by_review**2).sum()) / count),
        mse=float((((forecast.expected - levels) / span)[asked] ** 2).mean()),
        level_mse=float(((misses / span)[asked] ** 2).mean()),
        accuracy=float((misses[asked] == 0).mean()),
    )


def confusion(levels: np.ndarray, predicted: np.ndarray, size: int) -> np.ndarray:
    """(L, L) counts, with a row for each true level."""
    return np.bincount((levels * size + predicted).astype(int), minlength=size * size).reshape(size, size)


def per_level(counts: np.ndarray) -> dict[str, list[float | None]]:
    """Each level's precision, recall and F1, or None where it is undefined."""
    right, true, predicted = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    shares = {"precision": (right, predicted), "recall": (right, true), "f1": (2 * right, true + predicted)}
    return {name: [float(a / b) if b else None for a, b in zip(*pair, strict=True)] for name, pair in shares.items()}
