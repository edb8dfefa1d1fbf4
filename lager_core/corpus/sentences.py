"""Where sentences begin and end. Offsets count code points."""

import polars as pl

LONGEST = 600  # characters; text with no punctuation is cut between words, into halves of this

_LINE_BREAKS = ["<br>", "<br/>", "<br />", "</br>", "<p>", "</p>", "<li>", "</li>"]
_ENTITIES = ["&amp;", "&quot;", "&nbsp;", "&lt;", "&gt;", "&#34;"]
_BREAK = r"\n\r\t\x0b\x0c\x{2028}\x{2029}"
_STOP = ".!?…。！？"
_PIECE = rf"[^{_STOP}{_BREAK}]*(?:[{_STOP}]+(?: ?[!?)])*[\"'\])”’»」』）]*)?\s*"
_CHUNK = rf"(?s).{{1,{LONGEST // 2}}}(?:\s+|$)|.{{1,{LONGEST // 2}}}"

_NEVER_LAST = r"mr|mrs|dr|st|mt|vs|e\.g|i\.e|approx|aprox|sr|sra|avda|mme|mlle|bzw|ca|nr|z\.b|z\. b|ggf|inkl|evtl"
_SELDOM_LAST = r"oz|fl|ml|cl|lbs?|ft|sq|mins?|hrs?|etc|ave|blvd|rd|co|bros|inc|incl|esp|alc|vol|abv|usw|\p{L}"


def plain(text: pl.Expr) -> pl.Expr:
    """The text with HTML line breaks as newlines and entities as spaces, every character still in its place."""
    blanks = ["\n".ljust(len(tag)) for tag in _LINE_BREAKS] + [" " * len(entity) for entity in _ENTITIES]
    return text.str.replace_many(_LINE_BREAKS + _ENTITIES, blanks, ascii_case_insensitive=True)


def has_break(gap: pl.Expr) -> pl.Expr:
    return gap.str.contains(f"[{_BREAK}]")


def split(texts: pl.Series) -> pl.DataFrame:
    """One row for each text: the `starts` and `ends` of its sentences, without the space around them."""
    piece, review = pl.col("piece"), pl.col("review")
    lead = piece.str.len_chars() - piece.str.strip_chars_start().str.len_chars()
    sentences = (
        _pieces(texts)
        .with_columns(start=pl.col("offset") + lead, length=piece.str.strip_chars().str.len_chars())
        .filter(pl.col("length") > 0)
        .with_columns(end=pl.col("start") + pl.col("length"))
        .with_columns(opens=(review != review.shift()).fill_null(True) | ~_continues())
        .with_columns(closes=pl.col("opens").shift(-1, fill_value=True))
        .select(review.filter("opens"), starts=pl.col("start").filter("opens"), ends=pl.col("end").filter("closes"))
        .group_by("review", maintain_order=True)
        .agg("starts", "ends")
    )
    every_review = pl.DataFrame({"review": pl.int_range(len(texts), dtype=pl.UInt32, eager=True)})
    spans = every_review.join(sentences, on="review", how="left", maintain_order="left")
    return spans.select(pl.col("starts", "ends").cast(pl.List(pl.UInt32)).fill_null([]))


def _pieces(texts: pl.Series) -> pl.DataFrame:
    """Each text cut after every stop and line break, into pieces that tile it."""
    piece = pl.col("piece")
    length = piece.str.len_chars()
    pieces = (
        texts.to_frame("text")
        .select(piece=plain(pl.col("text")).str.extract_all(_PIECE))
        .with_row_index("review")
        .explode("piece")
        .with_columns(chunk=pl.when(length > LONGEST).then(piece))
        .with_columns(chunk=pl.col("chunk").str.extract_all(_CHUNK))
        .explode("chunk", keep_nulls=True)
    )
    pieces = pieces.select("review", piece=pl.coalesce("chunk", "piece"), chunked=pl.col("chunk").is_not_null())
    return pieces.with_columns(offset=length.cum_sum().over("review") - length)


def _continues() -> pl.Expr:
    """Whether a piece carries on the sentence of the one before."""
    piece = pl.col("piece")
    before = piece.shift()
    tail = pl.concat_str(before.shift().str.tail(4), before.str.tail(16), ignore_nulls=True)
    same_review = pl.col("review") == pl.col("review").shift(2)
    tail = pl.when(same_review & (before.str.len_bytes() < 5)).then(tail).otherwise(before.str.tail(16))
    runs_on = piece.str.contains(r"^[\p{Ll}\d,;:(]")
    glued = ~before.str.contains(r"[\s。！？」』）]$")
    glued_sentence = piece.str.contains(r"^(?:\p{Lu}[\p{Ll} :'’]|[¿¡\p{Han}])") & ~tail.str.contains(r"(?:\.\.|…)$")
    glued_exclamation = before.str.contains(r"[!?]$") & piece.str.contains(r"^\p{L}+ ")
    abbreviation = tail.str.contains(rf"(?i)(?:^|[^\p{{L}}'’])(?:{_NEVER_LAST})\. *$") | (
        runs_on & tail.str.contains(rf"(?i)(?:^|[^\p{{L}}'’/])(?:{_SELDOM_LAST}|\.|…)\.? *$") & ~pl.col("chunked")
    )
    list_number = before.str.contains(r"^\s*\d{1,2}\. +$") & ~tail.str.contains(r"\d\.\d+\. +$")
    initial = tail.str.contains(r"(?:^|[^\p{L}])\p{Lu}\.$")
    inside_a_word = glued & ~pl.col("chunked") & (initial | ~(glued_sentence | glued_exclamation))
    wordless = ~piece.str.contains(r"[\p{L}\p{N}]")
    return wordless | (~has_break(before) & (inside_a_word | abbreviation | list_number))
