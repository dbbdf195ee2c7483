"""The text of a reply to a call that changes files."""

from collections.abc import Iterator

from betools.budget import Room
from betools.messages import say
from betools.replies.rendering import Style, view_label
from betools.results.edits import BatchResult, EditResult, FileEdit, WriteResult, WrittenFile

_COMPACT_BYTES = 5000


def edit_rows(result: EditResult, style: Style) -> Iterator[str]:
    return _file_rows(result, _ending(result), style)


def files_rows(result: BatchResult | WriteResult, style: Style, *, compact: bool = False) -> Iterator[str]:
    """List the changed files while there is room. Those whose syntax broke get their room first."""
    reports: list[FileEdit | WrittenFile] = [*result.results]
    texts = [
        "\n".join(filter(None, _file_rows(report, "" if index else _ending(result), style)))
        for index, report in enumerate(reports)
    ]
    room = style.budget.changes()
    # The first is always shown, since it carries the event's id.
    shown = {
        index
        for index, report in enumerate(reports)
        if not index or (report.balance and room.take(texts[index]))
    }
    if compact and style.budget.cuts_changes:
        room = Room(min(room.bytes, _COMPACT_BYTES))
    for index, text in enumerate(texts):
        if not index or index not in shown:
            if not room.take(text):
                break
            shown.add(index)
    yield from (texts[index] for index in sorted(shown))
    if len(shown) < len(texts):
        yield say("result.more_files", count=len(texts) - len(shown))


def compact_files_rows(result: BatchResult, style: Style) -> Iterator[str]:
    return files_rows(result, style, compact=not result.preview)


def _ending(result: EditResult | WriteResult | BatchResult) -> str:
    return say("result.preview") if result.preview else f"event_id={result.event_id}"


def _file_rows(report: FileEdit | WrittenFile, ending: str, style: Style) -> Iterator[str]:
    view = report.viewed_code_id and view_label(report.viewed_code_id)
    yield " ".join(filter(None, (_facts(report), view, ending)))
    yield style.paint(report.diff.removesuffix("\n"))
    yield report.balance and f"balance: {report.balance}"


def _facts(report: FileEdit | WrittenFile) -> str:
    if isinstance(report, WrittenFile):
        return f"{report.file} lines={report.lines} bytes={report.bytes}"
    if report.is_folder and report.renamed_from:
        return f"{report.renamed_from}/ → {report.file}/"
    if report.is_folder:
        return f"{report.file}/ files={report.files}" + (
            "" if report.exists else f" ({say('result.removed')})"
        )
    if not report.exists:
        return f"{report.file} -{report.removed} ({say('result.removed')})"
    place = f"{report.file}:{report.affected}" if report.affected else report.file
    origin = f"{report.renamed_from} → " if report.renamed_from else ""
    return f"{origin}{place} -{report.removed} +{report.added} total={report.total}"
