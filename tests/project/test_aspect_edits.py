import pytest
from polars.testing import assert_frame_equal

from annotations.agreement import summarise
from lager_core import LagerError, Project
from lager_core.project import aspect_edits
from lager_core.project.label_export import export_labels
from lager_core.project.label_import import import_labels
from lager_core.project.rating.training import current_segmenter
from lager_core.project.training import train

LOOK, SMELL, TASTE, FEEL, OVERALL = range(1, 6)


def pairs(project):
    return summarise(project.annotations).all_pairs()


def test_renaming_and_retiring_keep_labels_kappa_and_ratings(sample_project, tmp_path):
    project = sample_project
    before, log, reviews = pairs(project), project.labels.history(), project.corpus.read()
    export_labels(project, tmp_path / "old.csv")
    project.aspects.rename(SMELL, "Aroma")
    aspect_edits.retire(project, FEEL)
    assert [aspect.name for aspect in project.aspects.active()] == ["look", "Aroma", "taste", "overall"]
    assert import_labels(project, tmp_path / "old.csv").added == 0
    assert pairs(project) == before
    assert_frame_equal(project.labels.history(), log)
    assert_frame_equal(project.corpus.read(), reviews)
    assert train(project).aspect_ids == [LOOK, SMELL, TASTE, OVERALL]


def test_a_merge_counts_labels_as_one_and_can_be_taken_back(sample_project, tmp_path):
    project = sample_project
    (before,), log, aspects = pairs(project), project.labels.history(), project.aspects.all()
    mixed = summarise(project.annotations).confusion().rows()
    mixed = sum(count for *cell, count in mixed if set(cell) == {SMELL, TASTE})
    export_labels(project, tmp_path / "old.csv")
    aspect_edits.merge(project, SMELL, TASTE)
    assert mixed and pairs(project)[0].observed == pytest.approx(before.observed + mixed / before.n)
    assert SMELL not in project.annotations.for_training()["aspect_id"]
    assert "smell" in project.aspects.get(TASTE).seed_words
    export_labels(project, tmp_path / "new.csv")
    assert [import_labels(project, tmp_path / name).added for name in ("old.csv", "new.csv")] == [0, 0]
    assert_frame_equal(project.labels.history(), log)
    (backup,) = (project.folder / "backups").iterdir()
    assert Project(backup).aspects.all() == aspects
    aspect_edits.restore(project, SMELL)
    assert (pairs(project), project.aspects.all()) == ([before], aspects)


def test_edits_that_make_no_sense_are_refused(sample_project):
    aspects = sample_project.aspects
    for name in ("", " TASTE ", "Ambiguous", "x" * 81):
        with pytest.raises(LagerError, match="name"):
            aspects.rename(LOOK, name)
    for merged in (SMELL, TASTE, FEEL, OVERALL):
        aspects.merge(merged, LOOK)
    for into in (LOOK, SMELL, 99):
        with pytest.raises(LagerError):
            aspects.merge(LOOK, into)
    with pytest.raises(LagerError, match="at least one aspect"):
        aspects.retire(LOOK)


def test_taking_a_merge_back_leaves_a_seed_word_that_both_had(sample_project):
    aspects = sample_project.aspects
    aspects.set_seed_words(SMELL, ["hops", "nose"])
    aspects.set_seed_words(TASTE, ["hops"])
    aspect_edits.merge(sample_project, SMELL, TASTE)
    aspect_edits.restore(sample_project, SMELL)
    assert aspects.get(TASTE).seed_words == ("hops",)


def test_ratings_are_learned_with_a_segmenter_that_knows_of_a_merge(sample_project):
    aspect_edits.merge(sample_project, SMELL, TASTE)
    assert current_segmenter(sample_project).aspect_ids == [LOOK, TASTE, FEEL, OVERALL]
