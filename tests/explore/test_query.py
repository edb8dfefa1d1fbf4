import random

import numpy as np
import polars as pl
import pytest

from lager_core.corpus.batch import Batch
from lager_core.errors import LagerError
from lager_core.explore import query
from lager_core.explore.query import Term


def tokens_of(*texts):
    return Batch.of(pl.DataFrame({"text": list(texts)})).tokens


def found(text, *reviews):
    tokens = tokens_of(*reviews)
    counts = query.matches(tokens, query.parse(text), np.ones(tokens.n_sentences, bool))
    return sorted(set(tokens.review_of_sentence[counts > 0].tolist()))


@pytest.mark.parametrize("seed", range(5))
def test_phrases_and_prefixes_match_as_substrings_do(seed):
    rng, words = random.Random(seed), ["ale", "ales", "amber", "bock", "malt"]
    reviews = [" ".join(rng.choices(words, k=rng.randint(0, 6))) for _ in range(60)]
    for _ in range(20):
        phrases = [
            " ".join(rng.choices(words, k=rng.randint(1, 3))) + rng.choice(["", "*"]) for _ in range(rng.randint(1, 2))
        ]
        needles = [f" {phrase[:-1]}" if phrase.endswith("*") else f" {phrase} " for phrase in phrases]
        expected = [row for row, text in enumerate(reviews) if all(needle in f" {text} " for needle in needles)]
        assert found(" ".join(f'"{phrase}"' for phrase in phrases), *reviews) == expected


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("CRÈME", [0]),
        ("check-in", [1]),
        ("“was slow”", [1]),
        ('"was slow', [1]),
        ("slow, wasn’t", [1]),
        ("服务", [2]),
        ("...", []),
        ("(.*", []),
        ("brûlée check", []),
    ],
)
def test_queries_as_people_type_them(text, rows):
    assert found(text, "Crème brûlée!", "Check in was slow. It wasn't fun.", "这家的服务很好") == rows


def test_too_many_terms_are_refused():
    with pytest.raises(LagerError, match="at most"):
        query.parse("word " * 13)


def test_highlight_keeps_the_text_and_marks_whole_words():
    pieces = query.highlight("Ahead, the Front-desk heads", [Term(("front", "desk")), Term(("head",), True)])
    assert pieces == ["Ahead, the ", "Front-desk", " ", "heads", ""]
