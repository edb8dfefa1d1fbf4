from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED
from lager_core.aspects.model import star_shares
from lager_core.aspects.paper import PaperModel, compatibility
from lager_core.aspects.paper_learning import Design, Search, coordinate_ascent, hinge_loss, log_loss, max_margin


@pytest.fixture
def design(examples):
    reviews = examples(12)
    reviews.labels[[2, 9]] = UNLABELLED, AMBIGUOUS
    return Design.of(reviews, reviews.tokens.words)


@pytest.fixture
def weights(design):
    return np.random.default_rng(0).normal(size=(design.counts.shape[1], 3, 6))


def test_the_likelihood_has_the_right_gradient(design, weights, check_gradient):
    check_gradient(partial(log_loss, design, design.labels), weights)


@pytest.mark.parametrize("slack", [0, 1, 3])
def test_the_hinge_has_the_right_gradient(design, weights, check_gradient, slack):
    check_gradient(partial(hinge_loss, design, slack), weights)


def test_compatibility_is_equation_8_word_by_word(examples, weights):
    reviews = examples(12)
    stars = np.random.default_rng(0).integers(5, size=reviews.sentiment.shape)
    design = Design.of(replace(reviews, sentiment=stars / 4), reviews.tokens.words)
    expected = np.zeros(stars.shape)
    for word, sentence in zip(reviews.tokens.ids, reviews.tokens.sentence_of_token, strict=True):
        for k in range(3):
            expected[sentence, k] += weights[word, k, 0] + weights[word, k, 1 + stars[sentence, k]]
    np.testing.assert_allclose(compatibility(design.counts, design.terms, weights), expected)


def test_equation_7_changes_no_score(design, weights):
    model = PaperModel.of(None, weights, 0)
    np.testing.assert_allclose(model.phi.sum(axis=2), 1)
    scores = (compatibility(design.counts, design.terms, w) for w in (weights, np.dstack([model.theta, model.phi])))
    np.testing.assert_allclose(*scores, atol=1e-5)


def test_half_stars_and_missing_ratings_are_shared_out():
    shares = star_shares(np.array([0, 0.625, np.nan]))
    np.testing.assert_allclose(shares, [[1, 0, 0, 0, 0], [0, 0, 0.5, 0.5, 0], [0.2] * 5])


def test_with_no_labels_it_spreads_from_the_seed_words_and_covers_every_aspect(examples, guidance):
    corpus, test = examples(200).without_labels(), examples(50, seed=1)
    model = coordinate_ascent([lambda: corpus], corpus, examples(0), guidance, Search(2, 0, 0), None)
    found = model.segment(test.tokens, test.sentiment).aspects
    assert np.mean(found == test.labels) > 0.85
    assert len(set(zip(test.tokens.review_of_sentence, found, strict=True))) == 3 * 50


def test_a_rating_on_each_sentence_helps_where_words_are_shared(examples, guidance):
    """The CitySearch variant: the same words mean one aspect in praise and another in complaint."""

    def crossed(count, seed):
        reviews = examples(count, seed)
        happy = np.random.default_rng(seed).random(len(reviews.labels)) < 0.5
        labels = np.where(happy, reviews.labels, (reviews.labels + 1) % 3)
        return replace(reviews, labels=labels, sentiment=np.repeat(happy[:, None], 3, axis=1).astype(np.float32))

    model, test = max_margin(crossed(300, 0), guidance, None), crossed(50, 1)
    assert np.mean(model.segment(test.tokens, test.sentiment).aspects == test.labels) > 0.85
    assert np.mean(model.segment(test.tokens).aspects == test.labels) < 0.6


def test_the_max_margin_model_is_as_sure_as_it_is_right(examples, guidance):
    test = examples(200, 1)
    reading = max_margin(examples(100), guidance, None).segment(test.tokens, test.sentiment)
    right = np.mean(reading.aspects == test.labels)
    assert reading.probabilities.max(axis=1).mean() == pytest.approx(right, abs=0.05)


def test_the_max_margin_model_learns_from_one_review(examples, guidance):
    review = examples(1)
    assert np.mean(max_margin(review, guidance, None).segment(review.tokens).aspects == review.labels) > 0.6
