"""The result of a refactoring."""

import msgspec

from betools.results.edits import BatchResult


class LeftLine(msgspec.Struct):
    """A mention that may mean what was renamed or moved, and was not changed."""

    file: str
    line: int
    text: str
    viewed_code_id: str
    """A view in which the line counts as shown."""


class RefactorResult(BatchResult, kw_only=True):
    left: list[LeftLine]
