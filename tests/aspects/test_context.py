import zlib
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from lager_core.aspects.base import learn_base
from lager_core.aspects.context import ContextModel
from lager_core.aspects.examples import AMBIGUOUS, UNLABELLED, Examples, Guidance
from lager_core.aspects.head import Fit
from lager_core.aspects.meaning import learn_meaning, unit
from lager_core.aspects.vocabulary import seed_hits
from lager_core.corpus.batch import Batch


def tokens_of(*texts):
    return Batch.of(pl.DataFrame({"text": texts})).tokens


@pytest.fixture
def parts(examples, guidance):
    corpus = examples(300).without_labels()
    meaning = learn_meaning(corpus.tokens, ["look", "smell", "taste"], None)
    return meaning, learn_base(corpus, meaning, guidance)


@pytest.fixture
def model(examples, parts, guidance):
    return ContextModel.fit(examples(20, seed=2), *parts, guidance)


def test_the_head_has_the_right_gradient(examples, parts, check_gradient):
    labelled = examples(10, seed=2)
    labelled.labels[[1, 4, 7]] = UNLABELLED, AMBIGUOUS, 2
    fit = Fit(labelled, *parts)
    check_gradient(fit.loss, np.random.default_rng(0).normal(scale=0.1, size=fit.penalty.shape), tolerance=1e-3)


def test_with_no_labels_it_finds_the_aspects_and_their_order(examples, parts, guidance):
    model, test = ContextModel.fit(examples(0), *parts, guidance), examples(100, seed=1)
    assert np.mean(model.segment(test.tokens).aspects == test.labels) > 0.93
    assert model.segment(tokens_of("Hazy amber. This is quite. Bitter sour.")).aspects.tolist() == [0, 1, 2]


def test_labels_overrule_the_seed_words(examples, parts, guidance):
    labelled, test = examples(60, seed=2), examples(50, seed=1)
    model = ContextModel.fit(replace(labelled, labels=2 - labelled.labels), *parts, guidance)
    assert np.mean(model.segment(test.tokens).aspects == 2 - test.labels) > 0.9


def test_an_unseen_form_of_a_word_counts(model):
    assert model.word_weights(pl.Series(["goldenish", "perfumed", "bitterness"])).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_summary_slot_stays_empty_when_the_aspect_is_not_discussed(model):
    assert model.segment(tokens_of("Hazy golden foam. Bitter sour tongue flavour.")).summary.tolist() == [[0, -1, 1]]


def test_what_people_call_ambiguous_stays_out_of_summaries(parts, guidance):
    tokens = tokens_of(*["Amber bought at shop. Golden foam. Bitter taste."] * 20)
    labelled = Examples(tokens, np.full((60, 3), np.nan), np.tile([AMBIGUOUS, 0, 2], 20))
    reading = ContextModel.fit(labelled, *parts, guidance).segment(tokens_of("Amber bought at shop. Bitter taste."))
    assert reading.ambiguous[0] > 0.5 > reading.ambiguous[1]
    assert reading.summary.tolist() == [[-1, -1, 1]]


def test_ratings_never_change_a_sentences_aspect(model, examples):
    test = examples(30, seed=1)
    with_ratings, without = model.segment(test.tokens, test.sentiment), model.segment(test.tokens)
    np.testing.assert_array_equal(with_ratings.probabilities, without.probabilities)


def test_a_review_reads_the_same_alone_as_among_others(model, examples):
    tokens = examples(30, seed=1).tokens
    together, alone = model.segment(tokens), model.segment(tokens.take(np.array([7])).compact())
    np.testing.assert_allclose(
        together.probabilities[tokens.sentences_of(np.array([7]))], alone.probabilities, atol=1e-5
    )


def test_a_banned_word_counts_for_nothing(model):
    banning = replace(model, banned=["Amber"])
    readings = (banning.segment(tokens_of(text)).probabilities for text in ("Quite amber beer.", "Quite beer."))
    np.testing.assert_allclose(*readings, atol=1e-6)


def test_the_encoder_gives_meaning_to_a_name_that_no_review_uses(examples):
    def encode(texts, stage):
        synonyms = {"appearance": "look", "odour": "smell"}
        seeds = [[zlib.crc32(synonyms.get(word, word).encode()) for word in text.split()] for text in texts]
        return unit(np.array([sum(np.random.default_rng(seed).normal(size=64) for seed in row) for row in seeds]))

    corpus, names, test = examples(300).without_labels(), ["appearance", "odour", "taste"], examples(50, seed=1)
    guidance, meaning = Guidance([[name] for name in names]), learn_meaning(corpus.tokens, names, encode)
    model = ContextModel.fit(examples(0), meaning, learn_base(corpus, meaning, guidance), guidance)
    assert np.mean(model.segment(test.tokens).aspects == test.labels) > 0.85


def test_seeds_match_other_forms_and_phrases_need_all_their_words():
    tokens = tokens_of("Habitaciones amplias. La habitacion. Aire fresco. Aire acondicionado.")
    hits = seed_hits(tokens, Guidance([["Habitación"], ["aire acondicionado"]], "es"))
    assert hits.T.tolist() == [[True, True, False, False], [False, False, False, True]]
