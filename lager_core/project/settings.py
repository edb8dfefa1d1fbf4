from dataclasses import asdict, dataclass, field, replace
from typing import Any

from annotations.database import Database
from lager_core.corpus.scale import Scale


@dataclass(frozen=True)
class Settings:
    language: str = "en"  # ISO 639-1
    scales: dict[int, Scale] = field(default_factory=dict)  # by aspect id, for the rated aspects
    overall: int | None = None  # the id of the aspect that stands for the overall rating
    banned_words: list[str] = field(default_factory=list)  # kept out of models and lexicons
    synthetic: bool = False  # the sample: say so wherever it shows
    credit: str = ""  # whose public data this is

    def rated_by(self, aspect_id: int) -> int | None:
        """The aspect whose rating gives this one's sentiment: itself, else the overall rating, else none."""
        return next((id for id in (aspect_id, self.overall) if id in self.scales), None)


def read(database: Database) -> Settings:
    stored = database.setting("project", {})
    return Settings(**stored | {"scales": {int(id): Scale(**scale) for id, scale in stored.get("scales", {}).items()}})


def change(database: Database, **changes: Any) -> None:
    with database.transaction():
        database.set_setting("project", asdict(replace(read(database), **changes)))
