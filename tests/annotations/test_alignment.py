import random
from collections import Counter

import polars as pl
import pytest

from annotations.exchange.alignment import align, one_trail
from annotations.exchange.offsets import in_code_points


def aligned(spans, sentences):
    labels = pl.DataFrame(spans, ["start", "end", "aspect"], orient="row")
    labels = labels.with_columns(review_id=pl.lit("r"), annotator=pl.lit("ann"), mode=pl.lit("blind"))
    known = pl.DataFrame([("r", *span) for span in sentences], ["review_id", "start", "end"], orient="row")
    return sorted(one_trail(align(labels, known)).select("start", "end", "aspect").rows())


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(0, 61, "a")], [(0, 20, "a"), (21, 60, "a")]),
        ([(0, 25, "a")], [(0, 20, "a")]),
        ([(30, 35, "a")], [(21, 60, "a")]),
        ([(21, 30, "a"), (31, 60, "b")], [(21, 60, "b")]),
        ([(21, 33, "a"), (34, 47, "b"), (48, 60, "a")], [(21, 60, "a")]),
        ([(21, 30, "a"), (40, 49, "b")], []),
        ([(0, 60, "a"), (0, 20, "b")], [(0, 20, "b"), (21, 60, "a")]),
        ([(20, 21, "a"), (70, 80, "a")], []),
    ],
)
def test_spans_go_to_the_sentences_that_they_mostly_cover(spans, expected):
    assert aligned(spans, [(0, 20), (21, 60)]) == expected


@pytest.mark.parametrize("seed", range(30))
def test_random_spans_against_counting_characters(seed):
    draw = random.Random(seed)
    edges = sorted(draw.sample(range(60), 10))
    sentences = list(zip(edges[::2], edges[1::2], strict=True))
    spans = {tuple(sorted(draw.sample(range(60), 2))): draw.choice("abc") for _ in range(5)}
    expected = []
    for sentence in sentences:
        covered = Counter()
        for span, aspect in spans.items():
            shared = len(set(range(*span)) & set(range(*sentence)))
            if 2 * shared > min(len(range(*span)), len(range(*sentence))):
                covered[aspect] += shared + 1000 * (span == sentence)
        best = covered.most_common(2)
        if len(best) == 1 or (best and best[0][1] > best[1][1]):
            expected.append((*sentence, best[0][0]))
    assert aligned([(*span, aspect) for span, aspect in spans.items()], sentences) == expected


@pytest.mark.parametrize("utf16", [True, False])
@pytest.mark.parametrize("given", [(12, 22), (13, 23)])
def test_offsets_are_code_points_however_the_file_counts(given, utf16):
    assert list(in_code_points("💩This is an annotation.", [given], utf16)) == [(12, 22)]
