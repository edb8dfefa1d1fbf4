import json

import numpy as np
import polars as pl
import pytest

from annotations.labels import Label
from lager_core import LagerError, Project
from lager_core.cli import main
from lager_core.corpus.batch import sentence_rows
from lager_core.project import comparison, learner, scoring, training, versions
from lager_core.project.changes import changes
from lager_core.project.importing import import_reviews
from lager_core.project.material import Material
from lager_core.project.prediction import predict
from lager_core.project.teaching import most_instructive


def label_again(project, aspect_ids, mode="blind"):
    """Replace every label with one person's."""
    old = project.annotations.for_training()
    project.labels.erase(old["review_id"].unique())
    spans = old.select("review_id", "start", "end").rows()
    project.labels.append(Label("ann", *span, int(id), mode) for span, id in zip(spans, aspect_ids(old), strict=True))


@pytest.mark.parametrize("model", ["context", "paper"])
def test_the_same_data_and_seed_give_the_same_model_with_or_without_the_cache(sample_project, model, tmp_path):
    first = training.train(sample_project, model=model, restarts=1)
    sample_project.cache.rename(tmp_path / "away")
    second = training.retrain(sample_project)
    with np.load(first.folder / "model.npz") as one, np.load(second.folder / "model.npz") as other:
        assert all(np.array_equal(one[name], other[name]) for name in one)


def test_retraining_does_not_read_the_corpus_again(sample_project, monkeypatch):
    monkeypatch.setattr(learner, "learn_meaning", None)
    monkeypatch.setattr(learner, "learn_base", None)
    span = sentence_rows(sample_project.corpus.read(positions=np.array([399]))).row(0)
    sample_project.labels.append([Label("ann", *span, 1), Label("ann", *span, 2)])
    assert training.new_labels(sample_project) == 1
    assert training.train(sample_project).number == 2
    assert training.new_labels(sample_project) == 0


def test_rolling_back_restores_the_answers(sample_project):
    before = predict(sample_project)
    training.train(sample_project, mode="unsupervised")
    assert not predict(sample_project).equals(before)
    sample_project.versions.use("aspects", 1)
    assert predict(sample_project).equals(before)


def test_old_versions_are_pruned(sample_project, monkeypatch):
    monkeypatch.setattr(versions, "KEPT", 2)
    for _ in range(3):
        training.train(sample_project, mode="unsupervised")
    assert [version.number for version in sample_project.versions.all()] == [3, 4]
    assert len(list((sample_project.folder / "models" / "aspects").iterdir())) == 2


def test_a_failed_run_leaves_the_old_model(sample_project):
    label_again(sample_project, lambda old: [0] * len(old))
    with pytest.raises(LagerError, match="needs labels"):
        training.train(sample_project, model="paper", mode="supervised")
    assert sample_project.versions.current().number == 1


def test_the_score_falls_to_chance_on_shuffled_labels(sample_project):
    scoring.score(sample_project)
    assert scoring.current_score(sample_project).kappa > 0.5
    label_again(sample_project, lambda old: np.random.default_rng(0).permutation(old["aspect_id"]))
    version = training.train(sample_project)
    scoring.score(sample_project)
    assert abs(scoring.current_score(sample_project).kappa) < 0.12
    judged = scoring.judged(sample_project, version)
    assert scoring.learning_curve(version, judged)["accuracy"].max() < 0.4


def test_a_new_version_is_compared_with_the_last_on_the_same_sentences(sample_project):
    old = training.train(sample_project, mode="unsupervised")
    new = training.train(sample_project)
    scoring.score(sample_project)
    before, after = (scoring.judged(sample_project, version) for version in (old, new))
    gain, low, high = scoring.gain_over(old, after)
    assert gain == pytest.approx(scoring.Score.of(after).accuracy - scoring.Score.of(before).accuracy)
    assert low < gain < high
    assert len(changes(sample_project, old, new).switched)
    assert changes(sample_project, sample_project.versions.all()[0], new).switched.is_empty()


def test_only_blind_labels_score(sample_project):
    label_again(sample_project, lambda old: old["aspect_id"], mode="suggested")
    training.train(sample_project)
    scoring.score(sample_project)
    score = scoring.current_score(sample_project)
    assert (score.sentences, score.enough) == (0, False)
    assert len(scoring.held_out(sample_project)) > 100
    with pytest.raises(LagerError, match="There are 0"):
        comparison.compare(sample_project)


def test_evaluate_compares_every_model_and_baseline(sample_project, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["evaluate", str(sample_project.folder), "--json", "--folds", "2"])
    result = json.loads(capsys.readouterr().out)
    accuracy = {(row["model"], row["mode"]): row["accuracy"] for row in result["models"]}
    assert len(accuracy) == 10
    assert accuracy["context", "semi"] > accuracy["svm", "supervised"] > accuracy["majority", "supervised"]
    assert comparison.last(sample_project) == result
    assert len(comparison.as_lines(result)) == 12


def test_a_sentences_own_rating_replaces_its_reviews(sample_project):
    spans = sentence_rows(sample_project.corpus.read(positions=np.array([0]))).head(3).rows()
    sample_project.labels.erase(sample_project.corpus.ids)
    sample_project.labels.append(Label("ann", *span, 1, rating=r) for span, r in zip(spans, [-1, 1, 0], strict=True))
    assert Material.of(sample_project).labelled.sentiment[:3].tolist() == [[0] * 5, [1] * 5, [0.5] * 5]


def test_the_most_instructive_reviews_are_those_in_doubt(sample_project):
    chosen = most_instructive(sample_project, np.arange(100, 300), 20)
    confidence = pl.element().struct["probabilities"].struct.unnest()
    doubt = predict(sample_project)["sentences"].list.eval(1 - pl.max_horizontal(confidence)).list.mean()
    assert len(set(chosen) & set(range(100, 300))) == 20
    assert doubt[chosen].mean() > 1.3 * doubt.mean()


@pytest.mark.parametrize("model", ["context", "paper"])
@pytest.mark.parametrize(
    ("texts", "aspects"),
    [(["Good."], ["food", "staff"]), (["...", "☺"], ["food"]), (["菜很好。服务差！", "Nice staff."], ["菜", "服务"])],
)
def test_the_smallest_projects_train(tmp_path, model, texts, aspects):
    import_reviews(tmp_path / "tiny", pl.DataFrame({"text": texts}), aspects=aspects)
    project = Project(tmp_path / "tiny")
    training.train(project, model=model)
    scoring.score(project)
    for sentence in predict(project)["sentences"].explode().drop_nulls():
        assert sum(sentence["probabilities"].values()) == pytest.approx(1, abs=1e-5)
