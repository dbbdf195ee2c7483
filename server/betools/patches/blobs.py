"""Reads the hashes in a diff's `index` line, which git calls blob ids."""

from betools.text.git_diff import blob_id

_SHORTEST = 4
_OF_EMPTY_FILE = blob_id(b"")
_WORDS = ("deadbee", "cafebab")


def matching_blob(data: bytes, *starts: str) -> str:
    """Give the one that starts git's hash of the data, if any. A checkout may have CRLF where git has LF."""
    if not any(starts):
        return ""
    spellings = [data, data.replace(b"\r\n", b"\n")] if b"\r" in data else [data]
    hashes = (blob_id(each, kind) for kind in ("sha1", "sha256") for each in spellings)
    return next((start for each in hashes for start in starts if start and each.startswith(start)), "")


def are_made_up(old: str, new: str, *, has_new_lines: bool) -> bool:
    """Tell whether a model typed the ids only to make its diff look like git's. They then prove nothing."""
    if min(len(old), len(new)) < _SHORTEST:
        return True
    is_impossible = has_new_lines and (old == new or _OF_EMPTY_FILE.startswith(new) or is_null(new))
    return is_impossible or any(_is_placeholder(each) for each in (old, new) if not is_null(each))


def is_null(blob: str) -> bool:
    """Tell whether an id is git's row of zeros, which stands for no file."""
    return set(blob) == {"0"}


def _is_placeholder(blob: str) -> bool:
    """Recognise the likes of 1234567, abc1234, 1111111 and a1b2c3d. One real id in 10,000 is like these."""
    if len(blob) < 6:
        return False
    digits = [int(each, 16) for each in blob]
    for gap, step in ((1, 1), (1, -1), (1, 0), (2, 1)):
        breaks = sum(
            (first + step) % 16 != second for first, second in zip(digits, digits[gap:], strict=False)
        )
        if breaks <= 1:
            return True
    return blob.startswith(_WORDS)
