import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lager_core.corpus import sentences
from lager_core.corpus.batch import Batch, sentence_rows, with_sentences


def cut(text):
    starts, ends = sentences.split(pl.Series([text])).row(0)
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize(
    "marked",
    [
        "A 12 oz. bottle.| A: hazy.| S: pine.",
        "From Dec. 8 to 15.| Room no. 12 was ours.| We left in Dec.| It snowed.",
        "great!|Some more.|Then this.",
        "It was 4.5 stars, e.g. Good.| See www.example.com/a?b=1 now.| 4.5.| Next",
        "1. First|\r\n2. Second|\r\n- third",
        "Mr. Smith left at 5 p.m. and came back... then ok.| Yes! :)",
        "the best U.S. take on it.| lower case too.",
        'Floral (roses?), with cream.| "Wow!" she said.',
        "Aroma:\n\nPine and resin.|\n\nTaste:\nBitter.",
        "... and so on.| Done.",
        "¿Qué tal?| ¡Muy bien!| El Sr. García trajo, p. ej. vino.",
        "Très bon !| M. Dupont a dit : « super ! »| Et voilà.",
        "Zimmer im 3. Stock, z. B. mit Bad.| Wir kamen am 5. Mai.| Ca. 5 Minuten.",
        "这家餐厅很好。|服务不错！|“好。”|还会再来",
    ],
)
def test_cuts_at_the_bars(marked):
    assert cut(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_markup_ends_a_sentence_and_belongs_to_none():
    assert cut("One<br>two<BR />three • four") == ["One", "two", "three", "four"]


def test_offsets_count_code_points():
    assert sentences.split(pl.Series(["💩 Oh. This is an annotation."])).row(0) == ([0, 6], [5, 28])


def test_text_with_no_punctuation_is_cut_between_words():
    parts = cut("word " * 400)
    assert max(map(len, parts)) <= sentences.LONGEST
    assert " ".join(parts).split() == ["word"] * 400


def test_chinese_gets_words():
    assert {"餐厅", "服务"} <= set(Batch.of(pl.DataFrame({"text": ["这家餐厅的服务很好。"]})).tokens.words)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.text('aZé1 .!?…\n\r\t"():,。好💩\x01\xa0', max_size=40), min_size=1, max_size=8))
def test_sentences_tile_the_text_whatever_its_neighbours(texts):
    for text, (starts, ends) in zip(texts, sentences.split(pl.Series(texts)).rows(), strict=True):
        parts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        assert all(part and part == part.strip() for part in parts)
        assert "".join("".join(parts).split()) == "".join(text.split())
        assert parts == cut(text)


@pytest.mark.parametrize(("corpus", "least"), [("beer", 0.95), ("hotels", 0.85), ("hotels_es", 0.98)])
def test_finds_the_sentences_that_people_labelled(shared_data, corpus, least):
    found = sentence_rows(with_sentences(pl.read_parquet(shared_data / corpus / "test.parquet")))
    gold = pl.read_csv(shared_data / corpus / "test_labels.csv", schema_overrides={"review_id": pl.String})
    assert len(gold.join(found, on=found.columns)) >= least * len(gold)
