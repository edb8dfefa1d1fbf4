"""Small results that can be worked out again."""

import json
from pathlib import Path
from typing import Any

from lager_core.files import replacing


def save(result: dict[str, Any], path: Path) -> None:
    with replacing(path, durable=False) as scratch:
        scratch.write_text(json.dumps(result), "utf-8")


def find(path: Path) -> dict[str, Any] | None:
    """None if it is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
