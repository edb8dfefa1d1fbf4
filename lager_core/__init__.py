"""Lager's Python API. Start with `Project`."""

from typing import TYPE_CHECKING, Any

from lager_core.errors import LagerError

if TYPE_CHECKING:
    from lager_core.project.project import Project

__all__ = ["LagerError", "Project"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lager --help` and `lager serve` don't wait for Polars.
    if name == "Project":
        from lager_core.project.project import Project

        return Project
    raise AttributeError(name)
