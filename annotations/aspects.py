"""What sentences are labelled with. An aspect's id outlives its name."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from annotations.database import Database
from annotations.errors import LagerError

AMBIGUOUS = 0  # the id in labels; it is not an aspect
AMBIGUOUS_NAME = "ambiguous"
MAX_ASPECTS = 30


@dataclass(frozen=True)
class Aspect:
    id: int
    name: str
    seed_words: tuple[str, ...] = ()  # beside its name, which always is one
    description: str = ""
    examples: tuple[str, ...] = ()
    retired: bool = False
    merged_into: int | None = None


class Aspects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Aspect]:
        rows = self._database.query(
            "SELECT id, name, seed_words, description, examples, retired, merged_into FROM aspects ORDER BY id"
        )
        return [
            Aspect(id, name, tuple(json.loads(seeds)), description, tuple(json.loads(examples)), bool(retired), merged)
            for id, name, seeds, description, examples, retired, merged in rows
        ]

    def active(self) -> list[Aspect]:
        """The aspects that people label with and models learn, in the order of their keys."""
        return [aspect for aspect in self.all() if not aspect.retired]

    def names(self) -> dict[int, str]:
        """The name for every id that a label can hold."""
        return {AMBIGUOUS: AMBIGUOUS_NAME} | {aspect.id: aspect.name for aspect in self.all()}

    def find(self, name: str) -> Aspect | None:
        return next((aspect for aspect in self.all() if aspect.name.casefold() == name.strip().casefold()), None)

    def add(self, name: str, seed_words: Sequence[str] = (), *, retired: bool = False) -> Aspect:
        """A retired aspect can hold ratings, but nobody labels with it."""
        with self._database.transaction() as connection:
            self._check_free(name)
            if not retired and len(self.active()) >= MAX_ASPECTS:
                raise LagerError(f"A project can have at most {MAX_ASPECTS} aspects.")
            connection.execute(
                "INSERT INTO aspects (name, seed_words, retired) VALUES (?, ?, ?)",
                [name.strip(), json.dumps(list(seed_words)), retired],
            )
            return self.all()[-1]

    def set_seed_words(self, aspect_id: int, words: Sequence[str]) -> None:
        distinct = list(dict.fromkeys(word.strip() for word in words if word.strip()))
        with self._database.transaction() as connection:
            connection.execute("UPDATE aspects SET seed_words = ? WHERE id = ?", [json.dumps(distinct), aspect_id])

    def _check_free(self, name: str) -> None:
        if not name.strip():
            raise LagerError("An aspect needs a name.")
        if name.strip().casefold() == AMBIGUOUS_NAME or self.find(name):
            raise LagerError(f"The name {name.strip()!r} is taken. Choose another.")
