"""Sentences matched to aspects, one review at a time (eqs. 9 and 10)."""

from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from lager_core.aspects.examples import UNLABELLED


def cover(scores: np.ndarray, review_offsets: np.ndarray, slack: int, given: np.ndarray | None = None) -> np.ndarray:
    """(S,) the best-scoring labels with which each review discusses all but `slack` of the K aspects.

    Reviews of under K sentences are unconstrained. `given` labels stand, even where they rule a cover out.
    Matching the K aspects on regret, and letting the other sentences take their best, solves eq. 9's n × n problem.
    """
    n_aspects = scores.shape[1]
    free = np.ones(len(scores), bool) if given is None else given == UNLABELLED
    labels = scores.argmax(axis=1) if given is None else np.where(free, scores.argmax(axis=1), given)
    if slack >= n_aspects - 1:
        return labels
    regret = scores.max(axis=1, keepdims=True) - scores
    everything, excused = np.arange(n_aspects), np.zeros((slack, n_aspects))
    for first, last in pairwise(review_offsets.tolist()):
        if last - first < n_aspects:
            continue
        rows = first + free[first:last].nonzero()[0]
        wanted = (
            everything if len(rows) == last - first else np.setdiff1d(everything, labels[first:last][~free[first:last]])
        )
        cost = np.concatenate([regret[rows], excused])
        chosen, aspects = linear_sum_assignment(cost if wanted is everything else cost[:, wanted])
        real = chosen < len(rows)
        labels[rows[chosen[real]]] = wanted[aspects[real]]
    return labels


def summarise(scores: np.ndarray, review_offsets: np.ndarray) -> np.ndarray:
    """(R, K) a different sentence of each review for each aspect, with the best total score; -1 when they run out."""
    summary = np.full((len(review_offsets) - 1, scores.shape[1]), -1, np.int16)
    for review, (first, last) in enumerate(pairwise(review_offsets.tolist())):
        sentences, aspects = linear_sum_assignment(scores[first:last], maximize=True)
        summary[review, aspects] = sentences
    return summary
