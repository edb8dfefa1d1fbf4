"""The model beside the paper's and its baselines, on this project's labels."""

from typing import Any

import polars as pl
import streamlit as st

from lager_core import Project
from lager_core.project import comparison, jobs
from pages._ui import layout, session
from pages._ui.jobs import show_job

_MEANINGS = {
    "accuracy": "The share of sentences that got the aspect that people gave.",
    "cohen_kappa": "Agreement with people beyond chance: 1 is perfect, 0 is guessing.",
    "paper_kappa": "The same, taking every aspect as equally likely by chance.",
    "summary_precision": "Of the sentences picked for summaries, the share that are about their aspect.",
    "summary_recall": "Of the aspects that a review discusses, the share whose summary sentence is right.",
    "mean_average_precision": "How well it puts an aspect's sentences ahead of the others: 1 is perfect.",
}
_KINDS = (
    "Supervised models learn from the labels alone, unsupervised ones from the reviews alone, and semi-supervised "
    "ones from both. Lager is this app's model, PALE LAGER the paper's, and the rest are baselines. "
    "The labels are split differently here, so accuracy can differ from the figure at the top."
)


def show(project: Project) -> None:
    result = comparison.last(project)
    with st.container(horizontal=True, vertical_alignment="center"):
        if session.viewer().is_lead:
            label, busy = "Compare again" if result else "Compare models", jobs.is_running(project, comparison.JOB)
            st.button(label, disabled=busy, on_click=jobs.start, args=(project, comparison.JOB, comparison.compare))
        layout.note(comparison.basis(result) if result else "Tries ten models on your labels, in about a minute.")
    show_job(project, comparison.JOB)
    if result:
        ranked = result | {"models": sorted(result["models"], key=lambda row: -row["accuracy"])}
        _table(ranked)
        layout.note(_KINDS)
        _curves(ranked)


def _table(result: dict[str, Any]) -> None:
    columns = {"title": "Model"} | comparison.COLUMNS
    table = pl.DataFrame([{title: row[key] for key, title in columns.items()} for row in result["models"]])
    formats = {columns[key]: st.column_config.NumberColumn(format="%.2f", help=text) for key, text in _MEANINGS.items()}
    formats["Accuracy"] = st.column_config.ProgressColumn(
        format="%.1f%%", min_value=0, max_value=100, width=200, help=_MEANINGS["accuracy"]
    )
    table = table.with_columns(pl.col("Accuracy") * 100)
    st.dataframe(table, hide_index=True, column_config=formats, height="content", placeholder="–")


def _curves(result: dict[str, Any]) -> None:
    from pages._ui.plotting import alt

    layout.section("Ranking sentences for an aspect", "Top right is best. Choose a model in the legend to pick it out.")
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
    order = [row["title"] for row in result["models"]]
    picked = alt.selection_point("model", fields=["Model"], bind="legend")
    lines = chart.add_params(picked).encode(
        alt.X("Recall:Q", title="Recall: share of the aspect's sentences found").axis(format="%", tickCount=5),
        alt.Y("Precision:Q", title="Precision: share that are right").axis(format="%", tickCount=5),
        alt.Color("Model:N", legend=legend).scale(domain=order, scheme="tableau10"),
        alt.StrokeDash("Model:N", legend=legend).scale(domain=order),
        opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.12)),
        tooltip=["Model:N", "Recall:Q", "Precision:Q"],
    )
    st.altair_chart(lines.properties(height=320), width="stretch", alt="Precision against recall for each model")
    return None
