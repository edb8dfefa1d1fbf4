import json

import polars as pl
import pytest

from lager_core import LagerError, Project
from lager_core.corpus.tables import read_table
from lager_core.project import training
from lager_core.project.importing import import_reviews
from lager_core.project.prediction import predict, write_predictions

NEW = pl.DataFrame({"id": ["007", "b", "c"], "text": ["💩Hazy amber head. =Smells of pine.", "", "Thin body."]})


def test_json_lines_have_the_documented_keys(sample_project, tmp_path):
    assert write_predictions(sample_project, tmp_path / "out.jsonl", NEW) == 3
    first, blank, _ = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert first["id"] == "007"
    assert [(s["start"], s["end"], s["aspect"]) for s in first["sentences"]] == [(0, 17, "look"), (18, 34, "smell")]
    for sentence in first["sentences"]:
        assert sum(sentence["probabilities"].values()) == pytest.approx(1, abs=1e-5)
        assert max(sentence["probabilities"], key=sentence["probabilities"].get) == sentence["aspect"]
    assert first["summary"] == {"look": 0, "smell": 1, "feel": None, "taste": None, "overall": None}
    assert (blank["sentences"], set(blank["summary"].values())) == ([], {None})


def test_a_csv_has_a_row_for_each_sentence_and_no_formula(sample_project, tmp_path):
    write_predictions(sample_project, tmp_path / "out.csv", NEW)
    assert "'=Smells of pine." in (tmp_path / "out.csv").read_text("utf-8")
    table = read_table(tmp_path / "out.csv")
    assert table["id"].to_list() == ["007", "007", "b", "c"]
    assert table.select("text", "aspect").row(1) == ("=Smells of pine.", "smell")


def test_parquet_holds_what_the_api_returns(sample_project, tmp_path):
    write_predictions(sample_project, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").equals(predict(sample_project))


def test_given_ratings_are_kept_and_filled_ones_are_marked(sample_project):
    training.train(sample_project, "ratings")
    review = predict(sample_project, NEW.with_columns(look=1.5, overall=4.0)).row(0, named=True)
    assert (review["ratings"]["look"], review["expected_ratings"]["look"]) == (1.5, 1.5)
    assert review["ratings"]["smell"] in sample_project.settings.scales[2].levels
    assert review["predicted"] == {"look": False, "smell": True, "feel": True, "taste": True, "overall": False}


def test_mistakes_are_named(tmp_path):
    import_reviews(tmp_path / "p", NEW, aspects=["look"])
    with pytest.raises(LagerError, match="no model yet"):
        predict(Project(tmp_path / "p"))
    with pytest.raises(LagerError, match=r"cannot write out\.txt"):
        write_predictions(Project(tmp_path / "p"), tmp_path / "out.txt")
