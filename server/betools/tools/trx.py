"""Shows, undoes, redoes and forgets edits."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.history.forgetting import forget_edits
from betools.history.reversing import reverse
from betools.history.selecting import is_reachable, to_redo, to_roll_back, undoable
from betools.history.total_diff import capped_diff, total_diff
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.replies.rendering import Style
from betools.requests import Count, Id, StrPath
from betools.results.history import Snapshot, TrxResult
from betools.session.session import Session
from betools.state.history import Event

_SNAPSHOTS_SHOWN = 20
_UNDONE_SHOWN = 5


def _rows(result: TrxResult, style: Style) -> Iterator[str]:
    counts = {"committed": result.committed, "rolled_back": result.rolled_back, "redone": result.redone}
    heading = [f"{name}={count}" for name, count in counts.items() if count]
    if result.diff and not heading:
        # Nothing else, so that it can be piped to `git apply`.
        yield style.paint(result.diff.removesuffix("\n"))
        return
    yield " ".join([*heading, say("result.preview")] if result.preview else heading)
    if not heading and not result.snapshots:
        yield say("trx.nothing")
    for each in result.snapshots[:_SNAPSHOTS_SHOWN]:
        yield f"{_row(each)} {say('result.own')}" if each.own and not heading else _row(each)
    if len(result.snapshots) > _SNAPSHOTS_SHOWN:
        yield say("result.older", count=len(result.snapshots) - _SNAPSHOTS_SHOWN)
    yield from (say("result.undone", edit=_row(each)) for each in result.undone[:_UNDONE_SHOWN])
    yield style.paint(result.diff.removesuffix("\n"))


@tool(_rows, example="rollback --step 2")
def trx(
    session: Session,
    action: Literal["status", "rollback", "redo", "diff", "commit"] = "status",
    *,
    step: Count | None = None,
    event_id: Id | None = None,
    file: StrPath | None = None,
    preview: bool = False,
    fs: FileSystem | None = None,
) -> TrxResult:
    """Lists the history, undoes or redoes edits, gives their total diff, or forgets them all.

    `step` counts from the newest, and `event_id` names one edit. `file` narrows a diff.
    """
    event_id = event_id and event_id.strip().encode(errors="replace").decode()
    if event_id and action in ("status", "commit"):
        raise ArgumentError(say("trx.foreign_argument", name="event_id", action=action))
    if file and action != "diff":
        raise ArgumentError(say("trx.foreign_argument", name="file", action=action))
    if action == "status":
        return _status(session)
    if action == "commit":
        if step is not None:
            session.warn(say("trx.commit_step"))
        return TrxResult(committed=forget_edits(session, preview=preview), preview=preview)
    if step is not None and (step < 1 or (event_id and step > 1)):
        raise ArgumentError(say("trx.step"))
    if action == "diff":
        return _diff(session, step, event_id, file)
    return _reverse(session, step or 1, event_id, is_redo=action == "redo", preview=preview)


def _status(session: Session) -> TrxResult:
    def visible(events: Iterable[Event]) -> list[Snapshot]:
        return [_describe(session, each) for each in events if is_reachable(session, each)]

    history = session.store.history
    undone = [each.event for each in history.undone_newest_first()]
    return TrxResult(snapshots=visible(history.newest_first()), undone=visible(undone))


def _reverse(session: Session, step: int, event_id: str | None, *, is_redo: bool, preview: bool) -> TrxResult:
    choose = partial(to_redo if is_redo else to_roll_back, session, step, event_id)
    events, files = reverse(session, choose, is_redo=is_redo, preview=preview)
    result = TrxResult(snapshots=[_describe(session, each) for each in events], preview=preview)
    if is_redo:
        result.redone = len(events)
        result.snapshots.reverse()
    else:
        result.rolled_back = len(events)
    if len(events) < step:
        session.warn(say("trx.fewer", count=len(events)))
    if preview:
        result.diff = capped_diff(session, ((path, old, path, new) for path, (old, new) in files.items()))
    return result


def _diff(session: Session, step: int | None, event_id: str | None, file: StrPath | None) -> TrxResult:
    chosen = undoable(session, step, event_id)
    events = [each for each in chosen if event_id or is_reachable(session, each)]
    if len(events) < len(chosen):
        session.warn(say("trx.diff_unreachable", count=len(chosen) - len(events)))
    path = None
    if file:
        named = Addresses(session).entry(os.fspath(file).rstrip(f"/{os.sep}") or os.sep)
        known = {os.fsdecode(entry.path) for event in events for entry in event.files}
        # An edit through a symlink is recorded under the file that it leads to.
        path = named.path if named.path in known else session.fs.resolve(named.name)
    diff = total_diff(session, events[::-1], path)
    return TrxResult(snapshots=[_describe(session, each) for each in events] if diff else [], diff=diff)


def _describe(session: Session, event: Event) -> Snapshot:
    return Snapshot(
        event_id=event.id,
        tool=event.tool,
        files=list(dict.fromkeys(os.fsdecode(entry.path) for entry in event.files)),
        summary=event.summary,
        created_at=int(event.created),
        own=event.owner == session.owner,
    )


def _row(snapshot: Snapshot) -> str:
    return f"event_id={snapshot.event_id} {snapshot.tool} {snapshot.summary}"
