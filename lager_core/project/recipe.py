from dataclasses import dataclass

from lager_core.aspects.examples import Mode
from lager_core.errors import LagerError

MODELS = {"context": "Lager's model", "paper": "PALE LAGER as published"}
MODES: dict[Mode, str] = {
    "semi": "From reviews and labels",
    "unsupervised": "From reviews alone",
    "supervised": "From labels alone",
}


@dataclass(frozen=True)
class Recipe:
    """How an aspect model is trained. With the same reviews, labels and seed words, it gives the same model."""

    model: str = "context"
    mode: Mode = "semi"
    seed: int = 0
    encoder: str | None = None  # context: a folder or "off"; by default LAGER_ENCODER, else a download
    restarts: int = 3  # paper
    training_slack: int = 0  # paper: how many aspects a review may skip while the model labels the corpus for itself
    slack: int | None = None  # paper: the same when it predicts; by default any number, unless it has no labels

    def __post_init__(self) -> None:
        for name, value, options in (("model", self.model, MODELS), ("mode", self.mode, MODES)):
            if value not in options:
                raise LagerError(f"There is no aspect {name} {value!r}. Choose from {', '.join(options)}.")
        if self.restarts < 1 or min(self.seed, self.training_slack, self.slack or 0) < 0:
            raise LagerError("Restarts must be at least 1, and the seed and the slack at least 0.")
