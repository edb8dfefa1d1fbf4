"""The whole loop, as a newcomer goes through it."""

import re

import polars as pl
import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from lager_core import Project
from lager_core.project.sample.generator import generate

MARKED = ".labeller li[aria-current=true]"


def visit(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def label(page, name, count, keys, slips_every=0):
    """Label `count` reviews with their `keys`, and return the one pressed for each (review, start)."""
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    visit(page, "Overview")
    visit(page, "Label")
    pressed = {}
    place_on_screen = f"""() => (row => row && [row.closest(".labeller").dataset.review, +row.dataset.start])(
        document.querySelector("{MARKED}"))"""
    while True:
        place = tuple(page.wait_for_function(place_on_screen).json_value())
        if len({review for review, _ in [*pressed, place]}) > count:
            break
        slips = slips_every and len(pressed) % slips_every == 0
        pressed[place] = keys[place] % 5 + 1 if slips else keys[place]
        page.keyboard.press(str(pressed[place]))
    expect(page.locator(".labeller .saving")).to_have_text("Saved")
    return pressed


def test_from_a_file_to_a_segmented_review(serve, page, tmp_path):
    reviews, truth = generate(200)
    reviews.write_csv(file := tmp_path / "beers.csv")
    (home := tmp_path / "projects").mkdir()
    page.goto(serve(home).url)
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Create the project").click()
    page.wait_for_selector(MARKED)
    project = Project(home / "beers")
    names = [aspect.name for aspect in project.aspects.active()]
    assert sorted(names) == ["feel", "look", "overall", "smell", "taste"]
    rows = truth.select("review_id", "start", "aspect").rows()
    keys = {(review, start): names.index(aspect) + 1 if aspect in names else 0 for review, start, aspect in rows}

    ann, bo = label(page, "Ann", 10, keys), label(page, "Bo", 3, keys, slips_every=4)
    both = [place for place in bo if ann.get(place) and bo[place]]
    kappa = cohen_kappa_score([ann[place] for place in both], [bo[place] for place in both])
    visit(page, "Agreement")
    shown = page.locator(".lg-figures > div").filter(has_text="Cohen").first.inner_text()
    assert float(re.search(r"-?\d\.\d+", shown)[0]) == pytest.approx(kappa, abs=0.005)

    visit(page, "Train")
    page.get_by_role("button", name=re.compile(r"Train with \d+ new labels")).click()
    expect(page.get_by_text("In use: version 1.")).to_be_visible()

    visit(page, "Lexicons")
    page.get_by_role("radio", name="look").click()
    expect(page.get_by_role("group", name="look: Aspect words").get_by_text("head", exact=True)).to_be_visible()

    visit(page, "Reviews")
    unread = reviews["id"].filter(~project.annotations.hidden_from("Bo", reviews["id"]))
    review = next(id for id in unread if id not in {review for review, _ in ann | bo})
    page.goto(f"{page.url.partition('?')[0]}?review={review}")
    expect(page.locator(".lg-review [data-tag]")).to_have_count(len(truth.filter(pl.col("review_id") == review)))
    tags = page.locator(".lg-review [data-tag]").evaluate_all("all => all.map(sentence => sentence.dataset.tag)")
    meant = truth.filter(review_id=review)["aspect"]
    assert sum(aspect in tag for aspect, tag in zip(meant, tags, strict=True)) > len(tags) / 2
