from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from lager_core import Project
from lager_core.project.importing import import_reviews
from lager_core.project.rating import survey
from lager_core.project.rating.comparison import compare_and_keep
from lager_core.project.rating.training import train_both
from lager_core.project.sample.generator import generate

PAGE = Path(__file__).parents[2] / "pages" / "ratings.py"
VIEWS = ["One review", "Errors", "Text against stars", "Aspects together", "Polarity", "Other models", "Download"]


@pytest.mark.parametrize("rated", [[], ["overall"], ["taste"], ["look", "overall"]])
def test_no_view_fails_whatever_is_rated(tmp_path, monkeypatch, rated):
    import_reviews(tmp_path / "p", generate(40)[0].select("text", *rated), aspects=["look", "taste", "overall"])
    monkeypatch.setenv("LAGER_FOLDER", str(tmp_path / "p"))
    monkeypatch.setattr("pages._ui.view.show", lambda html, key: None)  # a component, which needs a browser
    monkeypatch.setattr("streamlit.page_link", lambda *args, **options: None)
    project, app = Project(tmp_path / "p"), AppTest.from_file(PAGE, default_timeout=60)
    for trained in [False, True][: 1 + bool(rated)]:
        if trained:
            train_both(project)
        if trained and len(rated) == 1:
            compare_and_keep(project, "stars" if "overall" in rated else "ratings", folds=2)
        survey.survey(project)
        for view in VIEWS:
            app.query_params["view"] = view
            assert not app.run().exception, (view, trained)
            assert not rated or app.session_state["url-view"] == view
            assert [button.label for button in app.button][:1] == ["Retrain" if trained else "Train"][: len(rated)]
