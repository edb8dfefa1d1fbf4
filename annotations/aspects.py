"""What sentences are labelled with. An aspect's id outlives its name."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from annotations.database import Database
from annotations.errors import LagerError

AMBIGUOUS = 0  # the id in labels; it is not an aspect
AMBIGUOUS_NAME = "ambiguous"
MAX_ASPECTS = 30
MAX_NAME = 80

_FORMER_NAMES = "former_aspect_names"


def fold(name: str) -> str:
    """Names that differ only in case, spacing or how an accent is stored are the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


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

    def ids(self) -> dict[str, int]:
        """The id that each `fold`ed name stands for in a file. Former names count, unless they were given again."""
        current = {fold(name): id for id, name in self.names().items()}
        former = self._database.setting(_FORMER_NAMES, {})
        return current | {name: id for name, id in former.items() if name not in current}

    def find(self, name: str) -> Aspect | None:
        return next((aspect for aspect in self.all() if fold(aspect.name) == fold(name)), None)

    def get(self, aspect_id: int) -> Aspect:
        if found := next((aspect for aspect in self.all() if aspect.id == aspect_id), None):
            return found
        raise LagerError(f"There is no aspect with the id {aspect_id}.")

    def add(self, name: str, seed_words: Sequence[str] = (), *, retired: bool = False) -> Aspect:
        """A retired aspect can hold ratings, but nobody labels with it."""
        with self._database.transaction() as connection:
            self._check_free(name)
            if not retired:
                self._check_room()
            connection.execute(
                "INSERT INTO aspects (name, seed_words, retired) VALUES (?, ?, ?)",
                [name.strip(), json.dumps(list(seed_words)), retired],
            )
            return self.all()[-1]

    def set_seed_words(self, aspect_id: int, words: Sequence[str]) -> None:
        distinct = list(dict.fromkeys(word.strip() for word in words if word.strip()))
        self._set(aspect_id, seed_words=json.dumps(distinct))

    def describe(self, aspect_id: int, description: str, examples: Sequence[str] = ()) -> None:
        """The guideline that annotators read."""
        kept = [example.strip() for example in examples if example.strip()]
        self._set(aspect_id, description=description.strip(), examples=json.dumps(kept))

    def rename(self, aspect_id: int, name: str) -> None:
        with self._database.transaction():
            old = self.get(aspect_id).name
            if fold(name) != fold(old):
                self._check_free(name)
                former = self._database.setting(_FORMER_NAMES, {})
                self._database.set_setting(_FORMER_NAMES, former | {fold(old): aspect_id})
            self._set(aspect_id, name=name.strip())

    def retire(self, aspect_id: int) -> None:
        """Nobody labels with it and no model learns it. Its labels and ratings stay."""
        with self._database.transaction():
            if [aspect.id for aspect in self.active()] == [aspect_id]:
                raise LagerError("A project needs at least one aspect. Add another first.")
            self._set(aspect_id, retired=True)

    def merge(self, aspect_id: int, into: int) -> None:
        """Its labels count as the other's from now on. The log keeps them as they were given."""
        with self._database.transaction():
            if aspect_id == into or self.get(into).retired:
                raise LagerError(f"Choose another aspect, one in use, to merge {self.get(aspect_id).name!r} into.")
            self._set(aspect_id, retired=True, merged_into=into)

    def restore(self, aspect_id: int) -> None:
        """Undo `retire` or `merge`."""
        with self._database.transaction():
            self._check_room()
            self._set(aspect_id, retired=False, merged_into=None)

    def _set(self, aspect_id: int, **values: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        self._database.execute(f"UPDATE aspects SET {columns} WHERE id = ?", [*values.values(), self.get(aspect_id).id])

    def _check_room(self) -> None:
        if len(self.active()) >= MAX_ASPECTS:
            raise LagerError(f"A project can have at most {MAX_ASPECTS} aspects.")

    def _check_free(self, name: str) -> None:
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise LagerError(f"An aspect needs a name of 1 to {MAX_NAME} characters.")
        if fold(name) == AMBIGUOUS_NAME or self.find(name):
            raise LagerError(f"The name {name.strip()!r} is taken. Choose another.")
