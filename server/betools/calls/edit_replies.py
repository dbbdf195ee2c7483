"""What the replies of all tools that change files have in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from betools.calls.rendering import Style, long_view, short_view
from betools.limits import REPLY_BYTES
from betools.messages import say
from betools.operations.editing import Outcome
from betools.results import BatchResult, EditResult, FileEdit, WriteResult, WrittenFile

Spelling = Callable[[str], str]
"""Of a view's id."""
_ROOM = REPLY_BYTES - 4000
_COMPACT_ROOM = 5000


def edit_fields(outcome: Outcome) -> dict[str, Any]:
    """For the result of an edit of one file."""
    return {**asdict(outcome.reports[0]), "event_id": outcome.event_id, "preview": outcome.event_id is None}


def edit_rows(result: EditResult, style: Style, spell: Spelling = long_view) -> Iterator[str]:
    return _file_rows(result, _ending(result), style, spell)


def files_rows(
    result: BatchResult | WriteResult, style: Style, spell: Spelling = long_view, room: int = _ROOM
) -> Iterator[str]:
    """A model's reply stops in time, though never before a file whose syntax the edit broke."""
    reports: list[FileEdit | WrittenFile] = [*result.results]
    # However small the room, broken files may fill a whole reply.
    overdraft, left_out = _ROOM - room + 2000, 0
    for index, report in enumerate(reports):
        rows = list(_file_rows(report, "" if index else _ending(result), style, spell))
        if style.is_for_model and index and room < (-overdraft if report.balance else 0):
            left_out += 1
        else:
            room -= _size(rows)
            yield from rows
    if left_out:
        yield say("result.more_files", count=left_out)


def compact_files_rows(result: BatchResult, style: Style) -> Iterator[str]:
    return files_rows(result, style, short_view, _ROOM if result.preview else _COMPACT_ROOM)


def _ending(result: EditResult | WriteResult | BatchResult) -> str:
    return say("result.preview") if result.preview else f"event_id={result.event_id}"


def _file_rows(report: FileEdit | WrittenFile, ending: str, style: Style, spell: Spelling) -> Iterator[str]:
    view = report.viewed_code_id and spell(report.viewed_code_id)
    yield " ".join(filter(None, (_facts(report), view, ending)))
    yield style.paint(report.diff.removesuffix("\n"))
    yield report.balance and f"balance: {report.balance}"


def _facts(report: FileEdit | WrittenFile) -> str:
    if isinstance(report, WrittenFile):
        return f"{report.file} lines={report.lines} bytes={report.bytes}"
    if not report.exists:
        return f"{report.file} -{report.removed} ({say('result.removed')})"
    place = f"{report.file}:{report.affected}" if report.affected else report.file
    origin = f"{report.renamed_from} → " if report.renamed_from else ""
    return f"{origin}{place} -{report.removed} +{report.added} total={report.total}"


def _size(rows: Iterable[str]) -> int:
    return sum(len(row.encode(errors="replace")) + 1 for row in rows)
