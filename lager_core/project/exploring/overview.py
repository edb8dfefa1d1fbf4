"""Where a project stands, and the one step most worth taking next."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from annotations import agreement
from annotations.agreement.reading import FEW, GOOD, percent
from annotations.labels import SENTENCE
from lager_core.explore.markup import Figure
from lager_core.project import scoring, training
from lager_core.project.exploring.explorer import Explorer
from lager_core.wording import count

_FIRST_REVIEWS = 10  # labelled, before a first model is worth it
_NEW_LABELS = 50


class Step(NamedTuple):
    title: str
    reason: str
    page: str


@dataclass(frozen=True)
class Overview:
    explorer: Explorer

    @cached_property
    def agreement(self) -> agreement.Agreement:
        return agreement.summarise(self.explorer.project.annotations)

    @cached_property
    def score(self) -> scoring.Score | None:
        segmenter = self.explorer.segmenter
        judged = scoring.judged(self.explorer.project, segmenter.version) if segmenter else None
        return None if judged is None else scoring.Score.of(judged)

    @cached_property
    def labels(self) -> pl.DataFrame:
        return self.explorer.project.labels.current()

    def progress(self) -> list[Figure]:
        return [self._labelling(), self._agreement(), self._model()]

    def corpus(self) -> list[Figure]:
        """The paper's Table I."""
        catalogue, size = self.explorer.catalogue, len(self.explorer.corpus)
        figures = [
            Figure("Reviews", f"{size:,}", catalogue.period),
            Figure("Sentences", f"{catalogue.sentences:,}", f"{catalogue.sentences / max(size, 1):.1f} a review"),
        ]
        if catalogue.names:
            figures += [
                Figure("Items", f"{len(catalogue.names):,}", f"{catalogue.item_sizes.mean():,.0f} reviews each")
            ]
        if catalogue.authors:
            figures += [Figure("Reviewers", f"{catalogue.authors:,}", f"{size / catalogue.authors:.1f} reviews each")]
        aspects = self.explorer.project.aspects.active()
        rated = sum(aspect.id in catalogue.moments for aspect in aspects)
        figures += [Figure("Aspects", str(len(aspects)), f"{rated or 'none'} with ratings")]
        if (correlation := catalogue.correlation) is not None:
            figures += [Figure("Rating correlation", f"{correlation:z.2f}", "between aspects, on average")]
        return figures

    def next_step(self, is_lead: bool = True) -> Step:
        """The first thing that stands between the project and results that can be trusted."""
        project, kappa = self.explorer.project, self.agreement.cohen_kappa
        active = [aspect.id for aspect in project.aspects.active()]
        if not is_lead:
            return Step("Carry on labelling", "Your next review is waiting.", "label")
        if len(active) < 2:
            return Step("Name your aspects", "Lager sorts sentences into two or more topics that you choose.", "data")
        if self.labels["review_id"].n_unique() < min(_FIRST_REVIEWS, len(self.explorer.corpus)):
            return Step("Label ten reviews", "A few minutes of labels is enough for a useful model.", "label")
        if not self.explorer.segmenter:
            return Step("Train the first model", "It colours every review and finds each aspect's words.", "train")
        if set(active) != set(self.explorer.modelled):
            return Step("Retrain", "The aspects have changed since the model was trained.", "train")
        if kappa is not None and kappa < GOOD and self.agreement.sentences >= FEW:
            return Step("See where annotators differ", agreement.advice(kappa), "agreement")
        if (new := training.new_labels(project)) >= _NEW_LABELS:
            return Step("Retrain", f"The model has not yet learned from {new:,} new labels.", "train")
        if self.score and not self.score.enough:
            return Step("Label more reviews", "There are too few blind labels to say how good the model is.", "label")
        if not self.agreement.sentences:
            return Step("Bring in a second annotator", "Agreement shows whether the labels can be trusted.", "team")
        return Step(
            "See why the stars came out as they did", "The lexicons show each aspect's words, star by star.", "lexicons"
        )

    def _labelling(self) -> Figure:
        labels = self.labels
        reviews, people = labels["review_id"].n_unique(), labels["annotator"].n_unique()
        who = f"{labels.n_unique(SENTENCE):,} sentences, by {'one person' if people == 1 else f'{people:,} people'}"
        return Figure("Reviews labelled", f"{reviews:,}", who if reviews else "None yet")

    def _agreement(self) -> Figure:
        kappa, sentences = self.agreement.cohen_kappa, self.agreement.sentences
        if not sentences:
            return Figure("Annotator agreement", "–", "Needs two people on the same reviews")
        shared = f"{percent(self.agreement.observed)} the same on {count(sentences, 'shared sentence')}"
        meaning = shared if kappa is None or sentences < FEW else f"{agreement.grade(kappa).capitalize()}: {shared}"
        return Figure("Annotator agreement", f"κ {agreement.figure(kappa)}", meaning)

    def _model(self) -> Figure:
        if not self.explorer.segmenter:
            return Figure("Model accuracy", "–", "No model yet")
        version, score = f"Version {self.explorer.model.version.number}", self.score
        if score is None or not score.enough:
            return Figure("Model accuracy", "–", f"{version}: {'too few blind labels' if score else 'not scored yet'}")
        low, high = score.accuracy_interval
        meaning = f"{version}: {low:.0%}–{high:.0%} on {score.sentences:,} sentences it never saw"
        return Figure("Model accuracy", f"{score.accuracy:.0%}", meaning)
