"""Metric labelling (Pang and Lee): a prior's choice, pulled toward the stars of reviews that are about as positive.

Reviews are compared by their share of positive sentences, and their similarity is 1 - |difference|.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

NEIGHBOURS = (5, 15, 50)
PULLS = (0.0, 0.03, 0.1, 0.3, 1.0)  # α times k, so that one grid suits every k


@dataclass(frozen=True)
class MetricLabelling:
    shares: np.ndarray  # (U,) the training reviews' distinct shares, sorted
    counts: np.ndarray  # (U, L) how many reviews have each share and level
    k: int
    alpha: float

    @staticmethod
    def fit(
        shares: np.ndarray, levels: np.ndarray, size: int, tuned_on: np.ndarray, prior: np.ndarray
    ) -> "MetricLabelling":
        """α and k are chosen on the rows `tuned_on`, for which `prior` holds out-of-fold chances."""
        distinct, place = np.unique(shares, return_inverse=True)
        counts = np.zeros((len(distinct), size))
        np.add.at(counts, (place, levels), 1)
        shares, levels = shares[tuned_on], levels[tuned_on]
        costs = {k: neighbour_costs(distinct, counts, k, shares, own=levels) for k in NEIGHBOURS}

        def error(choice: tuple[float, int]) -> float:
            pull, k = choice
            return np.abs((pull / k * costs[k] - prior).argmin(axis=1) - levels).mean()

        pull, k = min(product(PULLS, NEIGHBOURS), key=error)
        return MetricLabelling(distinct, counts, k, pull / k)

    def label(self, shares: np.ndarray, prior: np.ndarray) -> np.ndarray:
        """(R,) the levels that minimise the paper's eq. 1."""
        return (self.alpha * neighbour_costs(self.shares, self.counts, self.k, shares) - prior).argmin(axis=1)


def neighbour_costs(
    known: np.ndarray, counts: np.ndarray, k: int, shares: np.ndarray, own: np.ndarray | None = None
) -> np.ndarray:
    """(R, L) for each level, the sum over the k nearest reviews of their distance from it times their similarity.

    Reviews that tie for the last places share them. With their `own` levels, reviews are not their own neighbours.
    """
    asked = np.column_stack([shares, np.full(len(shares), -1) if own is None else own])
    asked, back = np.unique(asked, axis=0, return_inverse=True)
    levels = np.arange(counts.shape[1])
    window = np.searchsorted(known, asked[:, 0])[:, None] + np.arange(-k - 1, k + 2)  # each holds a review or more
    inside, window = (window >= 0) & (window < len(known)), window.clip(0, len(known) - 1)
    gaps = np.where(inside, np.abs(known[window] - asked[:, :1]).round(9), 2)
    votes = (counts[window] - (gaps == 0)[..., None] * (asked[:, 1:] == levels)[:, None]) * inside[..., None]
    reviews, order = votes.sum(axis=2), gaps.argsort(axis=1)
    last = (np.take_along_axis(reviews, order, 1).cumsum(axis=1) < k).sum(axis=1, keepdims=True)
    radius = np.take_along_axis(np.sort(gaps, axis=1), last.clip(max=gaps.shape[1] - 1), 1)
    nearer, tied = ((reviews * where).sum(axis=1, keepdims=True) for where in (gaps < radius, gaps == radius))
    weights = ((gaps < radius) + (gaps == radius) * (k - nearer) / tied.clip(1)) * (1 - gaps)
    return (np.einsum("rw,rwl->rl", weights, votes) @ np.abs(levels[:, None] - levels))[back]
