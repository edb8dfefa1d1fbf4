"""The default model's base: all that can be learned from the reviews and the seed words, with no labels."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from lager_core import progress
from lager_core.aspects.chain import GAPS, Chain, likelihoods
from lager_core.aspects.descent import descend
from lager_core.aspects.examples import Examples, Guidance
from lager_core.aspects.features import ALONE, FIRST, LAST, SHAPE
from lager_core.aspects.linear import LinearMap, Weights
from lager_core.aspects.meaning import Meaning, unit
from lager_core.aspects.model import STARS, star_shares
from lager_core.aspects.vocabulary import seed_forms, seed_hits, word_counts
from lager_core.corpus.tokens import Tokens

_ROUNDS = 10
_SIMILARITY_PULL = 3.8
_SEED_PULL = 2.5
_TEMPER = 0.25  # words of a sentence are far from independent, so their likelihoods count for less
_SMOOTHING = 5_000  # words of ordinary text added to each aspect's counts
_STUDENT_PENALTY = 5.0
_STUDENT_STEPS = 25
_SHARPEN = 1.3  # makes up for what the penalty shrinks


@dataclass(frozen=True)
class Base:
    weights: Weights
    transitions: np.ndarray  # (GAPS, K, K) logarithms
    cues: np.ndarray  # (V, K) how strongly each of the meaning's words, by itself, points to each aspect
    phi: np.ndarray  # (V, K, STARS)

    def blank(self) -> "Base":
        """One that knows nothing of the aspects, for learning from labels alone."""
        zeros = (np.zeros_like(part) for part in (self.weights.vectors, self.weights.hashed, self.weights.shape))
        return Base(Weights(*zeros), np.zeros_like(self.transitions), np.zeros_like(self.cues), self.phi)


def learn_base(sample: Examples, meaning: Meaning, guidance: Guidance) -> Base:
    """EM labels the sample, held to the seed words throughout; a linear student then learns those labels."""
    progress.report("Finding the aspects from their seed words")
    tokens = sample.tokens.compact()
    linear = LinearMap(tokens, meaning, np.zeros((len(meaning.words), 0), np.float32))
    anchor = _anchor(tokens, linear.features.words, meaning, guidance)
    beliefs, transitions, places = _expectation_maximisation(tokens, anchor, linear.features.shape)
    progress.report("Learning each aspect's words")
    student = _student(linear, beliefs)
    weights = Weights(student.vectors, student.hashed, np.pad(places, ((0, places.shape[1]), (0, 0))))
    cues = student.theta(meaning.words, meaning) * meaning.importance[:, None]
    return Base(
        weights,
        np.log(transitions),
        cues - cues.mean(axis=1, keepdims=True),
        _sentiment_words(sample, meaning, beliefs),
    )


def _anchor(tokens: Tokens, bags: sp.csr_array, meaning: Meaning, guidance: Guidance) -> np.ndarray:
    """(S, K) scores for holding a seed word, and for being near the seeds and the sentences that hold them."""
    hits = seed_hits(tokens, guidance).astype(np.float32)
    sentences = bags @ meaning.vectors_of(tokens.words)
    usage = np.sqrt(tokens.recode(meaning.words).counts() + 0.1)
    seeds = unit(np.array([(forms.any(axis=1) * usage) @ meaning.vectors for forms in _all_forms(meaning, guidance)]))
    centres = unit(unit(seeds - seeds.mean(axis=0)) + unit(hits.T @ sentences))
    # Remarks on the whole have no words of their own, yet make about a quarter of any review.
    general = np.eye(hits.shape[1])[guidance.overall] if guidance.overall is not None else 0
    head_start = general * np.log(max(1, (hits.shape[1] - 1) / 3))
    return (_SIMILARITY_PULL * sentences @ centres.T + _SEED_PULL * hits + head_start).astype(np.float32)


def _all_forms(meaning: Meaning, guidance: Guidance) -> list[np.ndarray]:
    nothing = np.zeros((len(meaning.words), 1), bool)
    return [np.hstack([nothing, *phrases]) for phrases in seed_forms(meaning.words, guidance)]


def _expectation_maximisation(
    tokens: Tokens, anchor: np.ndarray, shape: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A hidden Markov model's beliefs (S, K), its transitions, and its scores for a sentence's place."""
    chain, counts, size = Chain(tokens), word_counts(tokens), anchor.shape[1]
    temper = _TEMPER * len(anchor) / (len(anchor) + 3_000)  # a small corpus would only echo its own guesses
    transitions, places = np.ones((GAPS, size, size), np.float32), np.zeros((shape.shape[1], size), np.float32)
    beliefs, steps, _ = chain.expectations(likelihoods(anchor), transitions)
    for _ in range(_ROUNDS):
        shares = _shares(beliefs.sum(axis=0) + 1)
        transitions = _shares(steps + 20 * _shares(steps.sum(axis=0) + 1))
        places[[FIRST, LAST]] = np.log(_shares(shape[:, [FIRST, LAST]].T @ beliefs + 20 * shares))
        places[LAST] -= np.log(shares)
        places[ALONE] = np.log(shares)
        words = _log_ratios(counts.T @ beliefs, _SMOOTHING)
        scores = anchor + temper * (counts @ words) + shape @ places
        beliefs, steps, _ = chain.expectations(likelihoods(scores), transitions)
    return beliefs, transitions, places


def _student(linear: LinearMap, beliefs: np.ndarray) -> Weights:
    """Logistic regression on the words alone: the chain already knows how common each aspect is, and where."""
    prior = np.log(_shares(beliefs.sum(axis=0) + 1))
    penalty = np.full((linear.size, 1), _STUDENT_PENALTY, np.float32)
    penalty[-SHAPE:] = 1e9

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        chances, pull = likelihoods(linear.scores(free) + prior), penalty * free
        misfit = -(beliefs * np.log(chances)).sum(dtype=float)
        return misfit + float(np.vdot(free, pull)) / 2, linear.gradient(chances - beliefs) + pull

    start = np.zeros((linear.size, beliefs.shape[1]), np.float32)
    return linear.weights(_SHARPEN * descend(loss, start, linear.energy() / 10 + penalty, _STUDENT_STEPS))


def _sentiment_words(sample: Examples, meaning: Meaning, beliefs: np.ndarray) -> np.ndarray:
    """φ: how much likelier each word is at each star than in its aspect as a whole."""
    shares = star_shares(sample.sentiment) * (beliefs * ~np.isnan(sample.sentiment))[..., None]
    counts = word_counts(sample.tokens.recode(meaning.words)).T @ shares.reshape(len(shares), -1)
    return _log_ratios(counts.reshape(len(meaning.words), -1, STARS), _SMOOTHING).astype(np.float16)


def _log_ratios(counts: np.ndarray, smoothing: float) -> np.ndarray:
    """For counts of words (first axis) in classes (last axis): log P(word | class) / P(word)."""
    usual = counts.sum(axis=-1, keepdims=True) + 0.1
    usual /= usual.sum(axis=0)
    return np.log((counts + smoothing * usual) / (counts.sum(axis=0) + smoothing) / usual)


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)
