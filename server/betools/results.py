"""What the tools return. The fields are those of the JSON results."""

import msgspec

from betools.structure.results import Matched, QuoteWarning, Symbol, Unbalanced


class Result(msgspec.Struct, kw_only=True):
    warnings: list[str] = []


class ReadResult(Result, kw_only=True):
    file: str
    start: int
    end: int
    total: int
    content: str
    viewed_code_id: str


class FileEdit(msgspec.Struct, kw_only=True):
    """What happened to one file."""

    file: str
    removed: int
    added: int
    total: int
    affected: str
    """Where the edited lines are now, such as "12-14"."""
    diff: str
    balance: str
    """The structural errors that the edit introduced; empty if there are none."""
    viewed_code_id: str | None
    """None after a preview, and for a file that was removed."""
    exists: bool = True
    renamed_from: str | None = None


class EditResult(FileEdit, kw_only=True):
    event_id: str | None
    preview: bool
    warnings: list[str] = []


class ReplaceResult(EditResult, kw_only=True):
    pass


class InsertResult(EditResult, kw_only=True):
    after: int


class DeleteResult(EditResult, kw_only=True):
    chip: str | None


class WrittenFile(msgspec.Struct, kw_only=True):
    file: str
    lines: int
    bytes: int
    diff: str
    """Only in a preview."""
    balance: str
    viewed_code_id: str | None


class WriteResult(Result, kw_only=True):
    files: int
    results: list[WrittenFile]
    event_id: str | None
    preview: bool


class BatchResult(Result, kw_only=True):
    results: list[FileEdit]
    """One for each file, in the order of first mention."""
    event_id: str | None
    preview: bool


class ReplaceAllResult(BatchResult, kw_only=True):
    replaced: int


class FoundLine(msgspec.Struct, omit_defaults=True):
    line: int
    text: str
    context: bool = False
    """True for a line that is only near a match."""


class FoundFile(msgspec.Struct, kw_only=True):
    file: str
    viewed_code_id: str
    matches: list[FoundLine]


class FindResult(Result, kw_only=True):
    results: list[FoundFile]
    """In the order of their paths."""
    total: int
    """The matching lines, shown or not. With no text to find, the files."""
    truncated: bool


class FuncRangeResult(Result, kw_only=True):
    start: int
    end: int
    name: str
    kind: str


class TagRangeResult(Result, kw_only=True):
    start: int
    end: int
    tag: str
    kind: str


class OutlineResult(Result, kw_only=True):
    symbols: list[Symbol]
    viewed_code_id: str


class BalanceResult(Result, kw_only=True):
    balanced: bool
    unbalanced: list[Unbalanced]
    quote_warnings: list[QuoteWarning]
    matched: list[Matched] | None
    """None unless `verbose`."""
    checked: bool = True
    """False where the file's syntax is unknown, or is a template's."""


class ChipInfo(msgspec.Struct, kw_only=True):
    id: str
    tool: str
    reason: str
    """"deleted", "broken_json", or the code with which the call failed."""
    file: str
    parts: int
    lines: int
    bytes: int
    preview: str
    complete: bool
    created_at: int


class ChipsResult(Result, kw_only=True):
    chips: list[ChipInfo]


class Snapshot(msgspec.Struct, kw_only=True):
    """One edit that can be rolled back."""

    event_id: str
    tool: str
    files: list[str]
    summary: str
    created_at: int
    own: bool = False
    """Whether the caller made it."""


class TrxResult(Result, kw_only=True):
    snapshots: list[Snapshot] = []
    """Newest first: the history for "status", and else the edits that the action was about."""
    rolled_back: int = 0
    committed: int = 0
    redone: int = 0
    undone: list[Snapshot] = []
    """For "status": what could be redone."""
    diff: str = ""
    """For "diff", and for a preview."""
    preview: bool = False


AnyResult = Result | EditResult
