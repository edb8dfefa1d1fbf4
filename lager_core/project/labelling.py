"""The server's side of the labeller: what is on a person's desk, and what they send back."""

import math
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from annotations import entries, qualification
from annotations.assignments import Assignment, Span
from annotations.blind import draw
from annotations.deck import Deck, unassigned
from annotations.queue import Queue
from lager_core.corpus.batch import SPANS
from lager_core.corpus.corpus import Corpus
from lager_core.errors import LagerError
from lager_core.project import cards
from lager_core.project.project import Project
from lager_core.project.site import Viewer

_SENTENCES_AHEAD = 160  # enough to go on through a restart of the server
_MOST_AHEAD = 40  # reviews
_REFRESHED = 5  # of those get a new model's suggestions at once, and the others as they come near
_CANDIDATES = 20  # reviews that the model weighs for each that it picks
_EXCERPT = 300

_dealing = threading.Lock()


def desk(project: Project, annotator: str, known: Mapping[str, str], reopen: Sequence[str] = ()) -> dict[str, Any]:
    """What the person holds, with a card for each review that their browser lacks.

    `known` gives the model version on each card that it has. `reopen` asks for cards of their past work too.
    """
    annotations, version = project.annotations, project.versions.current()
    queue = Queue(annotations, _deck(project.corpus), annotator, has_model=version is not None)
    if test := qualification.current_round(annotations, annotator):
        held = _test(project, queue, annotator, test)
    else:
        held = _work(project, queue, annotator, has_model=version is not None, opening=not known)
    suggest = version is not None and annotations.plan.suggestions
    wanted = [assignment for assignment in held if assignment.review_id not in known]
    if version and suggest:
        outdated = (each for each in held[:_REFRESHED] if known.get(each.review_id) not in (None, str(version.number)))
        wanted += [assignment for assignment in outdated if cards.takes_suggestions(project, assignment)]
    past = (annotations.assignments.get(annotator, review_id) for review_id in reopen[:_MOST_AHEAD])
    wanted += [assignment for assignment in past if assignment and assignment not in wanted]
    state: dict[str, Any] = {"held": [assignment.review_id for assignment in held]}
    try:
        state["cards"] = _cards(project, wanted, suggest=suggest)
    except LagerError as error:  # a damaged model must not stop the labelling
        state |= {"cards": _cards(project, wanted, suggest=False), "warning": str(error)}
    mine, everyone = annotations.assignments.finished(annotator), annotations.assignments.finished()
    state["progress"] = {"mine": mine, "everyone": everyone, "total": len(project.corpus)}
    return state | {"test": _feedback(project, queue, annotator) if test and not held else None}


def save(project: Project, viewer: Viewer, sent: Sequence[Any]) -> list[str]:
    """Store a batch from an outbox. Returns why any entries were refused."""

    def spans_of(review_id: str) -> list[Span]:
        return next((cards.spans_of(review) for review in read(project, [review_id], SPANS).values()), [])

    return entries.store(project.annotations, viewer.name, sent, spans_of, is_lead=viewer.is_lead)


def past(project: Project, annotator: str, skip: int = 0, count: int = 30) -> list[dict[str, Any]]:
    """A list of their finished and skipped reviews, latest first."""
    assignments = project.annotations.assignments.past(annotator, count, skip)
    reviews = read(project, [assignment.review_id for assignment in assignments], ["text"])
    return [
        {"id": id, "skipped": assignment.state == "skipped", "excerpt": reviews[id]["text"][:_EXCERPT]}
        for assignment in assignments
        if (id := assignment.review_id) in reviews
    ]


def read(project: Project, review_ids: Sequence[str], columns: Sequence[str]) -> dict[str, dict[str, Any]]:
    """These columns of a few reviews, by id. One that is not in the project is left out."""
    corpus = project.corpus
    positions = np.array([found for found in _deck(corpus).locate(review_ids) if found is not None], np.int64)
    return {review["id"]: review for review in corpus.read(["id", *columns], positions).iter_rows(named=True)}


def warm_up(project: Project) -> None:
    """Read what every page and every turn at the queue will need."""
    project.labels.current()
    _deck(project.corpus)


