"""From a table of text to reviews: which column is which, and what its cells mean."""
