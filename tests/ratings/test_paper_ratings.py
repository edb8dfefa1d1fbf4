from dataclasses import replace
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest

from lager_core.corpus.batch import Batch
from lager_core.ordinal.rated import Rated
from lager_core.ratings.joint import FREE, MOST_ENUMERATED, best_levels
from lager_core.ratings.paper import PaperRatings


def problem(rng, sizes, noise):
    count, most = len(sizes), sizes.max()
    pairs = noise * rng.normal(size=(count, count, most, most)) - 0.15 * np.abs(
        np.arange(most)[:, None] - np.arange(most)
    )
    pairs = (pairs + pairs.transpose(1, 0, 3, 2)) * (1 - np.eye(count))[..., None, None]
    return rng.normal(size=(count, most)), pairs


def brute_force(scores, pairs, sizes, fixed):
    choices = [range(size) if level == FREE else [level] for size, level in zip(sizes, fixed, strict=True)]
    every, aspects = np.array(list(product(*choices))), np.arange(len(sizes))
    pairwise = sum(pairs[a, b, every[:, a], every[:, b]] for a, b in combinations(aspects, 2))
    return every[(scores[aspects, every].sum(axis=1) + pairwise).argmax()].tolist()


@pytest.mark.parametrize("seed", range(20))
def test_enumeration_matches_brute_force_whatever_is_given(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 10, 4)
    fixed = np.where(rng.random(4) < 0.3, rng.integers(sizes), FREE)
    scores, pairs = problem(rng, sizes, noise=1)
    assert best_levels(scores, pairs, sizes, fixed).tolist() == brute_force(scores, pairs, sizes, fixed)


def test_local_search_nearly_always_finds_the_best_smooth_answer():
    rng, sizes, fixed = np.random.default_rng(0), np.full(7, 5), np.array([3, *[FREE] * 6])
    assert MOST_ENUMERATED < 5**6
    problems = [(*problem(rng, sizes, noise=0.03), sizes, fixed) for _ in range(30)]
    assert sum(best_levels(*each).tolist() == brute_force(*each) for each in problems) >= 27


@pytest.fixture(scope="module")
def reviews():
    """Two aspects share their words, in either order. A third is never discussed, and equals the overall rating."""
    rng = np.random.default_rng(0)
    levels = rng.integers(3, size=(400, 4)).astype(float)
    levels[:, 2] = levels[:, 3]
    order = rng.permuted(np.tile([0, 1], (400, 1)), axis=1)
    words = np.array(["Poor", "Fair", "Great"])[np.take_along_axis(levels, order, 1).astype(int)]
    tokens = Batch.of(pl.DataFrame({"text": [f"{a} stuff. {b} stuff." for a, b in words]})).tokens
    return Rated(tokens, levels, np.full(4, 3), np.eye(5)[order.ravel()], np.arange(400), overall=3)


@pytest.mark.parametrize(
    ("variant", "solved"),
    [
        ("whole", [False, False, False]),
        ("segmented", [True, True, False]),
        ("whole-pairwise", [False, False, True]),
        ("segmented-pairwise", [True, True, True]),
    ],
)
def test_each_equation_solves_what_it_can_see_from_partly_rated_reviews(reviews, variant, solved):
    taught, tested = reviews.split(4, 0, seed=0)
    gaps = np.arange(len(taught))[:, None] % 3 == np.arange(4)
    model = PaperRatings.fit(replace(taught, levels=np.where(gaps, np.nan, taught.levels)), variant)
    right = (model.forecast(tested.hidden()).levels == tested.levels).mean(axis=0)
    assert (right[:3] > 0.95).tolist() == solved


def test_a_given_aspect_tells_the_missing_overall_rating(reviews):
    model = PaperRatings.fit(reviews, "segmented-pairwise", penalty=1)
    shown = replace(reviews, levels=reviews.levels * [np.nan, np.nan, 1, np.nan])
    assert (model.forecast(shown).levels[:, 3] == reviews.levels[:, 3]).mean() > 0.95
    assert model.affinities(reviews.sizes)[2, 3].argmax(axis=1).tolist() == [0, 1, 2]
