"""Fills one reply with the names of files, and counts the rest by folder."""

import posixpath
from collections import Counter

from betools.errors import TooLargeError
from betools.locate.scope import Entry, Scope
from betools.messages import say
from betools.navigate.overflow import more_files, room_for_results, spelled
from betools.results.search import FindResult, FoundFile
from betools.session.session import Session


def list_files(session: Session, scope: Scope) -> FindResult:
    """List every file and link. None is read, so nothing about them is stored."""
    entries: list[Entry] = []
    is_whole = True
    try:
        for entry in scope.entries():
            entries.append(entry)
    except TooLargeError as error:
        is_whole = False
        session.warn(f"{error.message} {say('search.partial')}")
    room, results = room_for_results(session), []
    for entry in entries:
        if not room.take(spelled({"file": entry.name, "matches": [], "link": True})):
            break
        results.append(FoundFile(file=entry.name, matches=[], link=entry.kind == "link"))
    rest = entries[len(results) :]
    if rest:
        session.warn(say("search.more_files", total=len(entries)))
    # Folders come first, since they tell more if not even all of these fit.
    counts = sorted(_by_folder(rest).items(), key=lambda each: not each[0].endswith("/"))
    more = more_files(session, counts, len(counts))
    scope.report()
    return FindResult(results=results, total=len(entries), truncated=bool(rest) or not is_whole, more=more)


def _by_folder(entries: list[Entry]) -> Counter[str]:
    """Count the entries by the first name in which their paths differ."""
    counts: Counter[str] = Counter()
    # A walk that starts above the base folder gives both absolute and relative names.
    shared_folder = posixpath.commonpath([entry.name.lstrip("/") for entry in entries]) if entries else ""
    for entry in entries:
        slash = entry.name.find("/", len(shared_folder) + 1 + entry.name.startswith("/"))
        counts[entry.name if slash < 0 else entry.name[: slash + 1]] += 1
    return counts
