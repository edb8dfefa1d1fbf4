"""Lexicons, search, ranking and item summaries."""
