import copy
from collections import Counter

import numpy as np
import polars as pl
import pytest

from lager_core.corpus.batch import Batch
from lager_core.ordinal import attention
from lager_core.ordinal.head import Head
from lager_core.ordinal.influence import influence
from lager_core.ordinal.ngrams import Ngrams
from lager_core.ordinal.rated import Forecast, Rated, folds
from lager_core.ordinal.targets import Targets, log_count_ratios, logit


def tokens_of(*texts):
    return Batch.of(pl.DataFrame({"text": texts})).tokens


def random_texts(count):
    rng = np.random.default_rng(0)
    words = ["ale", "bock", "corn", "dry", "ester"]
    sentences = [[" ".join(rng.choice(words, rng.integers(1, 7))) for _ in range(3)] for _ in range(count)]
    return [". ".join(map(str.capitalize, review)) + "." for review in sentences]


def test_ngrams_are_counted_as_plain_python_counts_them():
    texts = random_texts(40)
    sentences = [["^", *part.split()] for text in texts for part in text.lower().split(".")[:-1]]
    runs = Counter(
        tuple(s[max(0, i - n) : i + 1]) for s in sentences for i in range(1, len(s)) for n in range(min(3, i + 1))
    )
    ngrams = Ngrams.fit(tokens_of(*texts), 3, 10_000, least_count=3)
    assert np.bincount(ngrams.bags(tokens_of(*texts)).ids).tolist() == sorted(
        (n for n in runs.values() if n >= 3), reverse=True
    )


def test_ngrams_do_not_depend_on_the_batch_and_stop_at_unknown_words():
    ngrams = Ngrams.fit(tokens_of("ale bock"), 2, 100, least_count=1)
    alone = ngrams.bags(tokens_of("ale bock")).ids
    assert len(alone) == 4
    assert ngrams.bags(tokens_of("aaa", "", "ale bock")).ids.tolist() == alone.tolist()
    assert len(ngrams.bags(tokens_of("ale zzz bock")).ids) == 3


def test_log_count_ratios_match_the_smoothed_counts():
    tokens = tokens_of(*["good"] * 30, *["bad"] * 10)
    ngrams = Ngrams.fit(tokens, 1, 10, least_count=1)
    targets = Targets.of(np.repeat([1.0, 0.0], [30, 10])[:, None], np.array(0.75))
    ratios = log_count_ratios(ngrams.bags(tokens), 2, targets, np.arange(40))
    expected = np.abs(logit(np.array([(30 + 2.25) / 33, 2.25 / 13])) - logit(0.75))
    assert ratios[:, 0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("part", ["vectors", "mix", "gates", "outputs"])
def test_the_network_steps_down_its_gradient(part, monkeypatch):
    rng, tokens, rows = np.random.default_rng(1), tokens_of(*random_texts(1)), np.arange(1)
    ngrams = Ngrams.fit(tokens, 2, 100, least_count=1)
    bags, context = ngrams.bags(tokens), attention.sentence_context(tokens.review_offsets, rng.random((3, 3)))
    targets = Targets.of(np.array([[0.7, np.nan, 0.4]]), np.array(0.5))
    learner = attention.AttentionLearner(np.ones((len(ngrams), 3), np.float32), 3, rng)
    learner.model.vectors[:] = rng.normal(0, 0.02, learner.model.vectors.shape)
    learner.model.outputs[:] *= 0.1
    start = copy.deepcopy(learner.model)

    def loss(index, nudge):
        model = copy.deepcopy(start)
        getattr(model, part)[index] += nudge
        scores = model.scores(bags, context, rows).astype(float)
        return np.nansum(np.logaddexp(0, scores) - targets.values * scores)

    shape = getattr(start, part).shape
    numeric = np.reshape([(loss(i, 0.01) - loss(i, -0.01)) / 0.02 for i in np.ndindex(shape)], shape)
    monkeypatch.setattr(attention, "RATES", (0.01, 0.01, 0.01))
    learner.learn(bags, context, rows, targets)
    stepped = getattr(start, part) - getattr(learner.model, part)
    assert np.corrcoef(numeric.ravel(), stepped.ravel())[0, 1] > 0.999


def test_the_head_is_calibrated_and_keeps_to_each_scale():
    rng, sizes = np.random.default_rng(0), np.array([3, 10])
    signal = rng.normal(size=(6000, 1))
    levels = np.floor((signal + rng.normal(size=(6000, 2)) / 2 + 2) / 4 * sizes).clip(0, sizes - 1)
    head = Head.fit(signal[:3000], levels[:3000], sizes, None, seed=0)
    chances = head.forecast(signal[3000:], np.full((3000, 2), np.nan)).chances
    assert chances.min() >= 0 and chances.sum(axis=2) == pytest.approx(1) and not chances[:, 0, 3:].any()
    assert chances.max(axis=2).mean(axis=0) == pytest.approx(
        (chances.argmax(axis=2) == levels[3000:]).mean(axis=0), abs=0.03
    )


def test_the_best_guess_is_the_median_not_the_mode():
    forecast = Forecast.of_chances(np.array([[[0.4, 0.05, 0.25, 0.3]]]))
    assert (forecast.levels.item(), forecast.expected.item()) == (2, pytest.approx(1.45))


@pytest.mark.parametrize("items", [1, 7, 100])
def test_folds_are_even_and_keep_items_together(items):
    item = np.random.default_rng(items).integers(items, size=100)
    fold = folds(item, 5)
    assert np.bincount(fold).tolist() == [20] * 5
    assert len(set(zip(item, fold, strict=True))) <= len(set(item)) + 4


def test_influence_recovers_an_additive_model():
    tokens = tokens_of("Good good beer. Bad. Plain beer.")
    weights = tokens.words.replace_strict({"good": 1.0, "bad": -3.0}, default=0.0).to_numpy()

    def forecast(reviews):
        text = reviews.tokens
        totals = np.bincount(text.review_of_sentence[text.sentence_of_token], weights[text.ids])[:, None]
        return Forecast(totals, totals)

    found = influence(forecast, Rated(tokens, np.full((1, 1), np.nan), np.array([5]), np.zeros((3, 0)), np.zeros(1)))
    assert found.sentences[:, 0].tolist() == [2, -3, 0]
    assert dict(zip(found.words, found.of_words[:, 0], strict=True)) == {"good": 2, "bad": -3, "beer": 0, "plain": 0}
