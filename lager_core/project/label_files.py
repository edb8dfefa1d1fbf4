"""Files of labels, alone or zipped."""

import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from annotations import exchange
from annotations.exchange.content import ROW, LabelFile
from lager_core.corpus import limits, tables
from lager_core.errors import LagerError

File = str | os.PathLike[str]


def is_label_export(file: File) -> bool:
    """Whether a file holds labels rather than reviews."""
    path = Path(file).expanduser()
    return bool(_members(path)) or exchange.holds_labels(tables.cells(next(tables.read_chunks(path))))


def read_labels(files: Sequence[File], aspects: Sequence[str], field: str | None) -> LabelFile:
    """What these files say, taken together."""
    if not files:
        raise LagerError("Name a file of labels.")
    contents = []
    for path in (path for file in files for path in _unpacked(Path(file).expanduser())):
        cells = tables.read_table(path, numbered=True).rename({tables.ROW: ROW})
        contents.append(exchange.read(cells, path.name, aspects, field))
    return LabelFile.join(contents)


def _members(path: Path) -> list[zipfile.ZipInfo]:
    """The annotators' files, if this is a zip as doccano downloads them."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not Path(member.filename).name.startswith(".")]
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return []
    return [member for member in members if member.filename.endswith((".jsonl", ".json")) and member.file_size]


def _unpacked(path: Path) -> Iterator[Path]:
    if not (members := _members(path)):
        yield path
        return
    if sum(member.file_size for member in members) > (limit := limits.unpacked_bytes(path.stat().st_size)):
        raise LagerError(f"{path.name} unpacks to more than {limit:,} bytes, the limit for its size. Unpack it first.")
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as scratch:
        for member in members:
            try:
                yield Path(archive.extract(member, scratch))
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                raise LagerError(f"{path.name} is damaged or has a password ({error}). Download it again.") from None