def _work(project: Project, queue: Queue, annotator: str, *, has_model: bool, opening: bool) -> list[Assignment]:
    assignments, size = project.annotations.assignments, _hand_size(project.corpus)
    if opening:
        assignments.renew(annotator)
    queue.fill_requests(size)
    count = len(assignments.held(annotator))
    if count <= size * 2 // 3 and len(project.corpus):
        instructive = has_model and project.annotations.plan.order == "instructive"
        queue.fill(size, _instructive(project, size - count) if instructive else ())
    return assignments.held(annotator)


def _test(project: Project, queue: Queue, annotator: str, reason: str) -> list[Assignment]:
    assignments, people = project.annotations.assignments, project.annotations.people
    if not assignments.with_reason(annotator, reason):
        people.begin_round(annotator, people.rounds(annotator))  # so that the lead sees them waiting
        assignments.release(annotator)
        queue.fill_test(reason)
    return [assignment for assignment in assignments.held(annotator) if assignment.reason == reason]


def _feedback(project: Project, queue: Queue, annotator: str) -> dict[str, Any]:
    """How their round of the test went. Empty if there is no gold left to test them on."""
    annotations = project.annotations
    if (result := qualification.result(annotations, annotator)) is None:
        return {}
    mistakes = result.mistakes.filter(~annotations.hidden_from(annotator, result.mistakes["review_id"]))
    reviews = read(project, mistakes["review_id"].unique().to_list(), ["text"])
    mark = annotations.plan.pass_mark or 0
    return {
        "passed": result.reaches(mark),
        "kappa": result.kappa,
        "mark": mark,
        "sentences": len(result.attempts),
        "again": next(queue.unseen_gold(), None) is not None,
        "mistakes": [
            {"text": reviews[id]["text"][start:end], "given": given, "gold": gold}
            for id, start, end, given, gold in mistakes.select("review_id", "start", "end", "aspect_id", "gold").rows()
        ],
    }


def _cards(project: Project, assignments: Sequence[Assignment], *, suggest: bool) -> list[cards.Card]:
    if not assignments:
        return []
    located = zip(assignments, _deck(project.corpus).locate([each.review_id for each in assignments]), strict=True)
    present = []
    for assignment, position in located:
        if position is None:  # deleted as it was being handed out
            project.annotations.assignments.update(assignment, state="skipped")
        else:
            present.append((assignment, position))
    positions = np.array([position for _, position in present], np.int64)
    return cards.make(project, [assignment for assignment, _ in present], positions, suggest=suggest)


def _instructive(project: Project, count: int) -> list[str]:
    """The best of some free reviews outside the pool. They come from one shard, so that little is read."""
    from lager_core.project.teaching import most_instructive

    corpus, random = project.corpus, np.random.default_rng()
    shard = np.searchsorted(corpus.offsets, random.integers(len(corpus)), "right") - 1
    positions = corpus.offsets[shard] + random.permutation(corpus.shards[shard].size)[: _CANDIDATES * count]
    ids = corpus.ids[positions]
    free = ids.is_in(pl.Series(unassigned(project.database, ids.to_list()), dtype=pl.String).implode()).to_numpy()
    candidates = np.sort(positions[free & (draw(ids) >= project.annotations.pool.limit)])
    with suppress(LagerError):  # a damaged model leaves the order to chance
        if len(candidates):
            return corpus.ids[most_instructive(project, candidates, min(count, len(candidates)))].to_list()
    return []


@lru_cache(maxsize=4)
def _hand_size(corpus: Corpus) -> int:
    """How many reviews a person holds: few in a small project, so that there is work left for others."""
    sentences = np.diff(corpus.shards[0].tokens().review_offsets).mean() if len(corpus) else 1
    return max(3, min(math.ceil(_SENTENCES_AHEAD / max(sentences, 1)), _MOST_AHEAD, len(corpus) // 10))


def _deck(corpus: Corpus) -> Deck:
    with _dealing:  # or everyone who arrives at once would shuffle their own
        return _shuffled(corpus)


@lru_cache(maxsize=4)
def _shuffled(corpus: Corpus) -> Deck:
    return Deck(corpus.ids)
