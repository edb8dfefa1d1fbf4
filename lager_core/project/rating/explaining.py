"""One review's predicted ratings, how sure they are, and what they rest on."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lager_core.corpus import grammar
from lager_core.corpus.batch import Batch
from lager_core.corpus.scale import Scale
from lager_core.ordinal.influence import influence
from lager_core.ordinal.rated import Rated
from lager_core.project.rating.predictors import Predictor, Rater

COVERAGE = 0.8


@dataclass(frozen=True)
class Prediction:
    """Of one aspect. Where the reviewer rated it, this is what the model says without seeing that rating."""

    aspect_id: int
    scale: Scale
    given: float | None
    level: float
    expected: float
    chances: np.ndarray  # of each level of the scale

    @property
    def interval(self) -> tuple[float, float]:
        """The levels that hold the middle `COVERAGE` of the chance, or more."""
        ends = np.searchsorted(self.chances.cumsum(), [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
        low, high = self.scale.levels[ends.clip(max=len(self.chances) - 1)]
        return min(low, self.level), max(high, self.level)


@dataclass(frozen=True)
class Reasons:
    """In stars: how much higher the expected rating is for having each sentence and word."""

    sentences: pl.DataFrame  # start, end, effect
    words: pl.DataFrame  # word, effect; strongest first

    def strongest(self, sign: int, least: float) -> list[tuple[str, float]]:
        """The few words that raise (1) or lower (-1) the rating most, by at least this much."""
        return self.words.filter(sign * pl.col("effect") >= least).head(5).rows()


def predictions(rater: Rater, review: Batch) -> list[Prediction]:
    rated = {each.version.task: each.rated(review) for each in filter(None, (rater.stars, rater.ratings))}
    return [_prediction(each, rated[each.version.task], id, review) for id, each in rater.predictors.items()]


def reasons(rater: Rater, review: Batch, aspect_id: int, language: str = "en") -> Reasons:
    """Filler words are left out: taking one away only breaks the phrases around it."""
    predictor = rater.predictors[aspect_id]
    column = predictor.version.aspect_ids.index(aspect_id)
    found = influence(predictor.forecast, _without(predictor.rated(review), column))
    step, spans = predictor.columns.scales[column].step, review.reviews.row(0, named=True)
    sentences = {"start": spans["starts"], "end": spans["ends"], "effect": found.sentences[:, column] * step}
    words = pl.DataFrame({"word": pl.Series(found.words, dtype=pl.String), "effect": found.of_words[:, column] * step})
    words = words.filter(grammar.roles(words["word"], language) > grammar.FILLER)
    return Reasons(pl.DataFrame(sentences), words.sort(pl.col("effect").abs(), descending=True, maintain_order=True))


def _prediction(predictor: Predictor, rated: Rated, aspect_id: int, review: Batch) -> Prediction:
    column, columns = predictor.version.aspect_ids.index(aspect_id), predictor.columns
    forecast, scale = predictor.forecast(_without(rated, column)), columns.scales[column]
    if forecast.chances is None:
        chances = _chances_in_testing(predictor, aspect_id, int(forecast.levels[0, column]), len(scale.levels))
    else:
        chances = forecast.chances[0, column, : len(scale.levels)]
    given = review.ratings([aspect_id]).item()
    level, expected = (float(columns.stars(values)[0, column]) for values in (forecast.levels, forecast.expected))
    return Prediction(aspect_id, scale, None if np.isnan(given) else given, level, expected, chances)


def _chances_in_testing(predictor: Predictor, aspect_id: int, level: int, size: int) -> np.ndarray:
    """For a model with no chances of its own: what reviewers really gave when it said this level."""
    tested = predictor.version.facts["held_out"].get(str(aspect_id), {"confusion": np.zeros((size, size))})
    counts = np.array(tested["confusion"])[:, level] + 1 / size
    return counts / counts.sum()


def _without(rated: Rated, column: int) -> Rated:
    return replace(rated, levels=np.where(np.arange(len(rated.sizes)) == column, np.nan, rated.levels))
