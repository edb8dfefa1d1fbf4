"""The two papers' comparisons of rating models, on reviews that no model learned from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lager_core import progress
from lager_core.corpus.scale import Scale
from lager_core.evaluation import rating_metrics, rating_models
from lager_core.evaluation.rating_metrics import Errors
from lager_core.evaluation.rating_models import DEFAULT, MODELS, Wording
from lager_core.ordinal.rated import Forecast, Rated

_UNFEATURED = ("baseline", DEFAULT)


@dataclass(frozen=True)
class Result:
    model: str
    title: str
    variant: str  # the features of a stars model, or the segmenter of a ratings model, or nothing
    errors: Errors
    confusion: list[list[int]] | None = None  # stars only: a row for each true level
    per_level: dict[str, list[float | None]] = field(default_factory=dict)


def compare_ratings(
    taught: Rated,
    tested: Rated,
    topics: Mapping[str, tuple[np.ndarray, np.ndarray]],
    scales: Sequence[Scale],
    seed: int,
) -> list[Result]:
    """PALE LAGER's Figure 4. `topics` has both sets' `Rated.topics` by segmenter; the default uses the first."""
    segmenters = {name: list(topics) for name in MODELS["ratings"] if rating_models.is_segmented("ratings", name)}
    segmenters[DEFAULT] = list(topics)[:1]
    runs = [(name, segmenter) for name in MODELS["ratings"] for segmenter in segmenters.get(name, [""])]
    results = []
    for done, (name, segmenter) in enumerate(runs):
        progress.report("Comparing the models", done / len(runs))
        taught_topics, tested_topics = topics.get(segmenter, (taught.topics, tested.topics))
        with progress.watched_by(None):
            model = rating_models.fit_once("ratings", name, replace(taught, topics=taught_topics), seed, Wording())
        forecast = model.forecast(replace(tested, topics=tested_topics).hidden())
        errors = rating_metrics.errors(forecast, tested.levels, tested.asked, scales)
        results.append(Result(name, rating_models.title("ratings", name), segmenter, errors))
    return results


def compare_stars(reviews: Rated, scale: Scale, folds: int, wording: Wording, seed: int) -> list[Result]:
    """The star paper's Tables 1-3, by cross-validation. Features and settings are chosen again inside each fold."""
    from lager_core.stars.features import FEATURE_SETS

    variants, truth = ["", *FEATURE_SETS], []
    forecasts: dict[tuple[str, str], list[Forecast]] = defaultdict(list)
    for fold in range(folds):
        taught, tested = reviews.split(folds, fold, seed)
        truth.append(tested.levels)
        for done, variant in enumerate(variants):
            progress.report("Comparing the models", (fold + done / len(variants)) / folds)
            for name, forecast in _star_forecasts(taught, tested.hidden(), replace(wording, features=variant), seed):
                forecasts[name, variant].append(forecast)
    order = sorted(forecasts, key=lambda key: list(MODELS["stars"]).index(key[0]))
    return [_star_result(*key, forecasts[key], np.concatenate(truth), scale) for key in order]


def balanced(levels: np.ndarray, most: int, seed: int) -> np.ndarray:
    """As many rows of each level as the rarest has, and at most `most` in all."""
    rng, (present, counts) = np.random.default_rng(seed), np.unique(levels, return_counts=True)
    each = min(counts.min(), most // len(present))
    return np.sort(np.concatenate([rng.permutation(np.flatnonzero(levels == level))[:each] for level in present]))


def _star_forecasts(taught: Rated, tested: Rated, wording: Wording, seed: int) -> Iterable[tuple[str, Forecast]]:
    with progress.watched_by(None):
        if wording.features:
            left_out = (*_UNFEATURED, *["forest"] * (wording.features != "polarity"))
            models = rating_models.fit_stars([n for n in MODELS["stars"] if n not in left_out], taught, seed, wording)
        else:
            models = {name: rating_models.fit_once("stars", name, taught, seed, wording) for name in _UNFEATURED}
    return [(name, model.forecast(tested)) for name, model in models.items()]


def _star_result(name: str, variant: str, parts: list[Forecast], truth: np.ndarray, scale: Scale) -> Result:
    forecast = Forecast(np.concatenate([p.levels for p in parts]), np.concatenate([p.expected for p in parts]))
    errors = rating_metrics.errors(forecast, truth, np.isfinite(truth), [scale])
    counts = rating_metrics.confusion(truth[:, 0], forecast.levels[:, 0], len(scale.levels))
    title = rating_models.title("stars", name)
    return Result(name, title, variant, errors, counts.tolist(), rating_metrics.per_level(counts))
