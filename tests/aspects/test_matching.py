from itertools import permutations, product

import numpy as np
import pytest

from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED
from lager_core.aspects.matching import cover, summarise


def total(scores, labels):
    return sum(scores[row, label] for row, label in enumerate(labels) if label >= 0)


@pytest.mark.parametrize("seed", range(60))
def test_the_cover_is_the_best_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    count, size = rng.integers(1, 7), rng.integers(2, 5)
    scores, slack = rng.normal(size=(count, size)), rng.integers(0, 3)
    given = rng.choice([UNLABELLED] * 8 + [AMBIGUOUS, 0, 1], count)
    options = list(product(*(range(size) if label == UNLABELLED else [label] for label in given)))

    def covered(labels):
        return min(len(set(labels) - {AMBIGUOUS}), size - slack) if count >= size else 0

    best = max(options, key=lambda labels: (covered(labels), total(scores, labels)))
    found = tuple(cover(scores, np.array([0, count]), slack, given))
    assert found in options
    assert (covered(found), total(scores, found)) == (covered(best), pytest.approx(total(scores, best)))


@pytest.mark.parametrize("seed", range(20))
def test_the_summary_is_the_best_matching_by_brute_force(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(rng.integers(3, 7), 3))
    best = max(permutations(range(len(scores)), 3), key=lambda rows: scores[rows, range(3)].sum())
    assert tuple(summarise(scores, np.array([0, len(scores)]))[0]) == best


def test_a_short_review_leaves_slots_empty():
    scores = np.array([[0.0, 2.0, 1.0]])
    assert summarise(scores, np.array([0, 0, 1])).tolist() == [[-1, -1, -1], [-1, 0, -1]]
