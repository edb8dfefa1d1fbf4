import os
import time
from types import SimpleNamespace

import pytest

from lager_core.project import jobs, training


def finished(project, name):
    while jobs.is_running(project, name):
        time.sleep(0.02)
    return jobs.status(project, name)


def test_a_job_publishes_a_version(sample_project):
    jobs.start(sample_project, "train", training.retrain)
    assert finished(sample_project, "train").state == "done"
    assert sample_project.versions.current().number == 2


def test_a_failure_is_reported_in_the_users_words(sample_project):
    jobs.start(sample_project, "train", training.train, model="pale")
    status = finished(sample_project, "train")
    assert (status.state, status.stage) == ("failed", "There is no aspect model 'pale'. Choose from context, paper.")


def test_a_job_waits_for_another_run_and_can_be_cancelled(sample_project):
    with sample_project.lock("aspects"):
        jobs.start(sample_project, "train", training.retrain)
        while jobs.status(sample_project, "train").stage == "Starting":
            time.sleep(0.02)
        assert jobs.status(sample_project, "train").stage == "Waiting for another run to finish"
        jobs.cancel(sample_project, "train")
    jobs.start_once(sample_project, "train", training.retrain, None)
    assert finished(sample_project, "train").state == "cancelled"
    assert training.retrain(sample_project).number == 2


@pytest.fixture
def run_source(sample_project, tmp_path, monkeypatch):
    """Run a line of Python as the job of a new worker, and return its last status."""
    library = tmp_path / "library"
    library.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(library), prepend=os.pathsep)
    monkeypatch.setattr(jobs, "_idle", [])

    def run(line):
        (library / "probe.py").write_text(f"import os, signal\ndef job(project):\n    {line}\n", "utf-8")
        jobs.start(sample_project, "probe", SimpleNamespace(__module__="probe", __name__="job"))
        return finished(sample_project, "probe")

    yield run
    for worker in jobs._idle:
        worker.communicate()


@pytest.mark.parametrize(
    "line",
    [
        "os.write(1, b'a warning from compiled code')",
        "assert os.path.samestat(os.fstat(0), os.stat(os.devnull))",
        "signal.raise_signal(signal.SIGINT)",
    ],
    ids=["printing", "stdin", "ctrl-c"],
)
def test_a_job_is_kept_apart_from_the_console(run_source, line):
    assert run_source(line).state == "done"


def test_a_job_finds_relative_paths_but_no_modules_in_the_working_folder(run_source, tmp_path, monkeypatch):
    (tmp_path / "polars.py").write_text("raise SystemExit", "utf-8")
    monkeypatch.chdir(tmp_path)
    assert run_source("os.stat('polars.py')").state == "done"
