"""The published models of ratings and stars, applied to reviews."""

from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import Any

import numpy as np

from lager_core.corpus.batch import Batch
from lager_core.evaluation import rating_models
from lager_core.ordinal.rated import Forecast, Rated, RatingModel
from lager_core.project.project import Project
from lager_core.project.rating.material import Columns
from lager_core.project.versions import Task, Version


@dataclass(frozen=True)
class Predictor:
    """One version of one task's model."""

    version: Version

    @property
    def columns(self) -> Columns:
        return Columns.from_facts(self.version.aspect_ids, self.version.facts)

    @property
    def model(self) -> RatingModel:
        return self._record.model

    def rated(self, batch: Batch) -> Rated:
        segmenter, columns = self.version.facts["segmenter"], self.columns
        if segmenter is None:
            return columns.rated(batch)
        return columns.rated(batch, columns.topics(batch.tokens, self._record.segmenter, segmenter["aspect_ids"]))

    def forecast(self, reviews: Rated) -> Forecast:
        return self.model.forecast(reviews.hidden() if self.version.task == "stars" else reviews)

    @property
    def _record(self) -> Any:
        segmenter = self.version.facts["segmenter"]
        return self.version.load(record_type(self.version.task, self.version.model, segmenter and segmenter["model"]))


@dataclass(frozen=True)
class Rater:
    """The stars model answers for the overall rating, and the ratings model for the rest."""

    stars: Predictor | None
    ratings: Predictor | None

    @property
    def predictors(self) -> dict[int, Predictor]:
        """By the id of the aspect that each answers for."""
        found = {id: each for each in (self.ratings, self.stars) if each for id in each.version.aspect_ids}
        return dict(sorted(found.items()))

    @property
    def aspect_ids(self) -> list[int]:
        return list(self.predictors)

    def fill(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """The levels and the expected ratings, both (R, len(aspect_ids)), with given ratings unchanged.

        No model is shown another's prediction as if the reviewer had given it.
        """
        levels = batch.ratings(self.aspect_ids).copy()
        expected = levels.copy()
        for predictor in filter(None, (self.stars, self.ratings)):
            places = [self.aspect_ids.index(id) for id in predictor.version.aspect_ids]
            rows = np.flatnonzero(np.isnan(levels[:, places]).any(axis=1))
            if len(rows):
                forecast = predictor.forecast(predictor.rated(batch if len(rows) == len(levels) else batch.take(rows)))
                cells = rows[:, None], places
                for filled, guesses in ((levels, forecast.levels), (expected, forecast.expected)):
                    filled[cells] = np.where(np.isnan(filled[cells]), predictor.columns.stars(guesses), filled[cells])
        return levels, expected


def predictor(project: Project, task: Task) -> Predictor | None:
    version = project.versions.current(task)
    return Predictor(version) if version else None


def rater(project: Project) -> Rater | None:
    """The models in use. They stay the same models when newer ones are published."""
    found = Rater(predictor(project, "stars"), predictor(project, "ratings"))
    return found if found.stars or found.ratings else None


@cache
def record_type(task: str, name: str, segmenter: str | None) -> type:
    """A model is stored with its own copy of its segmenter, so that later aspect models can't change its answers."""
    fields: list[tuple[str, type]] = [("model", rating_models.kind(task, name))]
    if segmenter:
        from lager_core.project import segmenting

        fields.append(("segmenter", segmenting.MODELS[segmenter]))
    return make_dataclass("Record", fields, frozen=True)
