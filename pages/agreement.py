"""How well people agree, on the labels that they gave blind."""

import polars as pl
import streamlit as st

from annotations.agreement import Agreement, Mask, reading, summarise
from annotations.agreement.reading import figure, grade, percent
from pages._ui import agreement as charts
from pages._ui import layout, session
from pages._ui.layout import Figure
from pages._ui.reveal import reveal_button

MATRIX_LIMIT = 150  # people


def show_pair(a: str, b: str) -> None:
    pair, interval = agreement.pair(a, b), agreement.interval(a, b)
    spread = (
        f"95% interval {figure(interval[0])} to {figure(interval[1])}"
        if interval
        else "too few reviews for an interval"
    )
    observed = "undefined" if pair.observed is None else percent(pair.observed)
    layout.figures(
        [
            Figure("Cohen's κ", figure(pair.cohen_kappa, 3), "" if pair.cohen_kappa is None else spread),
            Figure("Raw agreement", observed, "before allowing for chance"),
            Figure("The paper's κ", figure(pair.paper_kappa, 3), f"takes chance as 1 in {len(agreement.aspect_ids)}"),
            Figure("Sentences", f"{pair.n:,}", "that both gave an aspect"),
        ]
    )
    st.text(pair.reading)
    layout.note(pair.left_out)
    if pair.n + pair.ambiguous:
        show_details(agreement.between(a, b), (a, b))


def show_details(part: Agreement, pair: tuple[str, str] | None = None) -> None:
    """The charts that name aspects."""
    withheld = mask.withheld(part)
    part = part.without(withheld)
    if len(part.review_ids):
        left, right = st.columns(2, gap="large")
        with left:
            if pair:
                layout.section("Where they differ", reading.commonest_mix_up(part.confusion().rows(), names))
                charts.confusion(part, names, *pair)
            else:
                show_trend()
        with right:
            layout.section("κ for each aspect", reading.hardest_aspect(part.by_aspect().rows(), names))
            charts.by_aspect(part, names)
    if len(withheld):
        with st.container(horizontal=True, vertical_alignment="center"):
            layout.note(
                f"Charts of aspects leave out the reviews that you have still to label blind: {len(withheld):,}."
            )
            if viewer.is_lead:
                reveal_button(project, withheld, key=f"reveal-{bool(pair)}")


def show_group() -> None:
    alpha, fleiss = agreement.krippendorff_alpha, agreement.fleiss_kappa
    uneven = "needs equally many labels on each sentence"
    layout.figures(
        [
            Figure("Krippendorff's α", figure(alpha, 3), f"{grade(alpha)}; allows for missing labels"),
            Figure(
                "Fleiss' κ", "–" if fleiss is None else figure(fleiss, 3), uneven if fleiss is None else grade(fleiss)
            ),
            Figure("Mean Cohen's κ", figure(agreement.cohen_kappa, 3), "over pairs, by their sentences"),
            Figure("Annotators", f"{len(people):,}", f"on {agreement.sentences:,} shared sentences"),
        ]
    )


def show_people() -> None:
    standing = agreement.by_annotator()
    left, right = st.columns([3, 2], gap="large")
    with left:
        many = len(people) > charts.NUMBERED
        everyone = many and st.session_state.get("everyone")
        busiest = sorted(people[: MATRIX_LIMIT if everyone else charts.NUMBERED])
        layout.section(
            "κ for each pair", f"The {len(busiest)} who labelled most." if len(busiest) < len(people) else ""
        )
        means = dict(standing.select("annotator", "kappa").rows())
        charts.matrix(agreement, sorted(busiest, key=lambda name: -means.get(name, -1)))
        if many:
            st.toggle("Show everyone" if len(people) <= MATRIX_LIMIT else "Show more people", key="everyone")
    with right:
        layout.section("Each person", "Mean κ with the others, lowest first.")
        grades = pl.Series([grade(kappa) for kappa in standing["kappa"]], dtype=pl.String)
        table = standing.select(Annotator="annotator", κ="kappa", Reading=grades, Compared="comparisons")
        formats = {"κ": st.column_config.NumberColumn(format="%.2f")}
        st.dataframe(table, hide_index=True, column_config=formats, height=min(360, 38 + 35 * len(table)))


def show_trend() -> None:
    runs = agreement.over_time().drop_nulls()
    layout.section("Over time", reading.trend(runs["alpha"].to_list()))
    if len(runs) > 1:
        charts.over_time(runs)


def choose_pair() -> tuple[str, str]:
    with st.container(horizontal=True):
        a = st.selectbox("Annotator", people, key="a", bind="query-params", width=240)
        partners = agreement.partners(a)
        b = st.selectbox("Compared with", partners, key="b", bind="query-params", width=240)
    return a, b


project, viewer = session.project(), session.viewer()
layout.header("Agreement", "How alike people label when they see no one else's answer.", project)
names, agreement = project.aspects.names(), summarise(project.annotations)
if len(agreement.annotators) < 2:
    text = "κ compares two people's blind labels. It appears soon after a second person starts labelling."
    layout.empty("No agreement to measure yet", text, "label", "Label reviews")
    st.stop()

shared = agreement.review_ids
hidden = shared.filter(project.annotations.hidden_from(viewer.name, shared)) if len(shared) else shared
mask = Mask(viewer.name, viewer.is_lead, hidden)
agreement = mask.for_figures(agreement)
people = agreement.busiest()
if len(people) == 2:
    show_pair(*agreement.annotators)
    if agreement.sentences:
        show_trend()
        show_group()
else:
    show_group()
    st.text(reading.overall(agreement.krippendorff_alpha, agreement.observed, agreement.sentences))
    if agreement.sentences:
        show_people()
        show_details(agreement)
    layout.section("One pair")
    show_pair(*choose_pair())
if viewer.is_lead and (agreement.observed or 0) < 1 and agreement.sentences:
    st.page_link("pages/adjudicate.py", label="Rule on the disagreements", icon=":material/gavel:")
