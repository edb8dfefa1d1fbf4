"""The sentences on which a lead's ruling is worth having."""

import polars as pl

from annotations.consensus import consensus, rulings
from annotations.labels import SENTENCE


def disagreements(labels: pl.DataFrame) -> pl.DataFrame:
    """The sentences of these standing labels on which people differ, with the majority's `aspect_id`.

    A tie has none, and no model learns from it until it is ruled on, so ties come first.
    """
    votes = unruled(labels, labels)
    answers = votes.group_by(SENTENCE).agg(differ=pl.col("aspect_id").min() != pl.col("aspect_id").max())
    disputed = answers.filter("differ").select(SENTENCE)
    majority = consensus(votes.join(disputed, on=SENTENCE, how="semi")).drop("rating")
    return disputed.join(majority, on=SENTENCE, how="left").sort(pl.col("aspect_id").is_not_null(), *SENTENCE)


def unruled(sentences: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """The rows whose sentence has no ruling among these standing labels."""
    return sentences.join(rulings(labels), on=SENTENCE, how="anti", maintain_order="left")
