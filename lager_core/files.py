"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
import re
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polars.exceptions import ComputeError

PARTIAL_PREFIX = ".partial-"
PARSING = threading.Lock()
"""Hold it to parse a Python literal, as NumPy does for each array's header. In some releases of Python 3.11 and 3.12,
two threads that do so at once raise SystemError."""

_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)  # seconds


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds.

    What can be rebuilt need not be `durable`, which saves waiting for the disk.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        yield scratch
        if durable:
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
        move(scratch, path)
    except ComputeError as error:  # how Polars' Parquet writer reports a full disk
        if "IO error: " not in str(error):
            raise
        raise OSError(f"{path} was not saved: {str(error).partition('IO error: ')[2]}") from None
    finally:
        scratch.unlink(missing_ok=True)


def discard(paths: Iterable[Path]) -> None:
    """Delete files that nothing needs. One may be gone already, or open, which on Windows keeps it."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def safe_name(name: str) -> str:
    """A user's file name as one that any system can store in a folder, with its ending kept."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-100:].strip(". ") or "upload"


def move(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, which is seldom for long."""
    for pause in _PAUSES:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)
