"""The default model of stars: the readers answer "is it above k stars?" for each k."""

from lager_core.ordinal import stack
from lager_core.ordinal.rated import Fit, Rated
from lager_core.ordinal.targets import Targets, steps

_JUDGED = 10_000


def fit(reviews: Rated, seed: int = 0) -> Fit:
    return stack.fit(reviews, Targets.of(steps(reviews.fractions[:, 0])), _JUDGED, seed)
