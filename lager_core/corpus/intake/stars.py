"""Ratings as people type them, and the scale that a column of them is on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from lager_core.corpus import limits
from lager_core.corpus.scale import Scale
from lager_core.errors import LagerError

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d{1,2})?"
_STARS = r"stars?|points?|pts?|estrellas?|étoiles?|sternen?|sterne?|stelle|星|分|[*★⭐]"
_RATING = re.compile(
    rf"(?:rated )?({_NUMBER}) ?(?:{_STARS})? ?(?:(?:/|out of|of|von|de|sur|su) ?({_NUMBER}))? ?(?:{_STARS})?"
)
_RANGE = re.compile(rf" *({_NUMBER}) *(?:-|–|\.\.|to) *({_NUMBER}) *(?:(?:/|in steps of) *({_NUMBER}))? *")
_BLANKS = {"", "-", "--", "–", "—", "?", ".", "n/a", "#n/a", "na", "n.a.", "nan", "none", "null", "\\n", "nil"}
_BLANKS |= {"unrated", "not rated", "no rating", "not applicable"}
_TOPS = (5, 10, 20, 100)
_STEPS = (1, 0.5, 0.25, 0.2, 0.1)


class Typed(NamedTuple):
    value: float
    out_of: float | None = None


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def parse(cell: str) -> Typed | None:
    """`4`, `4,5`, `8/10`, `4 stars`, `4.0 out of 5` or `★★★★☆`."""
    text = " ".join(unicodedata.normalize("NFKC", cell.replace("½", ".5")).lower().replace("\ufe0f", "").split())
    if re.fullmatch("[★⭐*]{1,10}☆*", text):
        return Typed(len(text.rstrip("☆")), len(text) if "☆" in text else None)
    if not (found := _RATING.fullmatch(text)):
        return None
    value, out_of = _number(found[1]), _number(found[2]) if found[2] else None
    return Typed(value, out_of) if out_of is None or out_of >= 1 else None


def on_scale(typed: Typed, scale: Scale) -> float:
    """8/10 is 4 on a scale to 5, and 1/10 is its lowest level."""
    if typed.out_of in (None, scale.high) or typed.value <= 0:
        return typed.value
    assert typed.out_of
    return max(scale.low, round(typed.value / typed.out_of * scale.high, 6))


def guess_scale(cells: Mapping[str, int]) -> Scale | None:
    """The scale of a column with these counts of values, or None if they are not ratings."""
    typed: Counter[Typed] = Counter()
    for cell, count in cells.items():
        if rating := parse(cell):
            typed[rating] += count
    others = sum(count for cell, count in cells.items() if not is_blank(cell)) - typed.total()
    given = Counter({rating: count for rating, count in typed.items() if rating.value > 0})
    if not given or others > typed.total() or _is_polarity(typed) or not (high := _top(given)):
        return None
    values: Counter[float] = Counter()
    for rating, count in given.items():
        values[on_scale(rating, Scale(0, high))] += count
    values = Counter({value: count for value, count in values.items() if value <= high})
    step = _step(values) if high <= 10 else 1
    lowest = (
        0 if high == 1 else step if sum(count for value, count in values.items() if value < 1) > _few(values) else 1
    )
    return Scale(lowest, high, step)


def bare(cells: Mapping[str, int]) -> Counter[float]:
    """The counts of the ratings above 0 that don't say what they are out of."""
    values: Counter[float] = Counter()
    for cell, count in cells.items():
        if (typed := parse(cell)) and typed.value > 0 and not typed.out_of:
            values[typed.value] += count
    return values


def rare_highs(cells: Mapping[str, int]) -> int:
    """How many ratings are above 5, if so few are that a column on 1-10 looks like two scales in one. Else 0.

    Sites change their scale over the years, and then the old top mark would pass for a middling one.
    """
    values = bare(cells)
    total, high = values.total(), sum(count for value, count in values.items() if value > 5)
    return high if total >= 50 and high < total / 10 else 0


def parse_scale(text: str) -> Scale:
    """`1-5`, `0-10`, or with a step `1-5/0.5`."""
    if not (found := _RANGE.fullmatch(text)):
        raise LagerError(f"{text!r} is not a scale. Write it as 1-5, 0-10, or 1-5/0.5 for half stars.")
    return checked(Scale(*(_number(number) for number in found.groups("1"))))


def checked(scale: Scale) -> Scale:
    steps = (scale.high - scale.low) / scale.step if scale.step > 0 else 0
    if not 1 <= steps < limits.RATING_LEVELS or not _is_whole(steps):
        raise LagerError(f"The scale {scale} must rise in whole steps and have 2 to {limits.RATING_LEVELS} levels.")
    return scale


def _is_polarity(typed: Counter[Typed]) -> bool:
    """Yes and no, or codes around zero."""
    values = {rating.value for rating in typed}
    below = sum(count for rating, count in typed.items() if rating.value < 0 and rating.value != -1)
    return below > max(1, typed.total() // 20) or (values <= {-2, -1, 0, 1} and len(values) > 1 and typed.total() >= 10)


def _top(given: Counter[Typed]) -> float | None:
    """The smallest usual top that only strays exceed."""
    stated: Counter[float | None] = Counter()
    plain: Counter[float] = Counter()
    for rating, count in given.items():
        stated[rating.out_of] += count
        if not rating.out_of:
            plain[rating.value] += count
    if out_of := max(stated, key=lambda top: (stated[top], -(top or 0))):
        return out_of if out_of < limits.RATING_LEVELS and _is_whole(out_of) else None
    if max(plain) <= 1 < len(plain):
        return 1
    if max(plain) in (6, 7) and plain.total() >= 50 and plain[6] > plain.total() // 20:
        return max(plain)
    return next((top for top in _TOPS if _only_strays_above(top, plain)), None)


def _only_strays_above(top: float, values: Counter[float]) -> bool:
    """A 45 among stars is a slip. A 7 is one only if it is all but alone."""
    total = values.total()
    near = sum(count for value, count in values.items() if top < value <= 2 * top)
    far = sum(count for value, count in values.items() if value > 2 * top)
    return near + far < total and near <= (max(1, _few(values)) if total >= 10 else 0) and far <= max(1, total // 10)


def _step(values: Counter[float]) -> float:
    def misses(step: float) -> int:
        return sum(count for value, count in values.items() if not _is_whole(value / step))

    return next((step for step in _STEPS if misses(step) <= (0 if step == 1 else _few(values))), _STEPS[-1])


def _few(values: Counter[float]) -> int:
    return values.total() // 200


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < 1e-4


def _number(text: str) -> float:
    return float(text.replace(",", "."))
