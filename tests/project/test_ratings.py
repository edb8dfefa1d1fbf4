import json
import shutil

import numpy as np
import pandas as pd
import polars as pl
import pytest

from lager_core import LagerError, Project
from lager_core.cli import main
from lager_core.corpus.batch import Batch, rating_column
from lager_core.evaluation.rating_models import MODELS
from lager_core.project.importing import import_reviews
from lager_core.project.rating import explaining, export, material, survey
from lager_core.project.rating.predictors import rater
from lager_core.project.rating.training import train_both
from lager_core.project.training import train

ASPECTS = ["overall", "food", "staff"]
PRAISE = np.array(["horrible", "poor", "okay", "good", "superb"])


def reviews(count=500, seed=0):
    """Food in half stars, staff on 1-5 and overall on 1-10, with gaps. The text says how good each was."""
    rng = np.random.default_rng(seed)
    food, staff = rng.integers(5, size=(2, count))
    texts = [
        f"The food was {a}. The staff were {b}. Visit {seed}x{n}."
        for n, (a, b) in enumerate(PRAISE[np.c_[food, staff]])
    ]
    ratings = {"overall": 1.0 + food + staff + rng.integers(2, size=count), "staff": 1.0 + staff}
    ratings["food"] = (1 + food + rng.integers(2, size=count) / 2).clip(max=5)
    table = pl.DataFrame({name: np.where(rng.random(count) < 0.15, np.nan, column) for name, column in ratings.items()})
    return table.fill_nan(None).with_columns(
        text=pl.Series(texts), item=pl.Series(rng.choice(list("abcdefghij"), count))
    )


def project_of(folder, table, aspects=ASPECTS):
    import_reviews(folder, table, aspects=aspects)
    return Project(folder)


def batch_of(table):
    return Batch.of(table.rename({name: rating_column(id) for id, name in enumerate(ASPECTS, 1)}, strict=False))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = project_of(tmp_path_factory.mktemp("ratings") / "project", reviews())
    train_both(project)
    project.database.close()
    return project.folder


@pytest.fixture
def project(trained, tmp_path):
    return Project(shutil.copytree(trained, tmp_path / "project"))


def test_the_defaults_beat_their_baselines_and_say_so_honestly(project):
    test = reviews(300, seed=1).drop_nulls()
    for task, hidden in ("stars", ASPECTS), ("ratings", ASPECTS[1:]):
        asked = [0] if task == "stars" else [1, 2]
        error = np.abs(rater(project).fill(batch_of(test.drop(hidden)))[0] - test[ASPECTS].to_numpy())[:, asked].mean()
        claimed = project.versions.current(task).facts["held_out"]["all"]
        assert error < 0.6 * claimed["baseline"]["mae"]
        assert claimed["model"]["mae"] == pytest.approx(error, abs=0.15)


@pytest.mark.parametrize(("task", "name"), [(task, name) for task in MODELS for name in MODELS[task]])
def test_every_model_keeps_given_ratings_and_fills_the_rest_with_levels(project, task, name):
    train(project, task, name)
    odd = pl.DataFrame({"text": ["", "Qwerty.", "Good."], "food": [None, None, 3.67]})
    table, found = pl.concat([reviews(60, seed=2), odd], how="diagonal"), rater(project)
    given, (levels, expected) = table[ASPECTS].to_numpy(), found.fill(batch_of(table))
    kept = np.isfinite(given)
    assert (levels[kept] == given[kept]).all() and (expected[kept] == given[kept]).all()
    for column, scale in enumerate(map(project.settings.scales.get, found.aspect_ids)):
        assert np.isin(levels[~kept[:, column], column], scale.levels).all()
        assert scale.low <= expected[:, column].min() <= expected[:, column].max() <= scale.high
    assert found.fill(batch_of(table[5:9]))[1] == pytest.approx(expected[5:9])
    for row in 0, 60:
        review = batch_of(table[row])
        assert [each.chances.sum() for each in explaining.predictions(found, review)] == pytest.approx([1] * 3)
        assert len(explaining.reasons(found, review, 1 + (task == "ratings")).sentences) == review.tokens.n_sentences


@pytest.mark.parametrize("name", ["default", "segmented-pairwise"])
def test_hidden_ratings_do_not_leak_through_the_segmenter(project, name):
    train(project, model="paper")
    train(project, "ratings", name)
    predictor, table = rater(project).ratings, reviews(40, seed=3)
    one, other = (predictor.rated(batch_of(table.with_columns(food=stars, staff=stars))) for stars in (1.0, 5.0))
    assert (one.topics == other.topics).all()
    assert (predictor.forecast(one.hidden()).expected == predictor.forecast(other.hidden()).expected).all()


def test_shuffled_ratings_score_no_better_than_the_baseline(tmp_path):
    project = project_of(tmp_path / "p", reviews().with_columns(pl.col("text").shuffle(0)))
    for task in "stars", "ratings":
        scores = train(project, task).facts["held_out"]["all"]
        assert 0.93 < scores["model"]["mse"] / scores["baseline"]["mse"] < 1.1


def test_any_given_rating_is_used(tmp_path):
    project = project_of(tmp_path / "p", reviews().with_columns(pl.col("text").shuffle(0)))
    train(project, "ratings")
    table = pl.DataFrame({"text": ["Visit."] * 2, "overall": [6.0, 6.0], "food": [1.0, 5.0]})
    low_food, high_food = rater(project).fill(batch_of(table))[1][:, 2]
    assert low_food > high_food + 0.5  # the same overall rating, so the staff made up for it


