"""The paper's three ways to learn θ and φ (section IV)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.special import log_softmax

from lager_core import progress
from lager_core.aspects import matching
from lager_core.aspects.descent import descend
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples, Guidance, Mode, Parts
from lager_core.aspects.model import STARS
from lager_core.aspects.paper import PaperModel, compatibility, terms, weight_gradient
from lager_core.aspects.vocabulary import commonest, seed_hits, word_counts
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.tokens import Tokens
import os
def P(n,d): return type(d)(os.environ.get(n,d))

VOCABULARY = 10_000
ROUNDS = P('ROUNDS',4)
STEPS = P('STEPS',5)
PENALTY = P('PEN',1e-3)  # λ for each sentence that the model labelled itself
LABEL_PENALTY = P('LPEN',2.0)
PHI = P('PHI',4.0)
LABEL_SHARE = P('SHARE',0.3)


@dataclass(frozen=True)
class PaperSettings:
    restarts: int = 3
    training_slack: int = P('TS',0)  # how many aspects a review may skip while the model labels the corpus for itself
    slack: int | None = None  # the same when it predicts; None for any number


@dataclass(frozen=True)
class Design:
    """Examples over the model's vocabulary."""

    counts: sp.csr_array
    terms: np.ndarray
    review_offsets: np.ndarray
    labels: np.ndarray

    @staticmethod
    def of(examples: Examples, words: pl.Series) -> "Design":
        counts = word_counts(examples.tokens.recode(words))
        return Design(counts, terms(examples.sentiment), examples.tokens.review_offsets, examples.labels)


def fit(
    corpus: Parts,
    sample: Examples,
    labelled: Examples,
    guidance: Guidance,
    mode: Mode = "semi",
    settings: PaperSettings = PaperSettings(),  # noqa: B008
    seed: int = 0,
) -> PaperModel:
    """Restarts compete on the `sample`, and the likeliest goes on over the whole `corpus`.

    The corpus must mark the sentences of the `labelled` reviews as AMBIGUOUS, so that they count only once.
    """
    n_aspects = len(guidance.seed_words)
    slack = n_aspects if settings.slack is None else settings.slack
    if mode == "unsupervised":
        labelled = labelled.without_labels()
    text = labelled.tokens if mode == "supervised" else Tokens.concat([sample.tokens, labelled.tokens])
    words = commonest(text, guidance, VOCABULARY)
    people = Design.of(labelled, words)
    if mode == "supervised":
        return PaperModel.of(words, _max_margin(people, slack), slack)

    drawn = Design.of(sample, words)
    hits = seed_hits(sample.tokens, guidance)
    seeded = np.where(hits.sum(axis=1) == 1, hits.argmax(axis=1), UNLABELLED)
    frequency = drawn.counts.sum(axis=0) + people.counts.sum(axis=0)
    ascent = _Ascent(people, frequency / max(1, len(drawn.labels) + len(people.labels)), settings.training_slack)
    rng, runs = np.random.default_rng(seed), []
    for restart in range(settings.restarts):
        progress.report("Trying starting points", restart / settings.restarts)
        kept = np.where(rng.random(len(seeded)) < (0.5 if restart else 1), seeded, UNLABELLED)
        start = ascent.maximise([lambda: drawn], [kept], np.zeros((len(words), n_aspects, 1 + STARS), np.float32), 15)
        runs.append(ascent.run([lambda: drawn], start))
    weights = min(runs, key=lambda run: run[0])[1]
    if corpus:
        _, weights = ascent.run([partial(_design, part, words) for part in corpus], weights, "Reading every review")
    return PaperModel.of(words, weights, slack)


