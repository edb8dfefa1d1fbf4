import polars as pl
from playwright.sync_api import expect

from lager_core.project.importing import import_reviews

ODD_TEXT = "<img src=x> 4*5*6 costs $5 and $6. A skunky, watery drain pour."


def test_train_read_a_prediction_look_around_and_download(page, serve, sample_project):
    import_reviews(sample_project, pl.DataFrame({"id": ["odd"], "text": [ODD_TEXT], "overall": [5]}))
    page.goto(f"{serve(sample_project.folder).url}/ratings?review=odd")
    expect(page.get_by_text("No model of ratings yet")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("from the overall rating alone")).to_be_visible()
    if page.get_by_role("button", name="Reveal").count():
        page.get_by_role("button", name="Reveal").click()
    expect(page.locator(".lg-review")).to_have_text(ODD_TEXT)
    expect(page.get_by_role("row", name="overall")).to_contain_text("5 ★")
    expect(page.get_by_role("row", name="taste")).to_contain_text("≈")
    page.get_by_role("link", name="taste").click()
    expect(page.get_by_role("heading", name="What moves taste")).to_be_visible()
    page.get_by_text("Paste", exact=True).click()
    page.get_by_role("textbox", name="Review", exact=True).fill("Quite the most delicious thing, I say.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".lg-review")).to_have_text("Quite the most delicious thing, I say.")

    page.get_by_role("radio", name="Text against stars").click()
    expect(page.get_by_role("link", name="4*5*6 costs")).to_be_visible()
    page.get_by_role("radio", name="Aspects together").click()
    expect(page.get_by_text("the model favours a pair")).to_be_visible()

    page.get_by_role("radio", name="Download").click()
    page.get_by_role("button", name="Fill the gaps").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    row = pl.read_csv(download.value.path(), infer_schema=False).row(-1, named=True)
    assert (row["taste"], row["taste source"], row["overall source"]) == (None, "predicted", "given")
