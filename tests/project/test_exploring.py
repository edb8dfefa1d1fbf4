import re
import shutil

import numpy as np
import polars as pl
import pytest

from annotations.labels import Label
from lager_core import Project
from lager_core.cli import main
from lager_core.corpus.batch import rating_column, sentence_rows
from lager_core.corpus.tables import read_table
from lager_core.project.exploring import excerpts, items, lexicons, reading, search
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.overview import Overview
from lager_core.project.exploring.report import report
from lager_core.project.exploring.search import Search
from lager_core.project.importing import import_reviews
from lager_core.project.refreshing import refresh
from lager_core.project.sample.generator import generate
from lager_core.project.training import train

LOOK, SMELL = 1, 2


@pytest.fixture(scope="module")
def refreshed(sample_folder, tmp_path_factory):
    """The sample with a second shard, and its caches filled."""
    project = Project(shutil.copytree(sample_folder, tmp_path_factory.mktemp("exploring") / "sample"))
    more = generate(500)[0].tail(100)
    import_reviews(project, more.with_columns(id="more-" + pl.col("id")))
    refresh(project)
    project.database.close()
    return project.folder


@pytest.fixture
def project(refreshed, tmp_path):
    return Project(shutil.copytree(refreshed, tmp_path / "sample"))


def every_sentence(explorer):
    """Straight from the texts and the model, with no cache."""
    batch = explorer.corpus.gather(np.arange(len(explorer.corpus)))
    answer = explorer.model.segment(batch)
    rows = sentence_rows(batch.reviews).join(batch.reviews, left_on="review_id", right_on="id", maintain_order="left")
    return rows.with_columns(
        said=pl.col("text").str.slice("start", pl.col("end") - pl.col("start")),
        aspect_id=np.array(explorer.modelled)[answer.aspects],
        confidence=np.round(100 * answer.probabilities.max(axis=1)),
    )


def ids(explorer, wanted):
    return set(explorer.corpus.ids[search.find(explorer, wanted)["position"]])


def hidden_ids(project, name):
    return set(project.corpus.ids.filter(project.annotations.hidden_from(name, project.corpus.ids)))


def test_filters_agree_with_reading_every_sentence(project):
    explorer = Explorer.of(project)
    rows = every_sentence(explorer)
    item, style = rows["item"][0], rows["extra:style"][0]
    head, labelled = pl.col("said").str.contains(r"(?i)\bhead\b"), project.labels.current()["review_id"].to_list()
    cases = {
        Search(): pl.lit(True),
        Search("head"): head,
        Search(item=item, rating=4): (pl.col("item") == item) & (pl.col(rating_column(5)) == 4),
        Search("head", aspect_id=LOOK, rating=3.5): head & (pl.col("aspect_id") == LOOK) & (pl.col("rating:1") == 3.5),
        Search(aspect_id=SMELL, confidence="sure"): (pl.col("aspect_id") == SMELL) & (pl.col("confidence") >= 90),
        Search("head", labelled=True): head & pl.col("review_id").is_in(labelled),
        Search(labelled=False): ~pl.col("review_id").is_in(labelled),
        Search(column=("style", style)): pl.col("extra:style") == style,
    }
    for wanted, condition in cases.items():
        assert ids(explorer, wanted) == set(rows.filter(condition)["review_id"]) != set(), wanted
    assert ids(explorer, Search(item="no such beer")) == ids(explorer, Search("zzz", aspect_id=LOOK)) == set()


def test_pages_of_hits_neither_skip_nor_repeat(project):
    hits = search.find(Explorer.of(project), Search(aspect_id=LOOK))
    paged = pl.concat(search.best(hits, 50, skip) for skip in range(0, len(hits), 50))
    assert paged.sort("position").equals(hits) and paged["score"].is_sorted(descending=True)


def test_nothing_gives_away_an_answer_in_the_blind_pool(project):
    project.annotations.change_plan(share=0.5)
    explorer, everyone, hidden = Explorer.of(project, "ann"), Explorer.of(project), hidden_ids(project, "ann")
    for wanted in (Search(aspect_id=LOOK), Search(confidence="sure"), Search("head", aspect_id=LOOK, rating=4)):
        assert ids(explorer, wanted) == ids(everyone, wanted) - hidden != ids(everyone, wanted)
    assert ids(explorer, Search("head")) & hidden  # the text itself is no secret

    quoted = excerpts.examples(explorer, "head", LOOK, None, count=30)
    for name in explorer.catalogue.names:
        quoted += [quote for side in (1, -1) for quote in items.Item(explorer, name).quotes(None, side)]
    assert len(quoted) > 30 and not {quote.review_id for quote in quoted} & hidden

    review_id = min(hidden & set(project.labels.current()["review_id"]))
    stored = reading.read(explorer, review_id)
    for each in (stored, reading.paste(explorer, stored.review["text"])):
        assert each.hidden and not each.summary and each.explain(0) is None
        assert {(sentence.aspect_id, sentence.by_person) for sentence in each.sentences} == {(None, False)}
    project.annotations.reveal("ann", review_id)
    assert any(sentence.by_person for sentence in reading.read(explorer, review_id).sentences)


def test_an_annotators_report_quotes_nothing_that_they_must_label_blind(project):
    project.annotations.change_plan(share=1)
    assert 'class="lg-quote"' in report(project, item_count=3)
    assert 'class="lg-quote"' not in report(project, "ann", item_count=3)


