"""The action `commit`: forgets edits, their chips, and the content that they replaced."""

import os

from betools.commit.disk import read_stored
from betools.errors import EditError
from betools.history.checkpoints.authors import touches_since
from betools.history.selecting import is_callers
from betools.session.files import as_text, document_of
from betools.session.privacy import is_secret
from betools.session.session import Session
from betools.state.forgetting import OnDisk, forget_contents, newest_versions
from betools.state.pruning import sweep
from betools.text.document import CELLS


def forget_edits(session: Session, *, preview: bool) -> int:
    """Forget the caller's edits, done or undone, and return how many of them were done."""
    store = session.store
    done = [each for each in store.history.newest_first() if is_callers(session, each.owner)]
    if preview:
        return len(done)
    undone = [each.event for each in store.history.undone_newest_first()]
    events = [*done, *(each for each in undone if is_callers(session, each.owner))]
    paths = {os.fsencode(path + form) for event in events for path in event.paths for form in ("", CELLS)}
    versions = newest_versions(store.database, paths)
    files = {path: _on_disk(session, os.fsdecode(path), newest) for path, newest in versions.items()}
    session.confirm_wanted()
    with store.database.transaction(durable=True):
        # A restore must still know whose edits it would take back.
        for checkpoint in store.checkpoints.newest_first():
            store.checkpoints.remember(
                checkpoint, touches_since(session, checkpoint, {each.id for each in events})
            )
        for event in events:
            store.database.run("DELETE FROM events WHERE id = ? AND NOT pending", event.id)
            store.database.run("DELETE FROM undone WHERE id = ?", event.id)
        # The chip of a failed call belongs to no edit, and may be the only copy of its text.
        for chip_id, chip in store.chips.newest_first():
            if chip.reason == "deleted" and is_callers(session, chip.owner):
                store.chips.forget(chip_id)
        store.history.forget_dropped(session.owner if session.host == "server" else None)
        forget_contents(store.database, files)
    sweep(store.database, erases=True)
    return len(done)


def _on_disk(session: Session, key: str, newest_version: int) -> OnDisk:
    """Read the file that the state knows by this key. A notebook's listing has a key of its own."""
    path = key.removesuffix(CELLS)
    digest: bytes | None
    try:
        stored = read_stored(session.fs, session.fs.resolve_entry(path))
        document = document_of(stored.data if stored else None)
        digest = (document if key == path else as_text(document, path, None)).digest
    except (OSError, EditError):
        digest = None
    return OnDisk(digest, not is_secret(path), newest_version)
