"""The models of Virani and Cameron's paper on ordinality, each over one set of features."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from lager_core.corpus.tokens import Tokens
from lager_core.ordinal.rated import Forecast, Rated, folds
from lager_core.stars import regression
from lager_core.stars.features import Features
from lager_core.stars.forest import Forest
from lager_core.stars.metric import MetricLabelling
from lager_core.stars.regression import Regression

PRIORS = {"metric": "logistic", "ordinal-metric": "ordinal"}

_INNER_FOLDS = 3
_TUNED_ON = 20_000  # reviews


@dataclass(frozen=True)
class PaperStars:
    size: int
    features: Features
    regression: Regression | None = None
    forest: Forest | None = None
    metric: MetricLabelling | None = None

    def forecast(self, reviews: Rated) -> Forecast:
        forecast = regression.decide(predictions := self._predict(reviews.tokens), self.size)
        if self.metric is None:
            return forecast
        levels = self.metric.label(self.features.polarity.positive_share(reviews.tokens), predictions)
        return replace(forecast, levels=levels[:, None].astype(float))

    def _predict(self, tokens: Tokens) -> np.ndarray:
        if self.regression:
            return self.regression.predict(self.features.matrix(tokens))
        assert self.forest
        return self.forest.predict(self.features.matrix(tokens).toarray())


def fit(reviews: Rated, names: Iterable[str], features: Features, seed: int = 0) -> dict[str, PaperStars]:
    """The named models. Metric labelling shares its prior's fit, and chooses α and k on the same inner folds."""
    matrix, levels, size = features.matrix(reviews.tokens), reviews.levels[:, 0].astype(int), int(reviews.sizes[0])
    rows = np.sort(np.random.default_rng(seed).permutation(len(reviews))[:_TUNED_ON])
    fold, priors, models = folds(reviews.items[rows], _INNER_FOLDS, seed), {}, {}
    for name in names:
        if name == "forest":
            models[name] = PaperStars(size, features, forest=Forest.fit(matrix.toarray(), levels, seed))
            continue
        if (kind := PRIORS.get(name, name)) not in priors:
            penalty, out_of_fold = regression.tuned(kind, matrix[rows], levels[rows], size, fold)
            priors[kind] = Regression.fit(kind, matrix, levels, size, penalty), out_of_fold
        prior, out_of_fold = priors[kind]
        models[name] = PaperStars(size, features, prior)
        if name in PRIORS:
            shares = features.polarity.positive_share(reviews.tokens)
            models[name] = replace(models[name], metric=MetricLabelling.fit(shares, levels, size, rows, out_of_fold))
    return models