def log_loss(design: Design, labels: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Minus the log of eq. 3 over the sentences that have an aspect, and its gradient."""
    rows = np.flatnonzero(labels >= 0)
    log_chances = log_softmax(compatibility(design.counts, design.terms, weights), axis=1)
    slope = np.exp(log_chances) * (labels >= 0)[:, None]
    slope[rows, labels[rows]] -= 1
    return -log_chances[rows, labels[rows]].sum(dtype=float), weight_gradient(design.counts, design.terms, slope)


def hinge_loss(design: Design, slack: int, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The structured hinge that bounds eq. 14's count of errors, and a subgradient."""
    known = design.labels >= 0
    truth = np.eye(weights.shape[1], dtype=weights.dtype)[design.labels.clip(0)]
    margins = compatibility(design.counts, design.terms, weights) + 1 - truth
    rival = matching.cover(margins, design.review_offsets, slack, np.where(known, UNLABELLED, AMBIGUOUS))
    slope = (np.eye(weights.shape[1], dtype=weights.dtype)[rival.clip(0)] - truth) * known[:, None]
    review = np.searchsorted(design.review_offsets, np.arange(len(known)), "right")
    losses = np.bincount(review, (slope * margins).sum(axis=1))
    slope *= (losses[review] > 0)[:, None]  # people's labels need not be a cover, and may beat every one
    return losses.clip(0).sum(), weight_gradient(design.counts, design.terms, slope)


def _penalties(strength: float) -> np.ndarray:
    return np.array([strength] + [strength * PHI] * STARS, np.float32)


def _max_margin(people: Design, slack: int) -> np.ndarray:
    penalty = _penalties(P('HP',8.0))

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = hinge_loss(people, slack, weights)
        return loss + float(np.vdot(weights, penalty * weights)) / 2, gradient + penalty * weights

    curvature = people.counts.sum(axis=0)[:, None, None] + penalty
    return descend(objective, np.zeros((people.counts.shape[1], *people.terms.shape[1:]), np.float32), curvature, 150)


@dataclass(frozen=True)
class _Ascent:
    """Coordinate ascent on the labels and the weights (eqs. 4 to 6), conditioned on people's labels (eq. 11)."""

    people: Design
    frequency: np.ndarray  # (V,) for each sentence
    slack: int

    def run(
        self, parts: Sequence[Callable[[], Design]], weights: np.ndarray, stage: str | None = None
    ) -> tuple[float, np.ndarray]:
        parts, labels = [*parts, partial(replace, self.people)], None
        for done in range(ROUNDS):
            if stage:
                progress.report(stage, done / ROUNDS)
            before, labels = labels, list(map_shards(partial(_assign, weights, self.slack), parts))
            if before and all(map(np.array_equal, before, labels)):
                break
            weights = self.maximise(parts, labels, weights, STEPS)
        return self._objective(parts, labels or [])(weights)[0], weights

    def maximise(
        self, parts: Sequence[Callable[[], Design]], labels: list[np.ndarray], start: np.ndarray, steps: int
    ) -> np.ndarray:
        curvature = self.frequency[:, None, None] * np.float32([1, *[0.2] * STARS]) + _penalties(PENALTY)
        return descend(self._objective(parts, labels), start, curvature.astype(np.float32), steps)

    def _objective(
        self, parts: Sequence[Callable[[], Design]], labels: list[np.ndarray]
    ) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
        own = max(1, sum(int((part >= 0).sum()) for part in labels))
        given = int((self.people.labels >= 0).sum())
        share = given / (given + P('HALF',300.0))  # however large the corpus, a few labels don't drown
        penalty = _penalties(PENALTY)

        def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = log_loss(self.people, self.people.labels, weights)
            weight = share / max(1, given)
            loss = weight * loss + float(np.vdot(weights, penalty * weights)) / 2
            gradient = weight * gradient + penalty * weights
            for more, steeper in map_shards(partial(_part_loss, weights), zip(parts, labels, strict=True)):
                loss += more * (1 - share) / own
                gradient += steeper * ((1 - share) / own)
            return loss, gradient

        return objective


def _design(part: Callable[[], Examples], words: pl.Series) -> Design:
    return Design.of(part(), words)


def _assign(weights: np.ndarray, slack: int, part: Callable[[], Design]) -> np.ndarray:
    design = part()
    scores = compatibility(design.counts, design.terms, weights)
    return matching.cover(scores, design.review_offsets, slack, design.labels).astype(np.int8)


def _part_loss(weights: np.ndarray, job: tuple[Callable[[], Design], np.ndarray]) -> tuple[float, np.ndarray]:
    return log_loss(job[0](), job[1], weights)
