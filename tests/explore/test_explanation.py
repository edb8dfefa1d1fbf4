import numpy as np
import polars as pl
import pytest

from lager_core.aspects.paper import PaperModel
from lager_core.corpus.batch import Batch
from lager_core.explore.explanation import explain


def test_a_linear_models_effects_are_its_weights():
    theta = np.array([[2, 0], [0, 0.5], [0, 3]], np.float32)
    model = PaperModel(pl.Series(["head", "sweet", "taste"]), theta, np.zeros((3, 2, 5), np.float32), slack=2)
    review = Batch.of(pl.DataFrame({"text": ["Taste, taste. A sweet head on a head. Head."]})).tokens
    why = explain(model, review, np.full((3, 2), np.nan, np.float32), 1)
    assert dict(why.deciding.rows()) == pytest.approx({"head": 4, "sweet": -0.5}, abs=1e-4)
    assert why.probabilities.argmax() == 0 and not why.context_matters
