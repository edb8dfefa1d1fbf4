"""How well people agree, on the labels that they gave blind."""

import polars as pl
import streamlit as st

from annotations.agreement import Agreement, Mask, reading, summarise
from annotations.agreement.reading import figure, grade, percent
from pages._ui import agreement as charts
from pages._ui import layout, session
from pages._ui.layout import Figure
from pages._ui.reveal import offer_reveal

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
    show_differences(a, b)


def show_aspects(visible: Agreement) -> None:
    if visible.sentences:
        rows = visible.by_aspect().rows()
        layout.section("κ for each aspect", reading.hardest_aspect(rows, names))
        charts.by_aspect(rows, names)


def show_differences(a: str, b: str) -> None:
    pair = agreement.between(a, b)
    visible = pair.without(withheld := mask.withheld(pair))
    if len(visible.review_ids):
        left, right = st.columns([3, 2], gap="large")
        with left:
            layout.section("Where they differ", reading.commonest_mix_up(visible.confusion().rows(), names))
            charts.confusion(visible, names, a, b)
        with right:
            show_aspects(visible)
    show_withheld(withheld, "pair")


def show_withheld(review_ids: pl.Series, key: str) -> None:
    if count := len(review_ids):
        reviews = f"{count:,} review{'s' * (count > 1)}"
        offer_reveal(
            project, review_ids, f"Charts of aspects leave out {reviews} that you have still to label blind.", key
        )


def show_group() -> None:
    alpha, fleiss = agreement.krippendorff_alpha, agreement.fleiss_kappa
    uneven = "needs equally many labels on each sentence"
    layout.figures(
        [
            Figure("Krippendorff's α", figure(alpha, 3), f"{grade(alpha)}; allows for missing labels"),
            Figure(
                "Fleiss' κ", "–" if fleiss is None else figure(fleiss, 3), uneven if fleiss is None else grade(fleiss)
            ),
            Figure("Cohen's κ", figure(agreement.cohen_kappa, 3), "of all pairs together"),
            Figure("Annotators", f"{len(people):,}", f"on {agreement.sentences:,} shared sentences"),
        ]
    )


def show_matrix(standing: pl.DataFrame) -> None:
    many = len(people) > charts.NUMBERED
    busiest = people[: MATRIX_LIMIT if many and st.session_state.get("everyone") else charts.NUMBERED]
    layout.section("κ for each pair", f"The {len(busiest)} who labelled most." if len(busiest) < len(people) else "")
    kappas = dict(standing.select("annotator", "kappa").drop_nulls().rows())
    charts.matrix(agreement, sorted(busiest, key=lambda name: -kappas.get(name, -1)))
    if many:
        st.toggle("Show everyone" if len(people) <= MATRIX_LIMIT else "Show more people", key="everyone")


def show_people(standing: pl.DataFrame) -> None:
    layout.section("Each person", "Against the others, lowest first.")
    standing = standing.sort(pl.col("sentences") < reading.FEW, "kappa", nulls_last=True)
    grades = [grade(kappa) if sentences >= reading.FEW else "too few" for _, sentences, kappa in standing.rows()]
    table = standing.select(Annotator="annotator", κ="kappa", Reading=pl.Series(grades), Sentences="sentences")
    formats = {"κ": st.column_config.NumberColumn(format="%.2f")}
    st.dataframe(table, hide_index=True, column_config=formats, height=min(388, 38 + 35 * len(table)))


def show_team() -> None:
    standing = agreement.by_annotator()
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_matrix(standing)
    with right:
        show_people(standing)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show_trend()
    with right:
        visible = agreement.without(withheld := mask.withheld(agreement))
        show_aspects(visible)
    show_withheld(withheld, "team")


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
whole, agreement = agreement, mask.for_figures(agreement)
if agreement is not whole:
    layout.note("Your labels on a review count here once you have finished it.")
people = agreement.busiest()
if len(people) == 2:
    show_pair(*agreement.annotators)
    if agreement.sentences:
        show_trend()
        alpha, fleiss = figure(agreement.krippendorff_alpha, 3), figure(agreement.fleiss_kappa, 3)
        layout.note(f"Over all labels, Krippendorff's α is {alpha} and Fleiss' κ is {fleiss}. They read as κ does.")
else:
    show_group()
    st.text(reading.overall(agreement.krippendorff_alpha, agreement.observed, agreement.sentences))
    if agreement.sentences:
        show_team()
    layout.section("One pair")
    show_pair(*choose_pair())
if viewer.is_lead and (agreement.observed or 0) < 1 and agreement.sentences:
    st.page_link("pages/adjudicate.py", label="Rule on the disagreements", icon=":material/gavel:")
