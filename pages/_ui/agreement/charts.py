"""The Agreement page's charts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from annotations.agreement import Agreement, figure, grade
from annotations.agreement.reading import FEW
from annotations.aspects import AMBIGUOUS
from lager_core.explore.colours import ACCENT, colour
from pages._ui import charts
from pages._ui.plotting import alt

NUMBERED = 12  # people; a larger matrix has no room for figures

_KAPPA = alt.Scale(domain=[0, 1], clamp=True)
_PLAIN: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 120, "labelFlush": False}


def confusion(pair: Agreement, names: Mapping[int, str], rows: str, columns: str) -> None:
    cells = pair.confusion()
    ids = [*pair.aspect_ids, *[AMBIGUOUS] * (AMBIGUOUS in {*cells["first"], *cells["second"]})]
    counts = np.zeros((len(ids), len(ids)), int)
    for first, second, count in cells.rows():
        counts[ids.index(first), ids.index(second)] = count
    charts.confusion(counts if rows < columns else counts.T, [names[id] for id in ids], rows, columns)


def by_aspect(kappas: list[tuple[int, int, float | None]], names: Mapping[int, str]) -> None:
    rows = [
        {"aspect": names[id], "colour": colour(id), "labels": labels, "bar": max(kappa or 0, 0)}
        | {"κ": _graded(kappa, labels)}
        for id, labels, kappa in kappas
    ]
    base = alt.Chart(pl.DataFrame(rows)).encode(
        alt.Y("aspect:N", sort=[names[id] for id, _, _ in kappas], title=None).axis(**_PLAIN),
        alt.X("bar:Q", axis=None).scale(domain=[0, 1.55], nice=False),
        tooltip=["aspect:N", "κ:N", alt.Tooltip("labels:Q", format=",")],
    )
    bars = base.mark_bar(cornerRadiusEnd=3, height=14).encode(alt.Color("colour:N", scale=None))
    words = base.mark_text(align="left", dx=6, color=charts.ink(), fontSize=13).encode(text="κ:N")
    st.altair_chart((bars + words).properties(height=24 + 34 * len(rows)), width="stretch", alt="κ for each aspect")


def _graded(kappa: float | None, labels: int) -> str:
    if kappa is None:
        return "undefined" if labels else "not used"
    return f"{figure(kappa)} {grade(kappa) if labels >= FEW else '(few labels)'}"


def matrix(agreement: Agreement, people: list[str]) -> None:
    pairs = agreement.pairs.filter(pl.col("a").is_in(people), pl.col("b").is_in(people), pl.col("n") > 0)
    pairs = pairs.select("a", "b", "n", κ="cohen_kappa")
    numbered = len(people) <= NUMBERED
    axis: dict[str, Any] = _PLAIN | {"labelOverlap": not numbered}
    base = alt.Chart(pl.concat([pairs, pairs.select(a="b", b="a", n="n", κ="κ")])).encode(
        alt.X("b:N", title=None).scale(domain=people).axis(orient="top", labelAngle=-40 * (len(people) > 5), **axis),
        alt.Y("a:N", title=None).scale(domain=people).axis(**axis),
        tooltip=[
            alt.Tooltip("a:N", title="Row"),
            alt.Tooltip("b:N", title="Column"),
            alt.Tooltip("κ:Q", format=".2f"),
            alt.Tooltip("n:Q", title="Sentences", format=","),
        ],
    )
    shade = alt.FillOpacity("κ:Q", legend=None).scale(domain=[0, 1], range=[0.05, 0.65 if numbered else 1], clamp=True)
    chart = alt.layer(base.mark_rect(color=ACCENT, cornerRadius=3 * numbered).encode(shade))
    if numbered:
        chart += base.mark_text(color=charts.ink(), fontSize=12).encode(alt.Text("κ:Q", format=".2f"))
    height = 60 + min(44 * len(people), 300) if numbered else 560
    chart = chart.properties(height=height).configure_scale(bandPaddingInner=0.08 * numbered)
    st.altair_chart(chart, width="stretch", alt="Cohen's κ for each pair")


def over_time(runs: pl.DataFrame) -> None:
    points = runs.select(
        "sentences",
        done=pl.col("sentences").cum_sum(),
        until=pl.from_epoch(pl.col("until").cast(pl.Int64)).dt.replace_time_zone("UTC"),
        α="alpha",
    )
    line = alt.Chart(points).mark_line(color=ACCENT, point=alt.OverlayMarkDef(color=ACCENT, size=60))
    chart = line.encode(
        alt.X("done:Q", title="Sentences compared so far").axis(tickCount=5),
        alt.Y("α:Q", title=None, scale=_KAPPA).axis(tickCount=4),
        tooltip=[alt.Tooltip("until:T", format="%-d %b %Y, %H:%M"), alt.Tooltip("α:Q", format=".2f"), "sentences:Q"],
    )
    st.altair_chart(chart.properties(height=220), width="stretch", alt="Agreement over time")
