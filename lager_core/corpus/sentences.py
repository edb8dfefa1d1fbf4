"""Where sentences begin and end. Offsets count code points.

A text is cut into pieces after every stop and line break. Then each cut that `_JOINS` describes is mended.
"""

import polars as pl

LONGEST = 600  # characters; text with no punctuation is cut between words, into halves of this

_LINE_BREAKS = ["<br>", "<br/>", "<br />", "</br>", "<p>", "</p>", "<li>", "</li>", "<ul>", "</ul>", "\\n", "•"]
_ENTITIES = ["&amp;", "&quot;", "&nbsp;", "&lt;", "&gt;", "&#34;"]
_BREAK = r"\n\r\t\x0b\x0c\x{2028}\x{2029}"
_STOP = ".!?…。！？।؟"
_INNER_DOTS = r"\.+[a-z0-9]"  # 4.5, example.com, good...but
_ENDING = rf"[{_STOP}]+(?: ?[.!?)])*(?: »)?[\"'\])”’»」』）]*"
_PIECE = rf"(?:[^{_STOP}{_BREAK}]|{_INNER_DOTS})*(?:{_ENDING})?\s*"
_CHUNK = rf"(?s).{{1,{LONGEST // 2}}}(?:\s+|$)|.{{1,{LONGEST // 2}}}"

# Latin letters alone: Unicode's classes make the patterns several times slower.
_SMALL, _CAPITAL = "a-zß-ÿ", "A-ZÀ-Þ"
_LETTER = f"[{_SMALL}{_CAPITAL}]"
_WORD_START = f"(?:^|[^{_SMALL}{_CAPITAL}'’/])"
_NEVER_LAST = r"mr|mrs|ms|dr|prof|st|mt|vs|e\.g|i\.e|approx|aprox|sr|sra|avda|nro|mme|mlle|bzw|ca|nr|z\.b|ggf|inkl|evtl"
_SELDOM_LAST = r"oz|fl|ml|cl|lbs?|ft|sq|mins?|hrs?|etc|ave|blvd|rd|co|bros|inc|incl|esp|alc|vol|abv|usw|env|ej|[a-z]"
_MONTHS = "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"

# Each is matched against the characters on both sides of a cut, which ¦ marks. ^ and $ are the ends of short pieces.
_SIDE = 20
_CUT = "\x01"
_JOINS = [
    rf"{_WORD_START}(?i-u:{_NEVER_LAST}) ?\. *¦",  # Mr. Smith
    rf"{_WORD_START}(?i-u:{_SELDOM_LAST}) ?\. *¦[{_SMALL}0-9(]",  # 12 oz. bottle
    rf"{_WORD_START}{_LETTER}\.(?: *¦{_LETTER}\.|¦)",  # U.S., z. B.
    r" (?i-u:no|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\. *¦[0-9]",  # room no. 12, Dec. 8
    rf"^ *(?:[0-9][0-9]?|{_LETTER})\. *¦",  # a list's number
    rf" (?:am|im|vom|zum|dem|den|der|das) [0-9][0-9]?\. ¦|[0-9]\. ¦(?:{_MONTHS}) ",  # German ordinals: im 3. Stock
    r":\s*¦",  # a heading on a line of its own
    r"[^\n]¦[,;:%]",  # (roses?), with
    rf"[!?…)\"”»][)\"”»] *¦[{_SMALL}]",  # "wow!" she said
    r"\.¦[ß-ÿ]|\.¦(?:COM|NET|ORG)|\?¦[a-z_]+=",  # AMAZON.COM, a link's ?key=
    r"(?:\.\.|…)¦",  # well...OK
    r"(?:\.\.|…) *¦(?:and|but|or|which|that|y|pero|que|et|mais|und|aber) ",
]
_PAUSE = rf"(?:\.\.|…)\)? *¦[{_SMALL}0-9(]"
_BRIEF = 50  # characters; a pause ends a sentence only between longer pieces


def plain(text: pl.Expr) -> pl.Expr:
    """The text with other line breaks as newlines and entities as spaces, every character still in its place."""
    blanks = ["\n".ljust(len(tag)) for tag in _LINE_BREAKS] + [" " * len(entity) for entity in _ENTITIES]
    return text.str.replace_many(_LINE_BREAKS + _ENTITIES, blanks, ascii_case_insensitive=True)


def has_break(gap: pl.Expr) -> pl.Expr:
    return gap.str.contains(f"[{_BREAK}]")


def split(texts: pl.Series) -> pl.DataFrame:
    """One row for each text: the `starts` and `ends` of its sentences, without the space around them."""
    review, piece, opens = pl.col("review"), pl.col("piece"), pl.col("opens")
    closes = opens.shift(-1, fill_value=True)
    sentences = (
        _pieces(texts)
        .with_columns(
            first=(review != review.shift()).fill_null(True),
            worded=piece.str.contains(r"[\p{L}\p{N}]"),
            seam=pl.concat_str(piece.shift().str.tail(_SIDE), piece.str.head(_SIDE), separator=_CUT),
        )
        .with_columns(opens=pl.col("first") | ~_continues())
        .select(review.filter(opens), starts=pl.col("start").filter(opens), ends=pl.col("end").filter(closes))
        .group_by("review", maintain_order=True)
        .agg("starts", "ends")
    )
    every_review = pl.DataFrame({"review": pl.int_range(len(texts), dtype=pl.UInt32, eager=True)})
    spans = every_review.join(sentences, on="review", how="left", maintain_order="left")
    return spans.select(pl.col("starts", "ends").cast(pl.List(pl.UInt32)).fill_null([]))


def _pieces(texts: pl.Series) -> pl.DataFrame:
    """`review`, `piece`, and the `start` and `end` of the piece without the space around it."""
    piece, length = pl.col("piece"), pl.col("length")
    tiles = (
        texts.to_frame("text")
        .select(piece=plain(pl.col("text")).str.extract_all(_PIECE))
        .with_row_index("review")
        .explode("piece")
        .with_columns(chunk=pl.when(piece.str.len_chars() > LONGEST).then(piece))
        .with_columns(chunk=pl.col("chunk").str.extract_all(_CHUNK))
        .explode("chunk", keep_nulls=True)
        .select("review", piece=pl.coalesce("chunk", "piece"))
        .with_columns(length=piece.str.len_chars())
    )
    stop = length.cum_sum().over("review")
    spans = tiles.with_columns(start=stop - piece.str.strip_chars_start().str.len_chars())
    spans = spans.with_columns(end=pl.col("start") + piece.str.strip_chars().str.len_chars())
    return spans.filter(pl.col("end") > pl.col("start"))


def _continues() -> pl.Expr:
    """Whether a piece carries on the sentence before it. Marks with no word are never a sentence of their own."""
    worded = pl.col("worded")
    brief = pl.min_horizontal(pl.col("length"), pl.col("length").shift()) < _BRIEF

    def matches(*patterns: str) -> pl.Expr:
        return pl.col("seam").str.contains("|".join(patterns).replace("¦", _CUT))

    return matches(*_JOINS) | (brief & matches(_PAUSE)) | ~worded | (pl.col("first") & ~worded).shift()
