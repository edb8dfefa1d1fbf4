"""The Data page's section for adding, describing, renaming, merging and retiring aspects."""

import re
from collections.abc import Callable

import streamlit as st

from annotations.aspects import MAX_NAME, Aspect
from lager_core import LagerError, Project
from lager_core.project import aspect_edits
from lager_core.wording import count
from pages._ui import layout
from pages._ui.text import literal


def edit_aspects(project: Project) -> None:
    counts = dict(project.labels.current()["aspect_id"].value_counts().rows())
    for aspect in project.aspects.active():
        with _row(aspect, _summary(project, aspect, counts.get(aspect.id, 0))):
            if st.button("Edit", key=f"edit-aspect-{aspect.id}"):
                _edit(project, aspect)
            if st.button("Merge or retire", key=f"remove-aspect-{aspect.id}", type="tertiary"):
                _remove(project, aspect, counts.get(aspect.id, 0))
    names = project.aspects.names()
    for aspect in project.aspects.all():
        if aspect.retired:
            fate = f"Merged into {names[aspect.merged_into]}" if aspect.merged_into else "Not used for labelling"
            with _row(aspect, fate):
                restoring = st.button("Use again", key=f"restore-aspect-{aspect.id}", type="tertiary")
            if restoring:
                _apply(aspect_edits.restore, project, aspect.id)
    if st.button("Add an aspect", icon=":material/add:"):
        _add(project)


def _row(aspect: Aspect, summary: str) -> st.delta_generator.DeltaGenerator:
    """Draws the aspect, and returns the place for its buttons."""
    name, about, buttons = st.columns([2, 7, 3], vertical_alignment="center")
    with name:
        layout.chips({aspect.id: aspect.name})
    with about:
        layout.note(summary)
    return buttons.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")


def _summary(project: Project, aspect: Aspect, labels: int) -> str:
    scale = project.settings.scales.get(aspect.id)
    parts = [count(labels, "label"), f"rated {scale}" if scale else "unrated"]
    parts += [f"seed words: {', '.join(aspect.seed_words)}"] if aspect.seed_words else []
    return " · ".join([*parts, aspect.description or "no description yet"])


@st.dialog("Add an aspect")
def _add(project: Project) -> None:
    _form(project, None)
    layout.note("Reviews that are already labelled can be queued again on the Team page.")


@st.dialog("Edit aspect")
def _edit(project: Project, aspect: Aspect) -> None:
    _form(project, aspect)


def _form(project: Project, aspect: Aspect | None) -> None:
    shown = aspect or Aspect(0, "")
    with st.form("aspect", border=False):
        name = st.text_input("Name", shown.name, max_chars=MAX_NAME, help="Labels and ratings follow a new name.")
        description = st.text_area("Description for annotators", shown.description, height=68)
        examples = st.text_area("Example sentences, one on each line", "\n".join(shown.examples), height=96)
        seeds = st.text_input("Seed words, with commas between", ", ".join(shown.seed_words))
        saving = st.form_submit_button("Save", type="primary")

    def save() -> None:
        with project.database.transaction():
            aspect_id = (aspect or project.aspects.add(name)).id
            project.aspects.rename(aspect_id, name)
            project.aspects.describe(aspect_id, description, examples.splitlines())
            project.aspects.set_seed_words(aspect_id, re.split("[,，、]", seeds))

    if saving:
        _apply(save)


@st.dialog("Merge or retire")
def _remove(project: Project, aspect: Aspect, labels: int) -> None:
    others = {other.id: f"Merge into {other.name}" for other in project.aspects.active() if other != aspect}
    choices = {0: "Retire it"} | others
    into = st.selectbox(literal(f"What should become of {aspect.name}?"), choices, format_func=choices.__getitem__)
    fate = "count as the other aspect's, in κ too" if into else "stay in κ and in exports, but no model learns them"
    layout.note(
        f"Its {labels:,} labels will {fate}. Its ratings are kept. Later aspects move up one key. "
        "Lager takes a backup first, and you can bring the aspect back."
    )
    if into and st.button("Merge", type="primary"):
        _apply(aspect_edits.merge, project, aspect.id, into)
    if not into and st.button("Retire", type="primary"):
        _apply(aspect_edits.retire, project, aspect.id)


def _apply(edit: Callable[..., None], *arguments: object) -> None:
    try:
        edit(*arguments)
    except (LagerError, OSError) as error:
        st.error(literal(str(error)))
    else:
        st.rerun()
