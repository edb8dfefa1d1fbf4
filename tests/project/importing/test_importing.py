import datetime
import json

import polars as pl
import pytest

from lager_core import LagerError, Project
from lager_core.corpus import limits
from lager_core.corpus.batch import sentence_rows
from lager_core.corpus.scale import Scale
from lager_core.corpus.tables import chunks, read_table
from lager_core.project.importing import batches_to_predict, import_reviews
from lager_core.project.review_export import export_reviews, reviews_table
from lager_core.project.training import train

CLEAN = "id,item,text,look,overall,user\n007,Pale,Hazy gold. Nice.,4.5,4,ann\n8,Dark,NA,3,5,bo\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "new" / "project"


@pytest.fixture
def load(tmp_path, folder):
    def load(content, name="reviews.csv", **choices):
        (tmp_path / name).write_text(content, "utf-8")
        return import_reviews(folder, tmp_path / name, **choices)

    return load


def stored(folder, *columns):
    return reviews_table(Project(folder)).select(columns).collect().rows()


def test_columns_with_the_usual_names_need_no_options(load, folder):
    load(CLEAN.replace("id,item,text,look", " ID ,Item,TEXT,Look"))
    assert stored(folder, "id", "item", "text", "look", "overall", "user") == [
        ("007", "Pale", "Hazy gold. Nice.", 4.5, 4, "ann"),
        ("8", "Dark", "NA", 3, 5, "bo"),
    ]
    settings = Project(folder).settings
    assert (settings.scales, settings.overall) == ({1: Scale(1, 5, 0.5), 2: Scale(1, 5)}, 2)


BEER = {"beer/name": "Pale", "beer/beerId": "7", "beer/ABV": "5.0", "review/text": "Good.", "review/time": "1706702400"}
DUMPS = {
    "BeerAdvocate": (
        repr(BEER | {"review/aroma": "3.5", "review/overall": "4", "review/timeStruct": {"wday": 2}}),
        {"aroma": 3.5, "overall": 4},
    ),
    "RateBeer": (repr(BEER | {"review/aroma": "6/10", "review/overall": "13/20"}), {"aroma": 6, "overall": 13}),
    "Yelp": (
        '{"review_id": "r", "user_id": "u", "business_id": "7", "stars": 4.0, "useful": 2, "funny": 1, "cool": 3,'
        ' "text": "Good.", "date": "2024-01-31 10:00:00"}',
        {"overall": 4},
    ),
    "Amazon 2014": (
        '{"reviewerID": "u", "asin": "7", "helpful": [2, 3], "reviewText": "Good.", "overall": 4.0, "vote": "2",'
        ' "summary": "A summary longer than the text", "unixReviewTime": 1706702400, "reviewTime": "01 31, 2024"}',
        {"overall": 4},
    ),
    "Amazon 2023": (
        '{"rating": 4.0, "title": "Hm", "text": "Good.", "images": [], "asin": "8", "parent_asin": "7",'
        ' "timestamp": 1706702400000, "helpful_vote": 3, "verified_purchase": true}',
        {"overall": 4},
    ),
}


@pytest.mark.parametrize("dump", DUMPS)
def test_public_dumps_are_recognised(load, folder, dump):
    line, ratings = DUMPS[dump]
    assert load(line + "\n", "dump.json").plan.aspects == list(ratings)
    assert stored(folder, "text", "item", "date", *ratings) == [
        ("Good.", "7", datetime.date(2024, 1, 31), *ratings.values())
    ]


def test_options_name_columns_and_order_aspects(load, folder):
    options = {"text": "Said", "id": "n", "item": "what", "ratings": {"look": "a"}, "seed_words": {"Price": ["cheap"]}}
    load("n,what,said,a,stars\n1,Pale,Good.,2,5\n", aspects=["price", "look"], language="es-MX", **options)
    project = Project(folder)
    assert [(aspect.name, aspect.seed_words, aspect.retired) for aspect in project.aspects.all()] == [
        ("price", ("cheap",), False),
        ("look", (), False),
        ("overall", (), True),
    ]
    assert (project.settings.language, project.settings.overall) == ("es", 3)
    load("n,what,said,a,stars\n2,Dark,Bad.,1,3\n")
    assert stored(folder, "id", "item", "text", "look", "overall") == [
        ("1", "Pale", "Good.", 2, 5),
        ("2", "Dark", "Bad.", 1, 3),
    ]


def test_a_former_name_stands_for_the_renamed_aspect(load, folder):
    load("text\nGold.\n", aspects=["look"])
    Project(folder).aspects.rename(1, "appearance")
    assert load("text,look\nHazy.,3\n", aspects=["look"]).plan.aspects == ["appearance"]
    assert stored(folder, "appearance") == [(None,), (3,)]


