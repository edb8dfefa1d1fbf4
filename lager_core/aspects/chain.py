"""The order of sentences: a Markov chain of aspects through each review."""

from itertools import pairwise

import numpy as np

from lager_core.corpus.tokens import Tokens, offsets

GAPS = 3  # between two sentences: in a review with no paragraphs, inside a paragraph, or at a break


class Chain:
    """Forward-backward for all reviews at once.

    Sentences are packed by their rank in the review, longest review first, so each step works on one slice.
    """

    def __init__(self, tokens: Tokens) -> None:
        review = tokens.review_of_sentence
        rank = np.arange(len(review)) - tokens.review_offsets[review]
        place_by_length = np.argsort(np.argsort(-np.diff(tokens.review_offsets), kind="stable"))
        bounds = offsets(np.bincount(rank))
        self._packed = bounds[rank] + place_by_length[review]
        self._order = np.empty_like(self._packed)
        self._order[self._packed] = np.arange(len(review))
        has_paragraphs = np.bincount(review, tokens.opens_paragraph)[review] > 0
        self._gap = (has_paragraphs * (1 + tokens.opens_paragraph))[self._order]
        self._choice = (np.arange(len(review)) - bounds[rank[self._order]]) * GAPS + self._gap
        self._firsts = slice(0, bounds[1] if len(review) else 0)
        self._steps = [
            (slice(before, before + end - start), slice(start, end))
            for (before, start), (_, end) in pairwise(pairwise(bounds.tolist()))
        ]
        self._later = [self._firsts.stop + np.flatnonzero(self._gap[self._firsts.stop :] == gap) for gap in range(GAPS)]

    def posterior(self, evidence: np.ndarray, transitions: np.ndarray) -> np.ndarray:
        """(S, K) each aspect's chance, given positive potentials: `evidence` (S, K) and `transitions` (GAPS, K, K)."""
        forward, backward, _, _ = self._sweep(evidence, transitions)
        return (forward * backward)[self._packed]

    def expectations(self, evidence: np.ndarray, transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """The posterior, how often each transition is expected, and the log of the partition function."""
        forward, backward, scaled, totals = self._sweep(evidence, transitions)
        onward, previous = scaled * backward, self._packed[self._order - 1]
        counts = np.array([forward[previous[rows]].T @ onward[rows] for rows in self._later]) * transitions
        return (forward * backward)[self._packed], counts, float(np.log(totals).sum(dtype=float))

    def _sweep(self, evidence: np.ndarray, transitions: np.ndarray) -> tuple[np.ndarray, ...]:
        scaled, size = evidence[self._order], evidence.shape[1]
        ahead, behind = np.hstack(list(transitions)), np.hstack(list(transitions.mT))
        ones = np.ones((size, 1), evidence.dtype)
        forward, backward, totals = scaled.copy(), np.ones_like(scaled), scaled @ ones
        forward[self._firsts] /= totals[self._firsts]
        for before, now in self._steps:
            reached = (forward[before] @ ahead).reshape(-1, size)[self._choice[now]] * scaled[now]
            totals[now] = total = reached @ ones
            forward[now] = reached / total
        scaled /= totals
        for before, now in reversed(self._steps):
            backward[before] = ((scaled[now] * backward[now]) @ behind).reshape(-1, size)[self._choice[now]]
        return forward, backward, scaled, totals


def likelihoods(scores: np.ndarray) -> np.ndarray:
    """A softmax of each row that never quite reaches zero, so that no path through a review is impossible."""
    columns = np.ascontiguousarray(scores.T)  # NumPy reduces short rows slowly
    powers = np.exp(np.maximum(columns - columns.max(axis=0), -25))
    return (powers / powers.sum(axis=0)).T
