"""The same results on a real Dask scheduler with two worker processes as on this machine's threads."""

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from lager_core import LagerError, Project, progress
from lager_core.corpus.parallel import on_cluster
from lager_core.project import training
from lager_core.project.importing import import_reviews
from lager_core.project.prediction import predict
from lager_core.project.sample.generator import generate


def run(folder, reviews):
    for part in reviews.iter_slices(40):
        import_reviews(folder, part, aspects=["look", "smell", "feel", "taste", "overall"])
    project = Project(folder)
    version = training.train(project, model="paper", restarts=1)
    return np.load(version.folder / "model.npz")["record.theta"], predict(project)


def test_a_cluster_gives_the_local_results_also_when_a_worker_is_killed(tmp_path):
    reviews, _ = generate(160)
    theta, predictions = run(tmp_path / "local", reviews)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        victims = [next(iter(client.run(lambda: psutil.Process().pid).values()))]

        def kill_midway(stage, done):
            if stage == "Reading every review" and done and victims:
                psutil.Process(victims.pop()).kill()

        with on_cluster(cluster.scheduler_address), progress.watched_by(kill_midway):
            found_theta, found = run(tmp_path / "cluster", reviews)
        assert not victims
        assert cluster.scheduler.n_tasks > 20
    np.testing.assert_array_equal(found_theta, theta)
    assert found.equals(predictions)


def test_a_bad_address_is_named():
    with pytest.raises(LagerError, match="No Dask scheduler answers"), on_cluster("nonsense://127.0.0.1:1"):
        pass
