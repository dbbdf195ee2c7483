"""The formats of the state database. Each is the one before it, and the steps listed for it.

A step is a statement, or a function that takes the database. It may change anything, because an older
release that is still running never sees the result: see `opening.py`.
"""

from collections.abc import Callable

from betools.state import chips, older_records
from betools.state.database import Database

Step = str | Callable[[Database], None]

# Paths are BLOBs because a file name need not be valid Unicode.
_FORMAT_1: tuple[Step, ...] = (
    """CREATE TABLE versions (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, digest BLOB NOT NULL,
        encoding TEXT NOT NULL, total INTEGER NOT NULL, undoes INTEGER, hunks BLOB, patches BLOB)""",
    "CREATE INDEX versions_by_path ON versions (path, id)",
    "CREATE TABLE snapshots (version INTEGER PRIMARY KEY, path BLOB NOT NULL, data BLOB NOT NULL)",
    "CREATE INDEX snapshots_by_path ON snapshots (path, version)",
    "CREATE TABLE views (id TEXT NOT NULL UNIQUE, version INTEGER NOT NULL, created REAL NOT NULL)",
    """CREATE TABLE events (position INTEGER PRIMARY KEY, id TEXT NOT NULL, pending INTEGER NOT NULL,
        oldest_version INTEGER NOT NULL, record BLOB NOT NULL)""",
    "CREATE INDEX pending_events ON events (position) WHERE pending",
    "CREATE TABLE chips (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record BLOB NOT NULL)",
)

_FORMAT_2: tuple[Step, ...] = (
    """CREATE TABLE undone (position INTEGER PRIMARY KEY, id TEXT NOT NULL,
        oldest_version INTEGER NOT NULL, record BLOB NOT NULL)""",
    """CREATE TABLE shown (path BLOB NOT NULL, digest BLOB NOT NULL, lines BLOB NOT NULL, edit_view TEXT,
        PRIMARY KEY (path, digest)) WITHOUT ROWID""",
    "CREATE TABLE workspace (folder BLOB NOT NULL)",
    "CREATE INDEX versions_without_patches ON versions (path, id) WHERE patches IS NULL",
)

_FORMAT_3: tuple[Step, ...] = (
    older_records.upgrade_records,
    "ALTER TABLE chips ADD COLUMN created REAL NOT NULL DEFAULT 0",
    "CREATE INDEX chips_by_age ON chips (created)",
    chips.upgrade_records,
    "CREATE TABLE dropped_edits (owner TEXT PRIMARY KEY, count INTEGER NOT NULL)",
    """CREATE TABLE checkpoints (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
        created REAL NOT NULL, record BLOB NOT NULL)""",
    """CREATE TABLE checkpoint_entries (path BLOB NOT NULL, kind TEXT NOT NULL, mode INTEGER,
        digest BLOB NOT NULL, attributes BLOB NOT NULL, identity TEXT NOT NULL,
        since INTEGER NOT NULL, until INTEGER)""",
    "CREATE TABLE checkpoint_contents (digest BLOB NOT NULL UNIQUE, data BLOB NOT NULL)",
    "CREATE TABLE checkpoint_bytes (total INTEGER NOT NULL)",
    "INSERT INTO checkpoint_bytes VALUES (0)",
    "ALTER TABLE versions ADD COLUMN abridged BLOB",
    "ALTER TABLE views ADD COLUMN confirms_numbers INTEGER NOT NULL DEFAULT 0",
)

MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3)
FORMAT = len(MIGRATIONS)


def migrate(database: Database) -> None:
    """Bring an empty or older database to the present format, in one transaction."""
    with database.transaction(durable=True):
        for steps in MIGRATIONS[database.format :]:
            for step in steps:
                if isinstance(step, str):
                    database.run(step)
                else:
                    step(database)
        database.run(f"PRAGMA user_version = {FORMAT}")
