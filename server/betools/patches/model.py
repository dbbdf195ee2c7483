"""What a patch says, whichever format it came in."""

from typing import Literal, NamedTuple

from betools.errors import InvalidError
from betools.messages import say

Format = Literal["diff", "envelope", "blocks"]

LINK_MODE = 0o120000
SUBMODULE_MODE = 0o160000


class Line(NamedTuple):
    sign: str
    """A space, `-` or `+`."""
    text: str
    ending: str = "\n"
    """Empty where a diff says that the file ends without a newline."""

    @classmethod
    def of(cls, sign: str, raw: str) -> "Line":
        """From a line of the patch that has lost its sign and its LF."""
        return cls(sign, raw[:-1], "\r\n") if raw.endswith("\r") else cls(sign, raw)


class PatchHunk(NamedTuple):
    lines: tuple[Line, ...]
    old_start: int | None = None
    """The line that `@@` names, counted from 0; for a hunk with no old lines, the gap."""
    new_start: int | None = None
    seek: tuple[str, ...] = ()
    """Lines that come before the hunk, each after the last."""
    at_end: bool = False

    @property
    def old(self) -> list[Line]:
        return [line for line in self.lines if line.sign != "+"]

    @property
    def new(self) -> list[Line]:
        return [line for line in self.lines if line.sign != "-"]


class FilePatch(NamedTuple):
    format: Format
    old_name: str | None
    """None for a new file."""
    new_name: str | None
    """None for a deleted file."""
    hunks: tuple[PatchHunk, ...] = ()
    is_copy: bool = False
    is_binary: bool = False
    old_mode: int | None = None
    new_mode: int | None = None
    old_blob: str = ""
    """The start of git's hash of the content, where the patch has an `index` line."""
    new_blob: str = ""

    @property
    def takes_file_away(self) -> bool:
        return self.old_name is not None and self.old_name != self.new_name and not self.is_copy

    @property
    def does_more_than_edit(self) -> bool:
        """Whether it renames or copies a file, or changes its mode."""
        if self.old_name is None or self.new_name is None:
            return False
        return self.old_name != self.new_name or self.old_mode != self.new_mode

    @property
    def is_from_git(self) -> bool:
        """Its names are then no slips."""
        return bool(self.new_blob) or (self.format == "diff" and not self.hunks)


def malformed(index: int, line: str, advice: str) -> InvalidError:
    return InvalidError(say("patch.malformed", number=index + 1, line=line[:200], advice=advice))
