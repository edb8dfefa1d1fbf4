import numpy as np
import polars as pl
import pytest
import scipy.sparse as sp
from sklearn.ensemble import RandomForestRegressor
from statsmodels.miscmodels.ordinal_model import OrderedModel

from lager_core import LagerError
from lager_core.corpus.batch import Batch
from lager_core.stars.features import Features
from lager_core.stars.forest import Forest
from lager_core.stars.metric import MetricLabelling, neighbour_costs
from lager_core.stars.polarity import Polarity
from lager_core.stars.regression import Regression


def tokens_of(*texts):
    return Batch.of(pl.DataFrame({"text": texts})).tokens


@pytest.fixture
def ordered():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(600, 3))
    return features, np.digitize(features @ [1.5, -1, 0] + rng.logistic(size=600), [-2, -0.5, 0.3, 2.5])


def test_ordinal_regression_matches_statsmodels(ordered):
    features, levels = ordered
    theirs = OrderedModel(levels, features, distr="logit").fit(method="bfgs", disp=False)
    ours = Regression.fit("ordinal", sp.csr_array(features), levels, 5, penalty=0)
    assert ours.weights[:, 0] == pytest.approx(theirs.params[:3], abs=2e-3)
    assert ours.predict(sp.csr_array(features)) == pytest.approx(theirs.predict(features), abs=1e-3)


@pytest.mark.parametrize("kind", ["ordinal", "logistic"])
@pytest.mark.parametrize("present", [[0, 1, 3, 4], [1, 2], [2]])
def test_a_star_that_never_occurs_is_never_predicted(ordered, kind, present):
    features, levels = ordered
    rows = np.isin(levels, present)
    chances = Regression.fit(kind, sp.csr_array(features[rows]), levels[rows], 5, 1).predict(sp.csr_array(features))
    assert np.flatnonzero(chances.max(axis=0) > 1e-6).tolist() == present
    assert chances.sum(axis=1) == pytest.approx(1)


def test_the_forest_of_arrays_predicts_as_scikit_learn_does(ordered):
    features, levels = ordered
    theirs = RandomForestRegressor(5, random_state=0).fit(features[:300], levels[:300])
    ours = Forest.of([tree.tree_ for tree in theirs.estimators_])
    assert ours.predict(features)[:, 0] == pytest.approx(theirs.predict(features))


def slow_costs(shares, levels, share, k):
    gaps = np.abs(shares - share).round(9)
    radius = np.sort(gaps)[min(k, len(gaps)) - 1]
    places = min(k, len(gaps)) - (gaps < radius).sum()
    weights = (gaps < radius) + (gaps == radius) * places / (gaps == radius).sum()
    return [(weights * (1 - gaps) * np.abs(levels - level)).sum() for level in range(5)]


@pytest.mark.parametrize("k", [1, 5, 30, 100])
def test_sorted_neighbours_match_a_full_search_with_ties_and_without_the_review_itself(k):
    rng = np.random.default_rng(k)
    shares, levels = rng.integers(0, 31, 60) / 30, rng.integers(5, size=60)
    known, counts = np.unique(shares), np.zeros((len(set(shares)), 5))
    np.add.at(counts, (np.searchsorted(known, shares), levels), 1)
    asked = np.arange(61) / 60
    assert neighbour_costs(known, counts, k, asked) == pytest.approx(
        np.array([slow_costs(shares, levels, s, k) for s in asked])
    )
    others = [slow_costs(np.delete(shares, i), np.delete(levels, i), shares[i], k) for i in range(60)]
    assert neighbour_costs(known, counts, k, shares, own=levels) == pytest.approx(np.array(others))


def test_metric_labelling_leans_on_neighbours_only_where_they_help():
    rng, rows = np.random.default_rng(0), np.arange(500)
    levels = rng.integers(5, size=500)
    useless, perfect = rng.dirichlet(np.full(5, 9), 500), np.eye(5)[levels]
    assert (MetricLabelling.fit(levels / 4, levels, 5, rows, useless).label(levels / 4, useless) == levels).all()
    assert MetricLabelling.fit(rng.random(500), levels, 5, rows, perfect).alpha == 0


def test_polarity_weighs_strong_and_weak_words_by_their_first_sense():
    table = pl.DataFrame(
        [
            ("GREAT", "Positiv", None, "Strong", None),
            ("THIN#2", "Positiv", None, None, None),
            ("THIN#1", None, "Negativ", None, "Weak"),
            ("ODD", None, "Negativ", None, None),
            ("BEER", None, None, "Strong", None),
        ],
        ["Entry", "Positiv", "Negativ", "Strong", "Weak"],
        orient="row",
    )
    polarity, tokens = Polarity.general_inquirer(table), tokens_of("Great thin beer. Odd. Beer. Great.", "")
    assert polarity.totals(tokens).tolist() == [2.5, 0]
    assert polarity.positive_share(tokens).tolist() == [0.5, 0]
    with pytest.raises(LagerError, match="no column 'Weak'"):
        Polarity.general_inquirer(table.drop("Weak"))


def test_vader_is_the_default_list():
    assert Polarity.vader().totals(tokens_of("superb", "okay", "horrible")).tolist() == [2, 0.5, -2]


def test_words_are_stemmed_and_pruned_but_negations_stay():
    texts = ["the beer is not delicious"] * 6 + ["the beer sparkles"] * 6 + ["beer foam"] * 6 + ["beer zebra"]
    features = Features.fit(tokens_of(*texts), "words", "en", Polarity.vader())
    rows = features.matrix(
        tokens_of("sparkles", "the sparkling", "beer", "zebra", "delicious", "not delicious")
    ).toarray()
    assert rows[0].any() and rows[0] == pytest.approx(rows[1])
    assert not rows[2:4].any()
    assert np.count_nonzero(rows[5]) > np.count_nonzero(rows[4]) > 0
