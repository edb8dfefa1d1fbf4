"""Label Studio's JSON, JSON-MIN and CSV exports, of choices for a whole text or of labelled spans."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

import polars as pl

from annotations.errors import LagerError
from annotations.exchange.content import ROW, TRAIL, Collector, Entry, LabelFile, Text, plain_name, reading_row, text_of
from annotations.exchange.offsets import Span, all_of, in_code_points
from annotations.exchange.trails import by_review

_TOOL = "Label Studio"
_BOOKKEEPING = {ROW, "id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}
_PLACE = {"review_id", "sentence_index"}
_TEXT_NAMES = ["text", "sentence", "review", "review_text"]
_FIELD_NAMES = [["aspect", "aspects"], ["label", "labels", "choice", "choices", "category", "topic"]]


class _Annotation(NamedTuple):
    annotator: str
    at: str | None
    answers: dict[str, list[dict[str, Any]]]  # the values of each field of the labelling form
    mode: str = "blind"


class _Task(NamedTuple):
    row: int
    id: str | None
    data: dict[str, Any]
    annotations: list[_Annotation]


def fits(cells: pl.DataFrame) -> bool:
    names = set(map(plain_name, cells.columns))
    return {"annotation_id", "annotator"} <= names or _nested(names)


def read(cells: pl.DataFrame, name: str, aspects: Collection[str], field: str | None) -> LabelFile:
    tasks, collector = [], Collector(name)
    names = list(map(plain_name, cells.columns))
    parse = _task if _nested(set(names)) else _flat_task
    for row, values in zip(cells[ROW], cells.iter_rows(), strict=True):
        with reading_row(name, row, _TOOL):
            tasks.append(parse(row, dict(zip(names, values, strict=True))))
    text_key = _text_key(tasks)
    field = _aspect_field(name, tasks, {text_key, *_PLACE}, aspects, field)
    for task in tasks:
        with reading_row(name, task.row, _TOOL):
            _collect(collector, task, text_key, field)
    return collector.finish()


def write(labels: pl.DataFrame, texts: Mapping[str, str]) -> list[dict[str, Any]]:
    """A task for each review. Label Studio refuses people who have no account in it, so names go in the spans."""
    return [
        {
            "data": {"text": texts[review_id], "review_id": review_id},
            "annotations": [
                {"result": list(_results(spans, texts[review_id])), "ground_truth": False} for spans in people
            ],
        }
        for review_id, people in by_review(labels)
    ]


def form(colours: Mapping[str, str]) -> str:
    """The labelling configuration that shows the tasks of `write`, given each aspect's colour by name."""
    labels = [f'    <Label value={quoteattr(name)} background="{colour}"/>' for name, colour in colours.items()]
    choices = ['  <Labels name="aspect" toName="text">', *labels, "  </Labels>"]
    return "\n".join(["<View>", *choices, '  <Text name="text" value="$text"/>', "</View>", ""])


def _results(spans: dict[Span, list[Entry]], text: str) -> Iterator[dict[str, Any]]:
    for (start, end), trail in spans.items():
        value = {"start": start, "end": end, "text": text[start:end], "labels": _shown(trail), TRAIL: trail}
        yield {"id": f"s{start}", "from_name": "aspect", "to_name": "text", "type": "labels", "value": value}


def _shown(trail: list[Entry]) -> list[str]:
    return [trail[-1].aspect] if trail and trail[-1].aspect else []


def _nested(names: set[str]) -> bool:
    return "annotations" in names and any(name.split(".")[0] == "data" for name in names)


def _task(row: int, cells: dict[str, Any]) -> _Task:
    data = json.loads(cells.get("data") or "{}") | {key[5:]: cells[key] for key in cells if key.startswith("data.")}
    kept = [found for found in json.loads(cells["annotations"] or "[]") if not found.get("was_cancelled")]
    return _Task(row, cells.get("id"), {plain_name(key): data[key] for key in data}, list(map(_annotation, kept)))


