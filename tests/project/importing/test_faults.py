import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from lager_core import Project
from lager_core.corpus.parallel import on_cluster
from lager_core.corpus.tables import chunks
from lager_core.project.importing import import_reviews


def reviews(prefix, size=1200):
    return pl.DataFrame(
        {"id": [f"{prefix}{n}" for n in range(size)], "text": [f"Beer {n**30}. Good." for n in range(size)]}
    )


def import_in_a_process(folder, tmp_path, prelude):
    reviews("new").write_csv(tmp_path / "new.csv")
    script = f"from lager_core.cli import main\nimport os\n{prelude}\nmain()"
    command = [sys.executable, "-c", script, "import", folder, tmp_path / "new.csv", "--aspects", "price"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def files_match_the_database(project):
    return set(project.folder.glob("reviews/*")) == {shard.path for shard in project.corpus.shards}


def test_a_process_that_dies_before_its_commit_leaves_no_trace(sample_project, tmp_path):
    size = len(sample_project.corpus)
    die = "from lager_core import Project\nProject.configure = lambda *_, **__: os._exit(9)"
    assert import_in_a_process(sample_project.folder, tmp_path, die).returncode == 9
    assert (len(sample_project.corpus), sample_project.aspects.find("price")) == (size, None)
    assert not files_match_the_database(sample_project)
    assert import_reviews(sample_project, tmp_path / "new.csv").added == 1200
    assert files_match_the_database(sample_project)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to stand for a full disk.")
def test_a_full_disk(sample_project, tmp_path):
    size = len(sample_project.corpus)
    full = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))"
    done = import_in_a_process(sample_project.folder, tmp_path, full)
    assert done.returncode == 1 and "Traceback" not in done.stderr and "File too large" in done.stderr
    assert len(sample_project.corpus) == size and files_match_the_database(sample_project)


def test_imports_at_once_into_a_new_project(tmp_path):
    with ThreadPoolExecutor() as threads:
        reports = list(threads.map(lambda prefix: import_reviews(tmp_path / "p", reviews(prefix)), "aab"))
    project = Project(tmp_path / "p")
    assert sorted(report.added for report in reports) == [0, 1200, 1200]
    assert project.corpus.ids.n_unique() == len(project.corpus) == 2400
    assert files_match_the_database(project)


def test_a_cluster_stores_the_same(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(chunks, "SHARD_SIZE", 500)
    import_reviews(tmp_path / "local", reviews("a"))
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, **options) as cluster, on_cluster(cluster.scheduler_address):
        import_reviews(tmp_path / "cluster", reviews("a"))
    corpus = Project(tmp_path / "cluster").corpus
    assert len(corpus.shards) == 3 and corpus.read().equals(Project(tmp_path / "local").corpus.read())
