"""What a patch says, whichever format it came in."""

import re
from typing import Literal, NamedTuple

from betools.errors import InvalidError
from betools.messages import say
from betools.text.git_diff import CUT_MARK

Format = Literal["diff", "envelope", "blocks"]

_MORE_PATCH = re.compile(
    r"\s*+(?:\*\*\* (?:Begin Patch\s*$|\w+ File:|Move to:)|[<-]{3,}+ SEARCH|[>+]{3,}+ REPLACE"
    r"|diff --(?:git|cc|combined) |\+\+\+ \S|@@|\*{15}$|[0-9]+(?:,[0-9]+)?[acd][0-9]+(?:,[0-9]+)?$)"
    r"|(?:rename|copy) (?:from|to) |(?:old|new|new file|deleted file) mode [0-7]"
    # With these notices, diff, git and svn tell of a change that they leave out.
    r"|(?:Binary files|Files|Symbolic links) .* differ$|Binary file .* has changed$|Only in .*: "
    r"|File .* while file |Submodule .* [0-9a-f]{7,}+\.\.|Cannot display: |Property changes on: "
    rf"|\s*+{re.escape(CUT_MARK)}"
    # These are the markers of a block, misspelt or cut short, and a changed line that is no list's bullet.
    r"|\s*+(?:<{4}|>{4}|<+$)|[-+](?:\t|  |[^-+\s])"
)


class Line(NamedTuple):
    sign: str
    """A space, `-` or `+`."""
    text: str
    ending: str = "\n"
    """Empty where a diff says that the file ends without a newline."""

    @classmethod
    def of(cls, sign: str, raw: str) -> "Line":
        """Read a line of the patch that has lost its sign and its LF."""
        return cls(sign, raw[:-1], "\r\n") if raw.endswith("\r") else cls(sign, raw)


class PatchHunk(NamedTuple):
    lines: tuple[Line, ...]
    old_start: int | None = None
    """The line that `@@` numbers, counted from 0. A hunk with no old lines goes before it."""
    new_start: int | None = None
    headings: tuple[str, ...] = ()
    """The lines that `@@` names by their text, such as a class and then its method."""
    at_end: bool = False

    def texts(self, signs: str) -> list[str]:
        return [line.text for line in self.lines if line.sign in signs]

    @property
    def old(self) -> list[str]:
        return self.texts(" -")

    @property
    def new(self) -> list[str]:
        return self.texts(" +")


class FilePatch(NamedTuple):
    """One part of a patch: all that it says about one file, or one SEARCH/REPLACE block."""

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
    has_git_header: bool = False
    revision: int = 0
    """Which of the commits in a series it belongs to."""

    @property
    def takes_file_away(self) -> bool:
        return self.old_name is not None and self.old_name != self.new_name and not self.is_copy

    @property
    def is_from_git(self) -> bool:
        """Tell whether it looks like git's own output, whose names are meant as they are."""
        return bool(self.new_blob) or (self.format == "diff" and not self.hunks)


def malformed(index: int, line: str, advice: str) -> InvalidError:
    """Refuse a line of the patch. `advice` is the key of a message."""
    advice = "patch.cut_mark" if line.strip() == CUT_MARK else advice
    return InvalidError(say("patch.malformed", number=index + 1, line=line[:200], advice=say(advice)))


def pass_over(index: int, line: str) -> None:
    """Check that a line outside the hunks is only prose, since a change that it told of would be lost."""
    if _MORE_PATCH.match(line):
        raise malformed(index, line, "patch.left_out")
