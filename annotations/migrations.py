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
        rating REAL
    );
    CREATE INDEX labels_by_review ON labels (review_id, annotator);

    -- What browsers have sent, so that sending it again is harmless.
    CREATE TABLE receipts (client TEXT, seq INTEGER, PRIMARY KEY (client, seq)) WITHOUT ROWID;

    CREATE TABLE assignments (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        annotator TEXT NOT NULL,
        review_id TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('open', 'done', 'skipped', 'returned')),
        reason TEXT NOT NULL,
        at REAL NOT NULL,  -- when its annotator last worked
        draw REAL,
        blind INTEGER NOT NULL DEFAULT 0,
        since INTEGER NOT NULL DEFAULT 0,  -- labels up to this id are to be done again
        spans TEXT,
        suggestions TEXT NOT NULL DEFAULT '{}',  -- all that were sent, by model version
        UNIQUE (review_id, annotator)
    );
    CREATE INDEX assignments_by_annotator ON assignments (annotator, state, reason, blind);
    CREATE INDEX assignments_by_state ON assignments (state, review_id);
    CREATE INDEX assignments_by_draw ON assignments (draw);
    CREATE TRIGGER labels_from_elsewhere AFTER INSERT ON labels WHEN NEW.mode != 'ruling' BEGIN
        INSERT INTO assignments (annotator, review_id, state, reason, at)
        SELECT NEW.annotator, NEW.review_id, 'done', 'import', NEW.at
        WHERE NOT EXISTS (SELECT 1 FROM assignments WHERE review_id = NEW.review_id AND annotator = NEW.annotator);
    END;

    CREATE TABLE requests (
        id INTEGER PRIMARY KEY,
        review_id TEXT NOT NULL,
        annotator TEXT NOT NULL,  -- empty: anybody
        UNIQUE (annotator, review_id)
    );
    CREATE TABLE reveals (review_id TEXT, annotator TEXT, PRIMARY KEY (annotator, review_id)) WITHOUT ROWID;
    CREATE TABLE browsing (annotator TEXT PRIMARY KEY, since REAL NOT NULL, pool REAL NOT NULL);
    CREATE TABLE gold (review_id TEXT PRIMARY KEY, author TEXT NOT NULL, at REAL NOT NULL);
    CREATE TABLE people (
        name TEXT PRIMARY KEY,
        excluded INTEGER NOT NULL DEFAULT 0,
        qualified INTEGER NOT NULL DEFAULT 0,
        rounds INTEGER NOT NULL DEFAULT 1  -- of qualification, begun
    );
    CREATE TABLE flags (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        annotator TEXT NOT NULL,
        review_id TEXT NOT NULL,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        comment TEXT NOT NULL,
        resolved INTEGER NOT NULL DEFAULT 0
    );

    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        role TEXT NOT NULL CHECK (role IN ('owner', 'lead', 'annotator')),
        at REAL NOT NULL,
        token_hash TEXT NOT NULL UNIQUE
    );
    CREATE TABLE sign_ins (
        token_hash TEXT PRIMARY KEY,
        account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
        expires REAL NOT NULL
    );

    INSERT INTO settings VALUES ('id', json_quote(lower(hex(randomblob(8)))));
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
