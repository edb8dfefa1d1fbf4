"""A review as the labeller shows it to one person. It never holds a colleague's label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from annotations.aspects import AMBIGUOUS
from annotations.assignments import Assignment, Span
from lager_core.corpus.batch import SPANS, rating_column
from lager_core.project.project import Project

Card = dict[str, Any]


@dataclass(frozen=True)
class Suggestions:
    version: str
    aspect_ids: list[int]
    confidence: list[float]


def make(project: Project, assignments: Sequence[Assignment], positions: np.ndarray, *, suggest: bool) -> list[Card]:
    """With `suggest`, the model's answers go on the open cards that are not blind."""
    settings, names, merges = project.settings, project.aspects.names(), project.labels.merges()
    reviews = project.corpus.read(["text", "item", *SPANS, *map(rating_column, settings.scales)], positions)
    aided = [row for row, assignment in enumerate(assignments) if suggest and takes_suggestions(project, assignment)]
    suggestions = dict(zip(aided, _suggest(project, positions[aided]), strict=False)) if aided else {}
    cards = []
    with project.database.transaction():
        for row, (assignment, review) in enumerate(zip(assignments, reviews.iter_rows(named=True), strict=True)):
            spans = spans_of(review)
            card = _work(project, assignment, spans, suggestions.get(row), merges) | _text(review["text"], spans)
            ratings = [(id, review[rating_column(id)], scale) for id, scale in sorted(settings.scales.items())]
            card["ratings"] = [
                {"aspect": id, "name": names[id], "value": value, "high": scale.high}
                for id, value, scale in ratings
                if value is not None and value == value
            ]
            cards.append(card | {"item": review["item"]})
    return cards


def takes_suggestions(project: Project, assignment: Assignment) -> bool:
    """A review that was blind only for want of a model stops being so when one comes, unless it has been begun."""
    if assignment.state != "open" or assignment.reason == "redo" or assignment.is_test:
        return False
    if not assignment.blind:
        return True
    annotations = project.annotations
    return not annotations.pool.holds(assignment.review_id) and not annotations.assignments.answers(assignment)


def spans_of(review: dict[str, Any]) -> list[Span]:
    return list(zip(review["starts"], review["ends"], strict=True))


def _work(
    project: Project, assignment: Assignment, spans: list[Span], suggested: Suggestions | None, merges: dict[int, int]
) -> Card:
    """The person's side of a card. What is sent is recorded first, since that decides their labels' mode."""
    assignments = project.annotations.assignments

    def in_order(answers: dict[Span, int]) -> list[int | None]:
        return [merges.get(answers[span], answers[span]) if span in answers else None for span in spans]

    labels = in_order(assignments.answers(assignment))
    if assignment.spans != spans:
        assignments.update(assignment, spans=spans)
    if assignment.state == "open" and None not in labels:  # labelled by other means, or there is no sentence
        assignments.update(assignment, state="done" if spans else "skipped")
    card = {"id": assignment.review_id, "labels": labels, "skipped": assignment.state == "skipped", "version": ""}
    if suggested:
        sent = assignment.suggestions | {suggested.version: suggested.aspect_ids}
        assignments.update(assignment, blind=False, suggestions=sent)
        shown = {"suggestions": suggested.aspect_ids, "confidence": suggested.confidence, "version": suggested.version}
        return card | shown | {"kind": "suggested"}
    if assignment.reason == "redo":
        return card | {"kind": "redo", "suggestions": in_order(assignments.answers(assignment, earlier=True))}
    return card | {"kind": "test" if assignment.is_test else "blind" if assignment.blind else "plain"}


def _text(text: str, spans: list[Span]) -> Card:
    """Cut here, since offsets count code points and a browser's strings do not."""
    previous = [0, *(end for _, end in spans)]
    sentences = [
        {"start": start, "end": end, "before": text[last:start], "text": text[start:end]}
        for last, (start, end) in zip(previous, spans, strict=False)
    ]
    return {"sentences": sentences, "after": text[previous[-1] :]}


def _suggest(project: Project, positions: np.ndarray) -> list[Suggestions]:
    from lager_core.project.segmenting import rating_columns, segmenter

    model = segmenter(project)
    if model is None:
        return []
    batch = project.corpus.gather(positions, rating_columns(model.settings))
    reading = model.segment(batch)
    active = [aspect.id for aspect in project.aspects.active()]
    targets = pl.Series(model.aspect_ids).replace(project.labels.merges()).to_numpy()
    chances = reading.probabilities @ (targets[:, None] == np.array(active)[None, :])
    ambiguous = reading.ambiguous > 0.5
    best = np.where(ambiguous, AMBIGUOUS, np.array(active)[chances.argmax(axis=1)])
    confidence = np.where(ambiguous, reading.ambiguous, chances.max(axis=1)).astype(float).round(2)
    cuts = batch.tokens.review_offsets[1:-1]
    parts = zip(np.split(best, cuts), np.split(confidence, cuts), strict=True)
    return [Suggestions(str(model.version.number), ids.tolist(), sure.tolist()) for ids, sure in parts]
