import random

import numpy as np
import polars as pl
import pytest

from lager_core.aspects.model import Segmentation
from lager_core.corpus.batch import Batch
from lager_core.corpus.scale import Scale
from lager_core.explore import evidence

NOISE = [a + b + "x" for a in ("ba", "ko", "mu", "ti", "ze", "ru") for b in ("lan", "dor", "pin", "sut", "vek")]
ROOM = {1: ["was not clean", "was not very clean", "was thin"], 5: ["was clean", "was good"]}
STAFF = {1: ["was rude", "did not help"], 5: ["was friendly"]}


@pytest.fixture(scope="module")
def lexicon():
    """Each review has a sentence on the room, then one on the staff, with words planted at one and five stars."""
    rng = random.Random(0)
    ratings = [[rng.choice([1, 3, 5]), rng.choice([1, 3, 5])] for _ in range(900)]
    texts = [
        f"The {rng.choice(['room', 'rooms'])} of the {rng.choice(NOISE)} {rng.choice(ROOM.get(room, ['was there']))}. "
        f"The front desk at the {rng.choice(NOISE)} {rng.choice(STAFF.get(staff, ['was there']))}."
        + (" Zanzibar!" if row % 12 == 0 else " Yes.")
        for row, (room, staff) in enumerate(ratings)
    ]
    tokens = Batch.of(pl.DataFrame({"text": texts})).tokens
    probabilities = np.tile([[1.0, 0], [0, 1], [1, 0]], (len(texts), 1))
    return evidence.count(
        tokens,
        Segmentation(probabilities, np.zeros(tokens.n_sentences), np.zeros((len(texts), 2), int)),
        ratings=np.array(ratings, float),
        scales=[Scale(1, 5)] * 2,
        items=np.arange(len(texts)) % 12,
        at_random=np.ones(len(texts), bool),
        language="en",
    )


def words(lexicon, aspect, star, banned=()):
    return lexicon.top(aspect, star, 40, banned)["word"].to_list()


def test_an_aspect_leads_with_its_own_words_in_one_form_and_whole(lexicon):
    assert words(lexicon, 0, None)[0] in ("room", "rooms")
    assert words(lexicon, 1, None)[0] == "front desk"
    assert not {"room", "rooms"} <= set(words(lexicon, 0, None))
    assert not {"the", "was", "front", "desk", "not"} & set(lexicon.terms)


def test_stars_hold_what_was_planted_and_no_noise(lexicon):
    assert {word.replace("very ", "") for word in words(lexicon, 0, 1)} == {"not clean", "thin"}
    assert set(words(lexicon, 0, 5)) == {"clean", "good"}
    assert set(words(lexicon, 1, 1)) == {"rude", "did not help"}
    assert words(lexicon, 0, 2) == []


def test_one_items_name_is_left_out(lexicon):
    assert "zanzibar" not in lexicon.terms


def test_banning_a_word_bans_its_phrases_but_no_longer_word(lexicon):
    assert words(lexicon, 0, 1, banned=["Clean", "hin"]) == ["thin"]


def test_tone_follows_negation(lexicon):
    tokens = Batch.of(pl.DataFrame({"text": ["So clean. It was not very clean. Unheard of."]})).tokens
    praise, complaint, unknown = lexicon.tone(tokens, np.zeros(3, int))
    assert praise > 0.5 and complaint < -0.5 and unknown == 0


def test_half_stars_count_half_for_each_neighbour():
    shares = evidence.star_shares(np.array([1, 3.5, np.nan]), evidence.whole_stars(Scale(1, 5, 0.5)))
    assert shares.tolist() == [[1, 0, 0, 0, 0], [0, 0, 0.5, 0.5, 0], [0] * 5]


def test_any_scale_has_few_enough_stars():
    assert evidence.whole_stars(Scale(1, 10)) == list(range(1, 11))
    assert evidence.whole_stars(Scale(0, 100)) == list(range(0, 101, 10))


def test_the_sample_is_bounded_and_keeps_every_rare_rating():
    ratings = np.full(200_000, 5.0)
    ratings[::1000], ratings[1::7] = 1, np.nan
    positions, at_random = evidence.draw([ratings], len(ratings), 10 * len(ratings))
    assert len(positions) * 10 == 3 * evidence.SAMPLE_SENTENCES == 30 * at_random.sum()
    assert set(np.flatnonzero(ratings == 1)) <= set(positions)
