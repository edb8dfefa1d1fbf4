"""The default model of both tasks: two readers of the text, and a head that weighs what they say."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from lager_core import progress
from lager_core.ordinal.attention import Attention, AttentionLearner, sentence_context
from lager_core.ordinal.head import Head
from lager_core.ordinal.linear import Linear, LinearLearner
from lager_core.ordinal.ngrams import Bags, Ngrams
from lager_core.ordinal.rated import FOLDS, Fit, Forecast, Rated, folds
from lager_core.ordinal.targets import Targets, log_count_ratios

_NGRAMS = 1 << 18


@dataclass(frozen=True)
class Stack:
    ngrams: Ngrams
    linear: Linear
    attention: Attention
    head: Head

    def forecast(self, reviews: Rated) -> Forecast:
        bags, rows = self.ngrams.bags(reviews.tokens), np.arange(len(reviews))
        scores = [self.linear.scores(bags, rows), self.attention.scores(bags, _context(reviews), rows)]
        return self.head.forecast(np.hstack([*scores, _lengths(reviews)]), reviews.levels)


def fit(reviews: Rated, targets: Targets, judged: int, seed: int) -> Fit:
    """The head learns from folds that the readers have not seen, as many as it takes to have `judged` reviews.

    The last fold's readers then go on to learn from that fold too, so a large corpus is read only once.
    """
    progress.report("Finding phrases")
    ngrams = Ngrams.fit(reviews.tokens, 3, _NGRAMS, least_count=2)
    bags, context, fold = ngrams.bags(reviews.tokens), _context(reviews), folds(reviews.items, FOLDS, seed)
    rng, rounds = np.random.default_rng(seed), min(FOLDS, -(-judged * FOLDS // len(reviews)))
    scores = np.zeros((len(reviews), 2 * targets.values.shape[1]), np.float32)
    with ThreadPoolExecutor(2) as threads, threadpool_limits(1):
        for number in range(rounds):
            progress.report("Learning what the words say about the ratings", number / rounds)
            seen, unseen = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
            ratios = log_count_ratios(bags, len(ngrams), targets, seen)
            readers = _Readers(bags, context, targets, ratios, reviews.topics[:, :-1].shape[1], rng, threads)
            readers.learn(seen)
            scores[unseen] = readers.scores(unseen)
        progress.report("Calibrating")
        rows = np.flatnonzero(fold < rounds)
        calibrating = threads.submit(_calibrate, reviews, rows, np.hstack([scores, _lengths(reviews)]), seed)
        readers.learn(unseen)
        head, held_out = calibrating.result()
    return Fit(Stack(ngrams, readers.linear.model, readers.attention.model, head), rows, held_out)


class _Readers:
    """Both readers, each on a core of its own. They share nothing that changes, so results are repeatable."""

    def __init__(
        self,
        bags: Bags,
        context: np.ndarray,
        targets: Targets,
        ratios: np.ndarray,
        topics: int,
        rng: np.random.Generator,
        threads: Executor,
    ) -> None:
        self.linear, self.attention = LinearLearner(ratios), AttentionLearner(ratios, topics, rng)
        self._bags, self._context, self._targets, self._rng, self._threads = bags, context, targets, rng, threads

    def learn(self, rows: np.ndarray) -> None:
        linear = self._threads.submit(self.linear.learn, self._bags, self._rng.permutation(rows), self._targets)
        self.attention.learn(self._bags, self._context, self._rng.permutation(rows), self._targets)
        linear.result()

    def scores(self, rows: np.ndarray) -> np.ndarray:
        linear = self._threads.submit(self.linear.model.scores, self._bags, rows)
        attention = self.attention.model.scores(self._bags, self._context, rows)
        return np.hstack([linear.result(), attention])


def _calibrate(reviews: Rated, rows: np.ndarray, scores: np.ndarray, seed: int) -> tuple[Head, Forecast]:
    """A head for these rows, and the forecast of each half of them by a head that saw only the other half."""

    def head(chosen: np.ndarray) -> Head:
        return Head.fit(scores[chosen], reviews.levels[chosen], reviews.sizes, reviews.overall, seed)

    half, shown = folds(reviews.items[rows], 2, seed) == 0, reviews.hidden().levels[rows]
    chances = np.zeros((*shown.shape, reviews.sizes.max()))
    for tested in (half, ~half):
        chances[tested] = head(rows[~tested]).forecast(scores[rows[tested]], shown[tested]).chances
    return head(rows), Forecast.of_chances(chances)


def _context(reviews: Rated) -> np.ndarray:
    return sentence_context(reviews.tokens.review_offsets, reviews.topics[:, :-1])


def _lengths(reviews: Rated) -> np.ndarray:
    """(R, 1) on a log scale."""
    return np.log(10 + np.diff(reviews.tokens.sentence_offsets[reviews.tokens.review_offsets]))[:, None]
