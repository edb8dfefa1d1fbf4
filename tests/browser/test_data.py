import re

from playwright.sync_api import expect

from lager_core import Project
from lager_core.corpus.tables import read_table

REVIEWS = """Our reviews

Hotel;Comment;Summary;Stars
Astoria;Crème brûlée at breakfast. The staff were *kind*.;Good;4,5
Astoria;;Empty;3
Bristol;Rude staff. Cold breakfast.;Bad;0
"""


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_newcomer_goes_from_a_file_to_labelling(serve, page, tmp_path):
    page.goto(serve(tmp_path).url)
    upload(page, "empty.csv", b"\n")
    expect(page.get_by_text("empty.csv: The file is empty.")).to_be_visible()
    upload(page, "hotels.csv", REVIEWS.encode("cp1252"))
    expect(page.get_by_text("Row 5: It has no text.")).to_be_visible()
    assert not list(tmp_path.glob("*/lager.db"))

    page.get_by_role("combobox", name="Item").click()
    page.get_by_role("option", name="Summary").click()
    expect(page.get_by_role("columnheader", name="Hotel", include_hidden=True)).to_be_attached()
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_text("Taken as unrated: 1 rating of 0.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these rows").click()
    assert read_table(download.value.path())["Summary"].to_list() == ["Empty"]
    project = Project(tmp_path / "hotels")
    assert project.corpus.read(["item"]).to_series().to_list() == ["Good", "Bad"]
    assert [aspect.name for aspect in project.aspects.active()] == ["food", "service", "overall"]

    page.get_by_role("button", name="Start labelling").click()
    expect(page).to_have_url(re.compile("/label"))
    expect(page.get_by_text(re.compile("Crème brûlée at breakfast|Rude staff")).first).to_be_visible()


def test_a_column_on_two_scales_is_noticed(serve, page, tmp_path):
    rows = [f"The staff were kind to guest {n}.,{9 if n < 4 else 1 + n % 5},{1 + n % 10}" for n in range(100)]
    page.goto(serve(tmp_path).url)
    upload(page, "mixed.csv", "\n".join(["text,overall,service_rating", *rows]).encode())
    expect(page.get_by_text("on two scales?")).to_have_text(re.compile("Is overall .* only 4 reviews"))
    page.get_by_role("button", name="Read it as 1–5").click()
    expect(page.get_by_text("on two scales?")).to_be_hidden()
    page.get_by_role("button", name="Create the project").click()
    expect(page.get_by_text("Left blank: 4 cells")).to_be_visible()
    assert sorted(scale.high for scale in Project(tmp_path / "mixed").settings.scales.values()) == [5, 10]


def test_exporting_deleting_and_undoing(serve, page, sample_project):
    labels = sample_project.labels.current()
    id = labels["review_id"][0]
    page.goto(f"{serve(sample_project.folder).url}/data?review={id}")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert len(read_table(download.value.path())) == 400

    page.get_by_role("button", name="Delete").click()
    on_it = (labels["review_id"] == id).sum()
    page.get_by_role("button", name=f"Remove 1 review and {on_it} labels").click()
    expect(page.get_by_text("Export 399 reviews")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()

    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name=f"Remove 399 reviews and {len(labels) - on_it} labels").click()
    expect(page.get_by_text("This project has no reviews yet.")).to_be_visible()
    assert sample_project.labels.history().is_empty()


def test_the_sample_opens_in_one_click(serve, page, tmp_path):
    page.goto(serve(tmp_path).url)
    page.get_by_role("button", name="Open the sample").click()
    expect(page).to_have_url(re.compile("/overview"))
    expect(page.get_by_text("Synthetic sample").first).to_be_visible()
