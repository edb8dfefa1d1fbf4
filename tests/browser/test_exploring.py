import re
import shutil
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

from lager_core import Project
from lager_core.project.exploring.report import report
from lager_core.project.importing import import_reviews
from lager_core.project.refreshing import refresh
from lager_core.project.training import train

ODD_ASPECT = "<b>$a$</b> **x** :red[y] :smile: -> www.a.example ![i](/fetched.png) a@b.example"
ODD_ITEM = '<img src="/fetched.png"> & "co"'
ODD_TEXT = "<script>document.title='run'</script> ![i](/fetched.png) costs $5 and $6, 4*5*6 quixotic."


@pytest.fixture(scope="module")
def project(sample_folder, tmp_path_factory):
    project = Project(shutil.copytree(sample_folder, tmp_path_factory.mktemp("exploring") / "sample"))
    import_reviews(project, pl.DataFrame({"id": ["odd & id"], "text": [ODD_TEXT], "item": [ODD_ITEM], "overall": [5]}))
    project.aspects.add(ODD_ASPECT, ["quixotic"])
    train(project)
    refresh(project)
    return project


@pytest.fixture(scope="module")
def url(serve_for_module, project):
    return serve_for_module(project.folder).url


def test_what_do_one_star_reviews_say_and_why_is_a_sentence_about_that(page, url, project):
    page.goto(f"{url}/lexicons")
    page.get_by_role("radio", name="taste").click()
    expect(page.get_by_role("group", name="taste: Aspect words")).to_be_visible()
    page.get_by_role("link", name="Read sentences: 2 stars").click()
    page.wait_for_url("**/reviews?*")
    expect(page.locator(".lg-entry").first).to_contain_text("2 ★")

    page.locator(".lg-chosen").press("Enter")
    expect(page.get_by_role("heading", name="Why taste?")).to_be_visible()
    page.get_by_role("radio", name="feel").click()
    expect(page.locator(".lg-chosen")).to_have_attribute("data-tag", "✓ feel")
    page.reload()
    expect(page.locator(".lg-chosen")).to_have_attribute("data-tag", "✓ feel")
    assert project.labels.history().select("aspect_id", "mode").row(-1) == (
        project.aspects.find("feel").id,
        "correction",
    )


def test_the_best_item_in_whose_words_and_against_another(page, url):
    page.goto(f"{url}/items")
    page.get_by_role("radio", name="smell").click()
    expect(page.get_by_role("heading", name="Praise: smell")).to_be_visible()
    page.get_by_role("link", name="Compare with").last.click()
    expect(page.get_by_role("columnheader", name="Gap")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("columnheader", name="Gap")).to_have_count(0)
    said = page.locator(".lg-quote .lg-lines").first.inner_text()
    page.locator(".lg-quote").first.click()
    expect(page.locator(".lg-chosen")).to_have_text(said)


def test_a_word_is_opened_banned_and_a_cloud_downloaded(page, url, project):
    page.goto(f"{url}/lexicons")
    word = page.locator(".lg-cloud text").first.text_content()
    page.locator(".lg-cloud text").first.click()
    expect(page.get_by_role("dialog").locator("mark").first).to_have_text(word, ignore_case=True)
    page.get_by_role("button", name="Ban", exact=True).click()
    expect(page.get_by_role("button", name="Retrain")).to_be_visible()
    expect(page.locator(".lg-cloud text").first).not_to_have_text(word)
    assert project.settings.banned_words == [word]
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("word="))

    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    drawn = [text.text for text in ElementTree.parse(download.value.path()).getroot()]
    assert drawn == page.locator(".lg-cloud").first.locator("text").all_text_contents()


def test_a_pasted_review_is_coloured_and_explained(page, url):
    page.goto(f"{url}/reviews")
    page.get_by_role("radio", name="Paste a review").click()
    page.get_by_role("textbox", name="Review").fill("Pours amber with a fluffy head, Bob. Smells of citrus.")
    page.get_by_role("button", name="Read it").click()
    page.get_by_role("link", name="Smells of citrus.").click()
    expect(page.get_by_role("heading", name="Why smell?")).to_be_visible()


def test_odd_text_shows_as_typed_in_the_app_and_the_report(page, url, project):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{url}/reviews")
    page.get_by_role("searchbox").fill("quixotic")
    page.keyboard.press("Enter")
    expect(page.locator(".lg-review")).to_have_text(ODD_TEXT)
    page.get_by_role("link", name=ODD_ITEM, exact=True).click()
    expect(page.get_by_role("heading", name=ODD_ITEM)).to_be_visible()
    expect(page.get_by_role("radio").filter(has_text="**x**")).to_have_text(f"● {ODD_ASPECT}")

    page.set_content(report(project, item_count=99))
    expect(page.get_by_role("heading", name=ODD_ASPECT)).to_be_visible()
    expect(page.get_by_role("heading", name=ODD_ITEM)).to_be_visible()
    assert page.title() != "run" and not [address for address in requested if address.endswith("/fetched.png")]
