"""One person's entries for one sentence: what an export keeps of them, and what an import adds."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import polars as pl

from annotations.exchange.content import Entry
from annotations.exchange.offsets import Span
from annotations.labels import SENTENCE

RULING = (pl.col("mode") == "ruling").alias("ruling")
SLOT = ["annotator", "ruling", *SENTENCE]


def standing(log: pl.DataFrame) -> pl.DataFrame:
    """The least of a log that still gives the same current labels and the same blind ones."""
    slot, given = pl.struct(SLOT), pl.col("aspect_id").is_not_null()
    log = log.with_columns(RULING, blind=pl.col("mode") == "blind")
    last = log.filter(slot.is_last_distinct() | (pl.col("blind") & pl.struct(*SLOT, "blind").is_last_distinct()))
    last = last.filter(given | ~pl.col("blind"))
    return last.filter(given | slot.is_duplicated()).drop("ruling", "blind")


def by_review(labels: pl.DataFrame) -> Iterator[tuple[str, list[dict[Span, list[Entry]]]]]:
    """For each review, each person's entries by span. Their rulings come apart from their labels."""
    order = ["review_id", "annotator", "ruling", "start", "end"]
    rows = labels.with_columns(RULING).sort(order, maintain_order=True).select(*order, *Entry._fields[1:]).iter_rows()
    for review_id, of_review in groupby(rows, itemgetter(0)):
        people: dict[tuple[str, bool], dict[Span, list[Entry]]] = {}
        for _, annotator, ruling, start, end, *entry in of_review:
            people.setdefault((annotator, ruling), {}).setdefault((start, end), []).append(Entry(annotator, *entry))
        yield review_id, list(people.values())


def unseen(incoming: pl.DataFrame, log: pl.DataFrame, merges: dict[int, int]) -> pl.DataFrame:
    """The `incoming` entries to append, so that importing again adds nothing and undoes nobody's work.

    A trail is replayed from its first entry that `log` lacks. If it lacks none, the file's last word is
    restored only where a later import, not a person, replaced it: `log` says which entries were `imported`.
    """
    same = [*SLOT, "meaning", "mode", "rating"]
    meaning, nth = pl.col("aspect_id").replace(merges), pl.int_range(pl.len()).over(same)
    incoming, log = (frame.with_columns(RULING, meaning=meaning).with_columns(nth=nth) for frame in (incoming, log))
    last = pl.struct(SLOT).is_last_distinct()
    marks = {"seen": (log, [*same, "nth"]), "stands": (log.filter(last), same)}
    marks |= {"replaceable": (log.filter(last & pl.col("imported")), SLOT)}
    for mark, (entries, key) in marks.items():
        marked = entries.select(*key, pl.lit(True).alias(mark))
        incoming = incoming.join(marked, on=key, how="left", nulls_equal=True, maintain_order="left")
    new = pl.col("seen").is_null().cum_max().over(SLOT)
    restored = last & pl.col("stands").is_null() & pl.col("replaceable").is_not_null()
    return incoming.filter(new | restored)
