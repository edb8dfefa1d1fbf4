"""Why a model gave a sentence its aspect, found by taking things away and asking again. It suits any model."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.aspects.model import AspectModel
from lager_core.corpus.tokens import Tokens, offsets


@dataclass(frozen=True)
class Explanation:
    probabilities: np.ndarray  # (K,)
    ambiguous: float
    from_context: np.ndarray  # (K,) with the sentence's own words gone: its place and its neighbours
    words: pl.DataFrame  # `word`, and the `effect` that it has on the log-odds of the likeliest aspect; largest first

    @property
    def deciding(self) -> pl.DataFrame:
        """The few words that count."""
        size = pl.col("effect").abs()
        return self.words.filter(size >= 0.03, size >= size.max() / 10).head(6)

    @property
    def context_matters(self) -> bool:
        return bool(self.from_context.max() - self.from_context.min() > 0.05)


def explain(model: AspectModel, review: Tokens, sentiment: np.ndarray, sentence: int) -> Explanation:
    """For one sentence of a single review."""
    inside = review.sentence_of_token == sentence
    words = np.unique(review.ids[inside])
    each = inside & (review.ids == words[:, None])
    removed = np.vstack([np.zeros_like(inside), inside, each, inside & ~each])
    copies = len(removed)
    lengths = np.tile(np.diff(review.sentence_offsets), (copies, 1))
    lengths[:, sentence] -= removed.sum(axis=1)
    variants = Tokens(
        review.words,
        np.tile(review.ids, copies)[~removed.ravel()],
        offsets(lengths.ravel()),
        offsets(np.full(copies, review.n_sentences)),
        np.tile(review.opens_paragraph, copies),
    )
    segmentation = model.segment(variants, np.tile(sentiment, (copies, 1)))
    answers = segmentation.probabilities[sentence :: review.n_sentences]
    aspect = answers[0].argmax()
    rest = np.delete(answers, aspect, axis=1).sum(axis=1, dtype=float)
    odds = np.log(answers[:, aspect].astype(float) + 1e-30) - np.log(rest + 1e-30)
    # The mean of taking a word from the whole sentence and of adding it to an empty one: a model that is sure
    # either way hardly moves for the first.
    without, alone = odds[2:].reshape(2, -1)
    effects = pl.DataFrame({"word": review.words[words], "effect": (odds[0] - without + alone - odds[1]) / 2})
    return Explanation(
        answers[0], float(segmentation.ambiguous[sentence]), answers[1], effects.sort(-pl.col("effect").abs(), "word")
    )
