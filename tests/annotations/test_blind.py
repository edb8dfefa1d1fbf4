import polars as pl
import pytest
from scipy import stats

from annotations.blind import draw
from annotations.database import Database
from annotations.labels import Label
from annotations.store import Annotations


@pytest.mark.parametrize("pattern", ["{}", "review-{:08}", "{}é评"])
def test_draws_are_uniform_and_unrelated_to_their_neighbours(pattern):
    draws = draw(pl.Series([pattern.format(number) for number in range(20_000)]))
    assert stats.kstest(draws, "uniform").pvalue > 0.001
    assert abs(stats.pearsonr(draws[1:], draws[:-1]).statistic) < 0.03


def test_draws_never_change():
    """Projects rely on it: another hash would uncover their pools."""
    assert (draw(pl.Series(["r1", "é"])) * 2**32).tolist() == [4230384878, 1955056165]


def test_the_pool_is_hidden_until_labelled_or_revealed(tmp_path):
    store, ids = Annotations(Database(tmp_path / "lager.db")), pl.Series([str(number) for number in range(1000)])
    pool = ids.filter(store.hidden_from("ann", ids)).to_list()
    assert 70 < len(pool) < 130
    store.labels.append([Label("ann", pool[0], 0, 1, 0)])
    store.reveal("ann", pool[1])
    outside = next(id for id in ids if id not in pool)
    store.gold.mark([outside], "lead")
    assert set(ids.filter(store.hidden_from("ann", ids))) == {*pool[2:], outside}
    assert set(ids.filter(store.hidden_from("bo", ids))) == {*pool, outside}
    assert store.hidden_from("bo", pl.Series([])).to_list() == []
