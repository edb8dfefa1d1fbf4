from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from annotations.plan import Plan

ROOT = Path(__file__).parents[2]


@pytest.fixture
def open_view(sample_project, monkeypatch):
    monkeypatch.setenv("LAGER_FOLDER", str(sample_project.folder))
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)  # a page run alone has no others to link to

    def open_view(name):
        app = AppTest.from_file(ROOT / "pages" / "team.py", default_timeout=60)
        app.query_params["view"] = name
        assert not app.run().exception
        return app

    return open_view


def click(app, label, index=0):
    [button for button in app.button if button.label.startswith(label)][index].click().run()
    assert not app.exception


def test_a_person_is_excluded(open_view, sample_project):
    click(app := open_view("People"), "Exclude from training")
    [name] = sample_project.annotations.people.excluded()
    assert app.dataframe[0].value.set_index("annotator")["status"][name] == "Excluded"


def test_the_plan_is_saved_and_a_second_look_queued(open_view, sample_project):
    app = open_view("Assignment")
    for field, value in zip(app.number_input, (35, 3, 20), strict=True):
        field.set_value(value)
    click(app, "Save")
    assert sample_project.annotations.plan == Plan(share=0.35, copies=3, retrain_every=20)
    app.multiselect[0].set_value([1]).run()
    click(app, "Queue")
    asked = sample_project.labels.current().filter(aspect_id=1).n_unique(["review_id", "annotator"])
    assert sample_project.annotations.requests.waiting() == asked > 0


def test_gold_is_marked_and_a_test_required(open_view, sample_project):
    click(app := open_view("Gold"), "Mark ten more")
    app.toggle[0].set_value(True)
    click(app, "Save", -1)
    assert (len(sample_project.annotations.gold.authors()), sample_project.annotations.plan.pass_mark) == (10, 0.7)


def test_a_flag_is_resolved(open_view, sample_project):
    sample_project.annotations.flags.add("ann", sample_project.corpus.ids[0], 0, 5, "Why?", 1.0)
    app = open_view("Flags")
    assert app.text[0].value == sample_project.corpus.read(["text"])["text"][0][:5].strip()
    click(app, "Resolve")
    assert sample_project.annotations.flags.unresolved() == []
