"""How long work says where it is, whoever is watching: a terminal, a page or nobody."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(stage: str, done: float | None = None) -> None:
    """Say what is happening, in the user's words, and what share of that stage is done if that is known."""
    if watcher := _watcher.get():
        watcher(stage, done)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
