"""The results of the tools that change files, and the list of chips."""

import msgspec

from betools.results.base import Result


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
    is_folder: bool = False
    files: int = 0
    """For a folder that was removed or copied, how many files and links it holds."""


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


AnyResult = Result | EditResult
