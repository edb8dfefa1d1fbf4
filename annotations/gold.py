"""Reviews with known answers, which people are checked against."""

import time
from collections.abc import Iterable

import polars as pl

from annotations.aspects import AMBIGUOUS
from annotations.blind import shuffled
from annotations.database import Database
from annotations.labels import SENTENCE, Labels


class Gold:
    def __init__(self, database: Database, labels: Labels) -> None:
        self._database = database
        self._labels = labels

    def authors(self) -> dict[str, str]:
        """For each gold review, the person whose labels are its answers."""
        return dict(self._database.query("SELECT review_id, author FROM gold ORDER BY at, review_id"))

    def candidates(self, author: str) -> list[str]:
        """The reviews that this person finished and that are not gold yet, shuffled. The blind pool's come first."""
        sql = "SELECT review_id FROM assignments WHERE annotator = ? AND state = 'done'"
        return shuffled(self._database.column(f"{sql} AND review_id NOT IN (SELECT review_id FROM gold)", [author]))

    def mark(self, review_ids: Iterable[str], author: str) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT INTO gold VALUES (?, ?, ?) ON CONFLICT (review_id) DO UPDATE SET author = excluded.author",
                ([review_id, author, time.time()] for review_id in review_ids),
            )

    def unmark(self, review_ids: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM gold WHERE review_id = ?", ([id] for id in review_ids))

    def attempts(self) -> pl.DataFrame:
        """Other people's blind labels on gold reviews, each with the right answer in `gold`.

        The answer is a ruling, else the author's label. A sentence whose answer is `ambiguous` tests nobody.
        """
        authors = pl.DataFrame(list(self.authors().items()), {"review_id": str, "author": str}, orient="row")
        ruled = pl.col("mode") == "ruling"
        given = self._labels.current().join(authors, on="review_id")
        answers = given.filter(ruled | (pl.col("annotator") == pl.col("author"))).sort(ruled, "id")
        answers = answers.unique(SENTENCE, keep="last").select(*SENTENCE, "author", gold="aspect_id")
        attempts = self._labels.blind().join(answers.filter(pl.col("gold") != AMBIGUOUS), on=SENTENCE)
        return attempts.filter(pl.col("annotator") != pl.col("author")).drop("author").sort(SENTENCE)
