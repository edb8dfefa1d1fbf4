import polars as pl

from lager_core import Project
from lager_core.explore import markup
from lager_core.project.exploring.excerpts import Excerpt
from pages._ui import layout, view
from pages._ui.reveal import hidden_among

_SHOWN = 8


def show_sentences(project: Project, rows: pl.DataFrame, captions: dict[int, str], key: str) -> None:
    """The first of these (`review_id`, `start`, `aspect_id`) that the viewer may see, each linked to its review."""
    hidden = hidden_among(project, rows["review_id"].unique())
    shown = rows.filter(~pl.col("review_id").is_in(hidden.implode())).head(_SHOWN)
    corpus = project.corpus
    positions = corpus.locate(shown["review_id"])
    reviews = corpus.read(["text", "starts", "ends"], positions[positions >= 0])
    quotes = []
    for row, (text, starts, ends) in zip(
        shown.filter(positions >= 0).iter_rows(named=True), reviews.rows(), strict=True
    ):
        number = starts.index(row["start"])
        words = text[row["start"] : ends[number]]
        quotes.append(Excerpt(row["review_id"], None, number, row["start"], words, "", None, row["aspect_id"]))
    if quotes:
        view.show(markup.macros("reviews").quotes(quotes, captions), key)
    if len(hidden):
        layout.note(f"Left out, because you have still to label them blind: {len(hidden):,} of the reviews.")