def test_answers_outlive_the_aspect_model_and_come_back_with_the_same_seed(project):
    batch = batch_of(reviews(30, seed=4).drop("food"))
    before = rater(project).fill(batch)[1]
    train_both(project)
    project.aspects.set_seed_words(2, ["staff"])
    train(project, model="paper")
    shutil.rmtree(project.folder / "models" / "aspects")
    assert (rater(project).fill(batch)[1] == before).all()


def test_a_large_corpus_is_sampled_by_its_tokens(project, monkeypatch):
    monkeypatch.setattr(material, "MOST_TOKENS", 1_100)
    facts = train(project, "stars").facts
    assert (facts["reviews"], facts["rated_reviews"]) == (100, reviews()["overall"].count())


@pytest.mark.parametrize(
    ("task", "change", "message"),
    [
        ("stars", lambda table: table.head(12), "at least 20 reviews with an overall rating"),
        ("stars", lambda table: table.with_columns(overall=4), "is the same"),
        ("stars", lambda table: table.drop("overall"), "has 0"),
        ("ratings", lambda table: table.drop("food", "staff"), "use --task stars"),
    ],
)
def test_too_little_to_learn_from_gives_a_message(tmp_path, task, change, message):
    with pytest.raises(LagerError, match=message):
        train(project_of(tmp_path / "p", change(reviews(60))), task)


@pytest.mark.parametrize("name", ["default", "paper", "ridge"])
@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.drop("overall"),
        lambda table: table.drop("overall", "staff"),
        lambda table: table.with_columns(staff=5, food=pl.col("food").replace(3, 4)),
        lambda table: table.with_columns(staff=pl.when(pl.int_range(pl.len()) < 3).then("staff")),
    ],
)
def test_odd_ratings_give_a_sensible_model(tmp_path, change, name):
    table = change(reviews(40))
    project = project_of(tmp_path / "p", table)
    train(project, "ratings", name)
    found = rater(project)
    levels = found.fill(batch_of(table.select("text")))[0]
    for column, id in zip(levels.T, found.aspect_ids, strict=True):
        assert table[ASPECTS[id - 1]].min() <= column.min() <= column.max() <= table[ASPECTS[id - 1]].max()


def test_reasons_point_to_the_sentence_and_word(project):
    review = batch_of(pl.DataFrame({"text": ["The food was horrible. The staff were superb."]}))
    food, staff = (explaining.reasons(rater(project), review, id) for id in (2, 3))
    assert food.sentences["effect"].arg_min() == 0 and food.strongest(-1, 0.1)[0][0] == "horrible"
    assert staff.sentences["effect"].arg_max() == 1 and staff.strongest(1, 0.1)[0][0] == "superb"


def test_the_survey_finds_wrong_stars_and_rising_polarity(project):
    wrong = pl.DataFrame({"id": ["wrong"], "text": ["The food was superb. The staff were superb."], "overall": [1]})
    import_reviews(project, wrong)
    assert survey.disagreements(project).find() is None
    survey.survey(project)
    assert survey.disagreements(project).find().ids[0] == "wrong"
    medians = survey.polarity_boxes(project).find().quantiles[:, 2]
    assert medians[0] < medians[4] < medians[-1]
    overall_and_staff = survey.pairwise_table(project).find().alpha[0, 2]
    assert overall_and_staff[-2:, 4].sum() > overall_and_staff[-2:, 0].sum()


def test_correlations_match_pandas():
    table = reviews()[ASPECTS].with_columns(flat=3.5)
    expected = pd.DataFrame(table.to_numpy()).corr().to_numpy()
    assert survey.correlations(table.to_numpy().T) == pytest.approx(expected, nan_ok=True)


def test_the_filled_corpus_marks_predictions_and_imports_without_them(project, tmp_path):
    export.export_filled(project, ".csv")
    path = export.filled_path(project, ".csv")
    table = pl.read_csv(path)
    assert table["food filled"].null_count() == 0
    assert (table["food source"] == "predicted").equals(reviews()["food"].is_null(), check_names=False)
    assert (table["food filled"] == table["food"]).all()
    import_reviews(tmp_path / "again", path)
    again = Project(tmp_path / "again")
    given = again.corpus.read(list(map(rating_column, again.settings.scales))).count().row(0)
    assert sorted(given) == sorted(reviews()[ASPECTS].count().row(0))


def test_evaluate_stars_applies_the_filters_and_counts_every_review(project, capsys):
    with pytest.raises(SystemExit):
        main(
            [
                "evaluate",
                str(project.folder),
                "--task",
                "stars",
                "--json",
                "--folds",
                "2",
                "--reviews",
                "100",
                "--balance",
            ]
        )
    found = json.loads(capsys.readouterr().out)
    assert len(found["results"]) == 2 + 1 + 5 * 3
    for result in found["results"]:
        assert np.sum(result["confusion"], axis=1).tolist() == [found["reviews"] // 10] * 10
    with pytest.raises(SystemExit, match="filters leave 0 reviews"):
        main(["evaluate", str(project.folder), "--task", "stars", "--min-chars", "160"])


def test_evaluate_ratings_prints_each_level_of_supervision(sample_project, capsys):
    with pytest.raises(SystemExit):
        main(["evaluate", str(sample_project.folder), "--task", "ratings", "--reviews", "40"])
    printed = capsys.readouterr().out
    assert all(title in printed for _, title in MODELS["ratings"].values())
    assert [printed.count(f"paper, {mode}") for mode in ("unsupervised", "semi", "supervised")] == [2, 2, 2]
