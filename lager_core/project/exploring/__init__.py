"""Lexicons, search, items and the report, each read from one corpus and one model version."""
