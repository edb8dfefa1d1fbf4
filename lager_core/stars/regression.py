"""The star paper's linear models: one-vs-all logistic, ridge and ordinal logistic, with an L2 penalty."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import expit, logit

from lager_core.ordinal.rated import Forecast

PENALTIES = (0.1, 0.5, 2.5)  # of half the squared norm, against the sum of the losses
_NEVER = 1e3  # log-odds


@dataclass(frozen=True)
class Regression:
    kind: str  # logistic, ridge or ordinal
    size: int  # L
    weights: np.ndarray  # (D, L) for logistic, else (D, 1)
    biases: np.ndarray  # (L,), (1,), or the ordinal model's (L - 1,) thresholds

    @staticmethod
    def fit(kind: str, features: sp.csr_array, levels: np.ndarray, size: int, penalty: float) -> "Regression":
        learn = {"logistic": _one_vs_all, "ridge": _ridge, "ordinal": _proportional_odds}[kind]
        return Regression(kind, size, *learn(features, levels, size, penalty))

    def predict(self, features: sp.csr_array) -> np.ndarray:
        """(R, L) each level's chance; from ridge, (R, 1) an estimate."""
        scores = features @ self.weights
        if self.kind == "ridge":
            return scores + self.biases
        if self.kind == "ordinal":
            return np.diff(expit(self.biases - scores), axis=1, prepend=0, append=1)
        chances = expit(scores + self.biases)
        return chances / chances.sum(axis=1, keepdims=True)


def decide(predictions: np.ndarray, size: int) -> Forecast:
    """As in the paper: the likeliest level, or the estimate rounded onto the scale."""
    if predictions.shape[1] == 1:
        return Forecast.of_estimates(predictions, np.array([size]))
    mode = predictions.argmax(axis=1).astype(float)
    return Forecast(mode[:, None], (predictions @ np.arange(size))[:, None], predictions[:, None])


def tuned(
    kind: str, features: sp.csr_array, levels: np.ndarray, size: int, fold: np.ndarray
) -> tuple[float, np.ndarray]:
    """The penalty with the least absolute error over these folds, and its out-of-fold predictions."""

    def out_of_fold(penalty: float) -> np.ndarray:
        predictions = np.zeros((len(levels), 1 if kind == "ridge" else size))
        for tested in fold == np.unique(fold)[:, None]:
            model = Regression.fit(kind, features[~tested], levels[~tested], size, penalty)
            predictions[tested] = model.predict(features[tested])
        return predictions

    tried = ((penalty, out_of_fold(penalty)) for penalty in PENALTIES)
    return min(tried, key=lambda pair: np.abs(decide(pair[1], size).levels[:, 0] - levels).mean())


def _ridge(features: sp.csr_array, levels: np.ndarray, size: int, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import Ridge

    ridge = Ridge(2 * penalty, tol=1e-3).fit(features, levels.astype(float))
    return ridge.coef_[:, None], np.array([ridge.intercept_])


def _one_vs_all(features: sp.csr_array, levels: np.ndarray, size: int, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    weights, biases = np.zeros((features.shape[1], size)), np.full(size, -_NEVER)
    for level in np.unique(levels):
        if (levels == level).all():
            biases[level] = _NEVER
        else:
            model = LogisticRegression(C=1 / penalty, solver="liblinear", tol=1e-2).fit(features, levels == level)
            weights[:, level], biases[level] = model.coef_[0], model.intercept_[0]
    return weights, biases


def _proportional_odds(
    features: sp.csr_array, levels: np.ndarray, size: int, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """P(level <= j) = σ(threshold_j - weights·x). A level that never occurs gets no room between its thresholds."""
    present, ranks = np.unique(levels, return_inverse=True)
    cuts, below = len(present) - 1, np.cumsum(np.bincount(ranks))[:-1] / len(ranks)
    scale = np.sqrt(len(ranks)) / 2  # every review moves the thresholds, which would make them far the steepest way
    gaps = np.diff(logit(below), prepend=0)
    start = np.concatenate([gaps[:1] * scale, np.log(gaps[1:]) * scale, np.zeros(features.shape[1])])

    def gaps_of(parameters: np.ndarray) -> np.ndarray:
        """The first threshold, then the distance to each next one, kept positive by being learned as a log."""
        return np.concatenate([parameters[:cuts][:1] / scale, np.exp(parameters[1:cuts] / scale)])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        gaps, weights = gaps_of(parameters), parameters[cuts:]
        edges, scores = np.concatenate([[-np.inf], np.cumsum(gaps), [np.inf]]), features @ weights
        lower, upper = expit(edges[ranks] - scores), expit(edges[ranks + 1] - scores)
        chance = (upper - lower).clip(1e-12)
        down, up = lower * (1 - lower) / chance, upper * (1 - upper) / chance
        by_edge = (np.bincount(ranks, down, cuts + 2) - np.bincount(ranks + 1, up, cuts + 2))[1:-1]
        by_gap = np.cumsum(by_edge[::-1])[::-1] * np.where(np.arange(cuts) == 0, 1, gaps) / scale
        by_weight = features.T @ (up - down) + penalty * weights
        return penalty * weights @ weights / 2 - np.log(chance).sum(), np.concatenate([by_gap, by_weight])

    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-7, "maxiter": 300}).x
    edges = np.concatenate([[-_NEVER], np.cumsum(gaps_of(best)), [_NEVER]])
    return best[cuts:, None], edges[np.searchsorted(present, np.arange(size - 1), side="right")]
