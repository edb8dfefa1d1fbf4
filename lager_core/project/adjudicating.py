"""The queues of sentences to rule on, and what a lead sees of each."""

from typing import Any

import polars as pl

from annotations import adjudication
from annotations.consensus import consensus, rulings
from annotations.labels import SENTENCE
from lager_core.corpus.batch import SPANS
from lager_core.project.project import Project


def disagreements(project: Project) -> pl.DataFrame:
    """Among the labels that models learn from. `aspect_id` is the majority's, or null for a tie."""
    return adjudication.disagreements(project.annotations.trusted(project.labels.current()))


def past_rulings(project: Project) -> pl.DataFrame:
    """Newest first, each with its `aspect_id` and who `ruled`."""
    ruled = rulings(project.annotations.trusted(project.labels.current()))
    return ruled.select(*SENTENCE, "aspect_id", ruled="annotator")


def cases(project: Project, queue: pl.DataFrame) -> list[dict[str, Any]]:
    """The rows of a queue, each with its `votes`: an `aspect_id` and the `people` who chose it, most first."""
    labels = project.annotations.trusted(project.labels.current().join(queue, on=SENTENCE, how="semi"))
    tallies = labels.filter(pl.col("mode") != "ruling").group_by(*SENTENCE, "aspect_id").agg(people="annotator")
    ranked = tallies.sort(pl.col("people").list.len(), "aspect_id", descending=[True, False])
    votes = ranked.group_by(SENTENCE).agg(votes=pl.struct("aspect_id", pl.col("people").list.sort()))
    return queue.join(votes, on=SENTENCE, how="left", maintain_order="left").to_dicts()


def contexts(project: Project, review_ids: pl.Series) -> list[dict[str, Any]]:
    """Each review's `id`, `item` and `sentences`: their `start`, `text`, and the consensus `aspect_id` if any."""
    corpus, wanted = project.corpus, review_ids.unique()
    positions = corpus.locate(wanted)
    reviews = corpus.read(["id", "item", "text", *SPANS], positions[positions >= 0])
    labels = project.labels.current().filter(pl.col("review_id").is_in(wanted.implode()))
    agreed = {(id, start): aspect for id, start, _, aspect, _ in consensus(project.annotations.trusted(labels)).rows()}

    def sentences(id: str, text: str, starts: list[int], ends: list[int]) -> list[dict[str, Any]]:
        spans = zip(starts, ends, strict=True)
        return [{"start": start, "text": text[start:end], "aspect_id": agreed.get((id, start))} for start, end in spans]

    return [{"id": id, "item": item, "sentences": sentences(id, *rest)} for id, item, *rest in reviews.rows()]
