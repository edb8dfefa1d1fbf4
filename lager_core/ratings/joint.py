"""The argmax of eq. 17: the best levels for all of a review's aspects at once."""

import numpy as np

from lager_core.ordinal.compiling import kernel

MOST_ENUMERATED = 10_000  # combinations; 9 ** 4 is below it
FREE = -1


@kernel()
def best_levels(scores: np.ndarray, pairs: np.ndarray, sizes: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """The levels (K,) that maximise `scores` (K, L) plus the symmetric `pairs` (K, K, L, L), which may be empty.

    An aspect keeps its level in `fixed` unless that is FREE.
    """
    levels, free = fixed.copy(), np.flatnonzero(fixed == FREE)
    if not len(pairs) or not len(free):
        for aspect in free:
            levels[aspect] = np.argmax(scores[aspect, : sizes[aspect]])
        return levels
    alone, combinations = scores.copy(), 1.0
    for aspect in free:
        combinations *= sizes[aspect]
        for other in np.flatnonzero(fixed != FREE):
            for level in range(sizes[aspect]):
                alone[aspect, level] += pairs[other, aspect, fixed[other], level]
    if combinations <= MOST_ENUMERATED:
        _enumerate(alone, pairs, sizes, free, levels)
    else:
        _climb(alone, pairs, sizes, free, levels)
    return levels


@kernel()
def _enumerate(scores: np.ndarray, pairs: np.ndarray, sizes: np.ndarray, free: np.ndarray, best: np.ndarray) -> None:
    """Depth first, so that each combination costs only its last aspect's terms."""
    levels, totals = np.full(len(sizes), -1), np.zeros(len(free) + 1)
    depth, highest = 0, -np.inf
    while depth >= 0:
        aspect = free[depth]
        levels[aspect] += 1
        if levels[aspect] == sizes[aspect]:
            levels[aspect] = -1
            depth -= 1
            continue
        total = totals[depth] + scores[aspect, levels[aspect]]
        for before in range(depth):
            total += pairs[free[before], aspect, levels[free[before]], levels[aspect]]
        if depth + 1 < len(free):
            depth += 1
            totals[depth] = total
        elif total > highest:
            highest = total
            for other in free:
                best[other] = levels[other]


@kernel()
def _climb(scores: np.ndarray, pairs: np.ndarray, sizes: np.ndarray, free: np.ndarray, best: np.ndarray) -> None:
    """Move one aspect at a time while that helps. Ratings go together, so start from all low, then all higher, ..."""
    levels, highest, starts = best.copy(), -np.inf, min(scores.shape[1], 9)
    for start in range(starts + 1):
        for aspect in free:
            flat = round(start / (starts - 1) * (sizes[aspect] - 1))
            levels[aspect] = flat if start < starts else np.argmax(scores[aspect, : sizes[aspect]])
        moved, total = True, 0.0
        while moved:
            moved, total = False, 0.0
            for aspect in free:
                here = _worth(scores, pairs, free, levels, aspect, levels[aspect])
                for level in range(sizes[aspect]):
                    there = _worth(scores, pairs, free, levels, aspect, level)
                    if there > here + 1e-9:
                        levels[aspect], here, moved = level, there, True
                total += (here + scores[aspect, levels[aspect]]) / 2  # each pair is met twice
        if total > highest:
            highest = total
            for aspect in free:
                best[aspect] = levels[aspect]


@kernel(inline="always")
def _worth(
    scores: np.ndarray, pairs: np.ndarray, free: np.ndarray, levels: np.ndarray, aspect: int, level: int
) -> float:
    worth = scores[aspect, level]
    for at in range(len(free)):
        worth += pairs[free[at], aspect, levels[free[at]], level]  # an aspect's pairs with itself are 0
    return worth