def test_predictions_are_not_taken_for_ratings(load):
    report = load("text,look,look filled,predicted_smell,overall (expected)\nGold.,4,4,3,3.5\n")
    assert list(report.plan.layout.ratings) == ["look"]


def test_a_file_without_ratings(load, folder):
    assert load("text\nGood.\nBad.\n").plan.aspects == ["overall"]
    assert Project(folder).settings.scales == {}


@pytest.mark.parametrize("header", ["id,text,stars", "n,text,stars"])
def test_importing_twice_adds_nothing(load, folder, header, monkeypatch):
    monkeypatch.setattr(chunks, "SHARD_SIZE", 2)
    content = f'{header}\n1,Great!,5\n2,"Two\nlines",3\n3,Great!,4\n4,Great!,5\n5,Great!,5\n'
    assert load(content).added == 5
    again = load(content.replace("\n", "\r\n"))
    assert (again.added, again.known, again.rejected) == (0, 5, 0)
    assert load(content + "6,Great!,1\n").added == 1
    assert Project(folder).corpus.ids.n_unique() == 6


def test_a_known_id_with_another_text_changes_nothing(sample_project):
    before, labels = sample_project.corpus.read(), sample_project.labels.current()
    version = sample_project.versions.current()
    report = import_reviews(
        sample_project, pl.DataFrame({"id": [before["id"][0], "new", "new"], "text": ["A.", "B.", "C."]})
    )
    assert (report.added, [row for row, _ in report.problems]) == (1, [1, 3])
    assert sample_project.corpus.read().head(len(before)).equals(before)
    assert sample_project.labels.current().equals(labels)
    assert sample_project.versions.current() == version


def test_every_row_is_accounted_for(load, folder):
    texts = [
        "Fine.",
        "Zero.",
        "Stray.",
        "",
        "a" * (limits.REVIEW_CHARACTERS + 1),
        "Go! " * (limits.REVIEW_SENTENCES + 1),
    ]
    rows = [f"{id},{text},{stars}" for id, (text, stars) in enumerate(zip(texts, [4, 0, 45, 3, 3, 3], strict=True))]
    report = load("\n".join(["id,text,stars", *rows, "0,Fine.,4", "9,Cut sh"]))
    assert (report.added, report.known, report.rejected, report.slips, report.zeros) == (3, 1, 4, 1, 1)
    assert stored(folder, "overall") == [(4,), (None,), (None,)]
    listed = read_table(report.problems_file).sort("lager row")
    assert listed["lager row"].to_list() == ["4", "5", "6", "7", "9"]
    assert listed["text"].to_list() == ["Stray.", None, *texts[4:], "Cut sh"]


def test_the_scale_comes_from_the_whole_file(folder, monkeypatch):
    monkeypatch.setattr(chunks, "SHARD_SIZE", 500)
    import_reviews(folder, pl.DataFrame({"text": "Fine.", "score": [3] * 1200 + [9] * 50}))
    assert Project(folder).settings.scales == {1: Scale(1, 10)}


def test_a_second_file_on_another_scale(load, folder):
    load("text,stars\nA.,4\n")
    with pytest.raises(LagerError, match="seems to run 1–10"):
        load("text,stars\nB.,8\nC.,4\n")
    load("text,stars\nB.,8\nC.,4\n", scales={"overall": "1-10"})
    load("text,stars\nD.,6/10\n")
    assert stored(folder, "overall") == [(4,), (4,), (2,), (3,)]


def test_five_stars_are_not_taken_for_five_of_ten(load, folder):
    load("text,stars\nA.,9\n")
    with pytest.raises(LagerError, match="seems to run 1–5"):
        load("text,stars\n" + "B.,5\nC.,4\n" * 5)
    with pytest.raises(LagerError, match="seems to run 1–5"):
        next(batches_to_predict(Project(folder), pl.DataFrame({"text": "B.", "stars": [5, 4] * 5})))
    load("text,stars\nD.,2\nE.,4\n")
    assert stored(folder, "overall") == [(9,), (2,), (4,)]


def test_ratings_that_come_too_late_are_pointed_out(load):
    load("id,text\n1,Good.\n")
    assert "no ratings for overall" in load("id,text,stars\n1,Good.,5\n").lines()[-1]


def test_an_aspect_keeps_the_marks_in_its_columns_name(load, folder):
    load("text,Food & Drink rating,<b>x</b> (rating),सेवा rating,review/look\nA.,4,3,2,5\n")
    assert stored(folder, "food & drink", "<b>x</b>", "सेवा", "look") == [(4, 3, 2, 5)]


