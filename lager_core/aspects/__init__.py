"""Models that say which aspect each sentence is about."""
