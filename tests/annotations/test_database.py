import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annotations import migrations
from annotations.database import Database
from annotations.errors import LagerError


@pytest.fixture
def path(tmp_path):
    database = Database(tmp_path / "lager.db")
    database.set_setting("kept", 1)
    database.close()
    return database.path


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return migrations.version(connection)


def test_a_migration_is_backed_up_and_is_whole_or_absent(path, monkeypatch):
    steps = migrations.STEPS
    monkeypatch.setattr(migrations, "STEPS", [*steps, "DELETE FROM settings;\nINSERT INTO missing VALUES (1);\n"])
    with pytest.raises(sqlite3.OperationalError):
        Database(path)
    assert format_of(path) == len(steps)
    monkeypatch.setattr(migrations, "STEPS", [*steps, "UPDATE settings SET value = value + 1 WHERE key = 'kept';\n"])
    assert Database(path).setting("kept") == 2
    assert [format_of(copy) for copy in path.parent.glob("backups/*.db")] == [len(steps)]
    monkeypatch.setattr(migrations, "STEPS", steps)
    with pytest.raises(LagerError, match="newer Lager"):
        Database(path)


@pytest.mark.parametrize("offset", [0, 100])
def test_a_damaged_database_is_reported_and_left_alone(path, offset):
    path.write_bytes(damaged := path.read_bytes()[:offset] + b"damaged!" * 2000)
    with pytest.raises(LagerError, match="Restore"):
        Database(path).setting("kept")
    assert path.read_bytes() == damaged


def test_work_done_together_is_stored_exactly_when_it_returns(path):
    database = Database(path)

    def write(number):
        database.set_setting(f"n{number}", number)
        return 1 / (number % 10) and number

    with ThreadPoolExecutor(8) as threads:
        futures = [threads.submit(database.together, lambda number=number: write(number)) for number in range(200)]
    for number, future in enumerate(futures):
        assert database.setting(f"n{number}") == (None if future.exception() else future.result())
        assert future.exception() or future.result() == number
    assert database.together(lambda: write(1)) == 1
