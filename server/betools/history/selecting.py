"""Which edits an action on the history is about."""

import os

from betools.errors import NotFoundError, OutsideRootError
from betools.history.reversing import Reversible
from betools.messages import say
from betools.session.session import Session
from betools.state.history import Event


def keeps_to_its_own(session: Session) -> bool:
    """Another agent may share the workspace. A server without edits may be an earlier one's successor."""
    return session.host == "server" and session.has_edited


def undoable(session: Session, step: int | None, event_id: str | None) -> list[Event]:
    """Newest first. Without `step` or `event_id`, all."""
    history = session.store.history
    events = history.newest_first()
    if not event_id:
        return [each for each in events if each.owner == session.owner or not keeps_to_its_own(session)][
            :step
        ]
    if named := [each for each in events if each.id == event_id]:
        return named
    is_undone = any(each.event.id == event_id for each in history.undone_newest_first())
    raise NotFoundError(say("trx.is_undone" if is_undone else "trx.unknown_event", event=event_id))


def to_roll_back(session: Session, step: int, event_id: str | None) -> list[Reversible]:
    events = undoable(session, step, event_id)
    if not events:
        others_remain = keeps_to_its_own(session) and session.store.history.newest_first()
        raise NotFoundError(say("trx.none_own" if others_remain else "trx.empty"))
    return [Reversible(event, event.files) for event in events]


def to_redo(session: Session, step: int, event_id: str | None) -> list[Reversible]:
    """What the last `step` rollbacks undid, in the order in which it was first done."""
    undone = session.store.history.undone_newest_first()
    if event_id:
        undone = [each for each in undone if each.event.id == event_id]
    elif keeps_to_its_own(session):
        undone = [each for each in undone if each.owner == session.owner]
    if not undone:
        raise NotFoundError(say("redo.unknown_event", event=event_id) if event_id else say("redo.none"))
    rollbacks = list(dict.fromkeys(each.rollback_id for each in undone))[:step]
    return [Reversible(each.event, each.files) for each in undone if each.rollback_id in rollbacks]


def is_reachable(session: Session, event: Event) -> bool:
    """A server with other roots may share the history."""
    try:
        for entry in event.files:
            session.fs.resolve_entry(os.fsdecode(entry.path))
    except OutsideRootError:
        return False
    return True
