"""Agreement, Adjudicate, and the Data page's aspects and labels, as a lead uses them."""

import itertools
import json
import random
import time

import polars as pl
import pytest
from playwright.sync_api import expect

from annotations.agreement import summarise
from annotations.labels import Label
from lager_core import Project
from lager_core.corpus.batch import sentence_rows
from lager_core.project import adjudicating
from lager_core.project.importing import import_reviews
from lager_core.project.site import system_user

MARKED = ".adjudicator li[aria-current=true]"
NASTY = "<b>**x**$y$"
names = (f"project-{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def site(tmp_path_factory, serve_for_module):
    home = tmp_path_factory.mktemp("home")
    return home, serve_for_module(home)


@pytest.fixture
def disputed(site):
    """`disputed(n)`: a project of n reviews of three sentences, on all of which two people disagree."""

    def disputed(reviews, revealed=True):
        texts = [f"💩 {NASTY} number {n}. It goes on. It ends." for n in range(reviews)]
        import_reviews(folder := site[0] / next(names), pl.DataFrame({"text": texts}), aspects=["look", "smell", NASTY])
        project = Project(folder)
        sentences = sentence_rows(project.corpus.read()).rows()
        project.labels.append(
            Label(who, *sentence, id) for who, id in (("ann", 1), (NASTY, 3)) for sentence in sentences
        )
        project.annotations.change_plan(share=1.0)
        with project.database.transaction():
            for review_id in project.corpus.ids if revealed else []:
                project.annotations.reveal(system_user(), review_id)
        return project

    return disputed


def rulings(project):
    return {(id, start): aspect for id, start, _, aspect, _ in adjudicating.past_rulings(project).rows()}


def rule(page, count, keys):
    """At 20 keys a second. The oracle is the sentence on screen as each key goes down."""
    meant, start = {}, time.monotonic()
    for number in range(count):
        time.sleep(max(0, start + number / 20 - time.monotonic()))
        place = page.evaluate("document.querySelector('.adjudicator').dataset.case")
        place = place or page.wait_for_function("document.querySelector('.adjudicator').dataset.case").json_value()
        key = keys.choice(["0", "1", "2", "3", "3", "ArrowRight"])
        meant |= {tuple(json.loads(place)): int(key)} if key.isdigit() else {}
        page.keyboard.press(key)
    return meant


def test_no_key_is_lost_or_misplaced_while_more_cases_arrive(site, disputed, page):
    project = disputed(80)
    before = summarise(project.annotations).all_pairs()
    page.goto(f"{site[1].url}/adjudicate?project={project.name}")
    expect(page.locator(MARKED)).to_contain_text(f"💩 {NASTY} number")
    expect(page.locator(".votes > div")).to_have_text(["1lookann", f"3{NASTY}{NASTY}"])
    meant = rule(page, 240, random.Random(0))
    expect(page.locator(".adjudicator .notice")).to_contain_text(f"{240 - len(meant)} sentences passed over")
    expect(page.locator(".saving")).to_have_text("Saved")
    assert rulings(project) == meant
    assert len(project.labels.history()) == 480 + len(meant)
    assert summarise(project.annotations).all_pairs() == before


def test_no_ruling_is_lost_when_the_server_is_killed_mid_burst(site, disputed, page):
    project, keys = disputed(20), random.Random(1)
    page.goto(f"{site[1].url}/adjudicate?project={project.name}")
    page.wait_for_selector(MARKED)
    meant = rule(page, 15, keys)
    site[1].kill()
    meant |= rule(page, 15, keys)
    site[1].start()
    meant |= rule(page, 15, keys)
    expect(page.locator(".saving")).to_have_text("Saved")
    assert (rulings(project), len(project.labels.history())) == (meant, 120 + len(meant))


def test_rulings_outlive_a_reload_and_can_be_undone_or_changed(site, disputed, page):
    project = disputed(3)
    page.route("**/api/save", lambda route: route.abort())
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{site[1].url}/adjudicate?project={project.name}")
    page.wait_for_selector(MARKED)
    for key in ["Enter", "2", "1", "u", "3", "0", "u"]:  # Enter does nothing on a tie
        page.keyboard.press(key)
    expect(page.locator(".saving")).to_contain_text("unsent")
    page.reload()
    expect(page.locator(MARKED)).to_contain_text("It ends.")
    page.unroute("**/api/save")
    expect(page.locator(".saving")).to_have_text("Saved")
    assert [aspect for _, aspect in sorted(rulings(project).items())] == [2, 3]
    page.get_by_text("Past rulings").click()
    expect(page.locator(MARKED)).to_contain_text("ruled by")
    for key in ["Delete", "ArrowRight", "1"]:
        page.keyboard.press(key)
    expect(page.locator(".saving")).to_have_text("Saved")
    assert list(rulings(project).values()) == [1]


def test_blind_reviews_show_no_answer_until_they_are_revealed(site, disputed, page):
    project = disputed(2, revealed=False)
    page.goto(f"{site[1].url}/agreement?project={project.name}")
    expect(page.get_by_text("Charts of aspects leave out 2 reviews")).to_be_visible()
    expect(page.locator(".lg-value")).to_have_text(["0.000", "0%", "-0.500", "6"])
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(0)
    page.get_by_role("link", name="Rule on the disagreements").click()
    expect(page.get_by_text("These are in the blind pool")).to_be_visible()
    expect(page.locator(MARKED)).to_have_count(0)
    page.get_by_role("button", name="Reveal").click()
    page.wait_for_selector(MARKED)
    page.get_by_role("link", name="Agreement").first.click()
    expect(page.get_by_text(f"Most often between look and {NASTY}.")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)


def test_aspects_are_edited_and_labels_go_in_and_out(site, disputed, page):
    project = disputed(1)
    page.goto(f"{site[1].url}/data?project={project.name}")
    page.get_by_role("radio", name="Aspects").click()
    page.get_by_role("button", name="Edit").first.click()
    page.get_by_role("dialog").get_by_role("textbox", name="Name").fill("colour")
    page.get_by_label("Description for annotators").fill("How it looks.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("3 labels · unrated · How it looks.")).to_be_visible()
    page.get_by_role("button", name="Merge or retire").nth(1).click()
    page.get_by_role("button", name="Retire", exact=True).click()
    expect(page.get_by_text("Not used for labelling")).to_be_visible()
    assert [aspect.name for aspect in project.aspects.active()] == ["colour", NASTY]

    page.get_by_role("radio", name="Labels").click()
    record = json.dumps({"text": project.corpus.read()["text"][0], "label": ["look"]}).encode()
    page.locator("input[type=file]").set_input_files({"name": "cy.jsonl", "mimeType": "text/plain", "buffer": record})
    page.get_by_role("button", name="Import labels").click()
    expect(page.get_by_text("Imported 3 labels by cy.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download labels").click()
    exported = pl.read_csv(download.value.path()).filter(annotator="cy")
    assert exported["aspect"].to_list() == ["colour"] * 3
