"""The types of the arguments that tools take."""

import os
from collections.abc import Sequence
from enum import Enum
from typing import Annotated, ClassVar, Literal

import msgspec


class Role(Enum):
    """What an argument is for. Its filler, its flags and its place in a chip follow from that."""

    CONTENT = "new lines"
    WHOLE = "a file's whole text"
    REPLACEMENT = "what each match becomes"
    PATCH = "a patch"
    OLD = "text that is to be in the file"
    ID = "an id, which may come as a number"
    COUNT = "a number for which 0 means nothing"


Content = Annotated[str, Role.CONTENT]
WholeText = Annotated[str, Role.WHOLE]
Replacement = Annotated[str, Role.REPLACEMENT]
PatchText = Annotated[str, Role.PATCH]
OldText = Annotated[str, Role.OLD]
Id = Annotated[str, Role.ID]
Count = Annotated[int, Role.COUNT]

StrPath = str | os.PathLike[str]
Format = Literal["plain", "diff", "trim", ""]
Op = Literal[
    "edit",
    "replace",
    "insert",
    "delete",
    "write",
    "move",
    "indent",
    "rename",
    "remove",
    "copy",
    "chmod",
    "replace-all",
]


class Target(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Lines named by what they hold: a function's plain or qualified name, a tag, some text, or a number."""

    kind: Literal["line", "function", "marker", "tag"]
    value: str | int


class FileContent(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One file of a multi-file write."""

    unlisted: ClassVar[str] = "raw encoding"

    file: str
    content: WholeText
    encoding: str | None = None
    raw: bool = False


class Edit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One edit of a batch. It takes the arguments of the tool that `op` names, or those of its own `op`."""

    unlisted: ClassVar[str] = "raw encoding exact start end after_line"

    op: Op
    file: str
    content: Content | None = None
    old: OldText | None = None
    target: Target | None = None
    to: str | None = None
    viewed_code_id: Id | None = None
    encoding: str | None = None
    exact: bool = False
    start: int | None = None
    end: int | None = None
    after_line: int | None = None
    indent: Count | None = None
    regex: bool = False
    word: bool = False
    ignore_case: bool = False
    count: Count | None = None
    view: Id | None = None
    edits: Sequence[tuple[str | int, Content]] | None = None
    exclude: str | None = None
    syntax: bool = False
    executable: bool | None = None
    raw: bool = False


class UnreadableEdit(Edit, frozen=True):
    """Stands in a batch for an entry that is no `Edit`, so that the others can be planned and kept."""

    problem: str = ""
