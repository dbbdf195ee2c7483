"""The checks after an edit, which run in the worker while the caller writes."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from msgspec.structs import replace

from betools.structure.languages import is_never_checked
from betools.structure.recheck.conflicts import conflict_markers, may_add_markers
from betools.structure.recheck.excerpts import excerpts_around
from betools.structure.results import ByteEdit, EditCheck, GaveUp, Problem
from betools.worker.channel import WorkerLost
from betools.worker.protocol import Check, Message
from betools.worker.supervisor import Supervisor
from betools.worker.text import SMALL_BYTES, WHOLE_BYTES, SourceText

_SECONDS = 2.3
"""This is just over the engine's own limit, so that the engine gives up first and the worker lives on."""
_LEAST_SECONDS = 1.5 if sys.platform == "win32" else 0.5
"""A new worker loads its grammar within this, which takes longer on Windows."""


class Edited(NamedTuple):
    before: SourceText
    after: SourceText
    edits: Sequence[ByteEdit]


class EarlierChecks(NamedTuple):
    """What the last check of each large file found. Both map its path to the identity of its text."""

    too_slow: dict[str, bytes]
    """The texts that were too slow to check whole."""
    unmarked: dict[str, bytes]
    """The texts that hold no conflict marker."""


class _Part(NamedTuple):
    start: int
    """Where the checked part starts in the edited file."""
    message: Message
    wait: Callable[[], object]


class Checks:
    """The checks of one call's files. They all begin when this is made, and `results` waits for them."""

    def __init__(self, supervisor: Supervisor, files: Sequence[Edited], earlier: EarlierChecks) -> None:
        self._supervisor = supervisor
        self._too_slow, self._unmarked = earlier
        self._seconds = _SECONDS
        self._files = [(each, self._is_whole(each)) for each in files]
        self._parts = [self._begin(each, is_whole) for each, is_whole in self._files]

    def results(self) -> list[EditCheck]:
        checks = []
        for (edited, is_whole), parts in zip(self._files, self._parts, strict=True):
            markers = self._markers(edited)
            check = EditCheck([], "skipped") if parts is None else self._gather(edited.after, parts, is_whole)
            if check.depth != "full" and len(edited.after.data) > SMALL_BYTES:
                self._too_slow[edited.after.path] = edited.after.identity
            checks.append(replace(check, problems=[*markers, *check.problems]) if markers else check)
        return checks

    def _markers(self, edited: Edited) -> list[Problem]:
        before, after, edits = edited
        was_unmarked = self._unmarked.get(before.path) == before.identity
        is_unmarked = was_unmarked and not may_add_markers(after.path, before.data, after.data, edits)
        markers = [] if is_unmarked else conflict_markers(after.path, after.data)
        if not markers and len(after.data) > SMALL_BYTES:
            self._unmarked[after.path] = after.identity
        return markers

    def _is_whole(self, edited: Edited) -> bool:
        before, after, _ = edited
        return is_never_checked(after.path) or (
            max(len(before.data), len(after.data)) <= WHOLE_BYTES
            and self._too_slow.get(before.path) != before.identity
        )

    def _begin(self, edited: Edited, is_whole: bool) -> list[_Part] | None:
        """Send one file's check to the worker. Return None if even the excerpts are too large."""
        before, after, edits = edited
        if is_never_checked(after.path):
            return []
        if is_whole:
            return [self._part(0, before.message(_check(edits, after.data, after.identity), _SECONDS))]
        try:
            excerpts = excerpts_around(before.data, edits)
        except GaveUp:
            return None
        parts = []
        for old, new, local_edits in excerpts:
            check = _check(local_edits, after.data[new.start : new.stop], b"")
            parts.append(
                self._part(new.start, after.message_about(before.data[old.start : old.stop], check, _SECONDS))
            )
        return parts

    def _part(self, start: int, message: Message) -> _Part:
        return _Part(start, message, self._supervisor.begin(message))

    def _gather(self, after: SourceText, parts: list[_Part], is_whole: bool) -> EditCheck:
        problems = []
        for part in parts:
            check = self._answer(part)
            if check.depth == "skipped":
                return check
            if check.problems:
                above = after.data.count(b"\n", 0, part.start)
                problems += [replace(each, line=each.line + above) for each in check.problems]
        return EditCheck(problems, "full" if is_whole else "partial")

    def _answer(self, part: _Part) -> EditCheck:
        try:
            try:
                return cast("EditCheck", part.wait())
            except WorkerLost:
                is_small = len(part.message.data or b"") <= SMALL_BYTES
                message = part.message._replace(seconds=self._seconds) if is_small else part.message
                return cast("EditCheck", self._supervisor.ask(message))
        except GaveUp as error:
            if error.reason == "time":
                # Files of one batch tend to hang alike, and each should not cost the full wait.
                self._seconds = _LEAST_SECONDS
            return EditCheck([], "skipped")


def _check(edits: Sequence[ByteEdit], result: bytes, identity: bytes) -> Check:
    inserted, shift = [], 0
    for edit in edits:
        inserted.append(result[edit.start + shift : edit.new_end + shift])
        shift += edit.new_end - edit.old_end
    return Check(list(edits), inserted, identity)
