"""A file, gzipped or not, as lines of text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from lager_core.corpus import limits
from lager_core.errors import LagerError

MARK = "\ufeff"  # of byte order. Files that were joined each bring their own

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_OTHER_SCRIPTS = ["cp1251", "gb18030"]
_WHOLE_WORD = re.compile(rb"([\xa1-\xff])(?!\1)[\xa1-\xff]{3}")  # beyond ASCII: a lone é is no Russian й
_BLOCK = 1 << 20


class Text:
    def __init__(self, name: str, file: IO[str]) -> None:
        self.suffix = Path(name.lower().removesuffix(".gz")).suffix
        self._file = file
        self.head = file.read(_BLOCK // 4)  # enough to tell the layout
        file.seek(0)

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(iter(partial(self._file.readline, limits.LINE_CHARACTERS + 1), ""), 1):
            if len(line) > limits.LINE_CHARACTERS:
                raise LagerError(f"Line {number} is longer than the limit of {limits.LINE_CHARACTERS:,} characters.")
            yield line

    def whole(self) -> str:
        blocks: list[str] = []
        while block := self._file.read(_BLOCK):
            blocks.append(block)
            if len(blocks) * _BLOCK > limits.DOCUMENT_CHARACTERS:
                limit = f"{limits.DOCUMENT_CHARACTERS:,} characters"
                raise LagerError(f"One JSON document can hold up to {limit}. Save it as JSON Lines.")
        return "".join(blocks).removeprefix(MARK)


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[Text]:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    try:
        with gzip.open(path) if packed else path.open("rb") as file:
            if packed:
                _check_unpacked_size(file, limits.unpacked_bytes(path.stat().st_size))
            yield Text(path.name, _decoded(file, encoding or _encoding(file)))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise LagerError(f"The gzip file is damaged or cut short ({error}). Copy or download it again.") from None
    except UnicodeError as error:
        raise LagerError(f"Its text is damaged or cut short ({error}). Save it as UTF-8.") from None


def _check_unpacked_size(file: Any, limit: int) -> None:
    if file.seek(limit + 1) > limit:
        raise LagerError(f"It unpacks to more than {limit:,} bytes, the limit for its size. Unpack it first.")
    file.seek(0)


def _encoding(file: Any) -> str:
    """Told from the file's start and its first stretches that are not ASCII, however far in they come."""
    import chardet

    blocks = iter(partial(file.read, 1024), b"")
    sample = next(blocks, b"") + b"".join(islice((block for block in blocks if not block.isascii()), 64))
    file.seek(0)
    beyond_ascii = re.findall(r"[^\0-\x7f]", sample.decode(errors="replace"))
    if beyond_ascii and 2 * beyond_ascii.count("\ufffd") <= len(beyond_ascii):
        return "utf-8"  # chardet would rule it out for one damaged byte
    candidates = _ENCODINGS + _OTHER_SCRIPTS if _WHOLE_WORD.search(sample) else _ENCODINGS
    return chardet.detect(sample, include_encodings=candidates)["encoding"] or "utf-8"


def _decoded(file: Any, encoding: str) -> IO[str]:
    """Bytes that are no text become surrogates, which spoil their own row alone."""
    try:
        return io.TextIOWrapper(file, encoding, "surrogateescape", newline="")
    except LookupError:
        raise LagerError(f"There is no text encoding called {encoding!r}. Try utf-8 or cp1252.") from None
