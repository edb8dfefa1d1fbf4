import hashlib
import json
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from lager_core import LagerError
from lager_core.project import cebab
from lager_core.project.review_export import reviews_table


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}/cebab.zip"
        yield server
        server.shutdown()


@pytest.fixture
def archive(server, tmp_path):
    """Made up, in CEBaB's layout."""
    about = dict.fromkeys(["restaurant_name", "cuisine", "price_tier", "dining_style", "region"], "x")
    about |= {"rating_food": 5, "rating_service": 2, "rating_ambiance": 3, "rating_noise": 1, "rating_overall": 4}
    with zipfile.ZipFile(tmp_path / "cebab.zip", "w") as folder:
        for id, part in enumerate(["train_observational", "dev", "test"]):
            original = {
                "original_id": f"00{id}",
                "description": "Good.",
                "is_original": True,
                "opentable_metadata": about,
            }
            edited = original | {"description": "Bad.", "is_original": False}
            folder.writestr(f"CEBaB-v1.1/{part}.json", json.dumps([edited, original]))
    return cebab.Archive(server.url, hashlib.sha256((tmp_path / "cebab.zip").read_bytes()).hexdigest())


def test_only_the_originals_come_in_with_their_credit(archive, tmp_path):
    project = cebab.create_cebab(tmp_path / "project", archive)
    rows = reviews_table(project).select("id", "text", "food", "overall").collect().rows()
    assert rows == [(id, "Good.", 5, 4) for id in ("000", "001", "002")]
    assert "CC BY 4.0" in project.settings.credit


def test_another_file_is_refused(archive, tmp_path):
    with pytest.raises(LagerError, match="checksum"):
        cebab.create_cebab(tmp_path / "project", replace(archive, sha256=cebab.PINNED.sha256))
    assert not (tmp_path / "project").exists()


def test_offline(server, archive, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(LagerError, match="Check the internet connection"):
        cebab.create_cebab(tmp_path / "project", archive)


def test_the_real_archive(server, shared_data, tmp_path):
    (tmp_path / "cebab.zip").write_bytes((shared_data / "as_found" / "CEBaB-v1.1.zip").read_bytes())
    assert len(cebab.create_cebab(tmp_path / "project", replace(cebab.PINNED, url=server.url)).corpus) == 2299
