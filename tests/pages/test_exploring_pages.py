"""Every page opens on every kind of project."""

from pathlib import Path
from urllib.parse import parse_qsl

import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

from lager_core import Project
from lager_core.project.exploring.report import report
from lager_core.project.importing import import_reviews
from lager_core.project.sample.generator import generate
from lager_core.project.training import train
from pages._ui import session

ROOT = Path(__file__).parents[2]
ADDRESSES = [
    "overview",
    "lexicons?word=head&star=4&form=Table",
    "lexicons?aspect=gone&word=zzz&star=x",
    "reviews?sentence=0",
    "reviews?aspect=look&stars=4&q=the&confidence=unsure&page=99",
    "reviews?review=gone&sentence=-1&item=gone&page=²&column=gone",
    "items?aspect=smell&versus=b&order=Worst",
    "items?find=nothing&item=gone",
]
REVIEWS = generate(60)[0].with_columns(item=pl.Series(["a", "b", None] * 20))
KINDS = {
    "no ratings": (REVIEWS.select("text", "item", "date"), ["look", "smell"], True),
    "an overall rating alone": (REVIEWS.select("text", "item", "date", "overall"), ["look", "smell"], True),
    "one aspect rated, no items": (REVIEWS.select("text", "look"), ["look", "smell"], True),
    "different scales": (REVIEWS.select("text", "item", "look", smell=pl.col("smell") * 2), ["look", "smell"], True),
    "one aspect, no model": (REVIEWS.select("text", "item", "overall"), ["overall"], False),
    "no aspects": (REVIEWS.select("text", "item"), [], False),
    "two tiny reviews": (pl.DataFrame({"text": ["Look!", "Smell."], "item": "a", "look": 4}), ["look", "smell"], True),
}


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # a page run alone has no others to link to

    def visit(project, address, is_lead=True):
        monkeypatch.setattr(session, "project", lambda: project)
        monkeypatch.setattr(session, "viewer", lambda: session.Viewer("ann", is_lead))
        page, _, query = address.partition("?")
        app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60)
        app.query_params.update(parse_qsl(query))
        assert not app.run().exception, address
        return app

    return visit


@pytest.mark.parametrize("kind", KINDS)
def test_no_kind_of_project_breaks_a_page_or_the_report(kind, visit, tmp_path):
    reviews, aspects, trained = KINDS[kind]
    import_reviews(tmp_path / "project", reviews, aspects=aspects)
    project = Project(tmp_path / "project")
    if trained:
        train(project)
    for address in ADDRESSES:
        visit(project, address)
    assert ">nan" not in report(project).lower()


def test_a_star_with_next_to_no_data_is_named_but_gets_no_cloud(tmp_path):
    import_reviews(tmp_path, REVIEWS.select("text", look=pl.lit(5)), aspects=["look", "smell"])
    train(project := Project(tmp_path))
    html = report(project)
    assert "Too little data for a cloud: 1 star (0 sentences)" in html
    assert "<h3>1 star</h3>" not in html


def test_only_a_lead_queues_results_or_changes_words(visit, sample_project):
    assert not visit(sample_project, "lexicons?word=head", is_lead=False).button
    assert not visit(sample_project, "reviews?q=head&labelled=not+labelled", is_lead=False).button
    app = visit(sample_project, "reviews?q=head&labelled=not+labelled")
    button = next(button for button in app.button if button.label.startswith("Queue"))
    button.click().run()
    assert button.label == f"Queue these {sample_project.annotations.requests.waiting()} for labelling"