def test_a_correction_wins_in_the_review_its_summary_and_the_quotes(project):
    explorer = Explorer.of(project, "ann")
    item = items.ranking(explorer, LOOK)["item"][0]
    quote = items.Item(explorer, item).quotes(LOOK, 1)[0]
    reading.read(explorer, quote.review_id).correct("ann", quote.sentence, SMELL)

    after = reading.read(explorer, quote.review_id)
    assert (after.sentences[quote.sentence].aspect_id, after.label_by("ann", quote.sentence)) == (SMELL, SMELL)
    assert after.summary[LOOK] != quote.sentence
    assert quote not in items.Item(explorer, item).quotes(LOOK, 1)
    assert project.labels.history()["mode"][-1] == "correction"

    span = after.sentences[quote.sentence].start, after.sentences[quote.sentence].end
    project.labels.append([Label("lead", quote.review_id, *span, LOOK, "ruling")])
    assert reading.read(explorer, quote.review_id).sentences[quote.sentence].aspect_id == LOOK


def test_quotes_are_not_repeated_and_sit_on_their_side(project):
    explorer = Explorer.of(project)
    item = items.Item(explorer, items.ranking(explorer, LOOK, worst_first=True)["item"][0])
    complaints = item.quotes(LOOK, -1)
    assert complaints and all(quote.rating is None or quote.rating <= 3 for quote in complaints)
    twice = [
        *complaints,
        *(excerpts.Excerpt(**vars(each) | {"review_id": "x", "text": each.text + " Ugh."}) for each in complaints),
    ]
    assert excerpts.quotable(explorer, twice, 10) == complaints


def test_an_explorer_keeps_its_version_and_reviews(project):
    before = Explorer.of(project)
    assert before.has_digests()
    found = search.find(before, Search(aspect_id=LOOK))
    train(project)
    assert not Explorer.of(project).has_lexicon()
    import_reviews(project, pl.DataFrame({"id": ["new"], "text": ["A quixotic head."]}))
    assert search.find(before, Search(aspect_id=LOOK)).equals(found) and not ids(before, Search("quixotic"))
    assert ids(Explorer.of(project), Search("quixotic")) == {"new"}


def test_damaged_caches_are_rebuilt(project):
    table, hits = lexicons.lexicon_table(project), search.find(Explorer.of(project), Search(aspect_id=LOOK))
    for path in (*Explorer.of(project).cache.glob("*.npz"), Explorer.of(project).catalogue_path):
        path.write_bytes(path.read_bytes()[:100])
    assert lexicons.lexicon_table(project).equals(table)
    assert (
        search.find(Explorer.of(project, "new"), Search(aspect_id=LOOK))
        .join(hits, on=hits.columns, how="anti")
        .is_empty()
    )


def test_a_banned_word_leaves_the_lexicon_and_the_seeds(project):
    lexicons.set_seed(project, LOOK, "head", True)
    assert lexicons.is_seed(project, LOOK, "head") and "head" in lexicons.lexicon_table(project)["word"]
    lexicons.set_banned(project, "head", True)
    assert not lexicons.is_seed(project, LOOK, "head")
    assert not lexicons.lexicon_table(project)["word"].str.contains(r"\bhead\b").any()
    lexicons.set_seed(project, LOOK, "head", True)
    assert project.settings.banned_words == []


def test_the_next_step_follows_the_loop(tmp_path):
    import_reviews(tmp_path / "p", generate(30)[0], aspects=["look", "smell"])
    project = Project(tmp_path / "p")

    def step():
        return Overview(Explorer.of(project)).next_step().page

    assert step() == "label"
    firsts = sentence_rows(project.corpus.read()).unique("review_id", keep="first")
    project.labels.append(Label("ann", *span, 1 + row % 2) for row, span in enumerate(firsts.rows()))
    assert step() == "train"
    train(project)
    project.labels.append(Label("bo", *span, 1 + row // 2 % 2) for row, span in enumerate(firsts.rows()))
    assert step() == "agreement"


def test_the_commands_write_the_lexicon_and_a_report_that_fetches_nothing(project, tmp_path):
    for command, name in (("lexicon", "words.csv"), ("report", "report.html")):
        with pytest.raises(SystemExit, match=r"^0$"):
            main([command, str(project.folder), "--out", str(tmp_path / name)])
    table = read_table(tmp_path / "words.csv")
    assert table.columns == ["aspect", "rating", "word", "weight"]
    assert {None, "5"} <= set(table["rating"]) <= {None, *"12345"}
    html = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r'<script|<link|<img|href=(?!"#)|src=|url\(|@import', html)
    assert re.findall('href="#(.+?)"', html) == re.findall('<span id="(.+?)"', html) != []
    assert all(part in html for part in ("Synthetic sample", "simulated A", "<svg", "Complaints"))


def test_beer_lexicons_say_what_a_drinker_would(shared_data, tmp_path):
    aspects = ["look", "smell", "feel", "taste", "overall"]
    import_reviews(tmp_path / "beer", pl.read_parquet(shared_data / "beer" / "train.parquet"), aspects=aspects)
    train(project := Project(tmp_path / "beer"))
    table = lexicons.lexicon_table(project, words=40)

    def words(aspects, *ratings):
        rows = table.filter(pl.col("aspect").is_in(aspects), pl.col("rating").is_in(ratings, nulls_equal=True))
        return set(rows["word"])

    assert {"head", "color", "lacing"} <= words(["look"], None)
    assert {"thin", "watery"} <= words(["feel"], "1", "2")
    assert {"skunky", "corn", "metallic"} <= words(["smell", "taste"], "1", "2")
