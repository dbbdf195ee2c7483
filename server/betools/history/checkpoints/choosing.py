"""Which checkpoints a caller may use, and which parts of them."""

import os

from betools.errors import NotFoundError
from betools.history.checkpoints.survey import is_within
from betools.history.selecting import is_callers, may_read
from betools.messages import say
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint
from betools.state.history import is_server


def starts_of_caller(session: Session) -> list[str]:
    """Give the folders that a new checkpoint covers: the working one, and the roots apart from it."""
    starts = [session.fs.resolve(os.curdir)]
    for root in sorted(session.fs.root_folders, key=len):
        if not is_within(root, set(starts)) and not is_within(starts[0], {root}):
            starts.append(root)
    return starts


def starts_within_reach(session: Session, checkpoint: Checkpoint) -> list[str]:
    """Give the checkpoint's folders, or the parts of them that lie under the caller's roots."""
    starts = []
    for folder in map(os.fsdecode, checkpoint.folders):
        if may_read(session, folder):
            starts.append(folder)
        else:
            starts += [root for root in session.fs.root_folders if is_within(root, {folder})]
    return starts


def usable_checkpoints(session: Session) -> list[Checkpoint]:
    """Give those that cover some of the caller's files, newest first."""
    return [each for each in session.store.checkpoints.newest_first() if starts_within_reach(session, each)]


def checkpoint_named(session: Session, name: str | None) -> Checkpoint:
    """Give the checkpoint of that name, or else the caller's last."""
    usable = usable_checkpoints(session)
    if name:
        chosen = [each for each in usable if each.name == name]
    else:
        chosen = [each for each in usable if is_callers(session, each.owner)]
        # Each command is a session of its own, so it takes the last that was not a server's.
        chosen = [each for each in chosen if not is_server(each.owner)] or chosen
    if chosen:
        return chosen[0]
    problem = say("checkpoint.unknown", name=name) if name else say("checkpoint.none_own")
    names = ", ".join(each.name for each in usable)
    advice = say("checkpoint.choices", names=names) if usable else say("checkpoint.take_one")
    raise NotFoundError(f"{problem} {advice}")
