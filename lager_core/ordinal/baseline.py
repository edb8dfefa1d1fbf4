"""What can be said without reading: the usual ratings, among reviews with the same overall rating if there is one."""

from dataclasses import dataclass, replace

import numpy as np

from lager_core.ordinal.rated import FOLDS, Forecast, Rated, folds


@dataclass(frozen=True)
class Baseline:
    chances: np.ndarray  # (L + 1, K, L) by the overall rating's level; the last is for reviews that have none

    @staticmethod
    def fit(reviews: Rated) -> "Baseline":
        most = reviews.sizes.max()
        counts = np.zeros((most + 1, len(reviews.sizes), most))
        rows, columns = np.nonzero(reviews.given)
        np.add.at(counts, (reviews.overall_levels[rows], columns, reviews.levels[rows, columns].astype(int)), 1)
        usual = counts.sum(axis=0) + 1e-9 * (np.arange(most) < reviews.sizes[:, None])
        counts[-1] = 0
        counts += usual / usual.sum(axis=1, keepdims=True)  # one imaginary review, for a level that never occurs
        return Baseline(counts / counts.sum(axis=2, keepdims=True))

    def forecast(self, reviews: Rated) -> Forecast:
        return Forecast.of_chances(self.chances[reviews.overall_levels])


def held_out_baseline(reviews: Rated, rows: np.ndarray, seed: int) -> Forecast:
    """These rows as forecast from the other folds."""
    fold, shown = folds(reviews.items, FOLDS, seed), reviews.overall_levels[rows]
    others = [np.where(fold[:, None] == number, np.nan, reviews.levels) for number in range(FOLDS)]
    tables = np.array([Baseline.fit(replace(reviews, levels=levels)).chances for levels in others])
    return Forecast.of_chances(tables[fold[rows], shown])
