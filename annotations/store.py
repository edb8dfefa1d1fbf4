"""Everything that people did in a project, behind one door."""

import time
from typing import Any

import polars as pl

from annotations import plan
from annotations.aspects import Aspects
from annotations.assignments import Assignments
from annotations.blind import BlindPool
from annotations.consensus import consensus
from annotations.database import Database
from annotations.flags import Flags
from annotations.gold import Gold
from annotations.labels import Label, Labels
from annotations.people import People
from annotations.requests import Requests


class Annotations:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.aspects = Aspects(database)
        self.labels = Labels(database)
        self.assignments = Assignments(database)
        self.flags = Flags(database)
        self.gold = Gold(database, self.labels)
        self.people = People(database)
        self.pool = BlindPool(database)
        self.requests = Requests(database)

    @property
    def plan(self) -> plan.Plan:
        return plan.read(self.database)

    def change_plan(self, **changes: Any) -> None:
        plan.change(self.database, **changes)

    def for_training(self) -> pl.DataFrame:
        """The `consensus` of the labels that models may learn from."""
        return consensus(self.trusted(self.labels.current()))

    def for_scoring(self) -> pl.DataFrame:
        """The `consensus` of the blind labels: the truth that a model is scored against."""
        return consensus(self.trusted(self.labels.blind()))

    def trusted(self, labels: pl.DataFrame) -> pl.DataFrame:
        """Without excluded people, and without other people's attempts at gold reviews."""
        authors = self.gold.authors()
        author = pl.col("review_id").replace_strict(authors, default=pl.col("annotator"), return_dtype=pl.String)
        included = ~pl.col("annotator").is_in(self.people.excluded())
        return labels.filter(included, (pl.col("annotator") == author) | (pl.col("mode") == "ruling"))

    def hidden_from(self, annotator: str, review_ids: pl.Series) -> pl.Series:
        """Which of these reviews the annotator has still to label blind, so must see no answer for.

        Ask before showing answers, and only then: it is noted, so that no label on the others passes for blind.
        """
        return self.pool.hidden_from(annotator, review_ids)

    def reveal(self, annotator: str, review_id: str) -> None:
        """Stop hiding the review's answers from this person. Their later labels on it are not blind."""
        self.pool.reveal(annotator, review_id)

    def correct(self, annotator: str, review_id: str, start: int, end: int, aspect_id: int | None) -> None:
        """Store a label given with an answer in view. The rest of the review stays in the queue."""
        with self.database.transaction() as connection:
            self.reveal(annotator, review_id)
            connection.execute(
                "INSERT OR IGNORE INTO assignments (annotator, review_id, state, reason, at)"
                " VALUES (?, ?, 'returned', 'correction', ?)",
                [annotator, review_id, time.time()],
            )
            self.labels.append([Label(annotator, review_id, start, end, aspect_id, "correction")])
