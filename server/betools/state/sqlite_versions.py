"""What we must know about the SQLite that Python was built with."""

_FIXED_FROM = (3, 51, 3)
_BACKPORTS = {(3, 44): 6, (3, 50): 7}
"""The older series that got the fix too, each with the first patch release that has it."""


def has_wal_fault(version: tuple[int, int, int]) -> bool:
    """Tell whether this version has the WAL-reset bug (https://sqlite.org/wal.html#walresetbug).

    It can lose a transaction when one connection commits just as another starts to copy the log into
    the database.
    """
    major, minor, patch = version
    if (major, minor) in _BACKPORTS:
        return patch < _BACKPORTS[major, minor]
    return version < _FIXED_FROM
