import random
import shutil

import pytest

from annotations.database import Database
from annotations.errors import LagerError
from annotations.labels import Label
from annotations.store import Annotations

COLUMNS = ["annotator", "review_id", "start", "aspect_id"]


@pytest.fixture
def store(tmp_path):
    store = Annotations(Database(tmp_path / "lager.db"))
    for name in "abcd":
        store.aspects.add(name)
    return store


def standing(log):
    latest = {(label.annotator, label.review_id, label.start, label.mode == "ruling"): label for label in log}
    return sorted((*key[:3], label.aspect_id) for key, label in latest.items() if label.aspect_id is not None)


@pytest.mark.parametrize("seed", range(3))
def test_reading_in_steps_equals_replaying_the_log(store, seed):
    """Through appends, erasures and rollbacks, here and on another connection."""
    other, rng, log = Annotations(Database(store.database.path)), random.Random(seed), []

    def some_label():
        start, mode = rng.randrange(3), rng.choice(["blind", "blind", "correction", "ruling"])
        return Label(rng.choice("xy"), rng.choice("pqr"), start, start + 1, rng.choice([None, 0, 1, 2]), mode, at=1.0)

    for _ in range(60):
        writer, step = rng.choice([store, other]), rng.random()
        if step < 0.15:
            gone = rng.choice("pqr")
            writer.labels.erase([gone])
            log = [label for label in log if label.review_id != gone]
        elif step < 0.3:
            with pytest.raises(ZeroDivisionError), writer.database.transaction():
                writer.labels.append([some_label()])
                assert len(writer.labels.history()) == len(log) + 1
                raise ZeroDivisionError
        else:
            log += (new := [some_label() for _ in range(rng.randint(1, 4))])
            writer.labels.append(new)
        if rng.random() < 0.7:
            assert sorted(store.labels.current().select(COLUMNS).rows()) == standing(log)
            assert sorted(store.labels.blind().select(COLUMNS).rows()) == standing(x for x in log if x.mode == "blind")
            assert store.labels.history()["aspect_id"].to_list() == [label.aspect_id for label in log]


def test_another_database_at_the_same_path_is_read_afresh(store, tmp_path):
    other = Annotations(Database(tmp_path / "other.db"))
    other.labels.append([Label("bo", "r", 0, 1, 2)])
    store.labels.append([Label("ann", "r", 0, 1, 1)])
    assert store.labels.history()["annotator"].to_list() == ["ann"]
    store.database.close()
    other.database.close()
    shutil.copyfile(other.database.path, store.database.path)
    assert store.labels.history()["annotator"].to_list() == ["bo"]


def test_merges_count_as_their_target_but_history_stays_raw(store):
    store.labels.append(Label("ann", "r", start, start + 1, start) for start in range(5))
    assert store.labels.current()["aspect_id"].to_list() == [0, 1, 2, 3, 4]
    store.aspects.merge(1, into=2)
    store.aspects.merge(2, into=3)
    assert store.labels.current()["aspect_id"].to_list() == [0, 3, 3, 3, 4]
    assert store.labels.blind()["aspect_id"].to_list() == [0, 3, 3, 3, 4]
    assert store.labels.history()["aspect_id"].to_list() == [0, 1, 2, 3, 4]


def test_a_sentence_has_a_history(store):
    store.labels.append([Label("ann", "r", 0, 4, 1), Label("ann", "r", 5, 9, 2), Label("ann", "s", 0, 4, 3)])
    store.correct("bo", "r", 0, 4, 2)
    history = store.labels.history_of("r", 0).select("annotator", "aspect_id", "mode")
    assert history.rows() == [("ann", 1, "blind"), ("bo", 2, "correction")]
    assert len(store.labels.history_of("r")) == 3


def test_excluded_people_and_attempts_at_gold_do_not_train(store):
    store.labels.append([Label("lead", "g", 0, 1, 1), Label("ann", "g", 0, 1, 2), Label("bo", "g", 0, 1, 2)])
    store.labels.append([Label("ann", "r", 0, 1, 3)])
    store.gold.mark(["g"], "lead")
    store.people.exclude("ann")
    assert store.for_training().select("review_id", "aspect_id").rows() == [("g", 1)]
    assert len(store.labels.current()) == 4
    store.people.exclude("ann", False)
    assert store.for_training().select("review_id", "aspect_id").rows() == [("g", 1), ("r", 3)]


@pytest.mark.parametrize("fault", ["query_only = ON", "max_page_count = 1"], ids=["read-only", "full"])
def test_a_write_that_fails_says_so_and_leaves_nothing(store, fault):
    store.database.query(f"PRAGMA {fault}")
    with pytest.raises(LagerError, match="Nothing was saved"):
        store.labels.append(Label("ann", f"review {number}", 0, 1, 1) for number in range(2000))
    assert store.labels.history().is_empty()
