"""Widgets, charts and colours that the pages share."""
