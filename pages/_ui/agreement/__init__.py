"""The sections of the Agreement page."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl
import streamlit as st

from annotations.agreement import Agreement, Mask, reading
from annotations.agreement.reading import figure, grade, percent
from lager_core import Project
from lager_core.wording import count
from pages._ui import layout, url
from pages._ui.agreement import charts
from pages._ui.layout import Figure
from pages._ui.reveal import offer_reveal

_MATRIX_LIMIT = 150  # people


@dataclass(frozen=True)
class Sections:
    project: Project
    agreement: Agreement
    mask: Mask

    def for_two(self) -> None:
        agreement = self.agreement
        self._pair(*agreement.annotators)
        if agreement.sentences:
            self._trend()
            alpha, fleiss = figure(agreement.krippendorff_alpha, 3), figure(agreement.fleiss_kappa, 3)
            layout.note(f"Over all labels, Krippendorff's α is {alpha} and Fleiss' κ is {fleiss}. They read as κ does.")

    def for_many(self) -> None:
        self._group()
        if self.agreement.sentences:
            standing = self.agreement.by_annotator()
            left, right = _columns()
            with left:
                self._matrix(standing)
            with right:
                _people(standing)
            left, right = _columns()
            with left:
                self._trend()
            with right:
                self._aspects(self.agreement.without(withheld := self.mask.withheld(self.agreement)))
            self._withheld(withheld, "group")
        layout.section("One pair")
        self._pair(*self._chosen_pair())

    @cached_property
    def _names(self) -> dict[int, str]:
        return self.project.aspects.names()

    def _group(self) -> None:
        agreement = self.agreement
        alpha, fleiss = agreement.krippendorff_alpha, agreement.fleiss_kappa
        applies = "needs equally many labels on each sentence" if fleiss is None else grade(fleiss)
        layout.figures(
            [
                Figure("Krippendorff's α", figure(alpha, 3), f"{grade(alpha)}; allows for missing labels"),
                Figure("Fleiss' κ", "–" if fleiss is None else figure(fleiss, 3), applies),
                Figure("Cohen's κ", figure(agreement.cohen_kappa, 3), "of all pairs together"),
                Figure("Annotators", f"{len(agreement.annotators):,}", f"on {agreement.sentences:,} shared sentences"),
            ]
        )
        st.text(reading.overall(alpha, agreement.observed, agreement.sentences))

    def _matrix(self, standing: pl.DataFrame) -> None:
        people = self.agreement.busiest()
        shown = people[: _MATRIX_LIMIT if st.session_state.get("everyone") else charts.NUMBERED]
        some = f"The {len(shown)} who labelled most. " * (len(shown) < len(people))
        layout.section("κ for each pair", f"{some}Blank: no κ yet.")
        kappas = dict(standing.select("annotator", "kappa").drop_nulls().rows())
        charts.matrix(self.agreement, sorted(shown, key=lambda name: -kappas.get(name, -1)))
        if len(people) > charts.NUMBERED:
            st.toggle("Show everyone" if len(people) <= _MATRIX_LIMIT else "Show more people", key="everyone")

    def _trend(self) -> None:
        runs = self.agreement.over_time().drop_nulls()
        layout.section("Over time", reading.trend(runs["alpha"].to_list()))
        if len(runs) > 1:
            charts.over_time(runs)

    def _chosen_pair(self) -> tuple[str, str]:
        people = self.agreement.busiest()
        with st.container(horizontal=True):
            a = st.selectbox("Annotator", people, width=240, **url.bound("a", people, people[0], resets=["b"]))
            partners = self.agreement.partners(a)
            return a, st.selectbox("Compared with", partners, width=240, **url.bound("b", partners, partners[0]))

    def _pair(self, a: str, b: str) -> None:
        pair, chance = self.agreement.pair(a, b), f"takes chance as 1 in {len(self.agreement.aspect_ids)}"
        spread = "" if pair.cohen_kappa is None else reading.spread(self.agreement.interval(a, b))
        layout.figures(
            [
                Figure("Cohen's κ", figure(pair.cohen_kappa, 3), spread),
                Figure("Raw agreement", percent(pair.observed), "before allowing for chance"),
                Figure("The paper's κ", figure(pair.paper_kappa, 3), chance),
                Figure("Sentences", f"{pair.n:,}", "that both gave an aspect"),
            ]
        )
        st.text(pair.reading)
        layout.note(pair.left_out)
        self._differences(a, b)

    def _differences(self, a: str, b: str) -> None:
        pair = self.agreement.between(a, b)
        visible = pair.without(withheld := self.mask.withheld(pair))
        if len(visible.review_ids):
            left, right = _columns()
            with left:
                layout.section("Where they differ", reading.commonest_mix_up(visible.confusion().rows(), self._names))
                charts.confusion(visible, self._names, a, b)
            with right:
                self._aspects(visible)
        self._withheld(withheld, "pair")

    def _aspects(self, visible: Agreement) -> None:
        if visible.sentences:
            kappas = visible.by_aspect().rows()
            layout.section("κ for each aspect", reading.hardest_aspect(kappas, self._names))
            charts.by_aspect(kappas, self._names)

    def _withheld(self, review_ids: pl.Series, key: str) -> None:
        if len(review_ids):
            note = f"Charts of aspects leave out {count(len(review_ids), 'review')} that you have yet to label blind."
            offer_reveal(self.project, review_ids, note, key)


def _people(standing: pl.DataFrame) -> None:
    layout.section("Each person", "Against the others, lowest first.")
    standing = standing.sort(pl.col("sentences") < reading.FEW, "kappa", nulls_last=True)
    grades = [grade(kappa) if sentences >= reading.FEW else "too few" for _, sentences, kappa in standing.rows()]
    table = standing.select(Annotator="annotator", κ="kappa", Reading=pl.Series(grades), Sentences="sentences")
    formats = {
        "κ": st.column_config.NumberColumn(format="%.2f"),
        "Sentences": st.column_config.NumberColumn(format="localized"),
    }
    st.dataframe(table, hide_index=True, column_config=formats, height=38 + 35 * min(len(table), 10))


def _columns() -> list[st.delta_generator.DeltaGenerator]:
    return list(st.columns([3, 2], gap="large"))
