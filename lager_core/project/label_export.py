"""Giving labels back. Offsets count code points in every format."""

import json
import os
import zipfile
from pathlib import Path
from typing import Literal, get_args

import polars as pl

from annotations.aspects import AMBIGUOUS
from annotations.exchange import doccano, label_studio, table, trails
from annotations.exchange.content import TIME
from lager_core.corpus.tables import write_table
from lager_core.errors import LagerError
from lager_core.explore.colours import colour
from lager_core.files import replacing
from lager_core.project.project import Project

Format = Literal["csv", "jsonl", "label-studio", "doccano"]
Content = Literal["raw", "consensus", "history"]

SUFFIXES: dict[Format, str] = {"csv": ".csv", "jsonl": ".jsonl", "label-studio": ".json", "doccano": ".zip"}


def export_labels(
    project: Project, file: str | os.PathLike[str], format: Format | None = None, content: Content = "raw"
) -> int:
    """Write labels, by default in the format that the file's name suggests, and say how many."""
    path = Path(file).expanduser()
    format = format or format_of(path)
    if format not in (None, *SUFFIXES):
        raise LagerError(f"There is no format {format!r}. Choose from {', '.join(SUFFIXES)}.")
    labels = labels_to_export(project, content)
    corpus = project.corpus
    positions = corpus.locate(labels["review_id"].unique())
    texts = corpus.read(["id", "text"], positions[positions >= 0])
    if format == "label-studio":
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(label_studio.write(labels, dict(texts.rows())), ensure_ascii=False), "utf-8")
    elif format == "doccano":
        _write_doccano(labels, texts, path)
    else:
        write_table(table.write(labels, texts), path, format and SUFFIXES[format])
    return len(labels)


def format_of(path: Path) -> Format | None:
    return next((format for format, suffix in SUFFIXES.items() if suffix == path.suffix.lower()), None)


def labels_to_export(project: Project, content: Content = "raw") -> pl.DataFrame:
    """`review_id`, `start`, `end`, `aspect`, `annotator`, `mode`, `rating`, `at`.

    `raw` is each person's label, after their blind one if they changed it later. `consensus` is what
    models learn from. `history` is every entry of the log, with no aspect where a label was taken back.
    """
    if content not in get_args(Content):
        raise LagerError(f"There is no content {content!r}. Choose from {', '.join(get_args(Content))}.")
    if content == "consensus":
        labels = project.annotations.for_training()
        labels = labels.with_columns(annotator=pl.lit("consensus"), mode=pl.lit("ruling"), at=pl.lit(None, pl.Float64))
    elif content == "raw":
        labels = trails.standing(project.labels.history())
    else:
        labels = project.labels.history()
    aspect_id = pl.col("aspect_id").replace(project.labels.merges())
    aspect = aspect_id.replace_strict(project.aspects.names(), default=None, return_dtype=pl.String)
    at = pl.from_epoch((pl.col("at") * 1e6).round().cast(pl.Int64), "us").dt.strftime(TIME)
    return labels.select("review_id", "start", "end", aspect.alias("aspect"), "annotator", "mode", "rating", at=at)


def label_studio_form(project: Project) -> str:
    """What to paste under Labeling Interface, so that Label Studio shows an export's labels."""
    names, merged = project.aspects.names(), project.labels.merges()
    ids = sorted(names.keys() - merged.keys(), key=lambda id: (id == AMBIGUOUS, id))  # so that the keys are Lager's
    return label_studio.form({names[id]: colour(id) for id in ids})


def _write_doccano(labels: pl.DataFrame, texts: pl.DataFrame, path: Path) -> None:
    files = {
        name: "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        for name, records in doccano.write(labels, dict(texts.rows())).items()
    }
    zipped = path.suffix.lower() == ".zip"
    if len(files) > 1 and not zipped:
        raise LagerError(f"doccano keeps a file for each of the {len(files)} annotators. End the name in .zip.")
    with replacing(path) as scratch:
        if not zipped:
            scratch.write_bytes("".join(files.values()).encode())
            return
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, lines in files.items():
                archive.writestr(name, lines)
