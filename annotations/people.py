"""The people who label. A person is known by the name on their labels."""

from annotations.database import Database
from annotations.errors import LagerError

MAX_NAME = 80


def clean_name(name: str) -> str:
    cleaned = " ".join(name.split())
    if not 0 < len(cleaned) <= MAX_NAME:
        raise LagerError(f"A name needs 1 to {MAX_NAME} characters.")
    return cleaned


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """Everyone who has labelled, was given work or was invited."""
        return self._database.column(
            "SELECT annotator FROM assignments WHERE state != 'returned' OR reason = 'correction'"
            " UNION SELECT name FROM people UNION SELECT name FROM accounts"
        )

    def excluded(self) -> list[str]:
        """Those whose labels are kept, but not learned from."""
        return self._database.column("SELECT name FROM people WHERE excluded ORDER BY name")

    def exclude(self, name: str, excluded: bool = True) -> None:
        self._set(name, "excluded", excluded)

    def is_qualified(self, name: str) -> bool:
        return bool(self._database.query("SELECT 1 FROM people WHERE name = ? AND qualified", [name]))

    def qualify(self, name: str, qualified: bool = True) -> None:
        self._set(name, "qualified", qualified)

    def rounds(self, name: str) -> int:
        """How many rounds of qualification they have begun."""
        return next(iter(self._database.column("SELECT rounds FROM people WHERE name = ?", [name])), 1)

    def begin_round(self, name: str, number: int) -> None:
        self._set(name, "rounds", number)

    def _set(self, name: str, column: str, value: int) -> None:
        self._database.execute(
            f"INSERT INTO people (name, {column}) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET {column} = ?2",
            [name, value],
        )
