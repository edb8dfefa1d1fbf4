"""PALE LAGER's rating models (eqs. 15-17), as one max-margin learner.

Without the pairwise term its loss falls apart into a multiclass SVM for each aspect.
"""

from dataclasses import dataclass

import numpy as np

from lager_core import progress
from lager_core.ordinal.compiling import kernel
from lager_core.ordinal.ngrams import Bags, Ngrams
from lager_core.ordinal.rated import Forecast, Rated
from lager_core.ratings.joint import FREE, best_levels

VARIANTS = {  # segmented, pairwise
    "whole": (False, False),
    "segmented": (True, False),
    "whole-pairwise": (False, True),
    "segmented-pairwise": (True, True),
}
PENALTIES = (0.3, 1.5, 7.5)  # of half the squared norm, against the sum of the losses

_WORDS = 20_000
_TUNED_ON = 10_000  # reviews
_CHUNK = 500  # reviews between shrinking and averaging the weights
_RATE = 0.3
_COMMON = 0.1  # of that rate, for the weights that every review moves
_STEPS = 60_000


@dataclass(frozen=True)
class PaperRatings:
    words: Ngrams
    gamma: np.ndarray  # (V + 1, K, L); the last word is in every review, so an aspect with no sentence has an answer
    alpha: np.ndarray  # (K, K, L, L), symmetric; empty without the pairwise term
    reads_all: np.ndarray  # (K,) whether the aspect reads the whole text, or only its own sentences

    @staticmethod
    def fit(reviews: Rated, variant: str, seed: int = 0, penalty: float | None = None) -> "PaperRatings":
        """Without a `penalty`, it is chosen on a part of the reviews."""
        penalty = penalty or _best_penalty(reviews.sample(_TUNED_ON, seed), variant, seed)
        (segmented, pairwise), aspects, most = VARIANTS[variant], len(reviews.sizes), reviews.sizes.max()
        words = Ngrams.fit(reviews.tokens, 1, _WORDS, least_count=3)
        gamma, alpha = np.zeros((len(words) + 1, aspects, most)), np.zeros((aspects * pairwise, aspects, most, most))
        has_sentences = np.isin(np.arange(aspects), _about(reviews)) & segmented  # a retired aspect has none
        model = PaperRatings(words, gamma, alpha, ~has_sentences)
        _descend(model, reviews, penalty, np.random.default_rng(seed))
        return model

    def forecast(self, reviews: Rated) -> Forecast:
        bags, about = self.words.bags(reviews.tokens), _about(reviews)
        levels = _predict(bags, about, self.reads_all, self.gamma, self.alpha, reviews.sizes, _fixed(reviews.levels))
        return Forecast.of_estimates(levels, reviews.sizes)

    def affinities(self, sizes: np.ndarray) -> np.ndarray:
        """α, less what either level of a pair is worth alone: α and γ can trade that freely."""
        centred = np.zeros_like(self.alpha)
        for first, second in np.ndindex(self.alpha.shape[:2]):
            table = self.alpha[first, second, : sizes[first], : sizes[second]]
            alone = table.mean(axis=0) + table.mean(axis=1, keepdims=True) - table.mean()
            centred[first, second, : sizes[first], : sizes[second]] = table - alone
        return centred


def _best_penalty(reviews: Rated, variant: str, seed: int) -> float:
    taught, tested = reviews.split(4, 0, seed)

    def error(penalty: float) -> float:
        levels = PaperRatings.fit(taught, variant, seed, penalty).forecast(tested.hidden()).levels
        return float((((levels - tested.levels) / (tested.sizes - 1))[tested.asked] ** 2).sum())

    return min(PENALTIES, key=error)


def _about(reviews: Rated) -> np.ndarray:
    """(S,) each sentence's aspect."""
    return reviews.topics.argmax(axis=1) if reviews.topics.size else np.full(len(reviews.topics), -1)


def _fixed(levels: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.nan_to_num(levels, nan=FREE), np.int64)


