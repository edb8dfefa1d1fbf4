"""A small network that reads each sentence, and learns which sentences settle each target.

A sentence's state is the sum of its n-grams' vectors and its context's. Each of H heads gives every
sentence a weight and pools their rectified states. The N targets' scores are linear in the pools.
"""

from dataclasses import dataclass

import numpy as np

from lager_core.ordinal.compiling import kernel
from lager_core.ordinal.ngrams import Bags
from lager_core.ordinal.targets import Targets, logit

WIDTH = 16
RATES = (0.14, 0.03, 0.008)  # of the vectors, of the context and outputs, of the gates

_POOLING = 0.7  # 1 would take the mean of the sentences, and 0 their sum
_PLACES = 5
_CHUNK = 2_000  # reviews
_SETTLING = 20_000
_NONE = np.zeros((0, 2), np.float32)
_ZERO = np.float32(0)
_STEEPEST = np.float32(1)  # a gate's gradient grows with its own weight, and would run away

_Arrays = tuple[np.ndarray, ...]
_kernel = kernel(error_model="numpy", fastmath={"reassoc", "contract"})


@dataclass(frozen=True)
class Attention:
    vectors: np.ndarray  # (F, WIDTH)
    mix: np.ndarray  # (C, WIDTH + H) what each context feature adds to a sentence's state, then to its log-weights
    gates: np.ndarray  # (H, WIDTH) what the state adds to the log-weights
    outputs: np.ndarray  # (N, H * WIDTH)

    @property
    def arrays(self) -> _Arrays:
        return self.vectors, self.mix, self.gates, self.outputs

    def scores(self, bags: Bags, context: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(len(rows), N) what the text adds to each target's log-odds."""
        return _pass(bags, context, rows, self.arrays, _NONE, _NONE, _NONE, RATES)


class AttentionLearner:
    def __init__(self, ratios: np.ndarray, topics: int, rng: np.random.Generator) -> None:
        """With `topics`, one for each target, head k starts out reading the sentences about topic k for target k."""
        features, targets = ratios.shape
        heads = max(2, topics)
        mix = np.zeros((_PLACES + topics, WIDTH + heads))
        mix[:_PLACES, :WIDTH] = 0.5
        mix[_PLACES:, WIDTH:] = 2 * np.eye(topics, heads)
        gates = np.eye(2, WIDTH)[np.arange(heads) % 2]
        outputs = rng.normal(0, 0.5, (targets, 1, WIDTH)) + np.resize([1, 1, -1, -1], WIDTH)
        outputs[:, :, :2] = 0  # these two feed the gates
        outputs = outputs * (np.eye(targets, heads)[..., None] if topics else 1.2 * np.tile(np.eye(2), WIDTH // 2))
        dense = (array.astype(np.float32) for array in (mix, gates, outputs.reshape(targets, -1)))
        self.model = Attention(_aligned_zeros(features), *dense)
        self._steps = np.ones((features, 2), np.float32)  # each n-gram's gain, and AdaGrad's sum of squares
        self._steps[:, 0] = ratios.mean(axis=1) + 0.15
        self._seen = 0

    def learn(self, bags: Bags, context: np.ndarray, rows: np.ndarray, targets: Targets) -> None:
        """The weights that every review moves learn ever more slowly, so that they settle."""
        offsets = logit(targets.guesses)
        for start in range(0, len(rows), _CHUNK):
            chunk, slowing = rows[start : start + _CHUNK], 1 + self._seen / _SETTLING
            rates = (RATES[0], RATES[1] / slowing, RATES[2] / slowing)
            _pass(bags, context, chunk, self.model.arrays, self._steps, targets.values, offsets, rates)
            self._seen += len(chunk)


def _aligned_zeros(rows: int) -> np.ndarray:
    """(rows, WIDTH) with each row on one cache line; NumPy would leave it across two."""
    room = np.zeros((rows + 1) * WIDTH, np.float32)
    return room[-room.ctypes.data % 64 // room.itemsize :][: rows * WIDTH].reshape(rows, WIDTH)


def sentence_context(review_offsets: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """(S, C) where each sentence stands in its review, and what it is about."""
    counts = np.diff(review_offsets)
    count = np.repeat(counts, counts)
    before = np.arange(len(count)) - np.repeat(review_offsets[:-1], counts)
    place = np.select([before == 0, before == count - 1, before == count - 2, 2 * before < count], [0, 1, 2, 3], 4)
    context = np.zeros((len(place), _PLACES + topics.shape[1]), np.float32)
    context[np.arange(len(place)), place] = 1
    context[:, _PLACES:] = topics
    return context


@_kernel
def _pass(
    bags: Bags,
    context: np.ndarray,
    rows: np.ndarray,
    model: _Arrays,
    steps: np.ndarray,
    values: np.ndarray,
    offsets: np.ndarray,
    rates: tuple[float, float, float],
) -> np.ndarray:
    """Score each review and, if there are `values`, take a step down its log loss."""
    outputs = model[3]
    scores = np.zeros((len(rows), len(outputs)), np.float32)
    for turn in range(len(rows)):
        review = rows[turn]
        first, last = bags.review_offsets[review], bags.review_offsets[review + 1]
        states = _read(bags, context, first, last, model)
        pools, totals = _pool(states, model[2])
        pulls = np.zeros(len(pools), np.float32)
        for target in range(len(outputs)):
            score = _ZERO
            for k in range(len(pools)):
                score += outputs[target, k] * pools[k]
            scores[turn, target] = score
            if len(values) and not np.isnan(values[review, target]):
                error = np.float32(1 / (1 + np.exp(-score - offsets[review, target])) - values[review, target])
                for k in range(len(pools)):
                    pulls[k] += error * outputs[target, k]
                    outputs[target, k] -= np.float32(rates[1]) * error * pools[k]
        if len(values):
            gradients = _unpool(states, pools, totals, pulls, model[2], np.float32(rates[2]))
            _step(bags, context, first, gradients, model, steps, np.float32(rates[0]), np.float32(rates[1]))
    return scores


@_kernel
def _shrink(bags: Bags, sentence: int) -> np.float32:
    """Long sentences say more, but not in proportion."""
    return np.float32(((bags.sentence_offsets[sentence + 1] - bags.sentence_offsets[sentence] + 10) / 45) ** -0.3)


@_kernel
def _read(bags: Bags, context: np.ndarray, first: int, last: int, model: _Arrays) -> np.ndarray:
    """(sentences, WIDTH + H) each sentence's state, then the context's part of its log-weights."""
    vectors, mix = model[0], model[1]
    states = np.zeros((last - first, mix.shape[1]), np.float32)
    for row in range(last - first):
        sentence, shrink = first + row, _shrink(bags, first + row)
        for at in range(bags.sentence_offsets[sentence], bags.sentence_offsets[sentence + 1]):
            feature = bags.ids[at]
            for k in range(vectors.shape[1]):  # with the constant WIDTH, LLVM would unroll it and not vectorise
                states[row, k] += shrink * vectors[feature, k]
        for column in range(len(mix)):
            share = context[sentence, column]
            if share != 0:
                for k in range(mix.shape[1]):
                    states[row, k] += share * mix[column, k]
    return states


@_kernel
def _pool(states: np.ndarray, gates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each head's pool and total weight. The last H columns of `states` become the sentences' shares in the pools."""
    heads, width = gates.shape
    pools, totals = np.zeros(heads * width, np.float32), np.zeros(heads, np.float32)
    for head in range(heads):
        totals[head] = 0.1
        for row in range(len(states)):
            gate = states[row, width + head]
            for k in range(width):
                gate += gates[head, k] * states[row, k]
            states[row, width + head] = np.exp(min(gate, np.float32(8)))
            totals[head] += states[row, width + head]
        norm = np.float32(8 * (totals[head] / 8) ** _POOLING)
        for row in range(len(states)):
            share = states[row, width + head] = states[row, width + head] / norm
            for k in range(width):
                pools[np.uint32(head * width + k)] += share * max(states[row, k], _ZERO)
        totals[head] /= norm
    return pools, totals


@_kernel
def _unpool(
    states: np.ndarray, pools: np.ndarray, totals: np.ndarray, pulls: np.ndarray, gates: np.ndarray, rate: np.float32
) -> np.ndarray:
    """The gradient at what `_read` gave, from the gradient `pulls` at the pools. Steps the gates on the way."""
    heads, width = gates.shape
    gradients = np.zeros(states.shape, np.float32)
    for head in range(heads):
        pull, pool = pulls[head * width : (head + 1) * width], pools[head * width : (head + 1) * width]
        dilution = np.float32(_POOLING) / totals[head]
        for row in range(len(states)):
            share, gate = states[row, width + head], _ZERO
            for k in range(width):
                gate += share * pull[k] * (max(states[row, k], _ZERO) - dilution * pool[k])
            gate = min(max(gate, -_STEEPEST), _STEEPEST)
            gradients[row, width + head] = gate
            for k in range(width):
                gradients[row, k] += gate * gates[head, k] + share * pull[k] * np.float32(states[row, k] > 0)
                gates[head, k] -= rate * gate * states[row, k]
    return gradients


@_kernel
def _step(
    bags: Bags,
    context: np.ndarray,
    first: int,
    gradients: np.ndarray,
    model: _Arrays,
    steps: np.ndarray,
    vector_rate: np.float32,
    mix_rate: np.float32,
) -> None:
    vectors, mix = model[0], model[1]
    for row in range(len(gradients)):
        sentence, shrink, square = first + row, _shrink(bags, first + row), _ZERO
        for column in range(len(mix)):
            share = context[sentence, column]
            if share != 0:
                for k in range(mix.shape[1]):
                    mix[column, k] -= mix_rate * share * gradients[row, k]
        for k in range(vectors.shape[1]):
            square += (shrink * gradients[row, k]) ** 2
        for at in range(bags.sentence_offsets[sentence], bags.sentence_offsets[sentence + 1]):
            feature = bags.ids[at]
            steps[feature, 1] += square * steps[feature, 0]
            step = vector_rate * shrink * steps[feature, 0] / np.sqrt(steps[feature, 1])
            for k in range(vectors.shape[1]):
                vectors[feature, k] -= step * gradients[row, k]
