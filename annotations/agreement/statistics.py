"""Agreement as plain functions of arrays. What is undefined is None, or NaN inside an array."""

from collections.abc import Callable

import numpy as np

Interval = tuple[float, float]

_RESAMPLES = 1000
_FEWEST = 5  # reviews; resampling fewer gives intervals that are far too narrow
_GROUPS = 500  # more reviews than this are resampled in bundles, which costs less and estimates the same spread


def cohen_kappa(a: np.ndarray, b: np.ndarray) -> float | None:
    """Of two labellings (N,) of the same sentences. Undefined when both always give the same one answer."""
    return defined(_kappa(_tallies(a, b, np.zeros(len(a), int)).sum(axis=0)))


def paper_kappa(observed: float | None, aspect_count: int) -> float | None:
    """PALE LAGER's eq. 12, from the share of agreement: chance is taken to be 1/K."""
    if observed is None or aspect_count < 2:
        return None
    return (observed * aspect_count - 1) / (aspect_count - 1)


def kappa_interval(a: np.ndarray, b: np.ndarray, reviews: np.ndarray) -> Interval | None:
    """The 95% interval of Cohen's κ, by resampling whole reviews. `reviews` (N,) names each sentence's."""
    return _interval(_kappa, a, b, reviews)


def observed_interval(a: np.ndarray, b: np.ndarray, reviews: np.ndarray) -> Interval | None:
    """The same for the share of agreement, which for a model is its accuracy."""
    return _interval(_observed, a, b, reviews)


def fleiss_kappa(votes: np.ndarray) -> float | None:
    """`votes` (N, K) counts each sentence's labels. Applies only if all that have several have equally many."""
    votes = _pairable(votes)
    if len(np.unique(votes.sum(axis=1))) != 1:
        return None
    return defined(beyond_chance(observed_share(votes), ((votes.sum(axis=0) / votes.sum()) ** 2).sum()))


def krippendorff_alpha(votes: np.ndarray) -> float | None:
    """Nominal α of `votes` (N, K), where sentences may have any number of labels."""
    totals = _pairable(votes).sum(axis=0)
    if not (count := totals.sum()):
        return None
    return defined(beyond_chance(observed_share(votes), (totals * (totals - 1)).sum() / (count * (count - 1))))


def observed_share(votes: np.ndarray) -> float:
    """The chance that another label of the same sentence agrees with a given label."""
    votes = _pairable(votes)
    counts = votes.sum(axis=1)
    return ((votes * (votes - 1)).sum(axis=1) / (counts - 1)).sum() / counts.sum() if len(votes) else np.nan


def beyond_chance(observed: np.ndarray | float, chance: np.ndarray | float) -> np.ndarray:
    return (observed - chance) / np.where(chance < 1, 1 - chance, np.nan)


def defined(value: np.ndarray | float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _pairable(votes: np.ndarray) -> np.ndarray:
    return votes[votes.sum(axis=1) > 1].astype(float)


def _tallies(a: np.ndarray, b: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(G, 3, K) for each group and answer: how often a gave it, b gave it, and both did."""
    answers, codes = np.unique(np.concatenate([a, b]), return_inverse=True)
    first, second = codes.reshape(2, len(a))
    shape = (groups.max(initial=0) + 1, len(answers))
    cells = [groups * shape[1] + first, groups * shape[1] + second, (groups * shape[1] + first)[first == second]]
    return np.stack([np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape) for cell in cells], 1, dtype=float)


def _observed(tallies: np.ndarray) -> np.ndarray:
    count = tallies[..., 0, :].sum(axis=-1)
    return tallies[..., 2, :].sum(axis=-1) / np.where(count, count, np.nan)


def _kappa(tallies: np.ndarray) -> np.ndarray:
    count = np.maximum(tallies[..., 0, :].sum(axis=-1), 1)
    return beyond_chance(_observed(tallies), (tallies[..., 0, :] * tallies[..., 1, :]).sum(axis=-1) / count**2)


def _interval(
    statistic: Callable[[np.ndarray], np.ndarray], a: np.ndarray, b: np.ndarray, reviews: np.ndarray
) -> Interval | None:
    tallies = _tallies(a, b, np.unique(reviews, return_inverse=True)[1] % _GROUPS)
    if (size := len(tallies)) < _FEWEST:
        return None
    draws = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size)) + size * np.arange(_RESAMPLES)[:, None]
    weights = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
    values = statistic(np.tensordot(weights, tallies, 1))
    if not len(values := values[np.isfinite(values)]):
        return None
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)
