"""Who has changed a file since a checkpoint: one of our callers, or another program."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator

from betools.history.checkpoints.comparing import Changed
from betools.history.selecting import is_callers
from betools.plan.folders import folders_above
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint, Touch
from betools.state.entries import FileEntry, FolderEntry, MoveEntry
from betools.state.history import is_server


class Authors:
    def __init__(self, session: Session, checkpoint: Checkpoint) -> None:
        self._session = session
        self._touches: dict[str, list[Touch]] = defaultdict(list)
        for touch in (*checkpoint.forgotten, *touches_since(session, checkpoint)):
            self._touches[os.fsdecode(touch.path)].append(touch)

    def include_another_server(self, changed: Changed) -> bool:
        """Tell whether taking the change back would take back an edit that is not the caller's to undo."""
        owners = {touch.owner for touch in self._standing(changed)}
        return any(is_server(owner) and not is_callers(self._session, owner) for owner in owners)

    def include_another_program(self, changed: Changed) -> bool:
        """Tell whether our own edits fail to lead from the checkpoint's content to the present one."""
        touches = self._standing(changed)
        digest: bytes | None = changed.then.digest if changed.then else b""
        for touch in touches:
            if None not in (digest, touch.before) and digest != touch.before:
                return True
            digest = touch.after
        return not touches or digest not in (None, changed.now.digest if changed.now else b"")

    def _standing(self, changed: Changed) -> list[Touch]:
        """Give the touches in order, since an edit last brought the checkpoint's content back."""
        places = (changed.path, *folders_above(changed.path))
        touches = [touch for place in places for touch in self._touches.get(place, ())]
        original = changed.then.digest if changed.then else b""
        standing: list[Touch] = []
        for touch in sorted(touches, key=lambda touch: touch.version):
            is_return = touch.after == original != touch.before
            standing = [] if is_return else [*standing, touch]
        return standing


def touches_since(
    session: Session, checkpoint: Checkpoint, event_ids: Collection[str] | None = None
) -> Iterator[Touch]:
    """List what later edits did, and what rollbacks of earlier edits did. `event_ids` narrows both."""
    history, earlier = session.store.history, set(checkpoint.edits)
    done = [(each.id, each.owner, each.files) for each in history.newest_first() if each.id not in earlier]
    undone = [
        (each.event.id, each.owner, each.files)
        for each in history.undone_newest_first()
        if each.event.id in earlier
    ]
    for event_id, owner, entries in (*reversed(done), *reversed(undone)):
        if event_ids is None or event_id in event_ids:
            yield from (
                _touch(session, owner, entry) for entry in entries if not isinstance(entry, FolderEntry)
            )


def _touch(session: Session, owner: str, entry: FileEntry | MoveEntry) -> Touch:
    if isinstance(entry, MoveEntry):
        version = session.store.timeline.version(entry.version)
        if entry.is_folder or version is None:
            return Touch(entry.path, owner, entry.version, None, None)
        digests = (b"", version.digest) if entry.arrives else (version.digest, b"")
        return Touch(entry.path, owner, entry.version, *digests)
    before, after = map(session.store.timeline.version, (entry.before, entry.after))
    return Touch(entry.path, owner, entry.after, before and before.digest, after and after.digest)
