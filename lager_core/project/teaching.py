"""Active learning: which reviews to label next."""

import numpy as np

from lager_core.aspects.query import instructive
from lager_core.project.project import Project
from lager_core.project.segmenting import segmenter


def most_instructive(project: Project, candidates: np.ndarray, count: int) -> np.ndarray:
    """The positions of the candidates that would teach the model in use most, best first."""
    candidates, model = np.asarray(candidates), segmenter(project)
    if model is None:
        return candidates[:count]
    batch = project.corpus.gather(candidates, ["id"])
    return candidates[instructive(batch.tokens, model.segment(batch, use_ratings=False), count)]
