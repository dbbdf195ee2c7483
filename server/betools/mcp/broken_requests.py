"""Saves the content of lines that are not valid JSON as chips."""

import time

from betools.calls.failed_calls import saved_as
from betools.limits import MESSAGE_BYTES
from betools.mcp.roots import Roots
from betools.mcp.salvage import salvage
from betools.state.chips import Chip, Part

_ENDING_BYTES = 500


class BrokenRequests:
    """A raw newline in the content splits a request, so later lines may complete what one began."""

    def __init__(self, roots: Roots) -> None:
        self._roots = roots
        self._unfinished = bytearray()

    def pass_by(self, line: bytes) -> None:
        """Take a line that is blank or valid JSON. In the middle of a split request, it is content."""
        if self._unfinished:
            self._unfinished += b"\n" + line
            if b'"method"' in line or len(self._unfinished) > MESSAGE_BYTES:
                self._unfinished.clear()

    def add(self, line: bytes) -> tuple[str, str] | None:
        """Take a broken line. If that saves a chip, return its id and what to tell the model."""
        starts_request = line.lstrip().startswith(b"{") and b'"method"' in line
        if starts_request or len(self._unfinished) + len(line) > MESSAGE_BYTES:
            self._unfinished.clear()
        is_continued = bool(self._unfinished)
        self._unfinished += b"\n" + line if is_continued else line
        if is_continued and b"}}" not in line[-_ENDING_BYTES:].replace(b" ", b""):
            return None

        tool, contents, complete = salvage(bytes(self._unfinished))
        if complete:
            self._unfinished.clear()
        if not contents or (is_continued and not complete):
            return None
        chip = Chip(
            tool, "broken_json", time.time(), [Part.of(*each) for each in contents], complete=complete
        )
        session = self._roots.session_for_call()
        chip_id = session.store.save_chip(chip)
        warnings = session.warnings.take()
        return (chip_id, " ".join([saved_as(session, chip_id, chip), *warnings])) if chip_id else None
