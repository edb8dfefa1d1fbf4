"""Lager counts code points. JavaScript, and so some tools, count an emoji as two."""

import re
from bisect import bisect_left
from collections.abc import Sequence

Span = tuple[int, int]

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def all_of(text: str) -> Span:
    """Without the space around it."""
    return len(text) - len(text.lstrip()), len(text.rstrip())


def in_code_points(text: str, spans: Sequence[Span], utf16: bool) -> Sequence[Span]:
    """A file does not say how it counts: take the reading that cuts fewer words, or on a tie the tool's habit."""
    wide = [found.start() + count for count, found in enumerate(_WIDE.finditer(text))] if spans else []
    if not wide:
        return spans
    shifted = [(start - bisect_left(wide, start - 1), end - bisect_left(wide, end - 1)) for start, end in spans]
    return min([shifted, spans] if utf16 else [spans, shifted], key=lambda reading: _ragged(text, reading))


def _ragged(text: str, spans: Sequence[Span]) -> int:
    def cuts(edge: int) -> bool:
        return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()

    return sum(
        cuts(start) + cuts(end) + (end > len(text)) + text[start : start + 1].isspace() + text[end - 1 : end].isspace()
        for start, end in spans
    )
