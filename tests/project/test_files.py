from pathlib import Path

import pytest

from lager_core import files


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that cannot be replaced, as on Windows while it is open."""

    def refuse(source, target):
        raise PermissionError("Access is denied")

    (path := tmp_path / "held").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    return path


def test_replacing_waits_for_a_reader(held, monkeypatch):
    monkeypatch.setattr(files.time, "sleep", lambda seconds: monkeypatch.undo())
    with files.replacing(held) as scratch:
        scratch.write_bytes(b"new")
    assert held.read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_as_it_was(held, monkeypatch):
    monkeypatch.setattr(files, "_PAUSES", (0, 0))
    with pytest.raises(PermissionError), files.replacing(held) as scratch:
        scratch.write_bytes(b"new")
    assert held.read_bytes() == b"old" and list(held.parent.iterdir()) == [held]
