"""What the components that take labels from the keyboard share."""

import string
from pathlib import Path
from typing import Any

from annotations.aspects import AMBIGUOUS, AMBIGUOUS_NAME, Aspect
from lager_core import Project
from lager_core.explore.colours import colour

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")

_KEYS = "123456789" + string.ascii_lowercase
_AMBIGUOUS = Aspect(AMBIGUOUS, AMBIGUOUS_NAME, description="About no aspect, or several equally.")


def keyed_aspects(project: Project) -> list[dict[str, Any]]:
    """Whatever a label can hold, with its `colour` and, unless it is retired, its `key`."""
    keys = dict(zip((aspect.id for aspect in project.aspects.active()), _KEYS, strict=False)) | {AMBIGUOUS: "0"}
    aspects = [*project.aspects.all(), _AMBIGUOUS]
    return [vars(aspect) | {"key": keys.get(aspect.id), "colour": colour(aspect.id)} for aspect in aspects]
