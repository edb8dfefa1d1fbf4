"""The default model's head: a quick, deterministic fit of people's labels on top of the base.

It is a conditional random field that starts from the base, and learns how far to trust the base's words, how far to
trust its order of sentences, and a correction to each weight. Sentences without an aspect are summed out.
"""

from dataclasses import dataclass

import numpy as np

from lager_core.aspects.base import Base
from lager_core.aspects.chain import Chain, likelihoods
from lager_core.aspects.descent import descend
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples
from lager_core.aspects.features import CONSTANT
from lager_core.aspects.linear import LinearMap, Weights
from lager_core.aspects.meaning import Meaning

SLIP = 0.005  # the odds of any one wrong label against the right one: people slip, and sentences are mixed
_TRUST = 0.65  # in the base, before the labels speak: EM is too sure of itself
_AMBIGUOUS_SCORE = -3.0
_WEIGHT_PENALTY, _TRANSITION_PENALTY, _TRUST_PENALTY = 0.8, 4.0, 10.0
_STEPS = 25


@dataclass(frozen=True)
class Head:
    """The base's weights with the head's folded in. Their last column is for `ambiguous`."""

    weights: Weights
    transitions: np.ndarray


class Fit:
    """The penalised loss of some labels, over one flat vector of free weights, transitions and trust."""

    def __init__(self, labelled: Examples, meaning: Meaning, base: Base) -> None:
        self._base, self._linear, self._chain = base, LinearMap(labelled.tokens, meaning), Chain(labelled.tokens)
        self._base_scores = self._linear.apply(base.weights)
        size = self._base_scores.shape[1]
        chosen = labelled.labels[:, None] == np.arange(size)
        self._allowed = np.where(labelled.labels[:, None] >= 0, chosen + SLIP, 1).astype(np.float32)
        self._judged = (labelled.labels != UNLABELLED).astype(np.float32)
        self._ambiguous = (labelled.labels == AMBIGUOUS).astype(np.float32)
        sizes = [self._linear.size * (size + 1), base.transitions.size, 2]
        self._splits = np.cumsum(sizes)[:-1]
        self.penalty = np.repeat(np.array([_WEIGHT_PENALTY, _TRANSITION_PENALTY, _TRUST_PENALTY], np.float32), sizes)
        count = len(chosen)
        steepness = [
            np.repeat(self._linear.energy() * 0.3 / size, size + 1),
            np.full(base.transitions.size, 0.1 * count / size**2),
            [0.02 * np.square(self._base_scores).sum(), 0.3 * count],
        ]
        self.curvature = self.penalty + np.concatenate(steepness, dtype=np.float32)

    def loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        free, transitions, trust = self._unpack(point)
        scores = self._linear.scores(free)
        evidence, potentials = likelihoods(scores[:, :-1] + trust * self._base_scores), np.exp(transitions)
        beliefs, steps, everything = self._chain.expectations(evidence, potentials)
        told_beliefs, told_steps, told = self._chain.expectations(evidence * self._allowed, potentials)
        slope, step_slope = beliefs - told_beliefs, steps - told_steps

        doubt = scores[:, -1] + _AMBIGUOUS_SCORE
        softplus = np.logaddexp(0, doubt)
        doubt_loss = (self._judged * (softplus - self._ambiguous * doubt)).sum(dtype=float)
        doubt_slope = self._judged * (np.exp(doubt - softplus) - self._ambiguous)

        gradient = [
            self._linear.gradient(np.column_stack([slope, doubt_slope])).ravel(),
            step_slope.ravel(),
            [np.vdot(slope, self._base_scores), np.vdot(step_slope, self._base.transitions)],
        ]
        pull = self.penalty * point
        loss = everything - told + doubt_loss + float(point @ pull) / 2
        return loss, np.concatenate(gradient, dtype=point.dtype) + pull

    def head(self, point: np.ndarray) -> Head:
        free, transitions, trust = self._unpack(point)
        weights, base = self._linear.weights(free), self._base.weights
        weights.vectors[:, :-1] += trust * base.vectors
        weights.hashed[:, :-1] += trust * base.hashed
        weights.shape[:, :-1] += trust * base.shape
        weights.shape[CONSTANT, -1] += _AMBIGUOUS_SCORE
        return Head(weights, transitions)

    def _unpack(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        free, corrections, trust = np.split(point, self._splits)
        transitions = (_TRUST + trust[1]) * self._base.transitions + corrections.reshape(self._base.transitions.shape)
        return free.reshape(self._linear.size, -1), transitions.clip(-20, 20), _TRUST + trust[0]


def fit_head(labelled: Examples, meaning: Meaning, base: Base) -> Head:
    fit = Fit(labelled, meaning, base)
    return fit.head(descend(fit.loss, np.zeros_like(fit.penalty), fit.curvature, _STEPS))
