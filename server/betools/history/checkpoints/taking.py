"""The action `checkpoint`."""

import itertools
import os
import time
from contextlib import suppress

from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.history.checkpoints.choosing import starts_of_caller
from betools.history.checkpoints.survey import Survey, identity_of
from betools.history.selecting import is_callers
from betools.locate.left_out import listed
from betools.messages import say
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint, ContentGone, Entry, compress
from betools.text.hashing import digest_of

NAME_CHARACTERS = 100


def take_checkpoint(session: Session, name: str | None, *, preview: bool) -> Checkpoint:
    if name and (len(name) > NAME_CHARACTERS or not name.isprintable()):
        raise ArgumentError(say("checkpoint.bad_name", limit=NAME_CHARACTERS))
    while True:
        with suppress(ContentGone):
            return _take(session, name, preview=preview)


def _take(session: Session, name: str | None, *, preview: bool) -> Checkpoint:
    store, starts = session.store, starts_of_caller(session)
    edits = [event.id for event in store.history.newest_first()]
    survey = Survey(session, starts)
    survey.check_size(survey.files, "checkpoint.too_large")
    entries, compressed = _read_all(session, survey)
    if survey.secrets:
        session.warn(say("checkpoint.secrets", files=listed([*map(session.name_of, survey.secrets)])))
    if survey.unreadable:
        session.warn(say("checkpoint.unreadable", files=listed([*map(session.name_of, survey.unreadable)])))
    files = sum(entry.kind == "file" for entry in entries.values())
    folders = [os.fsencode(start) for start in starts]

    session.confirm_wanted()
    # The name is chosen in the transaction, or two callers could choose the same one.
    with store.database.transaction(durable=True):
        others = store.checkpoints.newest_first()
        checkpoint = Checkpoint(name or _new_name(others), time.time(), session.owner, folders, files, edits)
        if any(each.name == name and not is_callers(session, each.owner) for each in others):
            session.warn(say("checkpoint.replaces_other", name=name))
        dropped = [] if preview else store.checkpoints.save(checkpoint, entries, compressed)
    if dropped:
        session.warn(say("checkpoint.dropped", names=", ".join(dropped)))
    # The log now holds a second copy of all that was stored, and the rows that were dropped.
    with store.best_effort():
        store.database.release_space()
    return checkpoint


def _read_all(session: Session, survey: Survey) -> tuple[dict[str, Entry], dict[bytes, bytes]]:
    """Give the entries by path, and the contents that are not stored yet by digest."""
    fs, stored_already = session.fs, session.store.checkpoints.digests()
    entries = {path: _with_details(fs, path, Entry("folder", fs.mode(path))) for path in survey.folders}
    compressed = {}
    for path, (data, mode, _) in survey.contents(survey.files):
        digest = digest_of(data)
        entries[path] = _with_details(fs, path, Entry("file", mode, digest))
        if digest not in stored_already and digest not in compressed:
            compressed[digest] = compress(data)
    return entries | dict.fromkeys(survey.left_out, Entry("left_out")), compressed


def _with_details(fs: FileSystem, path: str, entry: Entry) -> Entry:
    # Another program may remove the file at any time.
    with suppress(OSError):
        identity = identity_of(fs, path) if entry.kind == "file" else ""
        return entry._replace(attributes=fs.attributes_at(path), identity=identity)
    return entry


def _new_name(others: list[Checkpoint]) -> str:
    taken = {each.name for each in others}
    names = (f"cp{number}" for number in itertools.count(others[0].id + 1 if others else 1))
    return next(name for name in names if name not in taken)
