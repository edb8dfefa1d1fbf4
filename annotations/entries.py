"""What a browser's outbox sends: stored once each, in a mode that is decided here."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from annotations import qualification
from annotations.assignments import Assignment, Span
from annotations.errors import LagerError
from annotations.flags import MAX_COMMENT
from annotations.labels import Label, Mode
from annotations.store import Annotations

MAX_BATCH = 500
_MAX_AGE = 365 * 24 * 3600


@dataclass(frozen=True)
class Entry:
    client: str
    seq: int
    kind: str  # "label", "skip", "unskip", "flag" or "ruling"
    review: str
    start: int = 0
    end: int = 0
    aspect: int | None = None
    version: str = ""  # of the model whose suggestions were on screen
    comment: str = ""
    age: int | float = 0  # seconds since the key was pressed: the browser's clock may be wrong

    @staticmethod
    def parse(sent: Any) -> "Entry":
        known = {field.name: field.type for field in fields(Entry)}
        try:
            entry = Entry(**{name: value for name, value in sent.items() if name in known})
        except (AttributeError, TypeError):
            raise _Refused("It was incomplete.") from None
        for name, kind in known.items():
            value = getattr(entry, name)
            if not isinstance(value, kind) or not _storable(value):  # type: ignore[arg-type]
                raise _Refused(f"Its {name} made no sense.")
        return entry


class _Refused(Exception):
    """Sending this entry again would not help."""


def store(
    annotations: Annotations,
    annotator: str,
    sent: Sequence[Any],
    spans_of: Callable[[str], list[Span]],
    *,
    is_lead: bool,
) -> list[str]:
    """On return every entry is on disk, but for those whose reasons for refusal are returned."""
    if len(sent) > MAX_BATCH:
        raise LagerError(f"At most {MAX_BATCH} labels can be sent at once.")
    database = annotations.database

    def write() -> list[str]:
        refusals = []
        for raw in sent:
            try:
                entry = Entry.parse(raw)
                receipt = [entry.client, entry.seq]
                if not database.query("SELECT 1 FROM receipts WHERE client = ? AND seq = ?", receipt):
                    _apply(annotations, annotator, entry, spans_of, is_lead)
                    database.execute("INSERT INTO receipts VALUES (?, ?)", receipt)
            except _Refused as refusal:
                refusals.append(str(refusal))
        annotations.assignments.renew(annotator)
        return refusals

    return database.together(write)


def _apply(
    annotations: Annotations, annotator: str, entry: Entry, spans_of: Callable[[str], list[Span]], is_lead: bool
) -> None:
    at = time.time() - min(max(entry.age, 0), _MAX_AGE)
    assignment = annotations.assignments.get(annotator, entry.review)
    spans = (assignment and assignment.spans) or spans_of(entry.review)
    _check(annotations, entry, spans, is_lead)
    label = Label(annotator, entry.review, entry.start, entry.end, entry.aspect, at=at)
    if entry.kind == "ruling":
        return annotations.labels.append([label._replace(mode="ruling")])
    if entry.kind == "flag":
        return annotations.flags.add(annotator, entry.review, entry.start, entry.end, entry.comment, at)
    assignment = assignment or _adopt(annotations, annotator, entry.review)
    if entry.kind == "skip" and assignment.is_test:
        raise _Refused("A review of the test cannot be skipped.")
    if entry.kind == "label":
        annotations.labels.append([label._replace(mode=_mode(assignment, entry))])
    finished = annotations.assignments.answers(assignment).keys() >= set(spans)
    state = "done" if finished else "skipped" if entry.kind == "skip" else "open"
    if state == "skipped" and assignment.reason == "redo":  # their earlier labels stand
        return annotations.assignments.update(assignment, state="done", since=0)
    return annotations.assignments.update(assignment, state=state, at=at)


def _check(annotations: Annotations, entry: Entry, spans: list[Span], is_lead: bool) -> None:
    if entry.kind not in ("label", "skip", "unskip", "flag", "ruling"):
        raise _Refused("Its kind made no sense.")
    if entry.kind == "ruling" and not is_lead:
        raise _Refused("Only a lead can rule.")
    if not spans:
        raise _Refused("Its review is no longer in the project.")
    if entry.kind not in ("skip", "unskip") and (entry.start, entry.end) not in spans:
        raise _Refused("Its review has no such sentence.")
    if entry.aspect and not annotations.database.query("SELECT 1 FROM aspects WHERE id = ?", [entry.aspect]):
        raise _Refused("The project has no such aspect.")


def _adopt(annotations: Annotations, annotator: str, review_id: str) -> Assignment:
    """Keep work on a review that they were not given, as after a backup was restored. It is not blind."""
    if qualification.current_round(annotations, annotator):
        raise _Refused("The test comes first.")
    annotations.assignments.give(annotator, review_id, "unasked", blind=False)
    assignment = annotations.assignments.get(annotator, review_id)
    assert assignment
    return assignment


def _mode(assignment: Assignment, entry: Entry) -> Mode:
    if assignment.blind:
        return "blind"
    suggested = dict(zip(assignment.spans, assignment.suggestions.get(entry.version, []), strict=False))
    accepted = entry.aspect is not None and suggested.get((entry.start, entry.end)) == entry.aspect
    return "suggested" if accepted else "correction"


def _storable(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_COMMENT and value == value.encode(errors="replace").decode()
    return not isinstance(value, int | float) or abs(value) < 2**53
