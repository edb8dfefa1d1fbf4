"""The default model of aspect ratings: the readers learn how far each one is from what the overall rating suggests."""

import numpy as np

from lager_core.ordinal import stack
from lager_core.ordinal.baseline import Baseline
from lager_core.ordinal.rated import Fit, Rated
from lager_core.ordinal.targets import Targets, smoothed_means

_JUDGED = 40_000


def fit(reviews: Rated, seed: int = 0) -> Fit:
    fractions = reviews.fractions
    guesses = Baseline.fit(reviews).forecast(reviews).expected / (reviews.sizes - 1)
    guesses = np.where(np.arange(len(reviews.sizes)) == reviews.overall, smoothed_means(fractions), guesses)
    return stack.fit(reviews, Targets.of(fractions, guesses), _JUDGED, seed)
