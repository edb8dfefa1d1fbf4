"""Sentences into lower-case words, and the few marks that carry meaning."""

import numpy as np
import polars as pl

from lager_core.corpus import sentences
from lager_core.corpus.tokens import Tokens, lookup, offsets, ranges

VERSION = 1  # raise it when any text would give other tokens: stored arrays are then made again

_WORD = r"[0-9]+(?:\.[0-9])?/(?:5|10)(?-u:\b)|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'t(?-u:\b))?|[!?:,$€£%\p{So}]"
_DETACHED = {" n't": "n't", " n’t": "n't", " N'T": "n't"}  # as other tokenisers leave it
_SPELLINGS = _DETACHED | {"\xad": ""} | dict.fromkeys(["’", "´", "&#39;", "&apos;"], "'")
_SPELLINGS |= {f"<{end}{tag}>": " " for tag in ("b", "i", "u", "em", "strong", "ul", "ol", "div") for end in ("", "/")}


def words_of(texts: pl.Series) -> pl.Series:
    """Each text's list of tokens."""
    texts = texts.str.to_lowercase().str.replace_many(_SPELLINGS)
    unusual = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    if len(unusual):
        texts = texts.scatter(unusual, _spaced(texts[unusual].str.normalize("NFKC")))
    return texts.str.extract_all(_WORD)


def tokenise(reviews: pl.DataFrame) -> Tokens:
    """Token arrays for reviews that have `text`, `starts` and `ends`.

    What stands between two spaces recurs so often that it pays to find the words of each distinct run only once.
    """
    texts = _sentence_texts(reviews)
    runs = texts.str.replace_many(_DETACHED).str.split(" ")
    distinct = pl.Categories.random()
    coded = runs.explode().cast(pl.Categorical(distinct))  # Polars empties `distinct` when this is dropped
    codes = coded.to_physical().to_numpy()
    spelled = words_of(distinct.to_series().fill_null(""))
    flat = spelled.explode().drop_nulls()
    words = flat.unique().sort().rename("")
    run_offsets = offsets(spelled.list.len().to_numpy())
    return Tokens(
        words,
        lookup(flat, words)[ranges(run_offsets, codes)],
        offsets(np.diff(run_offsets)[codes])[offsets(runs.list.len().to_numpy())],
        offsets(reviews["starts"].list.len().to_numpy()),
        texts.to_frame("text")
        .select(sentences.has_break(pl.col("text").str.extract(r"^\s*", 0)))
        .to_series()
        .to_numpy(writable=True),
    )


def _sentence_texts(reviews: pl.DataFrame) -> pl.Series:
    """Each with the space before it, but for a review's first."""
    text, start, end = pl.col("text"), pl.col("starts"), pl.col("ends")
    start = pl.when(pl.col("review") == pl.col("review").shift()).then(end.shift()).otherwise(start)
    by_bytes = text.cast(pl.Binary).bin.slice(start, end - start)  # where that is right, it is much quicker
    by_letters = pl.when(~pl.col("ascii")).then(text).str.slice(start, end - start).cast(pl.Binary)
    rows = (
        reviews.select(sentences.plain(text), "starts", "ends", ascii=text.str.len_bytes() == text.str.len_chars())
        .with_row_index("review")
        .filter(pl.col("starts").list.len() > 0)
        .explode("starts", "ends")
    )
    return rows.select(pl.coalesce(by_letters, by_bytes).cast(pl.String)).to_series()


def _spaced(texts: pl.Series) -> pl.Series:
    """Chinese has no spaces between words, so a dictionary puts them in."""
    chinese = texts.str.contains(r"\p{Han}").arg_true()
    if not len(chinese):
        return texts
    import rjieba

    return texts.scatter(chinese, [" ".join(rjieba.cut(text)).replace(" ' t", "'t") for text in texts[chinese]])
