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
from lager_core.project.settings import Settings

Card = dict[str, Any]


@dataclass(frozen=True)
class Suggestions:
    version: str
    aspect_ids: list[int]
    confidence: list[float]


def make(project: Project, assignments: Sequence[Assignment], positions: np.ndarray, *, suggest: bool) -> list[Card]:
    """With `suggest`, the model's answers go on the open cards that are not blind."""
    settings, names, merges = project.settings, project.aspects.names(), project.labels.merges()
    reviews = project.corpus.read(
        ["id", "text", "item", *SPANS, *map(rating_column, settings.scales)], positions
    ).fill_nan(None)
    aided = [row for row, assignment in enumerate(assignments) if suggest and takes_suggestions(project, assignment)]
    suggestions = dict(zip(aided, _suggest(project, positions[aided]), strict=False)) if aided else {}
    cards, changes = [], []
    for row, (assignment, review) in enumerate(zip(assignments, reviews.iter_rows(named=True), strict=True)):
        card = _text(review) | _ratings(review, settings, names) | _work(project, assignment, spans_of(review), merges)
        cards.append(card | _suggestion(suggestions[row]) if row in suggestions else card)
        changes.append(_changes(assignment, spans_of(review), card["labels"], suggestions.get(row)))
    if any(changes):
        with project.database.transaction():  # before anything is sent, since it decides their labels' mode
            for assignment, change in zip(assignments, changes, strict=True):
                project.annotations.assignments.update(assignment, **change)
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


def _work(project: Project, assignment: Assignment, spans: list[Span], merges: dict[int, int]) -> Card:
    """The person's own side of a card."""

    def labels(*, earlier: bool) -> list[int | None]:
        answers = project.annotations.assignments.answers(assignment, earlier=earlier)
        return [merges.get(answers[span], answers[span]) if span in answers else None for span in spans]

    card = {"labels": labels(earlier=False), "skipped": assignment.state == "skipped", "version": ""}
    if assignment.reason == "redo":
        return card | {"kind": "redo", "suggestions": labels(earlier=True)}
    return card | {"kind": "test" if assignment.is_test else "blind" if assignment.blind else "plain"}


def _suggestion(suggested: Suggestions) -> Card:
    shown = {"suggestions": suggested.aspect_ids, "confidence": suggested.confidence}
    return shown | {"kind": "suggested", "version": suggested.version}


def _changes(
    assignment: Assignment, spans: list[Span], labels: list[int | None], suggested: Suggestions | None
) -> dict[str, Any]:
    """What showing a card does to its assignment."""
    changes: dict[str, Any] = {} if assignment.spans == spans else {"spans": spans}
    if assignment.state == "open" and None not in labels:  # labelled by other means, or there is no sentence
        changes["state"] = "done" if spans else "skipped"
    if suggested:
        changes |= {"blind": False, "suggestions": assignment.suggestions | {suggested.version: suggested.aspect_ids}}
    return changes


def _ratings(review: dict[str, Any], settings: Settings, names: dict[int, str]) -> Card:
    given = [(id, review[rating_column(id)], scale) for id, scale in sorted(settings.scales.items())]
    return {
        "ratings": [
            {"name": names[id], "value": value, "high": scale.high} for id, value, scale in given if value is not None
        ]
    }


def _text(review: dict[str, Any]) -> Card:
    """Cut here, since offsets count code points and a browser's strings do not."""
    text, spans = review["text"], spans_of(review)
    previous = [0, *(end for _, end in spans)]
    sentences = [
        {"start": start, "end": end, "before": text[last:start], "text": text[start:end]}
        for last, (start, end) in zip(previous, spans, strict=False)
    ]
    return {"id": review["id"], "item": review["item"], "sentences": sentences, "after": text[previous[-1] :]}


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
