"""The usual script, to compare with: ridge regression of each rating on the text and the overall rating."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from lager_core.ordinal.rated import Forecast, Rated
from lager_core.ordinal.tfidf import TfIdf

_PENALTY = 4.0


@dataclass(frozen=True)
class RidgeRatings:
    words: TfIdf
    weights: np.ndarray  # (F + L, K)
    biases: np.ndarray  # (K,)

    @staticmethod
    def fit(reviews: Rated) -> "RidgeRatings":
        from sklearn.linear_model import Ridge

        words = TfIdf.fit(reviews.tokens)
        features = _features(words, reviews)
        weights, biases = np.zeros((features.shape[1], len(reviews.sizes))), (reviews.sizes - 1) / 2
        for column in np.flatnonzero(reviews.given.any(axis=0)):
            rows, width = reviews.given[:, column], len(words.idf) if column == reviews.overall else len(weights)
            ridge = Ridge(_PENALTY).fit(features[rows][:, :width], reviews.levels[rows, column])
            weights[:width, column], biases[column] = ridge.coef_, ridge.intercept_
        return RidgeRatings(words, weights, biases)

    def forecast(self, reviews: Rated) -> Forecast:
        return Forecast.of_estimates(_features(self.words, reviews) @ self.weights + self.biases, reviews.sizes)


def _features(words: TfIdf, reviews: Rated) -> sp.csr_array:
    overall = reviews.overall_levels[:, None] == np.arange(reviews.sizes.max())
    return sp.hstack([words.matrix(reviews.tokens), sp.csr_array(overall)], format="csr")
