import datetime
from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lager_core import LagerError
from lager_core.corpus.intake import dates, stars
from lager_core.corpus.intake.language import guess_language
from lager_core.corpus.intake.layout import RatingColumn
from lager_core.corpus.intake.topics import suggest_aspects
from lager_core.corpus.scale import Scale

FIVE = RatingColumn("stars", Scale(1, 5, 0.5), Scale(1, 5, 0.5))


@pytest.mark.parametrize("cell", ["4", " 4.0 ", "4,0", "4/5", "8/10", "4 stars", "4.0 out of 5 stars", "★★★★☆", "４"])
def test_ways_to_type_four(cell):
    assert FIVE.read(cell) == (4, None)


@pytest.mark.parametrize("cell", ["N/A", "-1", "0", "0.0", " ", "NaN", "0/5"])
def test_ways_to_leave_unrated(cell):
    assert FIVE.read(cell) == (None, None)


@pytest.mark.parametrize("cell", ["45", "6/5", "good", "4-5", "inf", "4/0"])
def test_slips_are_named(cell):
    assert FIVE.read(cell)[0] is None and FIVE.read(cell)[1]


@pytest.mark.parametrize(
    ("cells", "scale"),
    [
        ("4 5 45", Scale(1, 5)),
        ("1 2 3 4 5 " * 6 + "7 45 99 0 -1 N/A", Scale(1, 5)),
        ("3 5 8", Scale(1, 10)),
        ("1 2 3 4 5 " * 40 + "8 9 9 10 45", Scale(1, 10)),
        ("4,5 3 5", Scale(1, 5, 0.5)),
        ("0.5 3 5", Scale(0.5, 5, 0.5)),
        ("13/20 4/20", Scale(1, 20)),
        ("4/5 8/10 3/5", Scale(1, 5)),
        ("1 2 3 4 5 6 7 " * 10, Scale(1, 7)),
        ("85 90 72 4", Scale(1, 100)),
        ("0.2 0.9 1.0", Scale(0, 1, 0.1)),
        ("-2 -2 -1 0 1", None),
        ("0 1 " * 10, None),
        ("2019 2020", None),
        ("red green 4", None),
    ],
)
def test_scales(cells, scale):
    assert stars.guess_scale(Counter(cells.split())) == scale


def test_stated_scales():
    assert [stars.parse_scale(text) for text in ("0-10", "1-5/0.5", "-2-2")] == [
        Scale(0, 10),
        Scale(1, 5, 0.5),
        Scale(-2, 2),
    ]
    for text in ("five", "5-1", "1-1000", "1-5/0", "1-5/0.3"):
        with pytest.raises(LagerError):
            stars.parse_scale(text)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.text("0159.,/-e ★½", max_size=6), max_size=6))
def test_any_cells_give_ratings_within_a_valid_scale(cells):
    if scale := stars.guess_scale(Counter(cells)):
        column = RatingColumn("stars", stars.checked(scale), scale)
        assert all(scale.low <= value <= scale.high for value, _ in map(column.read, cells) if value is not None)


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-01-31", "2024-01-31T23:00:00Z", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "01 31, 2024"],
        *["31 Jan 2024", "January 31st, 2024", "31-Jan-24", "20240131", "45322", "1706702400", "1706702400000"],
    ],
)
def test_ways_to_write_a_date(cell):
    cells = pl.Series([cell])
    assert dates.parse(cells, dates.is_day_first(cells)).item() == datetime.date(2024, 1, 31)


def test_an_ambiguous_date_is_not_guessed():
    assert dates.is_day_first(pl.Series(["01/02/2024", "03/03/2024"])) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The room was clean and the staff were very kind to us.", "en"),
        ("La habitación estaba muy limpia y el personal fue amable con nosotros.", "es"),
        ("La chambre était très propre et nous avons aimé le personnel.", "fr"),
        ("Das Zimmer war sehr sauber und wir haben gut geschlafen.", "de"),
        ("房间很干净，服务也很好。", "zh"),
        ("Great beer", "en"),
        ("Nice head. Hazy gold.", "en"),
    ],
)
def test_languages(text, code):
    assert guess_language(pl.Series([text])) == code


def test_suggested_aspects_are_those_mentioned():
    texts = pl.Series(["The battery died.", "Good sound, weak battery.", "Fine."])
    assert list(suggest_aspects(texts)) == ["battery", "sound"]
