"""The difference between two states of a file, as `git apply` reads it."""

import hashlib
import os
import re
import stat
from typing import NamedTuple

from betools.text.change import Hunk
from betools.text.codec import codec_for
from betools.text.diff import exact_lines, unified_hunks
from betools.text.differences import differences
from betools.text.document import Document, Span

CUT_MARK = "[diff cut short]"
"""The last line of a diff that did not fit its reply. A patch that holds this line is refused."""


class Side(NamedTuple):
    name: str
    data: bytes
    mode: int | None


def git_diff(old: Side | None, new: Side | None) -> list[str]:
    """Give the diff as a list of hunks, the first with the header. A side is None if there is no file."""
    first, second = old or new, new or old
    if first is None or second is None:
        return []
    old_mode, new_mode = _git_mode(first.mode or second.mode), _git_mode(second.mode or first.mode)
    if old and new and "120000" in (_git_mode(old.mode), _git_mode(new.mode)) and old_mode != new_mode:
        return git_diff(old, None) + git_diff(None, new)
    facts = []
    if not old:
        facts.append(f"new file mode {new_mode}")
    elif not new:
        facts.append(f"deleted file mode {old_mode}")
    elif old_mode != new_mode:
        facts += f"old mode {old_mode}", f"new mode {new_mode}"
    if first.name != second.name:
        facts += f"rename from {_quoted(first.name)}", f"rename to {_quoted(second.name)}"

    names = _quoted(f"a/{first.name}"), _quoted(f"b/{second.name}")
    labels = names[0] if old else "/dev/null", names[1] if new else "/dev/null"
    before, after = old.data if old else b"", new.data if new else b""
    hunks = []
    if before != after:
        # With these hashes, `patch` notices a diff that was cut or altered on its way.
        blobs = "..".join(blob_id(each.data)[:7] if each else "0" * 7 for each in (old, new))
        facts.append(
            f"index {blobs} {new_mode}" if old and new and old_mode == new_mode else f"index {blobs}"
        )
    if before != after and (b"\0" in before or b"\0" in after):
        facts.append(f"Binary files {labels[0]} and {labels[1]} differ")
    elif before != after:
        hunks = _hunks(before, after)
        # A tab ends the name, so that one with spaces is read whole.
        minus, plus = (f"{each}\t" if " " in each else each for each in labels)
        facts += f"--- {minus}", f"+++ {plus}"
    if not facts:
        return []
    header = "".join(f"{row}\n" for row in (f"diff --git {names[0]} {names[1]}", *facts))
    return [header + "".join(hunks[:1]), *hunks[1:]]


def _hunks(before: bytes, after: bytes) -> list[str]:
    # To git a BOM is part of the first line, so none is set apart.
    old, new = (Document(data, codec_for(None, b"")) for data in (before, after))
    blocks = differences(exact_lines(old, Span(0, old.total)), exact_lines(new, Span(0, new.total)))
    return list(unified_hunks(old, new, blocks or [Hunk(Span(0, old.total), Span(0, new.total))]))


def _git_mode(mode: int | None) -> str:
    if mode and stat.S_ISLNK(mode):
        return "120000"
    return "100755" if mode and mode & stat.S_IXUSR else "100644"


def _quoted(name: str) -> str:
    def octal(found: re.Match[str]) -> str:
        return "".join(f"\\{byte:03o}" for byte in os.fsencode(found[0]))

    escaped = re.sub('["\\\\\x00-\x1f\x7f\udc80-\udcff]', octal, name)
    return name if escaped == name else f'"{escaped}"'


def blob_id(data: bytes, kind: str = "sha1") -> str:
    """Give git's hash of a file's content."""
    return hashlib.new(kind, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
