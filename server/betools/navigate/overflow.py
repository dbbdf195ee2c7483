"""What a reply of find says about the files for which it has no room."""

from collections.abc import Iterable

from betools.budget import Room
from betools.limits import FIND_LINES
from betools.messages import say
from betools.replies.rendering import json_bytes
from betools.results.search import MoreFile
from betools.session.session import Session

_MORE_FILES = 200
_MORE_SHARE = 5
"""A fifth of a page is kept for naming those files."""


def room_for_results(session: Session) -> Room:
    page_bytes = session.budget.page_bytes
    return Room(page_bytes - page_bytes // _MORE_SHARE, FIND_LINES)


def more_files(session: Session, counts: Iterable[tuple[str, int]], total: int) -> list[MoreFile]:
    """Name as many of the `total` files as fit, and warn of any after them."""
    room = Room(session.budget.page_bytes // _MORE_SHARE, _MORE_FILES)
    more: list[MoreFile] = []
    for name, count in counts:
        if not room.take(spelled({"file": name, "count": count})) and more:
            session.warn(say("search.more_unnamed", count=total - len(more), last=more[-1].file))
            break
        more.append(MoreFile(name, count))
    return more


def spelled(fields: dict[str, object]) -> str:
    """Return text as long as these fields are in a JSON reply, which is the longer form."""
    return json_bytes(fields).decode() + " " * (2 * len(fields))
