"""Which edits an action on the history is about."""

import os

from betools.errors import NotFoundError, OutsideRootError
from betools.history.reversing import Reversible
from betools.messages import say
from betools.session.session import Session
from betools.state.history import Event


def is_callers(session: Session, owner: str) -> bool:
    """Tell whether the caller acts on what this owner did, without naming it.

    A server acts only on its own work, because another agent may share the workspace.
    """
    return session.host != "server" or owner == session.owner


def undoable(session: Session, step: int | None, event_id: str | None) -> list[Event]:
    """Give the named edit, or else the caller's last `step` edits (by default all), newest first."""
    history = session.store.history
    events = history.newest_first()
    if not event_id:
        return [each for each in events if is_callers(session, each.owner)][:step]
    if named := [each for each in events if each.id == event_id]:
        return named
    is_undone = any(each.event.id == event_id for each in history.undone_newest_first())
    raise NotFoundError(say("trx.is_undone" if is_undone else "trx.unknown_event", event=event_id))


def to_roll_back(session: Session, step: int, event_id: str | None) -> list[Reversible]:
    events = undoable(session, step, event_id)
    if not events:
        others_remain = any(is_reachable(session, each) for each in session.store.history.newest_first())
        raise NotFoundError(say("trx.none_own" if others_remain else "trx.empty"))
    return [Reversible(event, event.files) for event in events]


def to_redo(session: Session, step: int, event_id: str | None) -> list[Reversible]:
    """Give what the caller's last `step` rollbacks undid, in the order in which it was first done."""
    undone = session.store.history.undone_newest_first()
    if event_id:
        undone = [each for each in undone if each.event.id == event_id]
    else:
        undone = [each for each in undone if is_callers(session, each.owner)]
    if not undone:
        raise NotFoundError(say("redo.unknown_event", event=event_id) if event_id else say("redo.none"))
    rollbacks = list(dict.fromkeys(each.rollback_id for each in undone))[:step]
    return [Reversible(each.event, each.files) for each in undone if each.rollback_id in rollbacks]


def is_reachable(session: Session, event: Event) -> bool:
    """Tell whether the caller may know of an edit. Callers with other roots or rules share the history."""
    return all(may_read(session, os.fsdecode(entry.path)) for entry in event.files)


def may_read(session: Session, path: str) -> bool:
    try:
        session.fs.resolve_entry(path)
    except OutsideRootError:
        return False
    return not session.privacy.hides(path)
