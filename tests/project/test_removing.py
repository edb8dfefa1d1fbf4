import polars as pl
import pytest

from annotations.labels import Label
from lager_core import LagerError, Project
from lager_core.project import labelling, removing
from lager_core.project.importing import import_reviews
from lager_core.project.training import train


def test_undoing_an_import_takes_its_labels_and_leaves_a_backup(sample_project):
    project, reviews, labels = sample_project, sample_project.corpus.read(), sample_project.labels.current()
    import_reviews(project, pl.DataFrame({"id": ["a", "b"], "text": ["Gold.", "Thin."]}))
    project.labels.append([Label("ann", "a", 0, 5, 1)])
    newest = removing.imports(project)[0]
    assert (newest.size, removing.labels_on(project, removing.reviews_of(project, newest.id))) == (2, 1)
    removing.undo_import(project, newest.id)
    assert project.corpus.read().equals(reviews) and project.labels.current().equals(labels)
    (backup,) = map(Project, project.folder.glob("backups/*"))
    assert (len(backup.corpus), len(backup.labels.current())) == (len(reviews) + 2, len(labels) + 1)
    with pytest.raises(LagerError, match="undone already"):
        removing.undo_import(project, newest.id)


def test_an_undone_import_does_not_bind_the_next(tmp_path):
    import_reviews(tmp_path, pl.DataFrame({"text": ["Good."], "stars": [4]}))
    removing.undo_import(project := Project(tmp_path), 1)
    import_reviews(project, pl.DataFrame({"text": ["Good."], "stars": [8]}))
    assert [scale.high for scale in project.settings.scales.values()] == [10]


def test_deleting_a_review_leaves_the_others_as_they_were(sample_project):
    project, reviews, labels = sample_project, sample_project.corpus.read(), sample_project.labels.current()
    id = labels["review_id"][0]
    removing.delete_reviews(project, [id])
    assert project.corpus.read().equals(reviews.filter(pl.col("id") != id))
    assert project.labels.current().equals(labels.filter(pl.col("review_id") != id))
    (shard,) = project.corpus.shards
    assert shard.tokens().n_reviews == shard.size and list(project.folder.glob("reviews/*")) == [shard.path]
    with pytest.raises(LagerError, match="no review"):
        removing.delete_reviews(project, [id])


def test_reviews_and_labels_go_together_or_not_at_all(sample_project, monkeypatch):
    reviews = sample_project.corpus.read()
    monkeypatch.setattr(sample_project.labels, "erase", lambda ids: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        removing.delete_reviews(sample_project, reviews["id"][:1])
    assert sample_project.corpus.read().equals(reviews)


def test_a_scale_and_its_models_go_with_the_last_rating_on_it(tmp_path):
    import_reviews(tmp_path, pl.DataFrame({"text": ["Unrated."]}))
    import_reviews(project := Project(tmp_path), pl.DataFrame({"text": ["Good.", "Bad."] * 30, "stars": [9, 2] * 30}))
    train(project, "stars")
    removing.delete_reviews(project, project.corpus.ids[-1])
    assert project.versions.current("stars")
    removing.undo_import(project, 2)
    import_reviews(project, pl.DataFrame({"text": ["Good."], "stars": [5]}))
    assert [scale.high for scale in project.settings.scales.values()] == [5]
    assert project.versions.current("stars") is None


def test_a_labeller_that_is_left_open_outlives_the_last_review(sample_project):
    assert labelling.desk(sample_project, "ann", {})["held"]
    removing.undo_import(sample_project, 1)
    assert labelling.desk(sample_project, "ann", {})["held"] == []
