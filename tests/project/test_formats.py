"""Projects stored by earlier releases. To add one: `python tests/project/test_formats.py tests/fixtures/format-N`."""

import json
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from annotations.accounts import Accounts
from annotations.labels import Label
from lager_core import Project
from lager_core.evaluation.rating_models import MODELS
from lager_core.project.prediction import predict
from lager_core.project.sample import create_sample
from lager_core.project.training import train
from lager_core.project.versions import TASKS

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*.zip"))
UNSEEN = pl.DataFrame(
    {"text": ["Pours a hazy gold. Smells of pine.\nThin and watery.", "Crème brûlée 💩. Never again!"]}
)


def records(project):
    """What people stored, as the product reads it."""
    team, corpus = project.annotations, project.corpus
    found = {
        "reviews": corpus.gather(np.arange(len(corpus))).reviews.to_dicts(),
        "labels": project.labels.history().to_dicts(),
        "consensus": team.for_training().sort("review_id", "start").to_dicts(),
        "aspects": [asdict(aspect) for aspect in project.aspects.all()],
        "settings": asdict(project.settings),
        "plan": asdict(team.plan),
        "gold": team.gold.authors(),
        "flags": team.flags.unresolved(),
        "excluded": team.people.excluded(),
        "requests": team.requests.waiting(),
        "accounts": Accounts(project.database, "").invited(),
        "in use": {task: project.versions.current(task).number for task in TASKS},
    }
    return json.loads(json.dumps(found, default=str))


def answers(project):
    """What every stored model says about reviews that it never saw."""
    found = {}
    for task in TASKS:
        in_use = project.versions.current(task)
        for version in project.versions.all(task):
            project.versions.use(task, version.number)
            table = predict(project, UNSEEN)
            chances = table["sentences"].explode(empty_as_null=True).struct.field("probabilities")
            column = chances if task == "aspects" else table["expected_ratings"]
            found[f"{task} {version.model}"] = column.struct.unnest().to_numpy().ravel().tolist()
        project.versions.use(task, in_use.number)
    return found


def holds(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("archive", FIXTURES, ids=lambda path: path.stem)
def test_a_stored_project_opens_whole_and_trains_on(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    project, then = Project(tmp_path / "project"), json.loads((tmp_path / "expected.json").read_bytes())

    now = records(project)
    assert [name for name, value in then["records"].items() if not holds(now[name], value)] == []
    assert answers(project) == {name: pytest.approx(values, abs=1e-3) for name, values in then["answers"].items()}
    assert train(project).facts["labels"] == len(then["records"]["consensus"])


def furnish(folder):
    project = create_sample(folder, size=60, tasks=[])
    team, first = project.annotations, project.labels.current().row(0, named=True)
    sentence = first["review_id"], first["start"], first["end"]
    project.labels.append(
        [Label("simulated lead", *sentence, 2, "ruling"), Label("simulated C", *sentence, 1, rating=4)]
    )
    team.correct("simulated C", *sentence, None)
    team.people.exclude("simulated C")
    team.flags.add("simulated B", *sentence, "Look or feel?", first["at"])
    team.gold.mark([first["review_id"]], "simulated A")
    team.requests.add(project.corpus.gather(np.arange(55, 60)).reviews["id"])
    team.change_plan(share=0.25, retrain_every=20)
    Accounts(project.database, "").invite("simulated B")
    project.aspects.set_seed_words(1, ["head", "lacing"])
    project.aspects.merge(project.aspects.add("foam").id, 1)
    train(project, model="paper")
    train(project, encoder="off")
    for task, names in MODELS.items():
        for name in names:
            train(project, task, model=name)
    return project


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        made = furnish(Path(scratch, "project"))
        Path(scratch, "expected.json").write_text(json.dumps({"records": records(made), "answers": answers(made)}))
        made.database.close()
        shutil.rmtree(made.cache)
        shutil.make_archive(sys.argv[1], "zip", scratch)
