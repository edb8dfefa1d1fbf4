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
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples, Guidance, Parts
from lager_core.aspects.model import STARS
from lager_core.aspects.paper import PaperModel, compatibility, terms, weight_gradient
from lager_core.aspects.vocabulary import commonest, seed_hits, without, word_counts
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.tokens import Tokens

_VOCABULARY = 10_000
_SAMPLE_ROUNDS, _CORPUS_ROUNDS, _STEPS = 8, 3, 4
_PENALTY = 5e-4  # λ, against the mean loss of a sentence
_MARGIN_PENALTY = 8.0  # λ, against the summed hinge
_MARGIN_STEPS, _MARGIN_RATE = 150, 0.15
_FACTORS = (1, 1.5, 2, 2.5, 3, 4, 5, 6)
_PHI_PENALTY = 4.0  # φ's λ over θ's: each star sees a fraction of the sentences
_EQUAL_SAY = 2_000  # this many labels weigh as much as the whole corpus, so a few don't drown in a large one


@dataclass(frozen=True)
class Search:
    restarts: int
    slack: int  # how many aspects a review may skip while the model labels the corpus for itself
    seed: int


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


def coordinate_ascent(
    corpus: Parts, sample: Examples, labelled: Examples, guidance: Guidance, search: Search, slack: int | None
) -> PaperModel:
    """Unsupervised or semi-supervised. Restarts compete on the `sample`, and the likeliest goes on over the `corpus`.

    The corpus must mark the sentences of the `labelled` reviews as AMBIGUOUS, so that they count only once.
    """
    size = len(guidance.seed_words)
    words = _vocabulary(Tokens.concat([sample.tokens, labelled.tokens]), guidance)
    people, drawn = Design.of(labelled, words), Design.of(sample, words)
    frequency = (drawn.counts.sum(axis=0) + people.counts.sum(axis=0)) / max(1, len(drawn.labels) + len(people.labels))
    ascent, on_sample = _Ascent(people, frequency, search.slack), [partial(replace, drawn)]
    hits = seed_hits(sample.tokens, guidance)
    seeded = np.where(hits.sum(axis=1) == 1, hits.argmax(axis=1), UNLABELLED)
    rng, runs = np.random.default_rng(search.seed), []
    for restart in range(search.restarts):
        progress.report("Trying starting points", restart / search.restarts)
        kept = np.where(rng.random(len(seeded)) < (0.5 if restart else 1), seeded, UNLABELLED)
        start = ascent.maximise(on_sample, [kept], np.zeros((len(words), size, 1 + STARS), np.float32), 15)
        runs.append(ascent.run(on_sample, start, _SAMPLE_ROUNDS))
    weights = min(runs, key=lambda run: run[0])[1]
    if corpus:
        parts = [partial(_design, part, words) for part in corpus]
        _, weights = ascent.run(parts, weights, _CORPUS_ROUNDS, "Reading every review")
    if slack is None:  # with no labels, the cover is all that keeps like aspects apart
        slack = size if (labelled.labels >= 0).any() else search.slack
    return PaperModel.of(words, weights, slack)


def max_margin(labelled: Examples, guidance: Guidance, slack: int | None) -> PaperModel:
    """Fully supervised (eq. 14), through the same cover that it will predict with."""
    words, size = _vocabulary(labelled.tokens, guidance), len(guidance.seed_words)
    slack, reviews = size if slack is None else slack, np.arange(labelled.tokens.n_reviews)
    # Margins are no log odds. Half the reviews find the factor that makes them so, which changes no aspect.
    taught, tested = (Design.of(labelled.take(reviews[half::2]), words) for half in (0, 1))
    trial = _widest_margins(taught, slack)
    factor = min(_FACTORS, key=lambda factor: log_loss(tested, tested.labels, factor * trial)[0])
    return PaperModel.of(words, factor * _widest_margins(Design.of(labelled, words), slack), slack)


def _widest_margins(people: Design, slack: int) -> np.ndarray:
    penalty = _penalties(_MARGIN_PENALTY)
    weights, squares, mean = np.zeros((3, people.counts.shape[1], *people.terms.shape[1:]), np.float32)
    for step in range(1, _MARGIN_STEPS + 1):  # averaged AdaGrad: a line search stalls on the hinge's corners
        gradient = hinge_loss(people, slack, weights)[1] + penalty * weights
        squares += gradient**2
        weights -= _MARGIN_RATE * gradient / (np.sqrt(squares) + 1)
        mean += (weights - mean) * 4 / (step + 3)
    return mean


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
    return np.array([strength] + [strength * _PHI_PENALTY] * STARS, np.float32)


def _vocabulary(tokens: Tokens, guidance: Guidance) -> pl.Series:
    return commonest(without(tokens, guidance.banned_words), _VOCABULARY)


@dataclass(frozen=True)
class _Ascent:
    """Coordinate ascent on the labels and the weights (eqs. 4 to 6), conditioned on people's labels (eq. 11)."""

    people: Design
    frequency: np.ndarray  # (V,) for each sentence
    slack: int

    def run(
        self, parts: Sequence[Callable[[], Design]], weights: np.ndarray, rounds: int, stage: str | None = None
    ) -> tuple[float, np.ndarray]:
        parts, labels = [*parts, partial(replace, self.people)], None
        for done in range(rounds):
            if stage:
                progress.report(stage, done / rounds)
            before, labels = labels, list(map_shards(partial(_assign, weights, self.slack), parts))
            if before and all(map(np.array_equal, before, labels)):
                break
            weights = self.maximise(parts, labels, weights, _STEPS)
        return self._objective(parts, labels or [])(weights)[0], weights

    def maximise(
        self, parts: Sequence[Callable[[], Design]], labels: list[np.ndarray], start: np.ndarray, steps: int
    ) -> np.ndarray:
        curvature = self.frequency[:, None, None] * np.array([1, *[1 / STARS] * STARS]) + _penalties(_PENALTY)
        return descend(self._objective(parts, labels), start, curvature.astype(np.float32), steps)

    def _objective(
        self, parts: Sequence[Callable[[], Design]], labels: list[np.ndarray]
    ) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
        own = max(1, sum(int((part >= 0).sum()) for part in labels))
        given = int((self.people.labels >= 0).sum())
        share = given / (given + _EQUAL_SAY)
        penalty = _penalties(_PENALTY)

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
