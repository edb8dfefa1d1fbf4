"""Finding the texts of a label file among a project's reviews, and making reviews of the rest."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from annotations.exchange.content import Text
from lager_core.corpus import sentences
from lager_core.corpus.batch import SPANS, sentence_rows, with_sentences
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard

_PLACES = pl.Schema({"text": pl.Int64, "review_id": pl.String, "offset": pl.Int64, "length": pl.Int64})


def place(corpus: Corpus, texts: Sequence[Text]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Where each text lies, and the reviews to add (`id`, `text`).

    A place is a `review_id`, an `offset` in it and the review's `length`. The offset is null if
    the review does not hold that text, and the length is null if there is no such review.
    """
    stored = _stored(corpus, [id for text in texts if (id := text.review_id or text.tool_id)])
    pieces: dict[str, list[int]] = {}
    for number, review_id in enumerate(_review_ids(corpus, texts, stored)):
        pieces.setdefault(review_id, []).append(number)
    stored |= _stored(corpus, list(pieces.keys() - stored.keys()))
    places, new = [], {}
    for review_id, numbers in pieces.items():
        parts = list(dict.fromkeys(sorted((texts[number] for number in numbers), key=lambda text: text.order or 0)))
        if review_id not in stored and (whole := _joined(parts)).strip():
            new[review_id] = whole
        review = stored.get(review_id) or new.get(review_id, "")
        offsets = dict(zip(parts, _offsets(review, parts), strict=True))
        places += [(number, review_id, offsets[texts[number]], len(review) or None) for number in numbers]
    added = pl.DataFrame({"id": list(new), "text": list(new.values())}, dict.fromkeys(["id", "text"], pl.String))
    return pl.DataFrame(places, _PLACES, orient="row"), added


def split_around(reviews: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Give new reviews their sentences. What was labelled as one sentence stays one, so κ is as it was."""
    reviews = with_sentences(reviews)
    key = ["review_id", "start", "end"]
    kept = labels.filter("whole").select(key).unique().join(reviews, left_on="review_id", right_on="id").sort(key)
    kept = kept.filter(_could_be_sentences().all().over("review_id")).select(key)
    odd = kept.join(sentence_rows(reviews), on=key, how="anti")["review_id"]
    if odd.is_empty():
        return reviews
    kept = kept.filter(pl.col("review_id").is_in(odd.implode()))
    spans = pl.concat([kept, _between(reviews, kept)]).sort(key).cast({pl.Int64: pl.UInt32})
    return reviews.update(spans.group_by(id="review_id").agg(starts="start", ends="end"), on="id")


def _could_be_sentences() -> pl.Expr:
    """Not spans that overlap or end inside a word, as they do once an editor has changed the text's line endings."""
    start, end, text = pl.col("start"), pl.col("end"), pl.concat_str(pl.lit(" "), "text", pl.lit(" "))
    opens = text.str.slice(start, 2).str.contains(r"^\s\S") | pl.col("starts").list.contains(start.cast(pl.UInt32))
    closes = text.str.slice(end, 2).str.contains(r"^\S\s") | pl.col("ends").list.contains(end.cast(pl.UInt32))
    return opens & closes & (start >= end.shift(fill_value=0))


def _between(reviews: pl.DataFrame, kept: pl.DataFrame) -> pl.DataFrame:
    """The sentences in the text before, between and after the `kept` ones."""
    before = kept.select("review_id", offset=pl.col("end").shift(fill_value=0).over("review_id"), stop="start")
    after = kept.group_by("review_id").agg(offset=pl.col("end").max()).with_columns(stop=pl.lit(2**31, pl.Int64))
    gaps = pl.concat([before, after]).join(reviews.select("text", review_id="id"), on="review_id")
    texts = gaps.select(pl.col("text").str.slice(pl.col("offset"), pl.col("stop") - pl.col("offset"))).to_series()
    found = gaps.hstack(sentences.split(texts)).filter(pl.col("starts").list.len() > 0).explode(SPANS)
    return found.select("review_id", start=pl.col("starts") + pl.col("offset"), end=pl.col("ends") + pl.col("offset"))


def _stored(corpus: Corpus, ids: list[str]) -> dict[str, str]:
    positions = corpus.locate(ids) if ids else None
    return {} if positions is None else dict(corpus.read(["id", "text"], positions[positions >= 0]).iter_rows())


def _review_ids(corpus: Corpus, texts: Sequence[Text], stored: dict[str, str]) -> Iterator[str]:
    """Another tool's number names a review only if their texts are the same. Otherwise the text itself does."""
    known = {id: text.strip() for id, text in stored.items()}
    unnamed = [((text.text or "").strip(), text.tool_id or "") for text in texts if not text.review_id]
    wanted = pl.Series([words for words, id in unnamed if known.get(id) != words], dtype=pl.String)
    shards = corpus.shards if len(wanted) else []
    by_text = dict(row for rows in map_shards(partial(_holding, wanted), shards) for row in rows)
    taken = {text.review_id for text in texts}
    for text in texts:
        words, id = (text.text or "").strip(), text.tool_id
        if text.review_id:
            yield text.review_id
        elif id and id not in taken and (id in known or words not in by_text) and known.setdefault(id, words) == words:
            yield id
        else:
            yield by_text.get(words) or hashlib.sha256(words.encode()).hexdigest()[:16]


def _holding(wanted: pl.Series, shard: Shard) -> list[tuple[str, str]]:
    reviews = shard.read(["text", "id"]).with_columns(pl.col("text").str.strip_chars())
    return reviews.filter(pl.col("text").is_in(wanted.implode())).rows()


def _joined(parts: list[Text]) -> str:
    return " ".join(text for text, _ in dict.fromkeys((part.text, part.order) for part in parts) if text)


def _offsets(review: str, parts: list[Text]) -> Iterator[int | None]:
    """Pieces are sought in order, so that a repeated sentence is found in its own place."""
    done = 0
    for text in (part.text for part in parts):
        if not text or text == review:
            yield 0
            continue
        core = text.strip()
        if (found := review.find(core, done)) >= 0 or (found := review.find(core)) >= 0:
            done = found + len(core)
            yield found - text.index(core)
        else:  # saving a file may change its line endings
            yield 0 if text.split() == review.split() else None
