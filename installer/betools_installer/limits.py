"""Every bound on what the installer reads, and on how long it waits."""

MIB = 1024 * 1024

SMALL_FILE_BYTES = 1 * MIB
"""The limit for a file that is read into memory: checksums, an attestation or TUF metadata."""
ARCHIVE_BYTES = 256 * MIB
UNPACKED_BYTES = 512 * MIB
MEMBERS = 10_000

REDIRECTS = 10
SILENCE_SECONDS = 15.0
"""The limit for one connection attempt or one read."""
BACKOFF_SECONDS = (0.5, 1.0, 2.0, 4.0)
"""The pauses between tries that bring no new byte."""
PATIENCE_SECONDS = 40.0
"""No try starts later than this after the last new byte."""
TRIES = 100
"""The limit for one file, even if each try brings new bytes."""

LOCK_SECONDS = 300.0
PROBE_SECONDS = 30.0
"""This is generous, because a virus scanner reads a new program before its first run."""
