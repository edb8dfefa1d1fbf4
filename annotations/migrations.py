"""The database's format. A released step never changes: add another."""

import sqlite3

STEPS = [
    """
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE imports (id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, source TEXT NOT NULL);
    CREATE TABLE shards (
        place INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        size INTEGER NOT NULL,
        import_id INTEGER NOT NULL REFERENCES imports
    );

    CREATE TABLE aspects (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        seed_words TEXT NOT NULL DEFAULT '[]',
        description TEXT NOT NULL DEFAULT '',
        examples TEXT NOT NULL DEFAULT '[]',
        retired INTEGER NOT NULL DEFAULT 0,
        merged_into INTEGER REFERENCES aspects
    );

    CREATE TABLE labels (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        annotator TEXT NOT NULL,
        review_id TEXT NOT NULL,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        aspect_id INTEGER,  -- 0 is ambiguous; NULL takes a label back
        mode TEXT NOT NULL CHECK (mode IN ('blind', 'suggested', 'correction', 'ruling')),
        rating REAL,
        client TEXT,
        seq INTEGER,
        UNIQUE (client, seq)
    );
    CREATE INDEX labels_by_review ON labels (review_id, annotator);
    """,
]


def version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the missing steps. The caller holds a transaction, so all happen or none."""
    for number in range(version(connection), len(STEPS)):
        statement = ""
        for line in STEPS[number].splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
        connection.execute(f"PRAGMA user_version = {number + 1}")
