"""The default model's head: a quick, deterministic fit of people's labels on top of the base.

It is a conditional random field that starts from the base. It learns how far to trust the base's scores, its cue
words and its order of sentences, and a correction to each weight. Sentences without an aspect are summed out.
"""

from dataclasses import dataclass

import numpy as np

from lager_core.aspects.base import Base
from lager_core.aspects.chain import Chain, likelihoods
from lager_core.aspects.descent import descend
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples
from lager_core.aspects.features import CONSTANT, SHAPE
from lager_core.aspects.linear import LinearMap, Weights
from lager_core.aspects.meaning import Meaning

SLIP = 0.005  # the odds of any one wrong label against the right one: people slip, and sentences are mixed
_TRUST = np.array([0.62, 0.35, 0.68], np.float32)  # in those three, before the labels speak: EM is too sure of itself
_AMBIGUOUS_SCORE = -3.0
_WEIGHT_PENALTY, _SHAPE_PENALTY, _CUE_PENALTY, _TRANSITION_PENALTY, _TRUST_PENALTY = 0.8, 4.0, 10.0, 4.0, 40.0
_STEPS = 25


@dataclass(frozen=True)
class Head:
    """The base's weights with the head's folded in. Their last column is for `ambiguous`."""

    weights: Weights
    transitions: np.ndarray


class Fit:
    """The penalised loss of some labels, over one flat vector of free weights, transitions and trust."""

    def __init__(self, labelled: Examples, meaning: Meaning, base: Base) -> None:
        self._base, self._chain = base, Chain(labelled.tokens)
        self._linear = linear = LinearMap(labelled.tokens, meaning, base.cues)
        self._sources = np.array([linear.apply(base.weights), linear.features.shape[:, SHAPE:]])
        count, size = labelled.sentiment.shape
        chosen = labelled.labels[:, None] == np.arange(size)
        self._allowed = np.where(labelled.labels[:, None] >= 0, chosen + SLIP, 1).astype(np.float32)
        self._judged = (labelled.labels != UNLABELLED).astype(np.float32)
        self._ambiguous = (labelled.labels == AMBIGUOUS).astype(np.float32)

        width = size + 1
        sizes = [(linear.size - SHAPE - size) * width, SHAPE * width, size * width, base.transitions.size, len(_TRUST)]
        penalties = [_WEIGHT_PENALTY, _SHAPE_PENALTY, _CUE_PENALTY, _TRANSITION_PENALTY, _TRUST_PENALTY]
        self._splits = np.cumsum(sizes)[2:-1]
        self.penalty = np.repeat(np.array(penalties, np.float32), sizes)
        steepness = [
            np.repeat(linear.energy() * 0.3 / size, width),
            np.full(base.transitions.size, 0.1 * count / size**2),
            np.append(0.02 * np.square(self._sources).sum(axis=(1, 2)), 0.3 * count),
        ]
        self.curvature = self.penalty + np.concatenate(steepness, dtype=np.float32)

    def loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        free, transitions, trust = self._unpack(point)
        scores = self._linear.scores(free)
        evidence, potentials = likelihoods(scores[:, :-1] + np.tensordot(trust, self._sources, 1)), np.exp(transitions)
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
            np.append(np.tensordot(self._sources, slope), np.vdot(step_slope, self._base.transitions)),
        ]
        pull = self.penalty * point
        loss = everything - told + doubt_loss + float(point @ pull) / 2
        return loss, np.concatenate(gradient, dtype=point.dtype) + pull

    def head(self, point: np.ndarray) -> Head:
        free, transitions, (trust, cue_trust) = self._unpack(point)
        weights, base = self._linear.weights(free), self._base.weights
        weights.vectors[:, :-1] += trust * base.vectors
        weights.hashed[:, :-1] += trust * base.hashed
        weights.shape[:, :-1] += trust * base.shape
        weights.shape[SHAPE:, :-1] += cue_trust * np.eye(base.shape.shape[1])
        weights.shape[CONSTANT, -1] += _AMBIGUOUS_SCORE
        return Head(weights, transitions)

    def _unpack(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        free, corrections, more_trust = np.split(point, self._splits)
        trust, usual = _TRUST + more_trust, self._base.transitions
        transitions = trust[-1] * usual + corrections.reshape(usual.shape)
        return free.reshape(self._linear.size, -1), transitions.clip(-20, 20), trust[:-1]


def fit_head(labelled: Examples, meaning: Meaning, base: Base) -> Head:
    fit = Fit(labelled, meaning, base)
    return fit.head(descend(fit.loss, np.zeros_like(fit.penalty), fit.curvature, _STEPS))
