"""git's binary form of a change, for bytes that a reply's text cannot carry."""

import base64
import hashlib
import re
import string
import zlib

from betools.limits import MIB, REPLY_BYTES

_ROW_BYTES = 52
_ROW_LENGTHS = f" {string.ascii_uppercase}{string.ascii_lowercase}"


def as_binary(hunks: list[str], before: bytes | None, after: bytes | None) -> str | None:
    """Rewrites one file's git diff; None if it would crowd the other files out of a reply."""
    if max(len(before or b""), len(after or b"")) > MIB:
        return None
    blocks = _literal(after or b"") + _literal(before or b"")
    if len(blocks) > REPLY_BYTES // 4:
        return None
    header, rest = re.split(r"^(?=--- |Binary files )", "".join(hunks), maxsplit=1, flags=re.MULTILINE)
    # For the reader. git skips what stands between files.
    remarks = "".join(f"# {row}\n" for row in rest.removesuffix("\n").split("\n"))
    return f"{header}index {_blob_id(before)}..{_blob_id(after)}\nGIT binary patch\n{blocks}{remarks}"


def _blob_id(data: bytes | None) -> str:
    if data is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _literal(data: bytes) -> str:
    packed = zlib.compress(data)
    pieces = (packed[start : start + _ROW_BYTES] for start in range(0, len(packed), _ROW_BYTES))
    rows = (f"{_ROW_LENGTHS[len(each)]}{base64.b85encode(each, pad=True).decode()}\n" for each in pieces)
    return f"literal {len(data)}\n{''.join(rows)}\n"
