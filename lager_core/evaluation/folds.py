"""Cross-validation by whole reviews, so that no sentence is judged by a model that saw its neighbours' labels."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import fields

import numpy as np

from lager_core import progress
from lager_core.aspects.examples import Examples
from lager_core.aspects.model import Segmentation

Reader = Callable[[Examples], Segmentation]
Teacher = Callable[[Examples], Reader]


def draws(review_ids: Iterable[str]) -> np.ndarray:
    """A random number for each review that stays as labels are added, so that versions are judged alike."""
    return np.array([zlib.crc32(id.encode()) for id in review_ids], np.uint32) * np.uint32(0x9E3779B1) >> np.uint32(8)


def cross_validate(
    teach: Teacher, labelled: Examples, draws: np.ndarray, folds: int, share: float = 1, stage: str | None = None
) -> Segmentation:
    """Each review as read by a model taught with a `share` of the other folds' reviews."""
    tokens, width = labelled.tokens, labelled.sentiment.shape[1]
    probabilities = np.full((tokens.n_sentences, width), 1 / width, np.float32)
    held_out = Segmentation(probabilities, np.zeros(tokens.n_sentences), np.full((tokens.n_reviews, width), -1))
    for fold in range(folds):
        if stage:
            progress.report(stage, fold / folds)
        tested, others = np.flatnonzero(draws % folds == fold), np.flatnonzero(draws % folds != fold)
        if not len(tested):
            continue
        taught = np.sort(others[np.argsort(draws[others], kind="stable")][: round(share * len(others))])
        reading = teach(labelled.take(taught))(labelled.take(tested).without_labels())
        sentences = tokens.sentences_of(tested)
        for field, rows in zip(fields(Segmentation), (sentences, sentences, tested), strict=True):
            getattr(held_out, field.name)[rows] = getattr(reading, field.name)
    return held_out
