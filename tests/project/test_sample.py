import polars as pl
import pytest

from lager_core import LagerError
from lager_core.corpus.batch import sentence_rows, with_sentences
from lager_core.project.sample import ANNOTATORS, create_sample
from lager_core.project.sample.generator import generate


def test_the_seed_decides_the_reviews():
    assert generate(20)[0].equals(generate(20)[0])
    assert not generate(20)[0].equals(generate(20, seed=1)[0])


def test_the_truth_falls_on_lagers_own_sentences():
    reviews, truth = generate(500)
    assert sentence_rows(with_sentences(reviews)).equals(truth.drop("aspect"))
    assert not reviews["text"].str.contains(r"[{}|]").any()


def test_words_follow_the_stars():
    reviews, _ = generate(500)

    def look_with(word):
        return reviews.filter(pl.col("text").str.contains(word))["look"].mean()

    assert look_with("murky") < look_with("ordinary") < look_with("gorgeous")


def test_every_page_has_something_to_show(sample_project):
    reviews = sample_project.corpus.read()
    assert sample_project.settings.synthetic and sample_project.versions.current()
    assert set(sample_project.labels.current()["annotator"]) == set(ANNOTATORS)
    assert reviews["item"].n_unique() > 20 and reviews["date"].n_unique() > 100
    assert 0 < reviews["rating:1"].null_count() < len(reviews) / 4


def test_it_never_goes_into_a_project(sample_project):
    labels = sample_project.labels.current()
    with pytest.raises(LagerError, match="a project already"):
        create_sample(sample_project.folder, size=50)
    assert sample_project.labels.current().equals(labels)
