"""Models that predict the overall rating from text."""
