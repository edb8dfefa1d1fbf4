"""doccano's JSON Lines, of spans or of categories: one file for each annotator, named after them."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from annotations.exchange.content import ROW, TRAIL, Collector, Entry, LabelFile, Text, reading_row, text_of
from annotations.exchange.offsets import Span, all_of, in_code_points
from annotations.exchange.trails import by_review

_ANSWERS = ["entities", "label", "labels", "cats"]
_HIDDEN_OR_DEVICE = re.compile(r"(?i)\.|(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def fits(cells: pl.DataFrame) -> bool:
    return bool({"text", "data"} & set(cells.columns)) and _answers(cells) is not None


def read(cells: pl.DataFrame, name: str) -> LabelFile:
    collector, answers = Collector(name), _answers(cells)
    annotator = unquote(name.removesuffix(".gz").rpartition(".")[0] or name)
    for record in cells.iter_rows(named=True):
        with reading_row(name, record[ROW], "doccano"):
            _collect(collector, record, json.loads(record[answers] or "[]"), annotator)  # type: ignore[index]
    return collector.finish()


def write(labels: pl.DataFrame, texts: Mapping[str, str]) -> dict[str, list[dict[str, Any]]]:
    """Each annotator's records, by the name of their file."""
    files: dict[str, dict[str, dict[str, Any]]] = {}
    for review_id, people in by_review(labels):
        for span, trail in (item for spans in people for item in spans.items()):
            records = files.setdefault(trail[0].annotator, {})
            if review_id not in records:
                records[review_id] = {"text": texts[review_id], "label": [], "review_id": review_id, TRAIL: []}
            record, shown = records[review_id], [*span, trail[-1].aspect]
            record[TRAIL].append([*span, [entry[1:] for entry in trail]])
            record["label"] += [shown] if trail[-1].aspect and shown not in record["label"] else []
    return {_file_name(annotator): list(records.values()) for annotator, records in files.items()}


def _file_name(annotator: str) -> str:
    """One that any system allows, and that is not hidden."""
    name = "".join(letter if letter.isalnum() else quote(letter, safe=" @") for letter in annotator)
    return (f"%{ord(name[0]):02X}{name[1:]}" if _HIDDEN_OR_DEVICE.match(name) else name) + ".jsonl"


def _answers(cells: pl.DataFrame) -> str | None:
    """The column of lists that has something in it."""
    given = [cells[name].drop_nulls().str.strip_chars() for name in _ANSWERS if name in cells]
    lists = [column for column in given if len(column) and column[0].startswith("[")]
    return max(lists, key=lambda column: (column != "[]").any()).name if lists else None


def _collect(collector: Collector, record: dict[str, Any], answers: list[Any], annotator: str) -> None:
    row, text, review_id = record[ROW], record.get("text") or record.get("data") or "", text_of(record.get("review_id"))
    order = float(record["sentence_index"]) if record.get("sentence_index") else None
    number = collector.add_text(Text(text, review_id, order, None if review_id else text_of(record.get("id"))))
    categories = [Entry(annotator, answer) for answer in answers if isinstance(answer, str)]
    collector.add_choice(row, number, all_of(text), categories, whole=True)
    marked = [_span(answer) for answer in answers if not isinstance(answer, str)]
    ours = set()
    for start, end, entries in json.loads(record.get(TRAIL) or "[]"):
        trail = [Entry(annotator, *entry) for entry in entries]
        if (shown := ((int(start), int(end)), trail[-1].aspect)) in marked or shown[1] is None:
            collector.add(row, number, shown[0], trail, whole=True)
            ours.add(shown)
    marked = [mark for mark in marked if mark not in ours]
    picks: dict[Span, list[Entry]] = {}
    for span, (_, aspect) in zip(in_code_points(text, [span for span, _ in marked], utf16=True), marked, strict=True):
        picks.setdefault(span, []).append(Entry(annotator, aspect))
    for span, entries in picks.items():
        collector.add_choice(row, number, span, entries, whole=False)


def _span(answer: Any) -> tuple[Span, str | None]:
    start, end, aspect = (
        (answer[key] for key in ("start_offset", "end_offset", "label")) if isinstance(answer, dict) else answer
    )
    return (int(start), int(end)), str(aspect)
