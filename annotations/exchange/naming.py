"""Which of a file's aspects are new, and which are only slips."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches

import polars as pl

from annotations.aspects import MAX_ASPECTS, Aspect, fold
from annotations.exchange.content import refuse

_REMEDY = "Correct it, or add it (--add-aspects)."
_ALIKE = 0.8  # of two names' letters in common: "tatse" and "taste", but not "seat" and "meat"


def new_aspects(labels: pl.DataFrame, known: Collection[str]) -> list[str]:
    """The first spelling of each name that is not among the `known`, which are `fold`ed."""
    new: dict[str, str] = {}
    for name in labels["aspect"].drop_nulls().unique(maintain_order=True):
        if fold(name) not in known:
            new.setdefault(fold(name), name)
    return list(new.values())


def refuse_strangers(labels: pl.DataFrame, new: list[str], active: Sequence[Aspect], typed: bool) -> None:
    """Once a project has aspects, a typed name that is unknown is a slip, and so is a file that shares none."""
    if active and (typed or len(new) == len(new_aspects(labels, []))):
        listed = pl.lit(", ".join(aspect.name for aspect in active))
        message = "the aspect {aspect!r} is none of {listed}. " + _REMEDY
        refuse(labels.with_columns(listed=listed), pl.col("aspect").is_in(new), message)


def refuse_misspellings(labels: pl.DataFrame, new: list[str], known: Collection[str]) -> None:
    """A new name that is nearly a known one, or one that the file uses far more. "Q1" and "Q2" are meant to differ."""
    uses: Counter[str] = Counter()
    for name, count in labels["aspect"].drop_nulls().value_counts().rows():
        uses[fold(name)] += count
    for name in new[:MAX_ASPECTS]:  # any more are refused anyway
        likelier = [*known, *(other for other in uses if uses[other] >= 2 * uses[fold(name)])]
        alike = [other for other in likelier if re.findall(r"\d+", other) == re.findall(r"\d+", name)]
        for meant in get_close_matches(fold(name), alike, n=1, cutoff=_ALIKE):
            message = "the aspect {aspect!r} looks like a slip for {meant!r}. " + _REMEDY
            refuse(labels.with_columns(meant=pl.lit(meant)), pl.col("aspect") == name, message)