def _annotation(found: dict[str, Any]) -> _Annotation:
    answers: dict[str, list[dict[str, Any]]] = {}
    results = [result for result in found["result"] if result.get("type") in ("choices", "labels")]
    for result in results:
        answers.setdefault(plain_name(result["from_name"]), []).append(_value(result["value"]))
    person = found.get("completed_by")
    person = person.get("email") or person["id"] if isinstance(person, dict) else person
    suggested = found.get("parent_prediction") or any("prediction" in str(result.get("origin")) for result in results)
    at = text_of(found.get("updated_at") or found.get("created_at"))
    return _Annotation(text_of(person) or _TOOL, at, answers, "suggested" if suggested else "blind")


def _flat_task(row: int, cells: dict[str, Any]) -> _Task:
    """JSON-MIN and CSV have a row for each annotation, and don't say which columns are answers."""
    data = {key: cell for key, cell in cells.items() if key not in _BOOKKEEPING and cell}
    answers = {key: _values(cell) for key, cell in data.items()}
    return _Task(row, cells.get("id"), data, [_Annotation(cells["annotator"] or "", cells.get("updated_at"), answers)])


def _values(cell: str) -> list[dict[str, Any]]:
    if cell.lstrip().startswith(('{"choices"', '[{"', "[]")):
        found = json.loads(cell)
        return [_value(value) for value in (found if isinstance(found, list) else [found])]
    return [{"labels": [cell]}]


def _value(value: dict[str, Any]) -> dict[str, Any]:
    return value | {"labels": [str(label) for label in value.get("labels") or value.get("choices") or []]}


def _text_key(tasks: list[_Task]) -> str:
    lengths: Counter[str] = Counter()
    for task in tasks:
        lengths.update(
            {key: len(text) for key, text in task.data.items() if isinstance(text, str) and text[:2] != "[{"}
        )
    return next((key for key in _TEXT_NAMES if key in lengths), max(lengths, key=lengths.__getitem__, default="text"))


def _aspect_field(name: str, tasks: list[_Task], others: set[str], aspects: Collection[str], asked: str | None) -> str:
    given: dict[str, set[str]] = {}
    for answers in (annotation.answers for task in tasks for annotation in task.annotations):
        for field in answers.keys() - others:
            given.setdefault(field, set()).update(x.casefold() for value in answers[field] for x in value["labels"])
    known = [field for field in given if given[field] & {aspect.casefold() for aspect in aspects}]
    for guess in [[plain_name(asked)]] if asked else [_FIELD_NAMES[0], known, _FIELD_NAMES[1], list(given)]:
        if len(found := [field for field in guess if field in given]) == 1:
            return found[0]
    if not given:
        return ""
    raise LagerError(f"{name} has the fields {', '.join(sorted(given))}. Say which one holds the aspects (--field).")


def _collect(collector: Collector, task: _Task, text_key: str, field: str) -> None:
    text, review_id = task.data.get(text_key) or "", text_of(task.data.get("review_id"))
    order = float(index) if (index := text_of(task.data.get("sentence_index"))) else None
    number = collector.add_text(Text(text, review_id, order, None if review_id else task.id))
    for annotation in sorted(task.annotations, key=lambda annotation: annotation.at or ""):
        for other in annotation.answers.keys() - {field} - task.data.keys():
            collector.leave_out(task.row, f"an answer to {other}, not to {field}", len(annotation.answers[other]))
        picks: dict[Span | None, list[Entry]] = {}
        values = annotation.answers.get(field, [])
        for value, span in zip(values, _spans(text, values), strict=True):
            trail = [Entry(*entry) for entry in value.get(TRAIL, [])]
            if span and trail and _shown(trail) == value["labels"]:
                collector.add(task.row, number, span, trail, whole=True)
            else:
                entries = [Entry(annotation.annotator, x, annotation.mode, at=annotation.at) for x in value["labels"]]
                picks.setdefault(span, []).extend(entries)
        for span, entries in picks.items():
            collector.add_choice(task.row, number, span or all_of(text), entries, whole=span is None)


def _spans(text: str, values: list[dict[str, Any]]) -> list[Span | None]:
    """None for a choice about the whole text. Old versions counted as JavaScript does, which a span's quote shows."""
    given = [(int(value["start"]), int(value["end"])) if "start" in value else None for value in values]
    doubtful = [
        span for span, value in zip(given, values, strict=True) if span and text[slice(*span)] != value.get("text")
    ]
    moved = dict(zip(doubtful, in_code_points(text, doubtful, utf16=False), strict=True))
    return [span and moved.get(span, span) for span in given]
