"""How good a segmentation is. As in the paper, a sentence that people called ambiguous has no right answer."""

from dataclasses import dataclass

import numpy as np

from lager_core.aspects.examples import UNLABELLED
from lager_core.aspects.model import Segmentation
from lager_core.corpus.tokens import Tokens

RECALLS = np.linspace(0.02, 1, 50)


@dataclass(frozen=True)
class Quality:
    accuracy: float
    summary_precision: float | None  # of the sentences chosen, the share that are about their aspect
    summary_recall: float  # of the aspects that reviews discuss, the share that got such a sentence
    mean_average_precision: float
    average_precision: list[float | None]  # for each aspect
    precision_curves: list[list[float] | None]  # for each aspect, at each of RECALLS


def quality(reading: Segmentation, tokens: Tokens, truth: np.ndarray) -> Quality:
    """`truth` (S,) must give some sentence an aspect."""
    from sklearn.metrics import average_precision_score

    judged = truth >= 0
    review, aspect = np.nonzero(reading.summary >= 0)
    picked = truth[tokens.review_offsets[review] + reading.summary[review, aspect]]
    right, checkable = int((picked == aspect).sum()), int((picked != UNLABELLED).sum())
    discussed = len(np.unique(np.column_stack([tokens.review_of_sentence, truth])[judged], axis=0))
    rankings = [(truth[judged] == k, chances) for k, chances in enumerate(reading.probabilities[judged].T)]
    average = [float(average_precision_score(*ranking)) if ranking[0].any() else None for ranking in rankings]
    return Quality(
        float(np.mean(reading.aspects[judged] == truth[judged])),
        right / checkable if checkable else None,
        right / discussed,
        float(np.mean([value for value in average if value is not None])),
        average,
        [_precisions(*ranking) if ranking[0].any() else None for ranking in rankings],
    )


def confusion(truth: np.ndarray, predicted: np.ndarray, size: int) -> np.ndarray:
    """(size, size) counts, with the truth in rows."""
    return np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)


def _precisions(relevant: np.ndarray, chances: np.ndarray) -> list[float]:
    from sklearn.metrics import precision_recall_curve

    precision, recall, _ = precision_recall_curve(relevant, chances)
    return [round(float(precision[recall >= level - 1e-9].max()), 4) for level in RECALLS]
