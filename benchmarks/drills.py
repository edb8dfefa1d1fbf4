"""Kill Lager at random moments, and check that nothing is lost: `python -m benchmarks.drills [KILLS]`."""

import itertools
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import polars as pl

from annotations import migrations
from lager_core import Project
from lager_core.corpus.batch import sentence_rows
from lager_core.project import labelling
from lager_core.project.importing import import_reviews
from lager_core.project.label_import import import_labels
from lager_core.project.prediction import predict
from lager_core.project.sample import create_sample
from lager_core.project.site import Viewer
from lager_core.project.training import train

_SIZE, _BATCH = 400, 50
_STEP = "CREATE TABLE copy_{0} AS SELECT * FROM labels;\nCREATE TABLE after_{0} AS SELECT * FROM labels;\n"


class Drill(NamedTuple):
    step: Callable[[Path, int], None]  # returning acknowledges it
    steps_done: Callable[[Path], float]  # a fraction is a step half done


def _label(folder: Path, number: int) -> None:
    project = Project(folder)
    review = labelling.desk(project, "drill", {})["held"][0]
    _, start, end = sentence_rows(project.corpus.read(positions=project.corpus.locate([review]))).row(0)
    entry = {"client": "drill", "seq": number, "kind": "label", "review": review, "start": start, "end": end}
    assert not labelling.save(project, Viewer("drill", False), [entry | {"aspect": 1 + number % 5}])


def _import(folder: Path, number: int) -> None:
    import_reviews(folder, pl.DataFrame({"text": [f"Batch {number}, review {n}. Hazy gold." for n in range(_BATCH)]}))


def _import_labels(folder: Path, number: int) -> None:
    project, file = Project(folder), folder.parent / "labels.csv"
    spans = sentence_rows(project.corpus.read(positions=np.arange(_BATCH))).head(_BATCH)
    spans.with_columns(aspect=pl.lit("look"), annotator=pl.lit(f"drill {number}")).write_csv(file)
    import_labels(project, file)


def _migrate(folder: Path, number: int) -> None:
    """To a made-up later format."""
    with patch.object(migrations, "STEPS", [*migrations.STEPS, *map(_STEP.format, range(number + 1))]):
        Project(folder)


def _labels(folder: Path) -> int:
    return int(Project(folder).labels.history()["annotator"].str.starts_with("drill").sum())


def _train(folder: Path, number: int) -> None:
    train(Project(folder), seed=number % 2)


def _versions(folder: Path) -> int:
    return Project(folder).database.setting("model:aspects") - 1


def _migrations(folder: Path) -> float:
    with closing(sqlite3.connect(folder / "lager.db")) as database:
        sql = "SELECT count(*) FROM sqlite_schema WHERE name LIKE 'copy_%' OR name LIKE 'after_%'"
        steps = database.execute(sql).fetchone()[0] / 2
        assert steps == migrations.version(database) - len(migrations.STEPS)
        return steps


DRILLS = {
    "labelling": Drill(_label, _labels),
    "import": Drill(_import, lambda folder: (len(Project(folder).corpus.read()) - _SIZE) / _BATCH),
    "label import": Drill(_import_labels, lambda folder: _labels(folder) / _BATCH),
    "training": Drill(_train, _versions),
    "migration": Drill(_migrate, _migrations),
}


def drill(name: str, sample: Path, folder: Path, seed: int) -> int:
    """Run one on a copy of a sample. Returns how many steps had been acknowledged."""
    project = Project(shutil.copytree(sample, folder))
    labels = project.labels.history()
    project.database.close()
    command = [sys.executable, "-m", "benchmarks.drills", "--victim", name, str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]) as victim:
        assert victim.stdout and victim.stdout.readline(), "it failed by itself"
        time.sleep(random.Random(seed).uniform(0, 1))
        assert victim.poll() is None, "it failed by itself"
        victim.kill()
        acknowledged = 1 + len(victim.stdout.readlines())

    step, steps_done = DRILLS[name]
    done = steps_done(folder)
    assert done in (acknowledged, acknowledged + 1), f"{done} steps of {acknowledged} are there"
    later_steps = [*map(_STEP.format, range(int(done)))] if name == "migration" else []
    with patch.object(migrations, "STEPS", migrations.STEPS + later_steps):
        project = Project(folder)
        assert project.database.query("PRAGMA integrity_check") == [("ok",)]
        assert project.labels.history().head(len(labels)).equals(labels)
        assert len(predict(project)) == len(project.corpus)
    step(folder, int(done))  # no stale lock or half-made file is in its way
    assert steps_done(folder) > done
    return acknowledged


def main(kills: str = "100") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sample = create_sample(Path(scratch, "sample"), _SIZE, tasks=["aspects"])
        sample.database.close()
        for name in DRILLS:
            seeds = range(int(kills) // len(DRILLS))
            steps = sum(drill(name, sample.folder, Path(scratch, f"{name} {seed}"), seed) for seed in seeds)
            print(f"{name}: {len(seeds)} kills after {steps} acknowledged steps, all of them there", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--victim"]:
        for number in itertools.count():
            DRILLS[sys.argv[2]].step(Path(sys.argv[3]), number)
            print(number, flush=True)
    main(*sys.argv[1:])
