"""Models that recover missing aspect ratings."""
