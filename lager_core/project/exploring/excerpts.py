"""Sentences found by a search, with their text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lager_core.project.exploring import search
from lager_core.project.exploring.explorer import Explorer
from lager_core.project.exploring.reading import labels_of

_ALIKE = 0.5  # of two sentences' words in common


@dataclass(frozen=True)
class Excerpt:
    review_id: str
    item: str | None
    sentence: int
    start: int
    text: str
    rest: str  # of the review
    rating: float | None
    aspect_id: int | None  # that the search asked for


def excerpts(explorer: Explorer, hits: pl.DataFrame, aspect_id: int | None = None) -> list[Excerpt]:
    """For a few `search.HITS`, in order. A column `aspect_id` gives each its own."""
    reviews = explorer.corpus.read(["id", "item", "text", "starts", "ends"], hits["position"].to_numpy())
    found = []
    for hit, (id, item, text, starts, ends) in zip(hits.iter_rows(named=True), reviews.rows(), strict=True):
        start, end = (starts[hit["sentence"]], ends[hit["sentence"]]) if starts else (0, 0)
        about = hit.get("aspect_id", aspect_id)
        given = explorer.ratings(about)[hit["position"]]
        rating = None if np.isnan(given) else round(float(given), 2)
        found.append(Excerpt(id, item, hit["sentence"], start, text[start:end], text[end : end + 200], rating, about))
    return found


def labelled(explorer: Explorer, found: Iterable[Excerpt]) -> set[str]:
    """The ids of their reviews that somebody has labelled."""
    ids = pl.Series([each.review_id for each in found], dtype=pl.String)
    return set(ids.filter(ids.is_in(explorer.project.labels.current()["review_id"].implode())))


def quotable(explorer: Explorer, candidates: Iterable[Excerpt], count: int) -> list[Excerpt]:
    """The first few that repeat neither a review nor each other, and that people have not given another aspect."""
    candidates = list(candidates)
    labels = labels_of(explorer, [each.review_id for each in candidates])
    labelled = {(id, start): aspect for id, start, aspect in labels.select("review_id", "start", "aspect_id").rows()}
    kept: list[Excerpt] = []
    for each in candidates:
        overruled = each.aspect_id not in (None, labelled.get((each.review_id, each.start), each.aspect_id))
        if len(kept) < count and not overruled and not any(_repeats(each, other) for other in kept):
            kept.append(each)
    return kept


def examples(explorer: Explorer, word: str, aspect_id: int, star: float | None, count: int = 6) -> list[Excerpt]:
    """Sentences that use a term for an aspect, at a star if there is one."""
    hits = search.find(explorer, search.Search(f'"{word}"', aspect_id=aspect_id, rating=star))
    return quotable(explorer, excerpts(explorer, search.best(hits, 2 * count), aspect_id), count)


def _repeats(one: Excerpt, other: Excerpt) -> bool:
    mine, theirs = (set(re.findall(r"[\u3400-\u9fff]|\w+", each.text.lower())) for each in (one, other))
    return one.review_id == other.review_id or len(mine & theirs) >= _ALIKE * len(mine | theirs)
