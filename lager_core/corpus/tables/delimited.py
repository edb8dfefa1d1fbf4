"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from lager_core.corpus import limits
from lager_core.corpus.tables import grid
from lager_core.corpus.tables.chunks import Row
from lager_core.corpus.tables.text import MARK, Text
from lager_core.corpus.tables.writing import GUARDED
from lager_core.errors import LagerError

_SEPARATORS = ",\t;|"
_ONE_COLUMN = "\x1f"  # a separator that no text holds
_DECORATION = re.compile(r"(?i)(sep=.|```\w*)\s*")

csv.field_size_limit(limits.LINE_CHARACTERS)


def rows(text: Text) -> Iterator[Row]:
    if text.head.startswith("%PDF") or text.head.count("\0") > len(text.head) // 500 + 8:
        raise LagerError("It is not a table. Lager reads CSV, TSV, Excel, JSON, JSON Lines and Parquet.")
    separator = _separator(text.head)
    return grid.under_header(_lines(text.lines(), separator, _is_spaced(text.head, separator)))


def _separator(head: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def evenness(separator: str) -> tuple[float, int]:
        lines = islice(_lines(io.StringIO(head, newline=""), separator, _is_spaced(head, separator)), 200)
        widths = [0 if problem else len(cells) for _, cells, problem in lines if problem or "".join(cells).strip()]
        tallies = Counter(width for width in widths if width > 1).items()
        return max(((count / len(widths), width) for width, count in tallies), default=(0, 0))

    if re.match(r'\ufeff?"?(?:(?i:text|feedback)|reviews?|comments?)"?[\r\n]+.', head):
        return _ONE_COLUMN
    (share, _), best = max(((evenness(separator), separator) for separator in _SEPARATORS), key=lambda pair: pair[0])
    cut = [line for line in head.splitlines()[:5] if best in line]
    if cut and grid.is_prose(cut[0]) and all(line.count(best) == line.count(best + " ") for line in cut):
        return _ONE_COLUMN  # a review on each line, whose commas are its own
    return best if share >= 0.5 or re.match(rf"\S+{re.escape(best)}\S", head) else _ONE_COLUMN


def _is_spaced(head: str, separator: str) -> bool:
    """Whether a space follows every separator. Otherwise a text's leading space is its own."""
    lines = [line for line in head.splitlines()[:3] if separator in line]
    return bool(lines) and lines[0].count(separator) == lines[0].count(separator + " ")


def _lines(source: Iterable[str], separator: str, spaced: bool) -> Iterator[grid.Line]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
    feed = _Feed(iter(source))
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=spaced, strict=True)
    number = 1
    while True:
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error:
            cells, problem = _misquoted(feed, separator)
        if not _DECORATION.fullmatch(feed.taken[0]):
            yield number, [cell[1:] if cell[:1] == "'" and re.match(GUARDED, cell) else cell for cell in cells], problem
        number += len(feed.taken)
        feed.taken.clear()


def _misquoted(feed: "_Feed", separator: str) -> tuple[list[str], str | None]:
    if feed.ended and len(feed.taken) <= 20 and not feed.taken[-1].endswith(("\n", "\r")):
        return "".join(feed.taken).split(separator), "The file ends inside its quotes. It may be cut short."
    feed.give_back()
    line = feed.taken[0].rstrip("\r\n")
    quotes_are_text = separator in ("\t", _ONE_COLUMN) or line.count('"') % 2 == 0
    return line.split(separator), None if quotes_are_text else "A quote opens in it and does not close."


class _Feed:
    """Lines for the CSV parser, remembering those of the row in hand."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.taken: list[str] = []
        self.ended = False
        self._lines = lines
        self._again: deque[str] = deque()

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if len(self.taken) > limits.REVIEW_SENTENCES:
            raise csv.Error
        line = self._again.popleft() if self._again else next(self._lines, None)
        self.ended = line is None
        if line is None:
            raise StopIteration
        self.taken.append(line if self.taken else line.removeprefix(MARK))  # inside quotes it is part of a text
        return self.taken[-1]

    def give_back(self) -> None:
        """Keep the row's first line, and offer the others again."""
        self._again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
