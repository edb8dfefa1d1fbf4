"""One label for each sentence, for models to learn from."""

import polars as pl

from annotations.labels import SENTENCE


def consensus(labels: pl.DataFrame) -> pl.DataFrame:
    """The latest ruling, else the majority. A tied sentence has no row.

    Columns: `review_id`, `start`, `end`, `aspect_id`, `rating`.
    """
    ruling = pl.col("mode") == "ruling"
    strength = pl.col("ruled") * (len(labels) + 1) + pl.col("votes")
    votes = labels.group_by(*SENTENCE, "aspect_id").agg(
        votes=pl.len(), ruled=pl.col("id").filter(ruling).max().fill_null(0), rating=pl.col("rating").median()
    )
    winners = votes.filter(strength == strength.max().over(SENTENCE))
    return winners.filter(pl.len().over(SENTENCE) == 1).select(*SENTENCE, "aspect_id", "rating").sort(SENTENCE)
