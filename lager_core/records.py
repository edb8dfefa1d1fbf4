"""Dataclasses of arrays, stored as one .npz file of arrays and JSON.

A field may be an array, a Series of strings, another such dataclass, or anything that JSON holds.
"""

import dataclasses
import json
import typing
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl

from lager_core.files import PARSING, replacing

T = TypeVar("T")

DAMAGE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
"""What `load` raises for a file that is missing, cut short or changed."""


def save(record: Any, path: Path, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **_flatten(record, "record"))


def load(kind: type[T], path: Path) -> T:
    with PARSING, path.open("rb") as file, np.load(file) as arrays:
        return _rebuild(kind, "record", arrays)


def cached(kind: type[T], path: Path, build: Callable[[], T]) -> T:
    """The record at `path`, built and stored first if it is missing or damaged."""
    try:
        return load(kind, path)
    except DAMAGE:
        record = build()
    with suppress(OSError):  # a full or read-only disk only costs time here
        save(record, path, durable=False)
    return record


def _flatten(value: Any, name: str) -> dict[str, Any]:
    if dataclasses.is_dataclass(value):
        parts = (_flatten(getattr(value, field.name), f"{name}.{field.name}") for field in dataclasses.fields(value))
        return {key: array for part in parts for key, array in part.items()}
    if isinstance(value, np.ndarray):
        return {name: value}
    if isinstance(value, pl.Series):
        return {f"{name}:lines": np.frombuffer((value + "\n").str.join().item().encode(), np.uint8)}
    return {f"{name}:json": np.frombuffer(json.dumps(value).encode(), np.uint8)}


def _rebuild(kind: Any, name: str, arrays: Any) -> Any:
    if name in arrays:
        return arrays[name]
    if f"{name}:lines" in arrays:
        return pl.Series([arrays[f"{name}:lines"].tobytes().decode()]).str.split("\n")[0][:-1]
    if f"{name}:json" in arrays:
        return json.loads(arrays[f"{name}:json"].tobytes())
    kind = next(filter(dataclasses.is_dataclass, (kind, *typing.get_args(kind))), None)  # `Record | None` too
    if not isinstance(kind, type):
        raise KeyError(name)
    hints = typing.get_type_hints(kind)
    return kind(**{f.name: _rebuild(hints[f.name], f"{name}.{f.name}", arrays) for f in dataclasses.fields(kind)})
