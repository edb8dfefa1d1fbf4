"""Some reviews in memory, with their token arrays.

A frame of reviews has `id`, `text`, `item`, `date`, the `starts` and `ends` of its sentences, one
`rating_column` for each rated aspect, and the file's other columns as text, behind `EXTRA`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.corpus import sentences, words
from lager_core.corpus.tokens import Tokens

RATING = "rating:"
EXTRA = "extra:"
SPANS = ["starts", "ends"]
SCHEMA = pl.Schema(
    {"id": pl.String, "text": pl.String, "item": pl.String, "date": pl.Date} | dict.fromkeys(SPANS, pl.List(pl.UInt32))
)


def rating_column(aspect_id: int) -> str:
    return f"{RATING}{aspect_id}"


def with_columns(reviews: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Just these columns, empty where the reviews came without them."""

    def empty(name: str) -> pl.Expr:
        return pl.lit(None, pl.Float64 if name.startswith(RATING) else SCHEMA.get(name, pl.String)).alias(name)

    return reviews.with_columns(empty(name) for name in names if name not in reviews).select(names)


def with_sentences(reviews: pl.DataFrame) -> pl.DataFrame:
    return reviews if "starts" in reviews else reviews.hstack(sentences.split(reviews["text"]))


def sentence_rows(reviews: pl.DataFrame) -> pl.DataFrame:
    """One row for each sentence, in the order of the token arrays: `review_id`, `start`, `end`."""
    spans = reviews.select(review_id="id", start="starts", end="ends")
    return spans.filter(pl.col("start").list.len() > 0).explode("start", "end").cast({pl.UInt32: pl.Int64})


@dataclass(frozen=True)
class Batch:
    reviews: pl.DataFrame
    tokens: Tokens

    @staticmethod
    def of(reviews: pl.DataFrame) -> "Batch":
        """Split and tokenise reviews that have only their `text`."""
        reviews = with_sentences(reviews)
        return Batch(reviews, words.tokenise(reviews))

    def ratings(self, aspect_ids: Sequence[int]) -> np.ndarray:
        """(R, K) the ratings as given, NaN where there is none."""
        columns = [with_columns(self.reviews, [rating_column(aspect_id)]).to_series() for aspect_id in aspect_ids]
        return np.array([column.to_numpy() for column in columns], float).reshape(len(columns), len(self.reviews)).T

    def take(self, rows: np.ndarray) -> "Batch":
        return Batch(self.reviews[rows], self.tokens.take(rows))
