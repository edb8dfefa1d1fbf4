import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from lager_core.corpus.scale import Scale
from lager_core.evaluation.rating_metrics import confusion, errors, per_level
from lager_core.ordinal.rated import Forecast


def test_errors_are_in_each_aspects_own_stars():
    truth, guesses = np.array([[0, 9], [8, np.nan]]), np.array([[2.0, 6], [8, 0]])
    found = errors(Forecast(guesses, guesses), truth, np.isfinite(truth), [Scale(1, 5, 0.5), Scale(1, 10)])
    assert (found.ratings, found.mae, found.accuracy) == pytest.approx((3, 4 / 3, 1 / 3))
    assert found.mse == pytest.approx((0.25**2 + (1 / 3) ** 2) / 3)


def test_each_levels_scores_match_scikit_learn():
    rng = np.random.default_rng(0)
    truth, guesses = rng.integers(4, size=200), rng.integers(1, 4, size=200)
    counts = confusion(truth, guesses, 5)
    assert (counts == confusion_matrix(truth, guesses, labels=range(5))).all()
    theirs = precision_recall_fscore_support(truth, guesses, labels=range(5), zero_division=np.nan)[:3]
    assert np.array(list(per_level(counts).values()), float) == pytest.approx(np.array(theirs), nan_ok=True)
