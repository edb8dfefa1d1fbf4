import re

import polars as pl
from playwright.sync_api import expect

from lager_core.project import scoring
from lager_core.project.site import system_user


def test_the_score_its_sentences_seed_words_and_rollback(serve, page, sample_project):
    project, first = sample_project, sample_project.versions.current()
    for review_id in project.labels.current()["review_id"].unique():
        project.annotations.reveal(system_user(), review_id)
    page.goto(f"{serve(project.folder).url}/train")
    expect(page.get_by_role("heading", name="Where it goes wrong")).to_be_visible()
    judged = scoring.judged(project, first)
    accuracy = (judged["truth"] == judged["predicted"]).mean()
    expect(page.locator(".lg-figures > div").filter(has_text="Accuracy")).to_contain_text(f"{accuracy:.1%}")

    page.locator("[aria-label*='People said: look'][aria-label*='The model said: look']").first.click(
        position={"x": 5, "y": 5}
    )
    expect(page.get_by_role("heading", name="People said look, the model look")).to_be_visible()
    look = project.aspects.find("look").id
    texts = dict(zip(project.corpus.ids, project.corpus.read(["text"])["text"], strict=True))
    in_cell = judged.filter(pl.col("truth") == look, pl.col("predicted") == look).select("review_id", "start").rows()
    said = page.locator(".lg-quote .lg-lines").first.inner_text()
    assert any(texts[review_id][start:].startswith(said) for review_id, start in in_cell)

    page.get_by_role("button", name="Model and seed words").click()
    page.get_by_role("textbox", name="look").fill("foam, amber")
    page.get_by_role("button", name="Save and train").click()
    expect(page.get_by_text(f"In use: version {first.number + 1}.")).to_be_visible()
    page.get_by_role("radio", name="Versions").click()
    expect(page.get_by_text(re.compile("Seed words: look: foam, amber"))).to_have_count(1)

    page.get_by_role("button", name="Roll back").first.click()
    expect(page.get_by_text(f"In use: version {first.number}.")).to_be_visible()
    assert project.versions.current().number == first.number
