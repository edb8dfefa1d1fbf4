"""Giving imported spans to Lager's sentences."""

import polars as pl

from annotations.exchange.trails import RULING, SLOT

_SPAN = ["annotator", "ruling", "review_id", "from", "to"]


def align(labels: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """`labels` in their order, once for each sentence that they go to, with its `start` and `end`; nulls for none.

    A span bids for the sentences that it mostly covers, and for one that holds most of it. Each sentence
    takes the aspect with which a person covered more of it than with any other. `from` and `to` keep the span.
    """
    labels = labels.rename({"start": "from", "end": "to"}).with_columns(RULING)
    spans = labels.filter(pl.struct(_SPAN).is_last_distinct()).select(*_SPAN, "aspect")
    exact = spans.join(sentences, left_on=_SPAN[2:], right_on=SLOT[2:], coalesce=False).select(
        *spans.columns, *SLOT[3:]
    )
    bids = _bids(spans.join(exact, on=_SPAN, how="anti"), sentences).join(exact, on=SLOT, how="anti")
    won = pl.concat([exact.select(*_SPAN, "start", "end"), _winners(bids)])
    return labels.join(won.sort("start"), on=_SPAN, how="left", maintain_order="left_right").drop("ruling")


def one_trail(aligned: pl.DataFrame) -> pl.DataFrame:
    """The rows of `align` to store: where several spans went to one sentence, those of the last."""
    placed = aligned.drop_nulls("start").with_columns(RULING)
    return placed.filter(pl.col(edge) == pl.col(edge).last().over(SLOT) for edge in ("from", "to"))


def moved(aligned: pl.DataFrame) -> int:
    """How many spans went to sentences with other boundaries."""
    differs = (pl.col("start") != pl.col("from")) | (pl.col("end") != pl.col("to"))
    return aligned.filter(differs).n_unique(["annotator", "review_id", "from", "to"])


def _bids(spans: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Each span with the sentences that it bids for, found by search rather than by trying every sentence."""
    numbered = sentences.sort("review_id", "start").with_row_index("number")

    for edge, facing, name in (("from", "end", "first"), ("to", "start", "last")):
        spans = spans.sort(edge).join_asof(
            numbered.select("review_id", **{edge: facing, name: "number"}),
            on=edge,
            by="review_id",
            strategy="forward" if edge == "from" else "backward",
            check_sortedness=False,
        )
    spans = spans.filter(pl.col("first") <= pl.col("last"))
    touched = spans.with_columns(number=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)).explode("number")
    shared = pl.min_horizontal("to", "end") - pl.max_horizontal("from", "start")
    shorter = pl.min_horizontal(pl.col("to") - pl.col("from"), pl.col("end") - pl.col("start"))
    bids = touched.join(numbered.drop("review_id"), on="number").with_columns(shared=shared)
    return bids.filter(2 * pl.col("shared") > shorter)


def _winners(bids: pl.DataFrame) -> pl.DataFrame:
    """Every span of a sentence's winning aspect counts as used."""
    covered = pl.col("covered")
    bids = bids.with_columns(covered=pl.col("shared").sum().over(*SLOT, "aspect"))
    best = bids.filter(covered == covered.max().over(SLOT))
    return best.filter(pl.col("aspect").n_unique().over(SLOT) == 1).select(*_SPAN, "start", "end")