def _descend(model: PaperRatings, reviews: Rated, penalty: float, rng: np.random.Generator) -> None:
    """Averaged stochastic subgradient descent. Mostly the overall rating is shown, but now and then any others."""
    bags, about = model.words.bags(reviews.tokens), _about(reviews)
    truth, shown = _fixed(reviews.levels), _fixed(reviews.hidden().levels)
    mixed = rng.random(len(shown)) < 0.2
    shown[mixed] = np.where(rng.random(truth.shape) < 0.5, truth, FREE)[mixed]
    shown = shown if len(model.alpha) else np.full_like(shown, FREE)
    order = np.concatenate([rng.permutation(len(reviews)) for _ in range(np.clip(_STEPS // len(reviews), 3, 20))])
    chunks = np.array_split(order, max(20, len(order) // _CHUNK))
    gamma, alpha, decay = np.zeros_like(model.gamma), np.zeros_like(model.alpha), penalty / len(reviews)
    for number, rows in enumerate(chunks):
        progress.report("Learning the ratings' weights", number / len(chunks))
        rate = _RATE / (1 + _RATE * decay * number * len(rows))
        _learn(bags, about, model.reads_all, gamma, alpha, reviews.sizes, truth, shown, rows, rate)
        gamma[:-1] *= np.exp(-rate * decay * len(rows))
        alpha *= np.exp(-_COMMON * rate * decay * len(rows))
        if (averaged := number - len(chunks) // 3 + 1) > 0:
            model.gamma[:] += (gamma - model.gamma) / averaged
            model.alpha[:] += (alpha - model.alpha) / averaged


@kernel()
def _word_weight(bags: Bags, review: int) -> float:
    """Counts are scaled down in long reviews, or those would do all the teaching."""
    first, last = bags.review_offsets[review], bags.review_offsets[review + 1]
    return 1 / np.sqrt(1 + bags.sentence_offsets[last] - bags.sentence_offsets[first])


@kernel()
def _scores(bags: Bags, about: np.ndarray, reads_all: np.ndarray, gamma: np.ndarray, review: int) -> np.ndarray:
    """(K, L) the sums of eqs. 15 and 16."""
    scores, weight = gamma[-1].copy(), _word_weight(bags, review)
    for sentence in range(bags.review_offsets[review], bags.review_offsets[review + 1]):
        for aspect in range(len(scores)):
            if reads_all[aspect] or about[sentence] == aspect:
                for at in range(bags.sentence_offsets[sentence], bags.sentence_offsets[sentence + 1]):
                    for level in range(scores.shape[1]):
                        scores[aspect, level] += weight * gamma[bags.ids[at], aspect, level]
    return scores


@kernel()
def _predict(
    bags: Bags,
    about: np.ndarray,
    reads_all: np.ndarray,
    gamma: np.ndarray,
    alpha: np.ndarray,
    sizes: np.ndarray,
    fixed: np.ndarray,
) -> np.ndarray:
    levels = fixed.copy()
    for review in range(len(fixed)):
        best = best_levels(_scores(bags, about, reads_all, gamma, review), alpha, sizes, fixed[review])
        for aspect in range(len(best)):
            levels[review, aspect] = best[aspect]
    return levels


@kernel()
def _learn(
    bags: Bags,
    about: np.ndarray,
    reads_all: np.ndarray,
    gamma: np.ndarray,
    alpha: np.ndarray,
    sizes: np.ndarray,
    truth: np.ndarray,
    shown: np.ndarray,
    rows: np.ndarray,
    rate: float,
) -> None:
    """A step on each review's structured hinge. A rating that it lacks is latent: it takes its best value."""
    for review in rows:
        scores = _scores(bags, about, reads_all, gamma, review)
        right = best_levels(scores, alpha, sizes, truth[review])
        for aspect in np.flatnonzero(truth[review] != FREE):
            for level in range(sizes[aspect]):
                scores[aspect, level] += 4 * abs(level - right[aspect]) / (sizes[aspect] - 1)
        rival = best_levels(scores, alpha, sizes, shown[review])
        _add(bags, about, reads_all, gamma, alpha, review, right, rival, rate)


@kernel()
def _add(
    bags: Bags,
    about: np.ndarray,
    reads_all: np.ndarray,
    gamma: np.ndarray,
    alpha: np.ndarray,
    review: int,
    right: np.ndarray,
    rival: np.ndarray,
    rate: float,
) -> None:
    """Move the weights toward the features of the `right` levels, and away from the `rival` ones'."""
    step, common = rate * _word_weight(bags, review), rate * _COMMON
    for aspect in range(len(right)):
        up, down = right[aspect], rival[aspect]
        for other in range(len(alpha)):
            if other != aspect:
                alpha[aspect, other, up, right[other]] += common
                alpha[aspect, other, down, rival[other]] -= common
        if up == down:
            continue
        gamma[-1, aspect, up] += common
        gamma[-1, aspect, down] -= common
        for sentence in range(bags.review_offsets[review], bags.review_offsets[review + 1]):
            if reads_all[aspect] or about[sentence] == aspect:
                for at in range(bags.sentence_offsets[sentence], bags.sentence_offsets[sentence + 1]):
                    gamma[bags.ids[at], aspect, up] += step
                    gamma[bags.ids[at], aspect, down] -= step
