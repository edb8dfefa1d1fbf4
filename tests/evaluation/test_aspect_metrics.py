import numpy as np
import polars as pl
import pytest

from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples
from lager_core.aspects.model import Segmentation
from lager_core.corpus.batch import Batch
from lager_core.evaluation.aspect_metrics import quality
from lager_core.evaluation.folds import cross_validate, draws


def test_quality_on_a_worked_example():
    tokens = Batch.of(pl.DataFrame({"text": ["One. Two. Three.", "Four. Five. Six."]})).tokens
    first = np.array([0.9, 0.8, 0.5, 0.7, 0.1, 0.2])
    reading = Segmentation(np.column_stack([first, 1 - first]), np.zeros(6), np.array([[0, 2], [0, 1]]))
    found = quality(reading, tokens, np.array([0, 1, AMBIGUOUS, 0, UNLABELLED, 1]))
    assert (found.accuracy, found.summary_precision, found.summary_recall) == (3 / 4, 2 / 3, 2 / 4)
    assert found.average_precision == pytest.approx([(1 + 2 / 3) / 2] * 2)


def test_no_review_is_read_by_a_model_that_saw_it():
    names = [f"review{n}" for n in range(40)]
    tokens = Batch.of(pl.DataFrame({"text": [f"{name} good! Again {name}." for name in names]})).tokens
    read = []

    def teach(taught):
        def reader(tested):
            seen, asked = (set(names) & set(each.tokens.compact().words) for each in (taught, tested))
            assert seen == set(names) - asked
            assert (tested.labels == UNLABELLED).all()
            read.extend(asked)
            return Segmentation(
                np.tile([0, 1], (2 * len(asked), 1)), np.zeros(2 * len(asked)), np.zeros((len(asked), 2))
            )

        return reader

    reading = cross_validate(teach, Examples(tokens, np.zeros((80, 2)), np.zeros(80, int)), draws(names), 5)
    assert sorted(read) == sorted(names)
    assert reading.aspects.all()
