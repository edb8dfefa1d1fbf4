"""Agreement against scikit-learn, statsmodels and the krippendorff package."""

import json
from itertools import combinations

import krippendorff
import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from annotations.agreement import Agreement, Mask, cohen_kappa, kappa_interval, observed_interval, reading, report

NAMES = dict(enumerate(["ambiguous", "look", "smell", "taste", "feel", "overall"]))
LOOK, SMELL, TASTE, FEEL, OVERALL = ASPECTS = [1, 2, 3, 4, 5]
COLUMNS = {"annotator": str, "review_id": str, "start": int, "end": int, "aspect_id": int, "at": float}


def agreement_of(answers, per_review=5):
    """Each person's answers, with None for no label."""
    rows = [
        (name, f"r{n // per_review}", n % per_review, n % per_review + 1, int(aspect), float(n))
        for name, aspects in answers.items()
        for n, aspect in enumerate(aspects)
        if aspect is not None
    ]
    return Agreement(pl.DataFrame(rows, COLUMNS, orient="row").sample(fraction=1, shuffle=True, seed=0), ASPECTS)


def noisy(random, truth, noise):
    return np.where(random.random(len(truth)) < noise, random.integers(1, 6, len(truth)), truth)


def test_only_sentences_that_both_labelled_count():
    found = agreement_of(
        {"A": [LOOK, SMELL, TASTE, FEEL, None, OVERALL], "B": [LOOK, SMELL, FEEL, FEEL, OVERALL, None]}
    )
    pair = found.pair("B", "A")
    assert (pair.n, pair.observed, pair.only_a, pair.only_b) == (4, 0.75, 1, 1)
    assert (pair.cohen_kappa, pair.paper_kappa) == pytest.approx((2 / 3, 0.6875))
    assert found.krippendorff_alpha == pytest.approx(0.696, abs=5e-4)
    assert found.interval("A", "B") is None


@pytest.mark.parametrize(
    ("a", "b", "observed", "words"),
    [
        ([TASTE] * 40, [TASTE] * 40, 1, "undefined, 100% agreement"),
        ([TASTE, None], [None, TASTE], None, "undefined: there is no sentence"),
        ([0, TASTE], [TASTE, 0], None, "undefined: there is no sentence"),
    ],
)
def test_what_is_undefined_says_so(a, b, observed, words):
    found = agreement_of({"A": a, "B": b})
    (pair,) = json.loads(json.dumps(report.as_json(found, NAMES), allow_nan=False))["pairs"]
    assert (pair["cohen_kappa"], pair["observed"], pair["cohen_kappa_interval"]) == (None, observed, None)
    assert found.krippendorff_alpha is found.fleiss_kappa is found.cohen_kappa is None
    assert words in "\n".join(report.as_lines(found))


def test_high_agreement_with_low_kappa_is_explained():
    pair = agreement_of({"A": [TASTE] * 99 + [LOOK], "B": [TASTE] * 98 + [LOOK, TASTE]}).pair("A", "B")
    assert (pair.observed, round(pair.cohen_kappa, 4)) == (0.98, -0.0101)
    assert pair.reading.startswith("98% agreement, yet κ is low: nearly every label is the same aspect")


@pytest.mark.parametrize("seed", range(8))
def test_random_teams_match_the_oracles(seed):
    random = np.random.default_rng(seed)
    truth = random.choice(ASPECTS, 150, p=random.dirichlet([2] * 5))
    table = np.array([noisy(random, truth, random.random()) for _ in range(2 + seed % 4)], float)
    table[random.random(table.shape) < 0.1] = 0
    table[random.random(table.shape) < 0.3] = np.nan
    found = agreement_of({f"p{n}": [None if np.isnan(x) else x for x in row] for n, row in enumerate(table)})
    answered = np.where(table == 0, np.nan, table)
    firsts, seconds = [], []
    for i, j in combinations(range(len(table)), 2):
        a, b = answered[[i, j]][:, ~np.isnan(answered[[i, j]]).any(axis=0)]
        both = table[[i, j]][:, ~np.isnan(table[[i, j]]).any(axis=0)]
        pair = found.pair(f"p{i}", f"p{j}")
        assert (pair.cohen_kappa, cohen_kappa(a, b)) == pytest.approx([cohen_kappa_score(a, b)] * 2)
        assert (pair.n, pair.ambiguous) == (len(a), both.shape[1] - len(a))
        assert pair.only_a == (~np.isnan(table[i]) & np.isnan(table[j])).sum()
        counts = confusion_matrix(*both, labels=range(6))
        cells = found.between(pair.a, pair.b).confusion().rows()
        assert cells == [(row, column, counts[row, column]) for row, column in np.argwhere(counts)]
        firsts, seconds = [*firsts, *a], [*seconds, *b]
    assert found.cohen_kappa == pytest.approx(cohen_kappa_score(firsts, seconds))
    assert found.krippendorff_alpha == pytest.approx(krippendorff.alpha(answered, level_of_measurement="nominal"))
    for aspect, _, kappa in found.by_aspect().drop_nulls().rows():
        binary = np.where(np.isnan(answered), np.nan, answered == aspect)
        if len(table) == 2:
            assert kappa == pytest.approx(cohen_kappa_score(np.equal(firsts, aspect), np.equal(seconds, aspect)))
        else:
            assert kappa == pytest.approx(krippendorff.alpha(binary, level_of_measurement="nominal"))
    own, theirs = np.broadcast_arrays(answered[0], answered[1:])
    known = ~np.isnan(own + theirs)
    assert found.by_annotator()["kappa"][0] == pytest.approx(cohen_kappa_score(own[known], theirs[known]))
    assert (found.fleiss_kappa is None) == (len(table) > 2)


