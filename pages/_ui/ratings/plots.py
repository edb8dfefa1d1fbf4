"""The Ratings page's charts. Altair is imported on first use, since it is slow to load."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from lager_core.explore.colours import ACCENT
from lager_core.project.rating.survey import Boxes

_GREY, _AGAINST = "#8A8F98", "#E5691B"
_SERIES = [ACCENT, "#E69F00", "#009E73", "#CC79A7"]
_ERROR = "Mean error in stars (less is better)"
_BARE: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 260, "labelOverlap": False}


def against_baseline(scores: Mapping[str, dict[str, Any]]) -> None:
    """Each aspect's held-out errors, as its version keeps them."""
    from pages._ui.plotting import alt

    sides = {"model": "Model", "baseline": "Baseline"}
    rows = [
        {"aspect": name, "by": sides[who], "error": found[who]["mae"]}
        for name, found in scores.items()
        for who in sides
    ]
    bars = alt.Chart(pl.DataFrame(rows)).encode(
        alt.X("error:Q", title=None).axis(tickCount=5, grid=True),
        alt.Y("aspect:N", sort=list(scores), title=None).axis(**_BARE),
        alt.YOffset("by:N", sort=list(sides.values())),
        alt.Color("by:N", title=None).scale(domain=list(sides.values()), range=[ACCENT, _GREY]).legend(orient="top"),
        tooltip=["aspect:N", "by:N", alt.Tooltip("error:Q", format=".3f")],
    )
    st.altair_chart(
        bars.mark_bar(cornerRadiusEnd=2).properties(height=90 + 28 * len(scores)), width="stretch", alt=_ERROR
    )


def comparison(results: pl.DataFrame, varied: str) -> None:
    """A row for each model, with a mark for each of its variants."""
    from pages._ui.plotting import alt

    variants = results["variant"].drop_nulls().unique(maintain_order=True).to_list()
    error, margin = pl.col("mae"), pl.col("mae_margin")
    rows = results.select(
        "title", "mae", "mse", pl.col("variant").fill_null("none"), low=error - margin, high=error + margin
    )
    place = pl.int_range(pl.len()).over("title") - (pl.len().over("title") - 1) / 2
    order = rows.sort("mae")["title"].unique(maintain_order=True).to_list()
    domain = [*variants, "none"]
    base = alt.Chart(rows.with_columns(place=place)).encode(
        alt.Y("title:N", sort=order, title=None).axis(**_BARE),
        alt.YOffset("place:Q").scale(domain=[-2.5, 2.5]),
        alt.Color("variant:N", title=varied)
        .scale(domain=domain, range=[*_SERIES[: len(variants)], _GREY])
        .legend(values=variants),
        tooltip=["title:N", "variant:N", alt.Tooltip("mae:Q", format=".3f"), alt.Tooltip("mse:Q", format=".4f")],
    )
    lines = base.mark_rule(strokeWidth=2, opacity=0.6).encode(alt.X("low:Q", title=_ERROR), x2="high:Q")
    dots = base.mark_point(filled=True, size=80, opacity=1).encode(
        alt.X("mae:Q", title=_ERROR).scale(zero=False, padding=16).axis(grid=True, tickCount=8),
        alt.Shape("variant:N", title=varied).scale(domain=domain).legend(values=variants),
    )
    st.altair_chart((dots + lines).properties(height=60 + 36 * len(order)), width="stretch", alt=_ERROR)


def boxes(found: Boxes) -> None:
    from pages._ui.plotting import alt

    names = ["5%", "25%", "median", "75%", "95%"]
    rows = pl.DataFrame(found.quantiles, names, orient="row").with_columns(stars=found.levels, reviews=found.reviews)
    base = alt.Chart(rows).encode(
        alt.X("stars:O", title="Overall rating").axis(labelAngle=0, ticks=False), tooltip=["stars", "reviews", *names]
    )
    width = min(56, 500 / max(1, len(rows)))
    line = base.mark_rule(color=ACCENT).encode(alt.Y("5%:Q", title="Polarity of the review's words"), y2="95%:Q")
    box = base.mark_bar(color=ACCENT, opacity=0.45, size=width, cornerRadius=3).encode(y="25%:Q", y2="75%:Q")
    median = base.mark_tick(color=ACCENT, thickness=3, size=width, opacity=1).encode(y="median:Q")
    st.altair_chart((line + box + median).properties(height=350), width="stretch", alt="Polarity by star")


def signed_table(
    table: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    limit: float,
    titles: Sequence[str | None] = (None, None),
) -> None:
    """A heat map that is fullest at ±`limit`. NaN leaves a cell empty."""
    from pages._ui.plotting import alt

    row, column = np.nonzero(np.isfinite(table))
    cells = {"row": pl.Series(rows)[row], "column": pl.Series(columns)[column], "value": table[row, column]}
    base = alt.Chart(pl.DataFrame(cells).with_columns(size=pl.col("value").abs())).encode(
        alt.X("column:N", title=titles[1])
        .scale(domain=list(columns))
        .axis(orient="top", labelAngle=-35 * (not titles[1] and len(columns) > 5), **_BARE),
        alt.Y("row:N", title=titles[0]).scale(domain=list(rows)).axis(**_BARE),
        tooltip=["row:N", "column:N", alt.Tooltip("value:Q", format=".2f")],
    )
    chart = base.mark_rect(cornerRadius=4).encode(
        color=alt.when(alt.datum.value >= 0).then(alt.value(ACCENT)).otherwise(alt.value(_AGAINST)),
        fillOpacity=alt.FillOpacity("size:Q", legend=None).scale(domain=[0, limit], range=[0.03, 0.7]),
    )
    ink = "#FAFAFA" if st.context.theme.type == "dark" else "#1A1C23"
    numbers = base.mark_text(color=ink, fontSize=12, opacity=int(len(columns) <= 12)).encode(
        alt.Text("value:Q", format=".2f")
    )
    layers = (chart + numbers).configure_scale(bandPaddingInner=0.08)
    st.altair_chart(layers.properties(height=min(480, max(260, 90 + 30 * len(rows)))), width="stretch", alt="A table")
