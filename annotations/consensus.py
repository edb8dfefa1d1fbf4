"""One label for each sentence, for models to learn from."""

import polars as pl

from annotations.labels import SENTENCE


def consensus(labels: pl.DataFrame) -> pl.DataFrame:
    """The latest ruling, else the majority. A tied sentence has no row.

    Columns: `review_id`, `start`, `end`, `aspect_id`, `rating`.
    """
    votes = labels.group_by(*SENTENCE, "aspect_id").agg(votes=pl.len(), rating=pl.col("rating").median())
    ruled = rulings(labels).select(*SENTENCE, ruling="aspect_id")
    votes = votes.join(ruled, on=SENTENCE, how="left").filter((pl.col("ruling") == pl.col("aspect_id")).fill_null(True))
    winners = votes.filter(pl.col("votes") == pl.col("votes").max().over(SENTENCE))
    return winners.filter(pl.len().over(SENTENCE) == 1).select(*SENTENCE, "aspect_id", "rating").sort(SENTENCE)


def rulings(labels: pl.DataFrame) -> pl.DataFrame:
    """The ruling that counts for each sentence, newest first. Times decide, as a file need not keep the log's order."""
    newest = labels.filter(pl.col("mode") == "ruling").sort("at", "id", descending=True)
    return newest.unique(SENTENCE, keep="first", maintain_order=True)
