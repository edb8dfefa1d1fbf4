"""How good the model in use is, on reviews that it had not seen."""

import polars as pl
import streamlit as st

from annotations.agreement import figure, summarise
from lager_core import Project
from lager_core.evaluation.aspect_metrics import confusion
from lager_core.explore.colours import ACCENT
from lager_core.project import scoring
from lager_core.project.scoring import Score
from lager_core.project.versions import Version
from lager_core.wording import count
from pages._ui import charts, layout
from pages._ui.jobs import show_job
from pages._ui.layout import Figure
from pages._ui.train.sentences import show_sentences

_WORTH_DOUBLING = 0.01  # of accuracy


def headline(project: Project, version: Version) -> pl.DataFrame | None:
    """Returns the judged sentences, if there are enough to go by."""
    judged = scoring.judged(project, version)
    if judged is None:
        show_job(project, scoring.JOB)
        return None
    if not (score := Score.of(judged)).enough:
        return None
    low, high = score.accuracy_interval
    spread = (
        "Likely {:.2f} to {:.2f}".format(*score.kappa_interval) if score.kappa_interval else "Agreement beyond chance"
    )
    people = summarise(project.annotations)
    between = f"On {people.sentences:,} shared sentences" if people.sentences else "Needs a second annotator"
    layout.figures(
        [
            Figure(
                "Accuracy", f"{score.accuracy:.1%}", f"{low:.0%} to {high:.0%}, on {score.reviews:,} unseen reviews"
            ),
            _change(project, version, judged),
            Figure("κ, model and people", figure(score.kappa), spread),
            Figure("κ, between people", figure(people.cohen_kappa) if people.sentences else "–", between),
        ]
    )
    return judged


def by_aspect(project: Project, version: Version, judged: pl.DataFrame | None) -> None:
    if judged is None:
        return _unscored(project, version)
    ids, names = version.aspect_ids, project.aspects.names()
    columns = (judged[name].replace_strict(ids, range(len(ids))).to_numpy() for name in ("truth", "predicted"))
    counts = confusion(next(columns), next(columns), len(ids))
    left, right = st.columns([6, 5], gap="large")
    with left:
        layout.section("Where it goes wrong", "Choose a cell to read its sentences.")
        cell = charts.confusion(counts, [names[id] for id in ids], "People said", "The model said", key="confusion")
    with right:
        if cell and max(cell) < len(ids):
            truth, predicted = (ids[place] for place in cell)
            layout.section(f"People said {names[truth]}, the model {names[predicted]}", "The surest first.")
            rows = judged.filter(truth=truth, predicted=predicted).sort("confidence", descending=True)
            return show_sentences(project, rows.with_columns(aspect_id="truth"), names, "cell")
        layout.section("Each aspect", "Precision: right when it says so. Recall: found when it is there.")
        right_answers = pl.Series(counts.diagonal())
        table = {
            "Aspect": [names[id] for id in ids],
            "Precision": (right_answers / pl.Series(counts.sum(axis=0))).fill_nan(None),
            "Recall": (right_answers / pl.Series(counts.sum(axis=1))).fill_nan(None),
            "Sentences": counts.sum(axis=1),
        }
        bar = st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1, width=105)
        bars = {"Precision": bar, "Recall": bar}
        st.dataframe(pl.DataFrame(table), hide_index=True, column_config=bars, height="content", placeholder="–")
    return None


def curve(project: Project, version: Version, judged: pl.DataFrame | None) -> None:
    if judged is None:
        return _unscored(project, version)
    from pages._ui.plotting import alt

    points = scoring.learning_curve(version, judged)
    if len(points) < 2:
        return layout.empty("This model ignores labels", "Choose one that learns from them to see what they bring.")
    half, whole = points.tail(2).iter_rows(named=True)
    gain = whole["accuracy"] - half["accuracy"]
    layout.section(
        "Yes: labels are still paying off" if gain >= _WORTH_DOUBLING else "More of the same will add little",
        f"Going from {half['reviews']:,} to {whole['reviews']:,} labelled reviews changed accuracy by "
        f"{100 * gain:+.1f} points. "
        + (
            "Doubling again tends to bring a little less."
            if gain >= _WORTH_DOUBLING
            else "Check doubtful labels instead."
        ),
    )
    base = alt.Chart(points).encode(alt.X("reviews:Q", title="Labelled reviews").axis(tickMinStep=1, tickCount=8))
    band = base.mark_area(color=ACCENT, opacity=0.15).encode(alt.Y("low:Q", title="Accuracy"), y2="high:Q")
    line = base.mark_line(color=ACCENT, point=alt.OverlayMarkDef(color=ACCENT, size=60)).encode(
        alt.Y("accuracy:Q", title="Accuracy").scale(zero=False).axis(format="%", tickCount=5),
        tooltip=["reviews:Q", alt.Tooltip("accuracy:Q", format=".1%")],
    )
    st.altair_chart((band + line).properties(height=260), width="stretch", alt="Accuracy against labelled reviews")
    return None


def _change(project: Project, version: Version, judged: pl.DataFrame) -> Figure:
    before = scoring.previous(project, version)
    gain = scoring.gain_over(before, judged) if before else None
    if before is None or gain is None:
        return Figure("Change", "–", "No earlier version to compare")
    points, low, high = (100 * value for value in gain)
    verdict = "Better" if low > 0 else "Worse" if high < 0 else "Within noise"
    return Figure(f"Since version {before.number}", f"{points:+.1f} pts", f"{verdict}: {low:+.1f} to {high:+.1f}")


def _unscored(project: Project, version: Version) -> None:
    if (judged := scoring.judged(project, version)) is not None:
        score = Score.of(judged)
        text = (
            f"A score takes {scoring.FEWEST_SENTENCES} sentences in {scoring.FEWEST_REVIEWS} reviews, labelled blind. "
            f"This version had {score.sentences:,} in {count(score.reviews, 'review')}. Label more, then retrain."
        )
        layout.empty("Too few blind labels for a score", text, "label")
    elif scoring.is_scoring(project):
        layout.empty("The score is on its way", "The model is in use already, so you can keep labelling.", "label")
    else:
        st.button("Score this version", on_click=scoring.start_scoring, args=(project, True))
