"""Tells which format a patch has, and hands it to that parser."""

import re
from collections.abc import Callable

from betools.errors import InvalidError
from betools.messages import say
from betools.patches.blocks import parse_blocks
from betools.patches.envelope import parse_envelope
from betools.patches.model import FilePatch, malformed
from betools.patches.unified import parse_diff
from betools.text.git_diff import CUT_MARK

_MARKER = re.compile(
    r"^(?:(?P<envelope>[ \t]*+\*\*\* (?:Begin Patch[ \t]*+(?=\r?$)|(?:Add|Update|Delete) File:))"
    r"|(?P<blocks>[ \t]*+<{5,}+ SEARCH)"
    r"|diff --(?:git|cc|combined) |--- .*+(?=\n\+\+\+ )).*+",
    re.MULTILINE,
)
_COMMIT = re.compile(r"\s*+(?:```.*+\n)?(?:commit|From) [0-9a-f]{7}")


def parse_patch(text: str, exists: Callable[[str], bool]) -> list[FilePatch]:
    """Parse the format of the first marker, since the lines after it may quote any other.

    `exists` tells whether a file is there, which settles names that could be read in two ways.
    """
    text = text.removeprefix("\ufeff")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    # A commit's message may quote any marker too.
    commit = _COMMIT.match(text)
    marker = _MARKER.search(text, max(0, text.find("\ndiff --git ")) if commit else 0)
    if marker and marker[0].endswith("\r"):
        # The patch itself was saved with CRLF. Otherwise a CR belongs to the line of the file.
        text = text.replace("\r\n", "\n").removesuffix("\r")
    lines = text.removesuffix("\n").split("\n")
    # Only in a block can a line of the file stand without a sign.
    if CUT_MARK in lines and not (marker and marker["blocks"]):
        raise malformed(lines.index(CUT_MARK), CUT_MARK, "patch.cut_mark")
    if not marker:
        raise InvalidError(say("patch.unknown_format"))
    if marker["envelope"]:
        files = parse_envelope(lines)
    elif marker["blocks"]:
        files = parse_blocks(lines, exists)
    else:
        files = parse_diff(lines, exists)
    if not files:
        raise InvalidError(say("patch.empty"))
    return files
