"""A preview of a file as reviews, with everything that was guessed open to correction."""

from dataclasses import replace
from typing import Any

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lager_core import Project
from lager_core.corpus.batch import EXTRA, RATING
from lager_core.corpus.intake import columns, dates, language, stars
from lager_core.corpus.intake.survey import Survey
from lager_core.corpus.intake.topics import TOPICS, suggest_aspects
from lager_core.errors import LagerError
from lager_core.project.importing import Choices, Plan, plan_import, preview
from lager_core.wording import count
from pages._ui import layout
from pages._ui.text import literal

_NONE = ""
_SCALES = ["1-5", "1-5/0.5", "0-5", "1-7", "1-10", "0-10", "0-100"]
_WIDTHS = [2, 3, 2, 4]
_SHOWN = 100  # reviews


def show(project: Project | None, survey: Survey) -> Choices | None:
    """The choices on screen, or None while they make no import."""
    roles, aspects, table, details = st.container(), st.container(), st.container(), st.container()
    with roles:
        choices, guess = _roles(project, survey)
    if guess is None:
        table.info("Choose the column that holds the reviews' text.")
        return None
    with aspects:
        choices = _aspects(project, survey, choices, guess)
    try:
        with details.expander("Ratings, scales and seed words"), st.container(key="upload-details"):
            choices = _details(project, survey, choices)
        plan = plan_import(project, survey, choices).checked()
    except LagerError as error:
        table.error(literal(str(error)))
        return None
    with table:
        _table(survey, plan)
    return choices if plan.aspects else None


def _roles(project: Project | None, survey: Survey) -> tuple[Choices, Plan | None]:
    try:
        guess = plan_import(project, survey, Choices())
    except LagerError:  # no column looks like text
        guess = None
    guessed = {role: getattr(guess.layout, role) if guess else None for role in ("text", "id", "item")}
    guessed["date"] = (guess.layout.date if guess else None) or columns.date_column(survey)
    places = iter(st.columns(5))
    chosen = {role: _column(next(places), survey, column, label=role.title()) for role, column in guessed.items()}
    if not chosen["text"]:
        return Choices(), None
    choices = Choices(**chosen)  # type: ignore[arg-type]
    guess = plan_import(project, survey, choices)
    codes = list(dict.fromkeys([*language.NAMES, guess.language]))
    code = next(places).selectbox("Language", codes, codes.index(guess.language), lambda c: language.NAMES.get(c, c))
    return replace(choices, language=code, day_first=_day_first(survey, chosen["date"])), guess


def _column(place: DeltaGenerator, survey: Survey, guess: str | None, **widget: Any) -> str:
    options = [_NONE, *survey.columns]
    return place.selectbox(
        options=options, index=options.index(guess or _NONE), format_func=lambda name: name or "None", **widget
    )


def _day_first(survey: Survey, column: str) -> bool | None:
    if not column or dates.is_day_first(survey.commonest(column)) is not None:
        return None
    question = f"Which comes first in dates such as {literal(survey.examples(column)[0])}?"
    answer = st.radio(question, ["The day", "The month"], None, horizontal=True, key="upload-day-first")
    return None if answer is None else answer == "The day"


def _aspects(project: Project | None, survey: Survey, choices: Choices, guess: Plan) -> Choices:
    present = [aspect.name for aspect in project.aspects.active()] if project else []
    ideas = {} if present or len(guess.aspects) > 1 else suggest_aspects(survey.examples(guess.layout.text))
    offered = dict.fromkeys([*ideas, *guess.aspects, *columns.rated_aspects(survey, guess.layout.used), *TOPICS])
    label = "Aspects: what a sentence can be about" + " (suggested by the texts)" * bool(ideas)
    chosen = st.multiselect(
        literal(f"New aspects, beside {', '.join(present)}") if present else label,
        [name for name in offered if name not in present],
        [] if present else list(dict.fromkeys([*ideas, *guess.aspects])),
        accept_new_options=True,
        placeholder="Type an aspect and press Enter",
        select_all=False,
    )
    if len(chosen) < 2 and not present:
        layout.note("Type the topics that you care about into this field, such as price or service.")
    return replace(choices, aspects=chosen, seed_words={name: ideas[name] for name in chosen if name in ideas})


