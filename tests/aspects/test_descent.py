import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lager_core.aspects.descent import descend


def test_it_finds_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 8)) * np.geomspace(0.1, 10, 8)
    y = rng.random(200) < expit(x[:, 3] - x[:, 5])

    def loss(w):
        return (np.logaddexp(0, x @ w) - y * (x @ w)).sum() + w @ w / 2, x.T @ (expit(x @ w) - y) + w

    found = descend(loss, np.zeros(8), 1 + (x * x).sum(axis=0) / 4, 100)
    np.testing.assert_allclose(found, LogisticRegression(fit_intercept=False, tol=1e-9).fit(x, y).coef_[0], atol=0.01)
