"""How much one reply may hold. Each front end chooses a budget, and hands it down in the session."""

import sys
from typing import NamedTuple


class Room:
    """What is left of a budget while a reply is being filled."""

    def __init__(self, most_bytes: int, most_lines: int = sys.maxsize) -> None:
        self.bytes, self.lines = most_bytes, most_lines

    def take(self, text: str) -> bool:
        """Make room for the text and a newline after it. If it does not fit, take nothing."""
        rows = text.removesuffix("\n")
        size, lines = len(rows.encode(errors="replace")) + 1, rows.count("\n") + 1
        if size > self.bytes or lines > self.lines:
            return False
        self.bytes -= size
        self.lines -= lines
        return True


class Budget(NamedTuple):
    page_bytes: int = 45_000
    """The size of a read, a search or a refusal. With its heading and warnings, a reply stays under 50 kB."""
    page_lines: int = 2000
    cuts_changes: bool = True
    """Whether a diff or a list of changed files must fit a page too."""

    def page(self) -> Room:
        """Give the room for content that the caller can ask for page by page."""
        return Room(self.page_bytes, self.page_lines)

    def changes(self) -> Room:
        """Give the room for a diff, or for a list of changed files."""
        return self.page() if self.cuts_changes else Room(sys.maxsize)


FOR_MODEL = Budget()
FOR_SCRIPT = Budget(cuts_changes=False)
"""A script may hand a diff on to git, so it gets all of it."""
