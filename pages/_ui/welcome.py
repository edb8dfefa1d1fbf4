"""The first screen: what Lager is, and three ways to start."""

import base64
from collections.abc import Callable
from pathlib import Path

import jinja2
import streamlit as st

from lager_core import Project
from lager_core.explore import markup
from lager_core.explore.colours import colour
from lager_core.project import cebab, jobs
from lager_core.project.sample import create_sample, train_models
from pages._ui import layout, session, upload, working
from pages._ui.aspects import edit_aspects

_HERE = Path(__file__).parent
_EXAMPLE = [
    ("look", 5, "Pours inky black under a towering tan head."),
    ("smell", 4, "Fresh coffee and cocoa fill the room."),
    ("taste", 4, "Rich molasses up front, then a long, roasty finish."),
    ("feel", 2, "Sadly it goes down thin and prickly."),
    ("overall", 4, "I would still buy it again."),
]


def show(project: Project | None) -> None:
    """With a project that has no reviews, only the upload."""
    if project:
        layout.header("Data", "This project has no reviews yet.", project)
        upload.card("Add your reviews")
        if project.aspects.all():
            edit_aspects(project)
        return
    layout.style()
    st.html(_hero())
    with st.container(key="welcome"):
        own, sample, real = st.columns([2, 1, 1])
    with own:
        upload.card("Start with your reviews")
    with sample, st.container(key="card-sample", height="stretch"):
        layout.section("Look around first", "Synthetic beer reviews, with simulated labels and a trained model.")
        open_sample = st.button("Open the sample", width="stretch")
    with real, st.container(key="card-cebab", height="stretch"):
        layout.section("Try real reviews", "2,299 restaurant reviews from CEBaB (Abraham et al. 2022, CC BY 4.0).")
        open_cebab = st.button("Download CEBaB", width="stretch", help=f"2 MB, from {cebab.HOME}")
    with st.container(key="privacy"):
        layout.note("Your reviews and labels stay on the computer that runs Lager.")
    if open_sample:
        _start("Synthetic beers", _sample, "overview")
    if open_cebab:
        _start("CEBaB restaurants", cebab.create_cebab, "label")


def _sample(folder: Path) -> None:
    """The first page needs only the aspect model."""
    jobs.start(create_sample(folder, tasks=["aspects"]), "sample", train_models, tasks=["ratings", "stars"])


def _start(name: str, create: Callable[[Path], object], page: str) -> None:
    folder = upload.new_folder(name, may_exist=True)
    if not Project.exists(folder) or not len(Project(folder).corpus):
        with working.shown():
            create(folder)
    session.open_project(folder)
    st.switch_page(f"pages/{page}.py")


def _hero() -> str:
    text = " ".join(sentence for _, _, sentence in _EXAMPLE)
    names = {id: name for id, (name, _, _) in enumerate(_EXAMPLE, 1)}
    sentences = [
        markup.Sentence(text.index(sentence), text.index(sentence) + len(sentence), id)
        for id, (_, _, sentence) in enumerate(_EXAMPLE, 1)
    ]
    return jinja2.Template((_HERE / "welcome.html").read_text("utf-8"), autoescape=True).render(
        icon=base64.b64encode((_HERE / "icon.svg").read_bytes()).decode(),
        review=markup.review(text, sentences, names),
        ratings=[(name, colour(id), stars) for id, (name, stars, _) in enumerate(_EXAMPLE, 1)],
    )
