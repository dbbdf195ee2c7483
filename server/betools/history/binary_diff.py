"""git's binary form of a change, for bytes that a reply's text cannot carry."""

import base64
import re
import string
import zlib

from betools.text.git_diff import blob_id

_ROW_BYTES = 52
_ROW_LENGTHS = f" {string.ascii_uppercase}{string.ascii_lowercase}"


def as_binary(hunks: list[str], before: bytes | None, after: bytes | None) -> str:
    """Rewrite one file's git diff in the binary form."""
    blocks = _literal(after or b"") + _literal(before or b"")
    header, rest = re.split(r"^index .*\n", "".join(hunks), maxsplit=1, flags=re.MULTILINE)
    # The text form stays for the reader, since git skips what stands between files.
    remarks = "".join(f"# {row}\n" for row in rest.removesuffix("\n").split("\n"))
    old_id, new_id = ("0" * 40 if data is None else blob_id(data) for data in (before, after))
    return f"{header}index {old_id}..{new_id}\nGIT binary patch\n{blocks}{remarks}"


def _literal(data: bytes) -> str:
    packed = zlib.compress(data)
    pieces = (packed[start : start + _ROW_BYTES] for start in range(0, len(packed), _ROW_BYTES))
    rows = (f"{_ROW_LENGTHS[len(each)]}{base64.b85encode(each, pad=True).decode()}\n" for each in pieces)
    return f"literal {len(data)}\n{''.join(rows)}\n"
