import polars as pl
import pytest

from annotations.agreement import summarise
from annotations.labels import SENTENCE, Label
from lager_core import Project
from lager_core.project import adjudicating, doubts, scoring
from lager_core.project.importing import import_reviews
from lager_core.project.training import train

MAJORITY, TIE, AGREED = ("r", 0, 6), ("r", 7, 13), ("r", 14, 19)


@pytest.fixture
def project(tmp_path):
    import_reviews(
        tmp_path / "p", pl.DataFrame({"id": ["r"], "text": ["💩Hazy. Piney. Thin."]}), aspects=["a", "b", "c"]
    )
    project = Project(tmp_path / "p")
    for sentence, votes in {MAJORITY: [1, 2, 2], TIE: [1, 0], AGREED: [3, 3]}.items():
        project.labels.append(Label(name, *sentence, vote) for name, vote in zip("xyz", votes, strict=False))
    return project


def learned(project):
    return project.annotations.for_training().select("start", "aspect_id").rows()


def test_ties_come_first_and_wait_while_a_majority_teaches(project):
    queue = adjudicating.disagreements(project)
    assert queue.rows() == [(*TIE, None), (*MAJORITY, 2)]
    assert learned(project) == [(0, 2), (14, 3)]
    votes = adjudicating.cases(project, queue)[1]["votes"]
    assert votes == [{"aspect_id": 2, "people": ["y", "z"]}, {"aspect_id": 1, "people": ["x"]}]
    (review,) = adjudicating.contexts(project, queue["review_id"])
    assert [(s["text"], s["aspect_id"]) for s in review["sentences"]] == [
        ("💩Hazy.", 2),
        ("Piney.", None),
        ("Thin.", 3),
    ]


def test_the_last_ruling_decides_and_kappa_stays(project):
    before = summarise(project.annotations).all_pairs()
    rulings = [("x", MAJORITY, 1), ("lead", MAJORITY, 3), ("x", TIE, 2)]
    project.labels.append(Label(name, *sentence, aspect, "ruling") for name, sentence, aspect in rulings)
    assert learned(project) == [(0, 3), (7, 2), (14, 3)]
    assert adjudicating.disagreements(project).is_empty()
    assert adjudicating.past_rulings(project).rows() == [(*TIE, 2, "x"), (*MAJORITY, 3, "lead")]
    assert summarise(project.annotations).all_pairs() == before
    project.labels.append([Label("x", *TIE, None, "ruling")])
    assert adjudicating.disagreements(project).rows() == [(*TIE, None)]


def test_merging_and_excluding_settle_disagreements(project):
    project.aspects.merge(1, 2)
    assert adjudicating.disagreements(project).rows() == [(*TIE, None)]
    project.annotations.people.exclude("y")
    assert adjudicating.disagreements(project).is_empty()


def test_wrong_labels_lead_the_doubts_and_leave_once_ruled_on(sample_project):
    project = sample_project
    looks = project.annotations.for_training().filter(pl.col("aspect_id") == 1).unique("review_id", maintain_order=True)
    wrong = looks.select(SENTENCE).rows()[:5]
    voters = project.labels.current()["annotator"].unique()
    project.labels.append(Label(name, *sentence, 3, "correction") for sentence in wrong for name in voters)
    train(project)
    scoring.score(project)
    found = doubts.doubts(project).select(SENTENCE).rows()
    assert len(set(found[:10]) & set(wrong)) >= 4
    project.labels.append([Label("lead", *found[0], 3, "ruling")])
    assert doubts.doubts(project).select(SENTENCE).rows() == found[1:]
