"""Ratings and stars in a project: training, predicting, comparing and exporting."""
