"""The test on gold reviews that a newcomer can be made to pass."""

from dataclasses import dataclass

import polars as pl

from annotations.agreement import cohen_kappa
from annotations.errors import LagerError
from annotations.store import Annotations


@dataclass(frozen=True)
class Result:
    attempts: pl.DataFrame  # as `Gold.attempts`

    @property
    def kappa(self) -> float | None:
        return cohen_kappa(self.attempts["aspect_id"].to_numpy(), self.attempts["gold"].to_numpy())

    @property
    def mistakes(self) -> pl.DataFrame:
        return self.attempts.filter(pl.col("aspect_id") != pl.col("gold"))

    def reaches(self, mark: float) -> bool:
        """With nothing wrong κ can be undefined, and that passes."""
        return len(self.attempts) > 0 and (self.mistakes.is_empty() or round(self.kappa or 0, 9) >= mark)


def require(annotations: Annotations, mark: float | None, lead: str) -> None:
    """Set the κ to reach, or None for no test. Those already labelling are no newcomers."""
    if mark is not None and not annotations.gold.authors():
        raise LagerError("Mark some gold reviews first: newcomers are tested on them.")
    with annotations.database.transaction():
        if annotations.plan.pass_mark is None and mark is not None:
            sql = "SELECT DISTINCT annotator FROM assignments WHERE state = 'done' AND reason NOT LIKE 'test%'"
            for name in {lead, *annotations.database.column(sql)}:
                annotations.people.qualify(name)
        annotations.change_plan(pass_mark=mark)


def current_round(annotations: Annotations, annotator: str) -> str | None:
    """The reason on the assignments of the round that they are in. None if they need no test."""
    if annotations.plan.pass_mark is None or annotations.people.is_qualified(annotator):
        return None
    return f"test {annotations.people.rounds(annotator)}"


def result(annotations: Annotations, annotator: str) -> Result | None:
    """Of their current round, once it is over."""
    reason = current_round(annotations, annotator)
    tests = annotations.assignments.with_reason(annotator, reason) if reason else []
    if not tests or any(test.state == "open" for test in tests):
        return None
    in_round = pl.col("review_id").is_in([test.review_id for test in tests])
    return Result(annotations.gold.attempts().filter(in_round, annotator=annotator))


def move_on(annotations: Annotations, annotator: str) -> None:
    """After the feedback: to the real work if they passed, else to another round."""
    with annotations.database.transaction():
        if finished := result(annotations, annotator):
            if finished.reaches(annotations.plan.pass_mark or 0):
                annotations.people.qualify(annotator)
            else:
                annotations.people.begin_round(annotator, annotations.people.rounds(annotator) + 1)
