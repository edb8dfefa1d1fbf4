"""JSON, JSON Lines, and lines of Python literals, which are parsed and never run."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from lager_core.corpus import limits
from lager_core.corpus.tables.chunks import Row, check_width
from lager_core.corpus.tables.text import MARK, Text
from lager_core.errors import LagerError
from lager_core.files import PARSING

_TOO_DEEP = f"It is nested more than {limits.JSON_DEPTH} levels deep, which is the limit."
_DECORATION = re.compile(r"\s*(//.*|```\w*)?\s*")
_LONGEST_LITERAL = 4 * limits.REVIEW_CHARACTERS  # Python's parser takes hundreds of bytes for each character


def recognises(text: Text) -> bool:
    if text.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(re.match(r"""[\s\ufeff]*(\[\s*)?\{\s*u?["']""", text.head))


def rows(text: Text) -> Iterator[Row]:
    head = [line for line in re.split("[\r\n]", text.head.lstrip(MARK)) if not _DECORATION.fullmatch(line)]
    if not head:
        return iter(())
    if _is_lines(head, text.suffix):
        return _from_lines(line.removeprefix(MARK) for line in text.lines())
    return (_row(number, record) for number, record in enumerate(_records(_document(text.whole())), 1))


def _is_lines(head: list[str], suffix: str) -> bool:
    """Whether each line is a record, as against one document."""
    if head[0].lstrip().startswith("[") or head[0].rstrip().endswith("["):
        return False
    if suffix in (".jsonl", ".ndjson") or re.match(r"\{u?'", head[0]):
        return True
    return len(head) > 1 and any(line.startswith("{") and line.rstrip(", \t").endswith("}") for line in head)


def _from_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line[:1] == "{" or not _DECORATION.fullmatch(line):
            try:
                yield _row(number, _parse(line.rstrip(", \t\r\n")))
            except LagerError as error:
                yield Row(number, ("unread",), [line.strip()[:1000]], str(error))


def _parse(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except RecursionError:
        raise LagerError(_TOO_DEEP) from None
    except ValueError as error:
        reason = getattr(error, "msg", "a number is too long")
    try:
        with PARSING, warnings.catch_warnings(action="ignore"):  # about escapes that old Pythons allowed
            return ast.literal_eval(line[:_LONGEST_LITERAL])
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise LagerError(f"It is neither JSON nor a Python literal ({reason}). It may be cut short.") from None


def _document(text: str) -> Any:
    if text.count("{") + text.count("[") + text.count(",") // 8 > limits.DOCUMENT_OBJECTS:
        raise LagerError(f"It has over {limits.DOCUMENT_OBJECTS:,} objects in one document. Save it as JSON Lines.")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise LagerError(_TOO_DEEP) from None
    except ValueError as error:
        raise LagerError(f"It is not valid JSON: {error}. Look there for a comment, a spare comma or a cut.") from None


def _records(document: Any) -> Iterable[Any]:
    """A list of records, such a list inside an object, an object of columns or of records, or a single record."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if any(isinstance(document.get(key), str) for key in ("text", "review/text", "reviewText")):
        return [document]
    values = list(document.values())
    if tables := [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]:
        return max(tables, key=len)
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return (dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True))
    if not values or not all(isinstance(value, dict) for value in values):
        return [document]
    if all(key.isdigit() for key in values[0]):  # as pandas writes a frame
        return ({name: column.get(key) for name, column in document.items()} for key in values[0])
    return ({"id": key} | record for key, record in document.items())


def _row(number: int, record: Any) -> Row:
    cells: dict[str, str | None] = {}
    try:
        if not isinstance(record, dict | str):
            raise LagerError("It is not an object with named fields.")
        _flatten({"text": record} if isinstance(record, str) else record, "", cells, 1)
        check_width(len(cells))
    except (LagerError, TypeError, ValueError) as error:
        return Row(number, ("unread",), [None], str(error))
    return Row(number, tuple(cells), list(cells.values()))


def _flatten(record: dict[Any, Any], prefix: str, cells: dict[str, str | None], depth: int) -> None:
    for key, value in record.items():
        name = f"{prefix}{key}"
        if value is None or isinstance(value, str):
            cells[name] = value
        elif isinstance(value, float):
            cells[name] = repr(value).removesuffix(".0") if value == value else None
        elif type(value) is int:
            cells[name] = str(value)
        elif isinstance(value, bytes):
            cells[name] = value.decode(errors="surrogateescape")
        elif _deeper_than(value, limits.JSON_DEPTH - depth):
            raise LagerError(_TOO_DEEP)
        elif isinstance(value, dict):
            _flatten(value, f"{name}.", cells, depth + 1)
        else:
            cells[name] = json.dumps(value, ensure_ascii=False, default=str)


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels <= 0 or any(_deeper_than(item, levels - 1) for item in inner)
