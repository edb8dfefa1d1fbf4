"""Each person's volume, pace and agreement with gold."""

import polars as pl

from annotations.qualification import Result
from annotations.store import Annotations

_BREAK = 120  # seconds between two labels from which the time is not counted as work
_LEAST_WORK = 5  # seconds of it, below which there is no pace


def roster(annotations: Annotations) -> pl.DataFrame:
    """A row for each person, busiest first.

    Columns: `annotator`, `reviews` (finished), `sentences`, `accepted` (the share that were suggestions),
    `pace` (sentences a minute), `last` (when), `gold_sentences`, `gold_kappa`, `gold_right`.
    """
    labels = annotations.labels.current().filter(pl.col("mode") != "ruling")
    gaps = pl.col("at").sort().diff()
    seconds = gaps.filter(gaps < _BREAK).sum()
    volume = labels.group_by("annotator").agg(
        sentences=pl.len(),
        accepted=(pl.col("mode") == "suggested").mean(),
        pace=pl.when(seconds >= _LEAST_WORK).then(60 * (gaps < _BREAK).sum() / seconds),
        last=pl.col("at").max(),
    )
    everyone = pl.DataFrame({"annotator": annotations.people.names()}, {"annotator": str})
    people = everyone.join(volume, on="annotator", how="full", coalesce=True)
    people = people.join(_against_gold(annotations), on="annotator", how="left")
    finished = pl.Series(map(annotations.assignments.finished, people["annotator"]), dtype=pl.Int64)
    people = people.with_columns(pl.col("sentences").fill_null(0), reviews=finished)
    return people.sort("sentences", "annotator", descending=[True, False])


def _against_gold(annotations: Annotations) -> pl.DataFrame:
    results = {name: Result(attempts) for (name,), attempts in annotations.gold.attempts().group_by("annotator")}
    rows = [
        (name, len(result.attempts), result.kappa, len(result.attempts) - len(result.mistakes))
        for name, result in results.items()
    ]
    return pl.DataFrame(
        rows, {"annotator": str, "gold_sentences": int, "gold_kappa": float, "gold_right": int}, orient="row"
    )
