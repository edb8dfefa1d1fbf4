from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from lager_core.corpus.batch import Batch
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.shard import Shard
from lager_core.corpus.words import words_of


def spelled(tokens):
    words = tokens.words.gather(tokens.ids).to_list()
    sentences = [words[a:b] for a, b in pairwise(tokens.sentence_offsets)]
    return [sentences[a:b] for a, b in pairwise(tokens.review_offsets)]


def random_reviews(rng, count):
    def sentence():
        return " ".join(f"w{n}x" for n in rng.integers(30, size=rng.integers(1, 5))).capitalize() + "."

    texts = [" ".join(sentence() for _ in range(rng.integers(4))) for _ in range(count)]
    return pl.DataFrame({"id": [f"r{n}" for n in range(count)], "text": texts})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I did n't, I didn’t!", ["i", "didn't", ",", "i", "didn't", "!"]),
        ("L'hôtel CRE\u0300ME", ["l", "hôtel", "crème"]),
        ("I&#39;d say <b>4.5/5</b> ❤\ufe0f", ["i", "d", "say", "4.5/5", "❤"]),
        ("Ｆｕｌｌ bo\xaddy", ["full", "body"]),
        ("这家餐厅的服务很好！", ["这家", "餐厅", "的", "服务", "很", "好", "!"]),
    ],
)
def test_words(text, words):
    assert words_of(pl.Series([text]))[0].to_list() == words


def test_paragraph_breaks_are_noted():
    tokens = Batch.of(pl.DataFrame({"text": ["\nOne. Two.\r\nThree.<br>Four. Five.", "Six."]})).tokens
    assert tokens.opens_paragraph.tolist() == [False, False, True, True, False, False]


@pytest.mark.parametrize("seed", range(5))
def test_gathering_from_shards_is_like_tokenising_those_reviews(tmp_path, seed):
    rng = np.random.default_rng(seed)
    reviews = random_reviews(rng, 50)
    corpus = Corpus(tuple(Shard.write(tmp_path, Batch.of(part)) for part in reviews.iter_slices(17)))
    positions = rng.integers(50, size=[0, 1, 5, 30, 80][seed])
    batch = corpus.gather(positions)
    assert batch.reviews.select("id", "text").equals(reviews[positions])
    assert spelled(batch.tokens) == spelled(Batch.of(reviews[positions]).tokens)
    assert corpus.locate([*batch.reviews["id"], "absent"]).tolist() == [*positions, -1]


def test_recoding_drops_just_the_unknown_words():
    tokens = Batch.of(random_reviews(np.random.default_rng(0), 40)).tokens
    known = [f"w{n}x" for n in range(40, 10, -1)]
    expected = [[[word for word in sentence if word in known] for sentence in review] for review in spelled(tokens)]
    assert spelled(tokens.recode(pl.Series(known))) == expected
