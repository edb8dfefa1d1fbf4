"""Search and filters over the whole corpus, a shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl

from lager_core.corpus.batch import EXTRA
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard
from lager_core.corpus.tokens import owners
from lager_core.explore import query
from lager_core.explore.digest import Digest
from lager_core.explore.query import Term
from lager_core.project.exploring.explorer import Explorer

CONFIDENCE = {"sure": (90, 100), "fairly sure": (60, 89), "unsure": (0, 59)}  # percent
HITS = pl.Schema({"position": pl.Int32, "sentence": pl.Int32, "score": pl.Float32})

_Columns = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Search:
    text: str = ""  # see `query`
    item: str | None = None
    aspect_id: int | None = None  # the model gives it to the sentence
    rating: float | None = None  # of that aspect, or else the overall one
    confidence: str | None = None  # a key of `CONFIDENCE`
    labelled: bool | None = None
    column: tuple[str, str] | None = None  # one of the file's other columns, and its value

    def asks_the_model(self, explorer: Explorer) -> bool:
        return self.aspect_id in explorer.modelled or bool(self.confidence and explorer.modelled)


def find(explorer: Explorer, search: Search) -> pl.DataFrame:
    """`HITS` in the corpus's order: each matching review, and its best sentence with a score to rank by.

    Where the model's answers decide what matches, hidden reviews are left out before anything is counted.
    """
    hits = scan(explorer, replace(search, labelled=None), tuple(query.parse(search.text)))
    if search.labelled is not None:
        labelled = explorer.project.labels.current()["review_id"].unique().implode()
        hits = hits.filter(explorer.corpus.ids.is_in(labelled)[hits["position"]] == search.labelled)
    return hits.filter(~explorer.hidden(hits["position"].to_numpy())) if search.asks_the_model(explorer) else hits


@lru_cache(maxsize=3)  # paging and opening a review run the same search again
def scan(explorer: Explorer, search: Search, terms: tuple[Term, ...]) -> pl.DataFrame:
    """The part of `find` that depends on the reviews and the model alone. It masks nothing."""
    allowed = _allowed(explorer, search)
    if not terms and not search.asks_the_model(explorer):
        return pl.DataFrame({"position": np.flatnonzero(allowed)}).with_columns(sentence=0, score=0).cast(HITS)

    def in_shard(part: tuple[Shard, int]) -> pl.DataFrame:
        shard, first = part
        reviews, sentences, scores = _find_in(explorer, search, terms, shard, allowed[first : first + shard.size])
        return pl.DataFrame([first + reviews, sentences, scores], HITS, orient="col")

    return pl.concat([HITS.to_frame(), *map_shards(in_shard, shards_with(explorer.corpus, allowed))], rechunk=True)


def best(hits: pl.DataFrame, count: int, skip: int = 0) -> pl.DataFrame:
    """One page of hits, highest score first."""
    return hits.lazy().sort("score", "position", descending=[True, False]).slice(skip, count).collect()


def shards_with(corpus: Corpus, allowed: np.ndarray) -> list[tuple[Shard, int]]:
    """The shards that hold an allowed review, each with its first position."""
    parts = zip(corpus.shards, corpus.offsets.tolist(), strict=False)
    return [(shard, first) for shard, first in parts if allowed[first : first + shard.size].any()]


@lru_cache(maxsize=1)
def column_values(corpus: Corpus, name: str) -> pl.Series:
    """One of the file's other columns, for every review."""
    return corpus.read([EXTRA + name]).to_series()


def _allowed(explorer: Explorer, search: Search) -> np.ndarray:
    """(R,) the reviews that pass the filters on whole reviews."""
    corpus = explorer.corpus
    allowed = np.ones(len(corpus), bool)
    if search.item is not None:
        allowed &= explorer.catalogue.of_item(search.item)
    if search.rating is not None:
        scale, ratings = explorer.scale(search.aspect_id), explorer.ratings(search.aspect_id)
        allowed &= np.floor((ratings - search.rating) / (scale.step if scale else 1) + 0.5) == 0  # its nearest level
    if search.column is not None:
        allowed &= column_values(corpus, search.column[0]).eq_missing(search.column[1]).to_numpy()
    return allowed


def _find_in(explorer: Explorer, search: Search, terms: Sequence[Term], shard: Shard, allowed: np.ndarray) -> _Columns:
    digest = explorer.digest(shard) if search.asks_the_model(explorer) else None
    tokens = shard.tokens() if terms else None
    offsets = (digest or tokens or shard.tokens()).review_offsets
    passing = np.repeat(allowed, np.diff(offsets))
    if digest:
        passing &= _model_agrees(explorer, search, digest)
    matches = query.matches(tokens, terms, passing) if tokens else passing
    sentences = np.flatnonzero(matches > 0)
    scores = 1000 * matches[sentences].astype(np.float32)  # the sentence with most of the terms, then the most telling
    if digest:
        scale = explorer.scale(search.aspect_id)
        fraction = None if scale is None or search.rating is None else scale.fraction(np.array(search.rating)).item()
        scores += digest.telling(sentences, fraction)
    return _hits_of(offsets, sentences, scores)


def _model_agrees(explorer: Explorer, search: Search, digest: Digest) -> np.ndarray:
    """(S,) the sentences that pass the filters on the model's answers."""
    low, high = CONFIDENCE.get(search.confidence or "", (0, 100))
    passing = (low <= digest.confidence) & (digest.confidence <= high)
    if search.aspect_id in explorer.modelled:
        passing &= digest.aspects == explorer.modelled.index(search.aspect_id)
    return passing


def _hits_of(review_offsets: np.ndarray, sentences: np.ndarray, scores: np.ndarray) -> _Columns:
    """`HITS` within a shard: of these ascending sentences, each review's first with its highest score."""
    review = owners(review_offsets)[sentences]
    starts = np.flatnonzero(np.diff(review, prepend=-1) > 0)
    tops = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(review))))
    tops = tops[np.diff(review[tops], prepend=-1) > 0]
    return review[tops], (sentences[tops] - review_offsets[review[tops]]).astype(np.int32), scores[tops]