def test_ambiguous_dates_wait_for_the_user(load, folder):
    with pytest.raises(LagerError, match="day or the month first"):
        load("text,date\nA.,01/02/2024\n")
    load("text,date\nA.,01/02/2024\n", day_first=False)
    assert stored(folder, "date") == [(datetime.date(2024, 1, 2),)]


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        ("id,text\n", {}, "no reviews"),
        ("id,text\n1,\n", {}, "Row 2: It has no text"),
        ("id,item\n1,Pale\n", {}, "Which column"),
        (CLEAN, {"text": "body"}, "no column 'body'"),
        (CLEAN, {"ratings": {"look": "user"}}, "no ratings"),
        (CLEAN, {"aspects": ["look"], "seed_words": {"lok": ["gold"]}}, "not among the aspects"),
        (CLEAN, {"aspects": ["look", "Look"]}, "twice"),
        (CLEAN, {"aspects": ["ambiguous"]}, "taken"),
        (CLEAN, {"aspects": list(map(str, range(31)))}, "at most 30"),
        (CLEAN, {"language": "klingon"}, "language code"),
        (CLEAN, {"encoding": "klingon"}, "encoding"),
    ],
)
def test_a_failed_first_import_leaves_nothing(load, folder, content, choices, message):
    with pytest.raises(LagerError, match=message):
        load(content, **choices)
    assert not folder.parent.exists()


def test_a_failure_at_the_last_moment_takes_everything_back(load, folder):
    def fail(project):
        raise LagerError("no")

    load(CLEAN)
    files = sorted(folder.glob("reviews/*"))
    with pytest.raises(LagerError):
        load("text,price\nCheap.,4\n", aspects=["price"], then=fail)
    assert (len(Project(folder).corpus), Project(folder).aspects.find("price")) == (2, None)
    assert sorted(folder.glob("reviews/*")) == files


def test_the_users_own_files_in_the_folder_are_left_alone(load, folder):
    (own := folder / "reviews" / "mine.parquet").parent.mkdir(parents=True)
    own.touch()
    with pytest.raises(LagerError):
        load(CLEAN, text="body")
    load(CLEAN)
    assert own.exists()


def test_reviews_whose_database_is_gone_are_not_cleared(load, folder):
    (orphan := folder / "reviews" / f"{'a' * 16}.parquet").parent.mkdir(parents=True)
    orphan.touch()
    with pytest.raises(LagerError, match="is gone"):
        load(CLEAN)
    assert orphan.exists()


def test_a_frame_keeps_its_own_sentences(folder):
    import_reviews(
        folder, pl.DataFrame({"id": ["a", "b"], "text": ["", " A. B."], "starts": [[], [1]], "ends": [[], [6]]})
    )
    assert sentence_rows(Project(folder).corpus.read()).rows() == [("b", 1, 6)]


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet"])
def test_an_export_imports_as_the_same_reviews(sample_project, folder, tmp_path, suffix):
    export_reviews(sample_project, tmp_path / f"out.{suffix}")
    import_reviews(folder, tmp_path / f"out.{suffix}")
    assert Project(folder).corpus.read().equals(sample_project.corpus.read())


def test_predicting_answers_every_row_and_stores_nothing(sample_project, tmp_path):
    records = [{"id": "a", "text": "Gold. Thin.", "look": "8/10"}, {"id": "a", "text": None}]
    (path := tmp_path / "new.json").write_text(json.dumps(records))
    corpus = sample_project.corpus
    (batch,) = batches_to_predict(sample_project, path)
    assert batch.reviews.select("id", "rating:1", pl.col("starts").list.len()).rows() == [("a", 4, 2), ("a", None, 0)]
    assert sample_project.corpus == corpus


@pytest.mark.parametrize(
    ("name", "added", "zeros", "language", "scales"),
    [
        ("skytrax_lounge.csv", 2264, 326, "en", [Scale(1, 10)] + [Scale(1, 5)] * 7),
        ("asap_chinese.csv", 100, 0, "zh", [Scale(1, 5)]),
    ],
)
def test_files_as_found_import_and_train(shared_data, folder, name, added, zeros, language, scales):
    report = import_reviews(folder, shared_data / "as_found" / name)
    project = Project(folder)
    assert (report.added, report.zeros, report.problems) == (added, zeros, [])
    assert (project.settings.language, list(project.settings.scales.values())) == (language, scales)
    assert train(project).number == 1


@pytest.mark.parametrize(("highs", "noted"), [(4, True), (40, False)])
def test_a_column_that_may_mix_two_scales_is_pointed_out(tmp_path, highs, noted):
    reviews = {"text": [f"Guest {n} slept well." for n in range(100)], "stars": [9] * highs + [4] * (100 - highs)}
    report = import_reviews(tmp_path / "project", pl.DataFrame(reviews))
    assert (f"above 5 in only {highs} reviews" in " ".join(report.lines())) == noted
