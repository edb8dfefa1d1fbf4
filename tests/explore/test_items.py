import numpy as np
import pytest
from scipy import stats

from lager_core.corpus.scale import Scale
from lager_core.explore import items

WIDE = Scale(-100, 100)


def test_two_perfect_ratings_rank_below_hundreds_of_nearly_perfect_ones():
    rng = np.random.default_rng(0)
    groups = [[5, 5], [5] * 160 + [4] * 40, *(rng.integers(1, 6, 30) for _ in range(20))]
    places = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    table = items.ranking(places, np.concatenate(groups).astype(float))
    assert table["place"][0] == 1
    assert table.filter(place=0)["mean"].item() == 5 > table.filter(place=0)["adjusted"].item()


def test_shrinking_matches_the_true_posterior():
    rng = np.random.default_rng(1)
    truth, sizes = rng.normal(3, 0.5, 3000), rng.integers(1, 12, 3000)
    places = np.repeat(np.arange(3000), sizes)
    table = items.ranking(places, rng.normal(truth[places], 1)).sort("place")
    posterior = (3 / 0.25 + sizes * table["mean"].to_numpy()) / (1 / 0.25 + sizes)
    assert np.abs(table["adjusted"].to_numpy() - posterior).max() < 0.08


@pytest.mark.parametrize("ratings", [[], [np.nan], [4], [4, 4, 4], [1, 5, 3]])
def test_too_little_to_rank_gives_no_nan(ratings):
    table = items.ranking(np.arange(len(ratings)), np.array(ratings, float))
    assert len(table) == np.isfinite(ratings).sum() and table["adjusted"].is_finite().all()


def test_an_interval_is_the_usual_one_for_many_ratings_and_never_a_point():
    ratings = np.random.default_rng(2).normal(3, 1, 400)
    found = items.interval(np.append(ratings, np.nan), 1.0, WIDE)
    assert (found.low, found.high) == pytest.approx(
        stats.t.interval(0.95, 399, ratings.mean(), stats.sem(ratings)), abs=0.002
    )
    assert items.interval(np.array([5.0, 5.0]), 1.0, Scale(1, 5)).low < 4


def test_a_trend_averages_each_period_and_needs_two():
    dates = np.array(["2020-01-06", "2020-01-07", "2020-03-02", "NaT", "2020-03-03"], "datetime64[D]")
    ratings = np.array([1, 2, 5, 1, np.nan])
    assert items.trend([dates], [ratings]).select("mean", "n").rows() == [(1.5, 2), (5, 1)]
    assert items.trend([dates[:2]], [ratings[:2]]).is_empty()
