"""HTML for the pages and the report, from one set of templates. Jinja escapes every value."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2

from lager_core.explore.colours import colour
from lager_core.explore.query import highlight
from lager_core.wording import count

TEMPLATES = Path(__file__).parent / "templates"
STYLESHEETS = [TEMPLATES / "look.css", TEMPLATES / "explore.css"]


class Figure(NamedTuple):
    """A number and what it means."""

    label: str
    value: str
    meaning: str = ""


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    aspect_id: int | None = None  # None leaves it plain
    confidence: float | None = None  # a model's
    by_person: bool = False
    href: str = ""  # see `link`


def link(page: str, /, **query: object) -> str:
    """A relative address in the app, less the empty parameters. The page "" is the one that is open."""
    return f"{page}?{urlencode({name: value for name, value in query.items() if value not in (None, '')})}"


def macros(template: str) -> Any:
    """A template's macros, as functions that return HTML."""
    return _environment.get_template(f"{template}.html").module


def review(text: str, sentences: Iterable[Sentence], names: Mapping[int, str], chosen: int | None = None) -> str:
    """A review with its sentences coloured and tagged by aspect."""
    return macros("parts").review(text, list(sentences), names, chosen)


_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals |= {"colour": colour, "link": link, "highlight": highlight, "log2": math.log2}
_environment.filters |= {
    "count": "{:,}".format,
    "percent": "{:.0%}".format,
    "level": "{:g}".format,
    "mean": "{:.2f}".format,
    "plural": count,
}
