from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scale:
    """The levels that a rating can take: 1 to 5 in half stars is `Scale(1, 5, 0.5)`."""

    low: float
    high: float
    step: float = 1.0

    @property
    def levels(self) -> np.ndarray:
        return np.linspace(self.low, self.high, round((self.high - self.low) / self.step) + 1)

    def fraction(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings from 0 (worst) to 1 (best). NaN stays NaN."""
        return (ratings - self.low) / (self.high - self.low)

    def __str__(self) -> str:
        return f"{self.low:g}–{self.high:g}" + ("" if self.step == 1 else f" in steps of {self.step:g}")
