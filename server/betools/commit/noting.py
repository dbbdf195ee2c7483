"""Keeps what a server's caller knows of files in step with the changes that it makes itself."""

from collections.abc import Iterable

from betools.commit.rehearsal import Alteration, FileChange, HalfMove
from betools.session.seen import Known, SeenContents


def note_own_changes(seen: SeenContents, steps: Iterable[Alteration]) -> None:
    """Follow an edit, an undo or a restore. None of them shows the caller what another program has done."""
    in_hand: dict[str, dict[str, Known]] = {}
    for step in steps:
        path = step.file.path
        if isinstance(step, FileChange):
            has_missed_change = not step.whole and seen.has_missed_change(path, step.change.before.digest)
            seen.note_present(path, step.change.after.digest)
            if has_missed_change:
                seen.note_missed_change(path)
        elif isinstance(step, HalfMove) and step.arrives:
            seen.put(path, in_hand.pop(step.partner, {}))
        elif isinstance(step, HalfMove):
            in_hand[path] = seen.take(path, is_folder=step.document is None)
