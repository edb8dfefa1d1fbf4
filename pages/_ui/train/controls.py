"""The Retrain button, and a lead's choice of what it trains."""

from dataclasses import asdict, replace

import streamlit as st

from lager_core import Project
from lager_core.project import jobs, retraining, training
from lager_core.project.recipe import MODELS, MODES
from lager_core.project.versions import Version
from lager_core.wording import count
from pages._ui import layout, session
from pages._ui.jobs import show_job
from pages._ui.text import literal


def show(project: Project, version: Version | None) -> None:
    new, busy = training.new_labels(project), jobs.is_running(project, retraining.JOB)
    verb = "Retrain" if version else "Train"
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"{verb} with {count(new, 'new label')}" if new else verb
        st.button(label, type="primary", disabled=busy, on_click=retraining.start, args=(project,))
        if session.viewer().is_lead and st.button("Model and seed words", disabled=busy, icon=":material/tune:"):
            _settings(project)
        if version:
            layout.note(f"In use: version {version.number}. {describe(version)}")
    show_job(project, retraining.JOB)


def describe(version: Version) -> str:
    facts = version.facts
    model, mode = MODELS[version.model], MODES[facts["recipe"]["mode"]].lower()
    labels = f": {count(facts['labels'], 'label')} in {count(facts['labelled_reviews'], 'review')}"
    text = f"{model}, {mode}{'' if facts['recipe']['mode'] == 'unsupervised' else labels}."
    return text + (
        " Trained without the pretrained encoder." if version.model == "context" and not facts["encoded"] else ""
    )


@st.dialog("Model and seed words", width="medium")
def _settings(project: Project) -> None:
    recipe, aspects = training.recipe_in_use(project), project.aspects.active()
    with st.form("recipe", border=False):
        left, right = st.columns(2)
        model = left.radio("Model", MODELS, list(MODELS).index(recipe.model), format_func=MODELS.__getitem__)
        mode = right.radio("Learn", MODES, list(MODES).index(recipe.mode), format_func=MODES.__getitem__)
        layout.note("Seed words tell the model where to start. An aspect's name is always one. Put commas between.")
        columns = st.columns(2)
        seeds = {
            aspect.id: columns[place % 2].text_input(literal(aspect.name), ", ".join(aspect.seed_words))
            for place, aspect in enumerate(aspects)
        }
        if not st.form_submit_button("Save and train", type="primary"):
            return
    for aspect_id, words in seeds.items():
        project.aspects.set_seed_words(aspect_id, words.split(","))
    jobs.start(project, retraining.JOB, training.train, **asdict(replace(recipe, model=model, mode=mode)))
    st.rerun()
