"""The formats of the state database. Each is the one before it, and the statements listed for it."""

# Paths are BLOBs because a file name need not be valid Unicode.
_FORMAT_1 = (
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

# It only adds, and records only gain fields: a server of format 1 that is still running has the file
# open, and would take a changed table for damage.
_FORMAT_2 = (
    """CREATE TABLE undone (position INTEGER PRIMARY KEY, id TEXT NOT NULL,
        oldest_version INTEGER NOT NULL, record BLOB NOT NULL)""",
    """CREATE TABLE shown (path BLOB NOT NULL, digest BLOB NOT NULL, lines BLOB NOT NULL, edit_view TEXT,
        PRIMARY KEY (path, digest)) WITHOUT ROWID""",
    "CREATE TABLE workspace (folder BLOB NOT NULL)",
    "CREATE INDEX versions_without_patches ON versions (path, id) WHERE patches IS NULL",
)

MIGRATIONS = (_FORMAT_1, _FORMAT_2)
FORMAT = len(MIGRATIONS)
