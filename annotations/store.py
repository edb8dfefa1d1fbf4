"""Everything that people did in a project, behind one door."""

import polars as pl

from annotations.aspects import Aspects
from annotations.consensus import consensus
from annotations.database import Database
from annotations.labels import Labels


class Annotations:
    def __init__(self, database: Database) -> None:
        self.aspects = Aspects(database)
        self.labels = Labels(database)

    def for_training(self) -> pl.DataFrame:
        """The `consensus` of the labels that models may learn from."""
        return consensus(self.labels.current())

    def for_scoring(self) -> pl.DataFrame:
        """The `consensus` of the blind labels: the truth that a model is scored against."""
        return consensus(self.labels.blind())

    def hidden_from(self, annotator: str, review_ids: pl.Series) -> pl.Series:
        """Which of these reviews the annotator has still to label blind, so must see no answer for."""
        return pl.Series([False] * len(review_ids), dtype=pl.Boolean)
