"""How well people agree."""

from typing import TYPE_CHECKING

from annotations.agreement.masking import Mask
from annotations.agreement.reading import advice, figure, grade
from annotations.agreement.statistics import cohen_kappa, kappa_interval, observed_interval, paper_kappa
from annotations.agreement.summary import Agreement, Pair

if TYPE_CHECKING:
    from annotations.store import Annotations

__all__ = [
    "Agreement",
    "Mask",
    "Pair",
    "advice",
    "cohen_kappa",
    "figure",
    "grade",
    "kappa_interval",
    "observed_interval",
    "paper_kappa",
    "summarise",
]


def summarise(annotations: "Annotations") -> Agreement:
    """The agreement of a project's blind labels."""
    return Agreement(annotations.labels.blind(), [aspect.id for aspect in annotations.aspects.active()])
