"""Labels cost expert hours: nothing may lose them."""

import errno
import gc
import itertools
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from annotations.labels import Label
from benchmarks.drills import DRILLS, drill
from lager_core import LagerError, Project, records
from lager_core.aspects.context import ContextModel
from lager_core.corpus.batch import sentence_rows
from lager_core.project import backup, refreshing, scoring, training
from lager_core.project.prediction import predict


@pytest.mark.parametrize("name", DRILLS)
def test_a_kill_at_a_random_moment_loses_nothing(name, sample_folder, tmp_path):
    assert drill(name, sample_folder, tmp_path / "project", seed=1) >= 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"x" * len(data)]
)
def test_every_damaged_cache_is_rebuilt(sample_project, damage):
    def everything():
        refreshing.refresh(sample_project)
        scoring.score(sample_project)
        return predict(sample_project), scoring.current_score(sample_project)

    predictions, score = everything()
    for path in filter(lambda path: path.is_file(), sample_project.cache.rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    assert everything()[1] == score
    training.retrain(sample_project)
    assert predict(sample_project).equals(predictions)


def test_a_flipped_byte_in_the_token_arrays_is_not_believed(sample_project):
    expected = predict(sample_project)
    path = next(sample_project.cache.rglob("*-ids.npy"))
    path.write_bytes(path.read_bytes()[:-400] + b"\x7f" * 400)
    assert predict(sample_project).equals(expected)


def test_a_damaged_model_is_named_and_training_replaces_it(sample_project):
    (sample_project.versions.current().folder / "model.npz").write_bytes(b"PK broken")
    with pytest.raises(LagerError, match="000001 is missing or damaged"):
        predict(sample_project)
    training.retrain(sample_project)
    scoring.score(sample_project)
    assert len(predict(sample_project)) == 400


def test_damaged_reviews_are_named(sample_project):
    (shard,) = sample_project.corpus.shards
    shard.path.write_bytes(shard.path.read_bytes()[:1000])
    with pytest.raises(LagerError, match=f"{shard.name}.*Restore it from a backup"):
        predict(sample_project)


def test_a_full_disk_leaves_the_old_model(sample_project, monkeypatch):
    def full(file, **arrays):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    with pytest.raises(OSError, match="No space left"):
        training.retrain(sample_project)
    assert [version.number for version in sample_project.versions.all()] == [1]
    assert not list(sample_project.folder.rglob(".partial-*"))


def test_two_trainings_at_once_take_turns(sample_project):
    command = [sys.executable, "-m", "lager_core", "train", sample_project.folder]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert [version.number for version in sample_project.versions.all()] == [1, 2, 3]


def test_a_backup_during_labelling_is_consistent_and_opens_elsewhere(sample_project, tmp_path):
    spans, stop = sentence_rows(sample_project.corpus.read()).head(3).rows(), threading.Event()

    def label():
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            sample_project.labels.append(Label(f"person {number}", *span, 1) for span in spans)

    before, expected = sample_project.labels.last_id(), predict(sample_project)
    (labeller := threading.Thread(target=label)).start()
    while sample_project.labels.last_id() == before:
        stop.wait(0.01)
    backup.backup(sample_project, tmp_path / "copy")
    stop.set()
    labeller.join()
    original = sample_project.labels.history()
    sample_project.database.close()
    shutil.rmtree(sample_project.folder, ignore_errors=True)

    copy = Project((tmp_path / "copy").rename(tmp_path / "elsewhere"))
    copied = copy.labels.history()
    assert len(copied) > before and (len(copied) - before) % 3 == 0
    assert copied.equals(original.head(len(copied)))
    assert predict(copy).equals(expected)


def test_a_backup_overwrites_nothing_and_automatic_ones_are_pruned(sample_project, monkeypatch):
    with pytest.raises(LagerError, match="already exists"):
        backup.backup(sample_project, sample_project.folder)
    monkeypatch.setattr(backup, "SAFEGUARDS", 2)
    made = [backup.safeguard(sample_project, "merging ../look") for _ in range(3)]
    assert sorted((sample_project.folder / "backups").iterdir()) == made[1:]


def test_threads_can_read_arrays_while_garbage_is_collected(sample_project):
    shard, model = sample_project.corpus.shards[0], sample_project.versions.current().folder / "model.npz"

    def read(depth):
        if depth:
            return read(depth - 1)
        return {(shard.tokens().n_reviews, len(records.load(ContextModel, model).shape)) for _ in range(20)}

    usual = gc.get_threshold()
    gc.callbacks.append(lambda *_: time.sleep(0))  # lets another thread in, as a finaliser may
    gc.set_threshold(50)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(read, range(4))) == [read(0)] * 4
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*usual)
