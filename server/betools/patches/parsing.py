"""Tells the formats apart."""

import re
from collections.abc import Callable

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.blocks import parse_blocks
from betools.patches.envelope import parse_envelope
from betools.patches.model import FilePatch
from betools.patches.unified import parse_diff

_MARKER = re.compile(
    r"^(?:(?P<envelope>[ \t]*+\*\*\* (?:Begin Patch[ \t]*+(?=\r?$)|(?:Add|Update|Delete) File:))"
    r"|(?P<blocks>[ \t]*+<{5,}+ SEARCH)"
    r"|diff --(?:git|cc|combined) |--- .*+(?=\n\+\+\+ )).*+",
    re.MULTILINE,
)
_COMMIT = re.compile(r"\s*+(?:```.*+\n)?(?:commit|From) [0-9a-f]{7}")


def parse_patch(text: str, exists: Callable[[str], bool]) -> list[FilePatch]:
    """The first marker decides, since the lines after it may quote any other.

    `exists` settles the names of a plain diff, which does not say which of its two is meant.
    """
    text = text.removeprefix("\ufeff")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    # A commit's message may quote any marker too.
    commit = _COMMIT.match(text)
    marker = _MARKER.search(text, max(0, text.find("\ndiff --git ")) if commit else 0)
    if not marker:
        raise InvalidError(say("patch.unknown_format"))
    if marker[0].endswith("\r"):
        # The patch itself was saved with CRLF. Otherwise a CR belongs to the line of the file.
        text = text.replace("\r\n", "\n").removesuffix("\r")
    lines = text.removesuffix("\n").split("\n")
    if marker["envelope"]:
        files = parse_envelope(lines)
    else:
        files = parse_blocks(lines) if marker["blocks"] else parse_diff(lines, exists)
    if not files:
        raise InvalidError(say("patch.empty"))
    return files
