import numpy as np
import polars as pl
import pytest

from lager_core.aspects.examples import Examples, Guidance
from lager_core.corpus.batch import Batch

WORDS = [
    ["look", "amber", "foam", "hazy", "golden", "lacing"],
    ["smell", "nose", "whiff", "perfume", "scent", "bouquet"],
    ["taste", "bitter", "tongue", "sour", "flavour", "sweet"],
]
FILLER = ["the", "is", "one", "very", "and", "beer", "quite", "this"]


@pytest.fixture
def guidance():
    return Guidance([words[:1] for words in WORDS])


@pytest.fixture
def examples():
    """`examples(n)` makes fully labelled reviews that mostly go look, smell, taste, with some sentences of filler."""

    def examples(count, seed=0):
        rng = np.random.default_rng(seed)
        texts, labels = [], []
        for _ in range(count):
            aspects = np.repeat([0, 1, 2], rng.integers(1, 3, 3))
            sentences = [[*rng.choice(WORDS[k], 2 * (rng.random() > 0.1)), *rng.choice(FILLER, 3)] for k in aspects]
            texts.append(" ".join(" ".join(rng.permutation(words)).capitalize() + "." for words in sentences))
            labels += list(aspects)
        tokens = Batch.of(pl.DataFrame({"text": texts}, {"text": pl.String})).tokens
        assert tokens.n_sentences == len(labels)
        ratings = rng.choice([0, 0.125, 0.5, 0.75, 1, np.nan], (count, 3)).astype(np.float32)
        return Examples(tokens, ratings[tokens.review_of_sentence], np.array(labels, int))

    return examples


@pytest.fixture
def check_gradient():
    """Central differences along random directions."""

    def check_gradient(objective, point, step=1e-5, tolerance=1e-4):
        rng, gradient = np.random.default_rng(1), objective(point)[1]
        for _ in range(5):
            direction = rng.normal(size=point.shape)
            slope = (objective(point + step * direction)[0] - objective(point - step * direction)[0]) / (2 * step)
            assert np.vdot(gradient, direction) == pytest.approx(slope, rel=tolerance)

    return check_gradient
