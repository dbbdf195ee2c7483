"""Shares the room of one reply between several reads."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from betools.budget import Room
from betools.errors import EditError
from betools.messages import say
from betools.replies.rendering import view_label
from betools.results.reading import FailedRead, ReadResult
from betools.text.listing import clipped

_SHORTEST_MESSAGE_BYTES = 300
_FIELDS_BYTES = 130
"""What the names of a result's fields take in JSON."""


class Page(NamedTuple):
    """Something that has been found, and waits to hear how much of it may be shown."""

    size: int
    """Roughly the bytes that all of it would take."""
    show: Callable[[Room], ReadResult]
    """Takes from the room what it shows."""


def show_fairly(pages: Sequence[Page], room: Room) -> list[ReadResult]:
    """Give each page an equal share. The smallest go first, and leave what they do not need to the others."""
    results: dict[int, ReadResult] = {}
    for index in sorted(range(len(pages)), key=lambda index: pages[index].size):
        waiting = len(pages) - len(results)
        share = Room(max(room.bytes, 0) // waiting, max(room.lines, 0) // waiting)
        room.bytes, room.lines = room.bytes - share.bytes, room.lines - share.lines
        result = results[index] = pages[index].show(share)
        framing = [heading(result), *(say("warning", text=each) for each in result.warnings)]
        room.bytes += share.bytes - len("\n".join(framing).encode(errors="replace")) - _FIELDS_BYTES
        room.lines += share.lines - len(framing)
    return [results[index] for index in range(len(pages))]


def failed_page(name: str, error: EditError) -> Page:
    def show(room: Room) -> ReadResult:
        message = clipped(error.message, max(room.bytes, _SHORTEST_MESSAGE_BYTES))
        room.take(message)
        return FailedRead(file=clipped(name, _SHORTEST_MESSAGE_BYTES), code=error.code, message=message)

    return Page(len(error.message), show)


def heading(result: ReadResult) -> str:
    """Word the row above a result's content. A tree and an image name themselves, and need none."""
    if isinstance(result, FailedRead):
        return f"{result.file} {result.code}:"
    if result.results or (result.content and not result.end):
        return ""
    view = result.viewed_code_id and view_label(result.viewed_code_id)
    return f"{result.file}:{result.start}-{result.end} total={result.total} {view}".rstrip()
