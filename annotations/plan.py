"""How the lead wants the labelling done."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from annotations.database import Database
from annotations.errors import LagerError

Order = Literal["instructive", "random"]


@dataclass(frozen=True)
class Plan:
    share: float = 0.1  # of the reviews are in the blind pool
    copies: int = 2  # people label each of those
    suggestions: bool = True
    order: Order = "instructive"  # of the other reviews, once there is a model
    retrain_every: int = 0  # finished reviews; 0 is never
    pass_mark: float | None = None  # the κ with gold that a newcomer needs
    test_size: int = 5  # gold reviews in a round of qualification
    spot_check_every: int = 25  # reviews; 0 is never

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise LagerError(f"The blind share must be above 0 and at most 1, not {self.share}.")
        if min(self.copies, self.test_size) < 1 or min(self.retrain_every, self.spot_check_every) < 0:
            raise LagerError(f"A count in {self} is too low.")

    @property
    def blind_rate(self) -> float:
        """The part of each person's work that is in the pool, since its reviews are labelled several times."""
        return self.share * self.copies / (1 - self.share + self.share * self.copies)


def read(database: Database) -> Plan:
    return Plan(**database.setting("plan", {}))


def change(database: Database, **changes: Any) -> None:
    with database.transaction():
        database.set_setting("plan", asdict(replace(read(database), **changes)))
