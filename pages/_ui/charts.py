"""Charts that several pages draw. Altair is imported on first use, since it is slow to load."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from lager_core.explore.colours import ACCENT


def ink() -> str:
    """The theme's text colour, for marks that Streamlit doesn't colour itself."""
    return "#FAFAFA" if st.context.theme.type == "dark" else "#1A1C23"


def confusion(
    counts: np.ndarray, names: Sequence[str], rows: str, columns: str, key: str | None = None
) -> tuple[int, int] | None:
    """A heat map of (K, K) counts, shaded by share of the row. With a `key`, returns the (row, column) clicked."""
    from pages._ui.plotting import alt

    row, column = np.indices(counts.shape).reshape(2, -1)
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells = pl.DataFrame({"i": row, "j": column, "count": counts.ravel(), "share": share.ravel()})
    cells = cells.with_columns(row=pl.Series(names, dtype=pl.String)[row], column=pl.Series(names)[column])
    axis: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 110, "labelOverlap": False}
    crowded = len(names) > 6 and max(map(len, names)) > 2  # stars fit upright
    base = alt.Chart(cells).encode(
        alt.X("column:N", sort=list(names), title=columns).axis(orient="top", labelAngle=-40 * crowded, **axis),
        alt.Y("row:N", sort=list(names), title=rows).axis(labelFlush=False, **axis),
        tooltip=[
            alt.Tooltip("row:N", title="Row"),
            alt.Tooltip("column:N", title="Column"),
            alt.Tooltip("count:Q", title="Count", format=","),
            alt.Tooltip("share:Q", title="Share of row", format=".0%"),
        ],
    )
    pick = alt.selection_point("cell", fields=["i", "j"], toggle=False)
    cursor: alt.typing.Optional = "pointer" if key else "default"
    tiles = base.mark_rect(color=ACCENT, cornerRadius=4, stroke=ink(), cursor=cursor).encode(
        fillOpacity=alt.FillOpacity("share:Q", legend=None).scale(type="sqrt", domain=[0, 1], range=[0.04, 0.65]),
        strokeWidth=alt.when(pick, empty=False).then(alt.value(2)).otherwise(alt.value(0)),
    )
    numbers = base.transform_filter("datum.count > 0").mark_text(color=ink(), fontSize=13, cursor=cursor)
    chart = (tiles.add_params(pick) + numbers.encode(alt.Text("count:Q", format=","))).configure_scale(
        bandPaddingInner=0.08
    )
    event = st.altair_chart(
        chart.properties(height=90 + max(22, 44 - 2 * len(names)) * len(names)),
        width="stretch",
        key=key,
        on_select="rerun" if key else "ignore",
        alt=f"Counts of {rows} against {columns}",
    )
    chosen = event["selection"].get("cell") if key and isinstance(event, Mapping) else None
    return (int(chosen[0]["i"]), int(chosen[0]["j"])) if chosen else None


def trend(means: pl.DataFrame, names: Sequence[str], first_colour: str) -> None:
    """A line for each of one or two `series`: `date`, `mean`, and `n`, which sizes the points."""
    from pages._ui.plotting import alt

    values = means["mean"].to_numpy()
    whole_stars = [float(np.ceil(values.min()) - 1), float(np.ceil(values.max()))]  # so that a wobble stays a wobble
    lines = alt.Chart(means.with_columns(name=pl.Series(names)[means["series"]])).encode(
        alt.X("date:T", title=None).scale(type="utc", padding=12).axis(tickCount=min(6, means["date"].n_unique())),
        alt.Y("mean:Q", title=None).scale(domain=whole_stars).axis(tickCount=4),
        alt.Color("name:N", title=None).scale(domain=names, range=[first_colour, "#8A8F98"]).legend(None),
    )
    points = lines.mark_point(filled=True, opacity=1).encode(
        alt.Shape("name:N", legend=None).scale(domain=names, range=["circle", "diamond"]),
        alt.Size("n:Q", legend=None).scale(range=[20, 140]),
        tooltip=["name:N", alt.Tooltip("mean:Q", format=".2f"), alt.Tooltip("n:Q", title="ratings")],
    )
    st.altair_chart((lines.mark_line() + points).properties(height=200), width="stretch", alt="Mean rating over time")
