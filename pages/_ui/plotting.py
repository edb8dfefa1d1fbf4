"""Altair, which is slow to import: ask for it where a chart is drawn."""

import altair as alt
import pandas  # noqa: F401  Altair fails if it finds this half imported by another thread

__all__ = ["alt"]
