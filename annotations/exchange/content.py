"""What every format of labels is read into."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import polars as pl

from annotations.errors import LagerError
from annotations.labels import Mode
from annotations.people import MAX_NAME

ROW = "__row__"  # the column that numbers a file's rows as its user sees them
TRAIL = "lager"  # the key under which other tools keep what they have no place for: see `Entry`
TIME = "%Y-%m-%dT%H:%M:%S%.fZ"


class Text(NamedTuple):
    """What was labelled: a review, or a piece of one."""

    text: str | None
    review_id: str | None = None
    order: float | None = None  # among the pieces of its review
    tool_id: str | None = None  # the other tool's own number for it, which may be another review's id


class Entry(NamedTuple):
    annotator: str
    aspect: str | None  # None takes a label back
    mode: str = "blind"
    rating: float | None = None
    at: str | None = None


_LABELS = pl.Schema(
    {"file": pl.String}
    | dict.fromkeys(["row", "text", "start", "end"], pl.Int64)
    | {"whole": pl.Boolean, "annotator": pl.String, "aspect": pl.String, "mode": pl.String}
    | {"rating": pl.Float64, "at": pl.String}
)


@dataclass(frozen=True)
class LabelFile:
    """In `labels`, oldest first, `text` is an index into `texts`, and a `whole` span was labelled as one sentence."""

    texts: list[Text]
    labels: pl.DataFrame
    left_out: pl.DataFrame  # `file`, `row`, `reason`
    typed: bool  # aspects were typed rather than picked, so an unknown one is a slip

    @staticmethod
    def of(texts: list[Text], labels: pl.DataFrame, left_out: pl.DataFrame, typed: bool) -> "LabelFile":
        """Check the values that are alike in every format."""
        labels = labels.select(_LABELS.names()).with_columns(_tidy("annotator"), _tidy("aspect"))
        refuse(labels, pl.col("annotator").fill_null("") == "", "the annotator is missing.")
        refuse(labels, pl.col("annotator").str.len_chars() > MAX_NAME, f"the annotator is over {MAX_NAME} characters.")
        refuse(labels, ~pl.col("mode").is_in(get_args(Mode)), "the mode {mode!r} is none of " + _MODES)
        refuse(labels, ~pl.col("rating").is_finite(), "the rating {rating} is not a number.")
        backwards = (pl.col("start") < 0) | (pl.col("end") <= pl.col("start"))
        refuse(labels, backwards, "the span {start}-{end} must start at 0 or later, and end after it starts.")
        return LabelFile(texts, labels.with_columns(at=_seconds(pl.col("at"))), left_out, typed)

    @staticmethod
    def join(files: Sequence["LabelFile"]) -> "LabelFile":
        texts: list[Text] = []
        labels = []
        for file in files:
            labels.append(file.labels.with_columns(pl.col("text") + len(texts)))
            texts += file.texts
        left_out = pl.concat(file.left_out for file in files)
        return LabelFile(texts, pl.concat(labels), left_out, any(file.typed for file in files))


class Collector:
    """Builds a `LabelFile` from another tool's records, one at a time."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._texts: dict[Text, int] = {}
        self._has_words: list[bool] = []
        self._labels: list[tuple[Any, ...]] = []
        self._left_out: list[tuple[Any, ...]] = []

    def add_text(self, text: Text) -> int:
        if text not in self._texts:
            self._has_words.append(bool((text.text or "").strip()))
        return self._texts.setdefault(text, len(self._texts))

    def add(self, row: int, text: int, span: tuple[int, int], entries: Sequence[Entry], whole: bool) -> None:
        """One person's `entries` for one span, oldest first."""
        for annotator, aspect, mode, rating, at in entries:
            if not self._has_words[text]:
                raise ValueError("it has a label but no text")
            if not 0 <= span[0] < span[1] < 2**31:
                raise ValueError(f"the span {span[0]}-{span[1]} is impossible")
            label = str(annotator), text_of(aspect), str(mode), None if rating is None else float(rating), text_of(at)
            self._labels.append((self._name, row, text, *span, whole, *label))

    def add_choice(self, row: int, text: int, span: tuple[int, int], choices: Sequence[Entry], whole: bool) -> None:
        """All that one person picked for one span, which is a label only if it is one aspect."""
        choices = [choice for choice in dict.fromkeys(choices) if (choice.aspect or "").strip()]
        if len(choices) > 1:
            self.leave_out(row, "several aspects for one span", len(choices))
        else:
            self.add(row, text, span, choices, whole)

    def leave_out(self, row: int, reason: str, count: int) -> None:
        self._left_out += [(self._name, row, reason)] * count

    def finish(self) -> LabelFile:
        labels = pl.DataFrame(self._labels, _LABELS, orient="row")
        left_out = pl.DataFrame(self._left_out, leave_out(labels, "").schema, orient="row")
        return LabelFile.of(list(self._texts), labels, left_out, typed=False)


@contextmanager
def reading_row(name: str, row: int, tool: str) -> Iterator[None]:
    """A record of the wrong shape is the file's fault."""
    try:
        yield
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        raise LagerError(f"{name}, row {row}: this is not as {tool} writes it ({cause}). Export it again.") from None


def refuse(labels: pl.DataFrame, wrong: pl.Expr, message: str) -> None:
    """Stop at the first `wrong` row. The `message` may name its columns in braces."""
    if len(found := labels.filter(wrong)):
        first = {
            name: value[:300] if isinstance(value, str) else value for name, value in found.row(0, named=True).items()
        }
        others = found.n_unique(["file", "row"]) - 1
        more = f" {others:,} more {'row is' if others == 1 else 'rows are'} like it." if others else ""
        raise LagerError(f"{found['file'][0]}, row {first['row']}: {message.format(**first)}{more}")


def leave_out(labels: pl.DataFrame, reason: str) -> pl.DataFrame:
    return labels.select("file", "row").with_columns(reason=pl.lit(reason))


def plain_name(column: str) -> str:
    return re.sub(r"[\s-]+", "_", column.strip().casefold())


def text_of(value: Any) -> str | None:
    return None if value is None else str(value).strip() or None


_MODES = ", ".join(get_args(Mode)) + "."


def _tidy(column: str) -> pl.Expr:
    """As a name was before a spreadsheet or another system had it."""
    name = pl.col(column).str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    return name.str.replace(r"^(\d+)\.0$", "$1")


def _seconds(at: pl.Expr) -> pl.Expr:
    """A time that is not ISO 8601 with its zone could mean several moments, so it counts as not given."""
    return at.str.to_datetime("%+", time_unit="us", time_zone="UTC", strict=False).dt.epoch("us") / 1e6
