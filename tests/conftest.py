import os
import shutil
from pathlib import Path

import pytest

from lager_core import Project
from lager_core.project.sample import create_sample

os.environ["LAGER_ENCODER"] = "off"  # here and in every process that a test starts: nothing is downloaded


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    """Built once. Copy it, or use `sample_project`."""
    project = create_sample(tmp_path_factory.mktemp("built") / "sample", size=400, tasks=["aspects"])
    project.database.close()
    return project.folder


@pytest.fixture
def sample_project(sample_folder, tmp_path):
    """400 synthetic beer reviews, 40 of them labelled, and a trained model."""
    return Project(shutil.copytree(sample_folder, tmp_path / "sample"))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"The real corpora are not in {folder}.")
    return folder
