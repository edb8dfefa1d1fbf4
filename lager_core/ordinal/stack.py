"""The default model of both tasks: readers of the text, and a head that weighs what they say."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from lager_core import progress
from lager_core.ordinal.head import Head
from lager_core.ordinal.ngrams import Ngrams
from lager_core.ordinal.rated import FOLDS, Fit, Forecast, Rated, folds
from lager_core.ordinal.readers import Readers, ReadersLearner, Text
from lager_core.ordinal.targets import Targets, log_count_ratios

_NGRAMS = 1 << 18
_PROBE = 2_000  # reviews


@dataclass(frozen=True)
class Stack:
    ngrams: Ngrams
    readers: Readers
    head: Head

    def forecast(self, reviews: Rated) -> Forecast:
        scores = self.readers.scores(Text.of(reviews, self.ngrams), np.arange(len(reviews)))
        return self.head.forecast(scores, reviews.levels)


def fit(reviews: Rated, targets: Targets, judged: int, seed: int) -> Fit:
    """The head learns from folds that the readers have not seen, as many as it takes to have `judged` reviews.

    The last fold's readers then go on to learn from that fold too, so a large corpus is read only once.
    """
    progress.report("Finding phrases")
    ngrams = Ngrams.fit(reviews.tokens, 3, _NGRAMS, least_count=2)
    text, fold, rng = Text.of(reviews, ngrams), folds(reviews.items, FOLDS, seed), np.random.default_rng(seed)
    rounds, rows, scores = min(FOLDS, -(-judged * FOLDS // len(reviews))), [], []
    for number in range(rounds):
        progress.report("Learning what the words say about the ratings", number / rounds)
        seen, unseen = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        ratios = log_count_ratios(text.bags, len(ngrams), targets, seen)
        learner = ReadersLearner(ratios, reviews.topics[:, :-1].shape[1], rng)
        learner.learn(text, seen, targets)
        rows.append(unseen)
        scores.append(learner.model.scores(text, unseen))
    progress.report("Calibrating")
    with ThreadPoolExecutor(1) as thread, threadpool_limits(1):
        calibrating = thread.submit(_calibrate, reviews, np.concatenate(rows), np.concatenate(scores), seed)
        probe = rng.permutation(seen)[:_PROBE]
        before = learner.model.scores(text, probe)
        learner.learn(text, unseen, targets)
        drift = (learner.model.scores(text, probe) - before).mean(axis=0)  # the last steps leave every score a bit off
        head, held_out = calibrating.result()
    return Fit(Stack(ngrams, learner.model, head.shifted(drift)), np.concatenate(rows), held_out)


def _calibrate(reviews: Rated, rows: np.ndarray, scores: np.ndarray, seed: int) -> tuple[Head, Forecast]:
    """A head for these rows, and the forecast of each half of them by a head that saw only the other half."""
    levels, shown = reviews.levels[rows], reviews.hidden().levels[rows]

    def head(chosen: np.ndarray | slice) -> Head:
        return Head.fit(scores[chosen], levels[chosen], reviews.sizes, reviews.overall, seed)

    half, chances = folds(reviews.items[rows], 2, seed) == 0, np.zeros((*shown.shape, reviews.sizes.max()))
    for tested in (half, ~half):
        chances[tested] = head(~tested).forecast(scores[tested], shown[tested]).chances
    return head(slice(None)), Forecast.of_chances(chances)
