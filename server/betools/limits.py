"""The limits that the manual states."""

MIB = 1024 * 1024

FILE_BYTES = 256 * MIB
MESSAGE_BYTES = 64 * MIB

REPLY_LINES = 2000
REPLY_BYTES = 48_000
"""Leaves room for the header and warnings within a reply's 50 kB."""
LINE_CHARACTERS = 2000
SCRIPT_DIFF_BYTES = MIB
"""The diffs of one command or library call, which a program may read."""
REPLY_WARNINGS = 20
ARGUMENT_DEPTH = 32

VIEW_SECONDS = 24 * 3600
VIEWS = 200_000
"""Keeps most of the six-digit ids free."""
CHIPS = 30
CHIP_THRESHOLD_BYTES = 50
HISTORY_EDITS = 1000
STATE_BYTES = 256 * MIB
SNAPSHOT_BYTES = 64 * MIB

LOCK_SECONDS = 30

FIND_LINES = 200
WALK_ENTRIES = 100_000
WALK_SECONDS = 20
PATTERN_SECONDS = 10
GLOB_ALTERNATIVES = 100
REPLACEMENTS = 500_000