def _details(project: Project | None, survey: Survey, choices: Choices) -> Choices:
    """One row for each aspect, and one for the overall rating if it is no aspect."""
    plan = plan_import(project, survey, choices)
    ratings, scales, seed_words = {}, {}, {}
    for place, heading in zip(st.columns(_WIDTHS), ["Aspect", "Rated in", "Scale", "Words that mark it"], strict=True):
        place.caption(heading)
    for aspect in dict.fromkeys([*plan.aspects, *plan.layout.ratings, plan.overall]):
        name, column, scale, seeds = st.columns(_WIDTHS, vertical_alignment="center")
        name.text(aspect)
        guessed = plan.layout.ratings.get(aspect)
        ratings[aspect] = _column(column, survey, guessed.name if guessed else None, **_cell("Rating column", aspect))
        kept = guessed and guessed.name == ratings[aspect] and guessed.scale
        found = kept or stars.guess_scale(survey.values.get(ratings[aspect], {})) or "None"
        scales[aspect] = scale.selectbox(
            options=_SCALES, index=None, placeholder=str(found), accept_new_options=True, **_cell("Scale", aspect)
        )
        if aspect in plan.aspects:
            words = ", ".join(plan.seed_words.get(aspect, []))
            seed_words[aspect] = seeds.text_input(value=words, **_cell("Seed words", aspect)).split(",")
    stated = {aspect: scale for aspect, scale in scales.items() if scale}
    return replace(choices, ratings=ratings, scales=stated, seed_words=seed_words)


def _cell(what: str, aspect: str) -> dict[str, Any]:
    """A widget under a heading: its label is for screen readers."""
    return {"label": f"{what} of {literal(aspect)}", "key": f"upload-{what}-{aspect}", "label_visibility": "collapsed"}


def _table(survey: Survey, plan: Plan) -> None:
    reviews, problems = preview(survey, plan)
    shown = [column for column in reviews.head(_SHOWN) if column.count() or column.name.startswith(RATING)]
    shown.sort(key=lambda column: (column.name != "text", not column.name.startswith(RATING)))
    config = {column.name: st.column_config.Column(column.name.removeprefix(EXTRA)) for column in shown}
    config["text"] = st.column_config.Column("text", width=380)
    for aspect, column in plan.layout.ratings.items():
        label = f"{aspect} {column.stored_scale.low:g}–{column.stored_scale.high:g}"
        config[RATING + aspect] = st.column_config.NumberColumn(label, help=literal(f"{column.name}: {column.scale}"))
    height = 213 if len(problems) or plan.rare_highs else 248
    st.dataframe(pl.DataFrame(shown), column_config=config, hide_index=True, height=height, placeholder="")
    for aspect, high in plan.rare_highs.items():
        _offer_five_stars(aspect, high)
    if not plan.layout.ratings:
        layout.note("No ratings were found. Lager works without them, but cannot tell praise from blame.")
    if len(problems):
        row, problem = problems.row(0)
        among = f"Problems in {len(problems):,} of the first {count(len(survey.sample), 'row')}"
        st.warning(literal(f"{among}. Row {row}: {problem} You can download all such rows after the import."))


def _offer_five_stars(aspect: str, high: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(
            f"Is {literal(aspect)} on two scales? It goes up to 10, but is above 5 in only {count(high, 'review')}. "
            "On 1–5, those would be unrated."
        )
        choice = {_cell("Scale", aspect)["key"]: "1-5"}
        st.button("Read it as 1–5", key=f"upload-five-{aspect}", on_click=st.session_state.update, args=(choice,))
