"""Sentences into lower-case words, and the few marks that carry meaning."""

import polars as pl

from lager_core.corpus import sentences
from lager_core.corpus.tokens import Tokens, offsets

VERSION = 1  # raise it when any text would give other tokens: stored arrays are then made again

_WORD = r"[0-9]+(?:\.[0-9])?/(?:5|10)(?-u:\b)|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'t(?-u:\b))?|[!?:,$€£%\p{So}]"
_SPELLINGS = {" n't": "n't", " n’t": "n't", "\xad": ""} | dict.fromkeys(["’", "´", "&#39;", "&apos;"], "'")
_SPELLINGS |= {f"<{end}{tag}>": " " for tag in ("b", "i", "u", "em", "strong", "ul", "ol", "div") for end in ("", "/")}


def words_of(texts: pl.Series) -> pl.Series:
    """Each text's list of tokens."""
    texts = texts.str.to_lowercase().str.replace_many(_SPELLINGS)
    unusual = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    if len(unusual):
        texts = texts.scatter(unusual, _spaced(texts[unusual].str.normalize("NFKC")))
    return texts.str.extract_all(_WORD)


def tokenise(reviews: pl.DataFrame) -> Tokens:
    """Token arrays for reviews that have `text`, `starts` and `ends`."""
    text, start, end = pl.col("text"), pl.col("starts"), pl.col("ends")
    previous_end = pl.when(pl.col("review") == pl.col("review").shift()).then(end.shift()).otherwise(start)
    rows = (
        reviews.select(sentences.plain(text), "starts", "ends")
        .with_row_index("review")
        .filter(start.list.len() > 0)
        .explode("starts", "ends")
        .select(spaced=text.str.slice(previous_end, end - previous_end))
    )
    gaps = rows.select(sentences.has_break(pl.col("spaced").str.extract(r"^\s*", 0))).to_series()
    lists = words_of(rows["spaced"])
    flat = lists.explode().drop_nulls()
    words = flat.unique().sort().rename("")
    return Tokens(
        words,
        flat.cast(pl.Enum(words)).to_physical().cast(pl.Int32).to_numpy(writable=True),
        offsets(lists.list.len().to_numpy()),
        offsets(reviews["starts"].list.len().to_numpy()),
        gaps.to_numpy(writable=True),
    )


def _spaced(texts: pl.Series) -> pl.Series:
    """Chinese has no spaces between words, so a dictionary puts them in."""
    chinese = texts.str.contains(r"\p{Han}").arg_true()
    if not len(chinese):
        return texts
    import rjieba

    return texts.scatter(chinese, [" ".join(rjieba.cut(text)).replace(" ' t", "'t") for text in texts[chinese]])
