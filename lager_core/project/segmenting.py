"""A published aspect model, applied to reviews."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lager_core.aspects.context import ContextModel
from lager_core.aspects.model import AspectModel, Segmentation
from lager_core.aspects.paper import PaperModel
from lager_core.corpus.batch import Batch, rating_column
from lager_core.project.project import Project
from lager_core.project.settings import Settings
from lager_core.project.versions import Version

MODELS: dict[str, type[AspectModel]] = {"context": ContextModel, "paper": PaperModel}


@dataclass(frozen=True)
class Segmenter:
    version: Version
    settings: Settings

    @property
    def aspect_ids(self) -> list[int]:
        return self.version.aspect_ids

    @property
    def model(self) -> AspectModel:
        return self.version.load(MODELS[self.version.model])

    def segment(self, batch: Batch, use_ratings: bool = True) -> Segmentation:
        """Whatever predicts ratings must not `use_ratings`: the aspects would give them away."""
        return self.model.segment(
            batch.tokens, sentiment(batch, self.settings, self.aspect_ids) if use_ratings else None
        )


def segmenter(project: Project) -> Segmenter | None:
    """The aspect model in use. It stays the same model when a newer one is published."""
    version = project.versions.current("aspects")
    return Segmenter(version, project.settings) if version else None


def rating_columns(settings: Settings) -> list[str]:
    """The columns that `sentiment` reads."""
    return ["id", *map(rating_column, settings.scales)]


def sentiment(batch: Batch, settings: Settings, aspect_ids: Sequence[int]) -> np.ndarray:
    """(S, K) the rating of each aspect in each sentence's review, from 0 to 1, or NaN."""
    fractions = np.full((len(batch.reviews), len(aspect_ids)), np.nan, np.float32)
    for column, aspect_id in enumerate(aspect_ids):
        if (rated := settings.rated_by(aspect_id)) is not None:
            fractions[:, column] = settings.scales[rated].fraction(batch.ratings([rated])[:, 0])
    return fractions.clip(0, 1)[batch.tokens.review_of_sentence]
