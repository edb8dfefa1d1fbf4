"""One review with the model's and people's answers, or none if the viewer must not see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from annotations.consensus import consensus, rulings
from annotations.labels import SENTENCE
from lager_core.aspects.model import Segmentation
from lager_core.corpus.batch import EXTRA, Batch, with_columns
from lager_core.errors import LagerError
from lager_core.explore.explanation import Explanation, explain
from lager_core.explore.markup import Sentence
from lager_core.explore.query import Term
from lager_core.project import segmenting
from lager_core.project.exploring import search
from lager_core.project.exploring.explorer import Explorer

LONGEST_PASTE = 20_000  # characters


@dataclass(frozen=True)
class Reading:
    explorer: Explorer
    batch: Batch  # of one review
    hidden: bool

    @cached_property
    def review(self) -> dict:
        return with_columns(self.batch.reviews, ["id", "item", "date", "text", "starts", "ends"]).row(0, named=True)

    @property
    def other_columns(self) -> dict[str, str]:
        cells = self.batch.reviews.row(0, named=True).items()
        return {name.removeprefix(EXTRA): cell for name, cell in cells if name.startswith(EXTRA) and cell}

    @property
    def ratings(self) -> dict[int, float]:
        """Those that the reviewer gave, by aspect."""
        rated = list(self.explorer.settings.scales)
        return {id: given for id, given in zip(rated, self.batch.ratings(rated)[0], strict=True) if not np.isnan(given)}

    @cached_property
    def segmentation(self) -> Segmentation | None:
        segmenter = self.explorer.segmenter
        return segmenter.segment(self.batch) if segmenter and not self.hidden and self.review["starts"] else None

    @cached_property
    def sentences(self) -> list[Sentence]:
        """A person's label wins over the model's answer."""
        stored = [] if self.hidden or self.review["id"] is None else [self.review["id"]]
        labels = dict(labels_of(self.explorer, stored).select("start", "aspect_id").rows())
        sentences = []
        for index, (start, end) in enumerate(zip(self.review["starts"], self.review["ends"], strict=True)):
            if start in labels or self.segmentation is None:
                sentences.append(Sentence(start, end, labels.get(start), by_person=start in labels))
            else:
                row = self.segmentation.probabilities[index]
                sentences.append(Sentence(start, end, self.explorer.modelled[row.argmax()], float(row.max())))
        return sentences

    @cached_property
    def summary(self) -> dict[int, int | None]:
        """The sentence that stands for each aspect: the model's choice, unless a person's labels say otherwise."""
        if self.segmentation is None:
            return {}
        summary: dict[int, int | None] = {}
        for id, chosen in zip(self.explorer.modelled, self.segmentation.summary[0].tolist(), strict=True):
            about = [
                i for i, each in enumerate(self.sentences) if each.aspect_id == id and (each.by_person or chosen >= 0)
            ]
            stands = chosen in about or (chosen >= 0 and not self.sentences[chosen].by_person)
            summary[id] = chosen if stands else next(iter(about), None)
        return summary

    def text_of(self, sentence: int) -> str:
        return self.review["text"][self.review["starts"][sentence] : self.review["ends"][sentence]]

    def label_by(self, annotator: str, sentence: int) -> int | None:
        own = {"review_id": self.review["id"], "start": self.review["starts"][sentence], "annotator": annotator}
        return next(
            iter(self.explorer.project.labels.current().filter(pl.col("mode") != "ruling", **own)["aspect_id"]), None
        )

    def explain(self, sentence: int) -> Explanation | None:
        if self.segmentation is None:
            return None
        sentiment = segmenting.sentiment(self.batch, self.explorer.settings, self.explorer.modelled)
        return explain(self.explorer.model.model, self.batch.tokens, sentiment, sentence)

    def correct(self, annotator: str, sentence: int, aspect_id: int | None) -> None:
        span = self.review["starts"][sentence], self.review["ends"][sentence]
        self.explorer.project.annotations.correct(annotator, self.review["id"], *span, aspect_id)


def read(explorer: Explorer, review_id: str) -> Reading | None:
    """None if there is no such review."""
    positions = explorer.corpus.locate([review_id])
    if positions[0] < 0:
        return None
    has_answers = explorer.segmenter is not None or explorer.project.labels.last_id() > 0
    return Reading(explorer, explorer.corpus.gather(positions), has_answers and bool(explorer.hidden(positions)[0]))


def paste(explorer: Explorer, text: str) -> Reading:
    """A review that is not stored. It is hidden if it was copied from one that is."""
    if len(text) > LONGEST_PASTE:
        raise LagerError(f"That is {len(text):,} characters. Paste {LONGEST_PASTE:,} at most, or use `lager predict`.")
    batch = Batch.of(pl.DataFrame({"text": [text]}))
    copied = Term(tuple(batch.tokens.words[batch.tokens.ids]))
    sources = search.scan(explorer, search.Search(), (copied,))["position"].to_numpy()
    return Reading(explorer, batch, hidden=len(sources) > 0 and bool(explorer.hidden(sources).all()))


def labels_of(explorer: Explorer, review_ids: Sequence[str]) -> pl.DataFrame:
    """One label for each labelled sentence of these reviews: the ruling, else the viewer's own, else the majority's."""
    annotations, ids = explorer.project.annotations, pl.Series(review_ids, dtype=pl.String)
    labels = annotations.labels.current().filter(pl.col("review_id").is_in(ids.implode()))
    trusted, own = annotations.trusted(labels), labels.filter(pl.col("annotator").eq_missing(explorer.viewer))
    candidates = [part.select(*SENTENCE, "aspect_id") for part in (rulings(trusted), own, consensus(trusted))]
    return pl.concat(candidates).unique(SENTENCE, keep="first")
