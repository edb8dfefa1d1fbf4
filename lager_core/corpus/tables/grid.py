"""Rows of cells, from CSV or a sheet, into rows under a header."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import median_high

from lager_core.corpus.tables.chunks import Row, check_width, column_names

Line = tuple[int, list[str], str | None]  # its number, its cells, and its problem

_HEAD = 30  # rows in which to look for the header
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")
_TOTAL = re.compile(r"(?i)\s*(grand )?(totals?|sum|summe|average|mean):?\s*")


def under_header(lines: Iterable[Line]) -> Iterator[Row]:
    """Leaves out blank rows, whatever stands above the header, and the header where it comes again."""
    lines = filter(_is_filled, lines)
    head = list(islice(lines, _HEAD))
    readable = [line for line in head if not line[2]] or head
    if not readable:
        return
    first, header, _ = readable[_header_place([cells for _, cells, _ in readable])]
    body = [line for line in head if line[0] > first]
    if _is_data(header):
        header, body = [""] * len(header), head
    used = [place for place, name in enumerate(header) if name.strip() or _has_cells(body, place)]
    names = column_names(header[: used[-1] + 1] if used else header)
    yield Row(first, names, None)
    for number, cells, problem in chain(body, lines):
        if cells != header:
            yield _row(number, names, cells, problem)


def is_prose(line: str) -> bool:
    """Whether it reads as a review, rather than as names or a survey's question."""
    line = line.strip()
    is_long = any(len(clause.split()) >= 5 for clause in line.split(","))
    return " " in line and (line.endswith((".", "!")) or (is_long and "?" not in line and not line.endswith(":")))


def _is_filled(line: Line) -> bool:
    _, cells, problem = line
    check_width(len(cells))
    return bool(problem) or any(map(str.strip, cells))


def _header_place(rows: list[list[str]]) -> int:
    """Titles and export details are narrower than the table, and no row below has more words than the header."""
    width = median_high(map(len, rows))
    worded = [sum(any(map(str.isalpha, cell)) for cell in row[:width]) for row in rows]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    wide = max(2, max(filled) // 2)
    return next(place for place in range(len(rows)) if filled[place] > wide or worded[place] == max(worded))


def _is_data(header: list[str]) -> bool:
    """Whether the file starts with its first review."""
    if len(header) == 1:
        return is_prose(header[0])
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in header)
    return 3 * numbers >= len(header) and "text" not in map(str.lower, header)


def _has_cells(lines: list[Line], place: int) -> bool:
    return any(place < len(cells) and cells[place].strip() for _, cells, _ in lines)


def _row(number: int, names: tuple[str, ...], cells: list[str], problem: str | None) -> Row:
    width = len(names)
    if len(cells) < width:
        problem = problem or f"It has {len(cells)} of the header's {width} cells. It may be cut short."
        cells = cells + [""] * (width - len(cells))
    elif len(cells) > width:
        if any(map(str.strip, cells[width:])):
            problem = problem or f"It has {len(cells)} cells, but the header has {width}. A text may lack its quotes."
            cells[width - 1] = " | ".join(cells[width - 1 :])
        cells = cells[:width]
    if _TOTAL.fullmatch(cells[0]) and width > 1 and "" in cells and not any(map(str.isalpha, "".join(cells[1:]))):
        problem = problem or "It is a row of totals."
    return Row(number, names, cells, problem)
