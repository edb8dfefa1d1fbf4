"""The drawer that a word in a lexicon opens."""

import streamlit as st

from lager_core.explore import query
from lager_core.explore.markup import macros
from lager_core.project import jobs, retraining
from lager_core.project.exploring import excerpts, lexicons
from lager_core.project.exploring.explorer import Explorer
from pages._ui import exploring, layout, session, url, view
from pages._ui.text import literal

_UNTRAINED = "words-changed"  # since the last retrain from here


def show_word(explorer: Explorer, word: str) -> None:
    drawer = st.dialog(literal(f"“{word}”"), position="right", on_dismiss=lambda: url.change(word=None, star=None))
    drawer(_contents)(explorer, word)


def _contents(explorer: Explorer, word: str) -> None:
    aspect_id = exploring.chosen_aspect(explorer, explorer.modelled)
    stars = {f"{star:g}": star for star in explorer.lexicon.stars[explorer.modelled.index(aspect_id)]}
    star = stars.get(url.value("star"))
    if session.viewer().is_lead:
        _actions(explorer, aspect_id, word)
    if usage := lexicons.usage(explorer, word):
        layout.note("How many times more often each aspect uses it, in all and at each star.")
        view.show(macros("lexicons").usage(usage, explorer.names, url.here), "usage")
    else:
        layout.note("It is too rare or too common to have been weighed.")

    layout.section("In people's words", explorer.names[aspect_id] + (f", {star:g} ★" if star is not None else ""))
    if exploring.ready(explorer, Explorer.has_digests):
        examples = excerpts.examples(explorer, word, aspect_id, star)
        view.show(macros("reviews").quotes(examples, explorer.names, [query.phrase(word)], with_item=True), "examples")


def _actions(explorer: Explorer, aspect_id: int, word: str) -> None:
    project, name = explorer.project, literal(explorer.names[aspect_id])
    is_seed, is_banned = lexicons.is_seed(project, aspect_id, word), word in project.settings.banned_words
    with st.container(horizontal=True):
        seeding = f"Unseed from {name}" if is_seed else f"Make a seed word for {name}"
        if st.button(seeding, help="A seed word tells the model that its sentences are about this aspect."):
            lexicons.set_seed(project, aspect_id, word, not is_seed)
            _rerun(untrained=True)
        banning = "Lift the ban" if is_banned else "Ban"
        if st.button(banning, help="A banned word leaves the lexicons now, and the model when you retrain."):
            lexicons.set_banned(project, word, not is_banned)
            _rerun(untrained=True)
        training = jobs.is_running(project, retraining.JOB)
        if st.session_state.get(_UNTRAINED) and st.button("Retrain", type="primary", disabled=training):
            retraining.start(project)
            url.change(word=None, star=None)
            _rerun(untrained=False)


def _rerun(untrained: bool) -> None:
    """The whole page, so that the clouds behind the drawer change too."""
    st.session_state[_UNTRAINED] = untrained
    st.rerun()
