"""Runs the actions of `trx`, and describes what they did."""

import os
from collections.abc import Iterable
from functools import partial
from itertools import takewhile

from betools.errors import ArgumentError
from betools.history.checkpoints.choosing import checkpoint_named, usable_checkpoints
from betools.history.checkpoints.comparing import Comparison
from betools.history.checkpoints.restoring import restore
from betools.history.checkpoints.taking import take_checkpoint
from betools.history.forgetting import forget_edits
from betools.history.reversing import reverse
from betools.history.selecting import is_callers, is_reachable, to_redo, to_roll_back, undoable
from betools.history.total_diff import capped_diff, total_diff
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.requests import StrPath
from betools.results.history import CheckpointInfo, Snapshot, TrxResult
from betools.session.files import FileName
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint
from betools.state.history import Event

_TAKEN_BY = {
    "step": ("status", "rollback", "redo", "diff", "commit"),
    "event_id": ("rollback", "redo", "diff"),
    "name": ("checkpoint", "restore", "diff"),
    "file": ("restore", "diff"),
}


def run_action(
    session: Session,
    action: str,
    *,
    step: int | None,
    event_id: str | None,
    name: str | None,
    file: StrPath | None,
    preview: bool,
) -> TrxResult:
    event_id, name = _tidied(event_id), _tidied(name)
    for argument, value in {"step": step, "event_id": event_id, "name": name, "file": file}.items():
        # A client that must send every argument may fill in the default step.
        if value and action not in _TAKEN_BY[argument] and (argument, value) != ("step", 1):
            raise ArgumentError(say("trx.foreign_argument", name=argument, action=action))
    if action == "status":
        return _status(session)
    if action == "commit":
        if step is not None:
            session.warn(say("trx.commit_step"))
        return TrxResult(committed=forget_edits(session, preview=preview), preview=preview)
    if action == "checkpoint":
        taken = take_checkpoint(session, name, preview=preview)
        return TrxResult(checkpoint=taken.name, checkpoints=[_info(session, taken)], preview=preview)
    if action == "restore":
        return _restore(session, _comparison(session, name, file), preview=preview)
    if name and (event_id or (step or 1) != 1):
        raise ArgumentError(say("trx.name_alone"))
    if name:
        comparison = _comparison(session, name, file)
        return TrxResult(
            checkpoint=name, diff=capped_diff(session, comparison.differences(comparison.changed))
        )
    if step is not None and (step < 1 or (event_id and step > 1)):
        raise ArgumentError(say("trx.step"))
    if action == "diff":
        return _diff(session, step, event_id, file)
    return _reverse(session, step or 1, event_id, is_redo=action == "redo", preview=preview)


def _status(session: Session) -> TrxResult:
    def visible(events: Iterable[Event]) -> list[Snapshot]:
        return [_describe(session, each) for each in events if is_reachable(session, each)]

    history = session.store.history
    return TrxResult(
        snapshots=visible(history.newest_first()),
        undone=visible(each.event for each in history.undone_newest_first()),
        checkpoints=[_info(session, each) for each in usable_checkpoints(session)],
    )


def _reverse(session: Session, step: int, event_id: str | None, *, is_redo: bool, preview: bool) -> TrxResult:
    choose = partial(to_redo if is_redo else to_roll_back, session, step, event_id)
    events, differences = reverse(session, choose, is_redo=is_redo, preview=preview)
    result = TrxResult(snapshots=[_describe(session, each) for each in events], preview=preview)
    if is_redo:
        result.redone = len(events)
        result.snapshots.reverse()
    else:
        result.rolled_back = len(events)
    if len(events) < step:
        session.warn(say("trx.fewer", count=len(events)))
    if preview:
        result.diff = capped_diff(session, differences)
    return result


def _diff(session: Session, step: int | None, event_id: str | None, file: StrPath | None) -> TrxResult:
    chosen = undoable(session, step, event_id)
    events = [each for each in chosen if event_id or is_reachable(session, each)]
    if len(events) < len(chosen):
        session.warn(say("trx.diff_unreachable", count=len(chosen) - len(events)))
    wants_more = not event_id and (step is None or step > len(chosen))
    dropped = sum(count for owner, count in session.store.history.dropped() if is_callers(session, owner))
    if wants_more and dropped:
        session.warn(say("trx.diff_dropped", count=dropped))
    path = None
    if file:
        named = _entry(session, file)
        known = {os.fsdecode(entry.path) for event in events for entry in event.files}
        # An edit through a symlink is recorded under the file that it leads to.
        path = named.path if named.path in known else session.fs.resolve(named.name)
    diff = total_diff(session, events[::-1], path)
    return TrxResult(snapshots=[_describe(session, each) for each in events] if diff else [], diff=diff)


def _comparison(session: Session, name: str | None, file: StrPath | None) -> Comparison:
    return Comparison(session, checkpoint_named(session, name), _entry(session, file).path if file else None)


def _restore(session: Session, comparison: Comparison, *, preview: bool) -> TrxResult:
    restored = restore(session, comparison, preview=preview)
    names = list(takewhile(session.budget.changes().take, restored.names))
    if len(names) < len(restored.names):
        session.warn(say("restore.list_cut", count=len(restored.names)))
    events = [each for each in session.store.history.newest_first() if each.id == restored.event_id]
    return TrxResult(
        checkpoint=comparison.checkpoint.name,
        restored=names,
        snapshots=[_describe(session, each) for each in events],
        diff=restored.diff,
        preview=preview,
    )


def _entry(session: Session, file: StrPath) -> FileName:
    return Addresses(session).entry(os.fspath(file).rstrip(f"/{os.sep}") or os.sep)


def _tidied(text: str | None) -> str | None:
    """Strip an id or a name, and replace the lone surrogates in it, which SQLite cannot store."""
    return text and text.strip().encode(errors="replace").decode()


def _describe(session: Session, event: Event) -> Snapshot:
    return Snapshot(
        event_id=event.id,
        tool=event.tool,
        files=event.paths,
        summary=event.summary,
        created_at=int(event.created),
        own=event.owner == session.owner,
    )


def _info(session: Session, checkpoint: Checkpoint) -> CheckpointInfo:
    return CheckpointInfo(
        name=checkpoint.name,
        files=checkpoint.files,
        created_at=int(checkpoint.created),
        own=checkpoint.owner == session.owner,
    )
