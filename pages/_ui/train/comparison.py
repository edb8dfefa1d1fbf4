"""The model beside the paper's and its baselines, on this project's labels."""

from typing import Any

import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import comparison, jobs
from pages._ui import layout, session
from pages._ui.jobs import show_job


def show(project: Project) -> None:
    result = comparison.last(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if session.viewer().is_lead:
            label, busy = "Compare again" if result else "Compare models", jobs.is_running(project, comparison.JOB)
            st.button(label, disabled=busy, on_click=jobs.start, args=(project, comparison.JOB, comparison.compare))
        layout.note(comparison.basis(result) if result else "Tries ten models on your labels, in about a minute.")
    show_job(project, comparison.JOB)
    if result:
        _table(result)
        _curves(result)


def _table(result: dict[str, Any]) -> None:
    columns = {"title": "Model"} | comparison.COLUMNS
    table = pl.DataFrame([{title: row[key] for key, title in columns.items()} for row in result["models"]])
    formats = dict.fromkeys(comparison.COLUMNS.values(), st.column_config.NumberColumn(format="%.3f"))
    formats["Accuracy"] = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=1, width=200)
    ranked = table.sort("Accuracy", descending=True)
    st.dataframe(ranked, hide_index=True, column_config=formats, height="content", placeholder="–")


def _curves(result: dict[str, Any]) -> None:
    import altair as alt

    layout.section("Ranking sentences for an aspect", "The further a curve keeps to the top right, the better.")
    aspect = result["aspects"].index(st.selectbox("Aspect", result["aspects"], width=260))
    curves = [
        pl.DataFrame({"Model": row["title"], "Recall": result["recalls"], "Precision": curve})
        for row in result["models"]
        if (curve := row["precision_curves"][aspect])
    ]
    if not curves:
        return layout.note("No sentence has this aspect as its blind label yet.")
    chart = alt.Chart(pl.concat(curves)).mark_line()
    legend = alt.Legend(title=None, labelLimit=260, symbolType="stroke")
    lines = chart.encode(
        alt.X("Recall:Q"),
        alt.Y("Precision:Q"),
        alt.Color("Model:N", legend=legend).scale(scheme="tableau10"),
        alt.StrokeDash("Model:N", legend=legend),
        tooltip=["Model:N", "Recall:Q", "Precision:Q"],
    )
    st.altair_chart(lines.properties(height=320), width="stretch", alt="Precision against recall for each model")
    return None