def test_the_crowd_matches_the_oracles(shared_data):
    answers = pl.read_csv(shared_data / "crowd" / "dog_answer.csv").with_columns(pl.col("answer") + 1)
    table = answers.pivot("worker", index="question", values="answer").drop("question")
    found = agreement_of(table.to_dict(as_series=False), per_review=1)
    assert len(found.annotators) == 109
    alpha = krippendorff.alpha(table.to_numpy().T, level_of_measurement="nominal")
    votes = aggregate_raters(np.array(answers.group_by("question").agg("answer")["answer"].to_list()))[0]
    assert (found.krippendorff_alpha, found.fleiss_kappa) == pytest.approx((alpha, fleiss_kappa(votes)))
    for a, b, kappa in found.pairs.drop_nulls().select("a", "b", "cohen_kappa").gather_every(20).rows():
        assert kappa == pytest.approx(cohen_kappa_score(*table.select(a, b).drop_nulls()))


def test_fleiss_kappa_where_every_sentence_has_as_many_labels():
    random = np.random.default_rng(0)
    truth = random.integers(1, 6, 100)
    table = np.array([noisy(random, truth, 0.3) for _ in range(4)])
    expected = fleiss_kappa(aggregate_raters(table.T)[0])
    assert agreement_of(dict(zip("ABCD", table, strict=True))).fleiss_kappa == pytest.approx(expected)


@pytest.mark.parametrize("size", [400, 5000])
def test_the_interval_of_independent_sentences_is_the_textbook_one(size):
    random = np.random.default_rng(0)
    b = noisy(random, a := random.integers(1, 6, size), 0.3)
    expected = cohens_kappa(confusion_matrix(a, b))
    margin = 0.25 * (expected.kappa_upp - expected.kappa)
    assert kappa_interval(a, b, np.arange(size)) == pytest.approx((expected.kappa_low, expected.kappa_upp), abs=margin)


def test_the_interval_resamples_whole_reviews():
    random = np.random.default_rng(0)
    b = noisy(random, a := random.integers(1, 6, 60), 0.3)
    for interval in (kappa_interval, observed_interval):
        assert interval(a.repeat(9), b.repeat(9), np.arange(60).repeat(9)) == interval(a, b, np.arange(60))
    found = agreement_of({"A": a.repeat(5), "B": b.repeat(5)})
    assert found.interval("A", "B") == pytest.approx(kappa_interval(a, b, np.arange(60)), abs=0.03)


def test_agreement_over_time_follows_the_order_of_labelling():
    random = np.random.default_rng(0)
    truth = random.integers(1, 6, 120)
    other = np.concatenate([noisy(random, truth[:60], 0.8), truth[60:]])
    alphas = agreement_of({"A": truth, "B": other}).over_time()["alpha"].to_list()
    first = krippendorff.alpha([truth[:30], other[:30]], level_of_measurement="nominal")
    assert (alphas[0], *alphas[2:]) == pytest.approx((first, 1, 1))
    assert reading.trend(alphas).startswith("Rising")


def test_hidden_reviews_stay_out_of_what_could_give_them_away():
    found = agreement_of({"A": [LOOK] * 12, "B": [SMELL] * 12, "C": [LOOK]}, per_review=1)
    every, one = found.review_ids, pl.Series(["r0"])
    assert Mask("C", False, one).for_figures(found).pair("A", "C").n == 0
    assert Mask("C", False, one).for_figures(found).pair("A", "B").n == 12
    assert set(Mask("C", False, every).withheld(found)) == set(every)
    assert Mask("C", True, one).withheld(found).to_list() == ["r0"]
    assert Mask("C", True, every).withheld(found).is_empty()
    assert Mask("C", True, every).withheld(found.between("A", "C")).to_list() == ["r0"]
