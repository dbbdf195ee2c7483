"""How the files differ from a checkpoint."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from betools.commit.disk import Stored, read_stored
from betools.errors import ConflictError, NotFoundError, os_errors
from betools.history.checkpoints.choosing import starts_within_reach
from betools.history.checkpoints.survey import Survey, folders_above, is_within
from betools.history.differing import Difference
from betools.history.selecting import may_read
from betools.locate.left_out import listed
from betools.messages import say
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint, Entry
from betools.text.document import digest_of


class Changed(NamedTuple):
    """A file or link that differs. A side is None where it is missing."""

    path: str
    then: Entry | None
    now: Entry | None


class Comparison:
    """A file counts only if it was neither left out of the checkpoint, nor would be left out now."""

    def __init__(self, session: Session, checkpoint: Checkpoint, narrowed_to: str | None) -> None:
        self._session, self.checkpoint = session, checkpoint
        self.entries = session.store.checkpoints.entries(checkpoint)
        if not self.entries:
            raise self._dropped()
        starts = starts_within_reach(session, checkpoint)
        self._starts, self._narrowed_to = set(starts), narrowed_to
        self.survey = Survey(session, filter(self._still_exists, starts))
        self._then = {path: entry for path, entry in self.entries.items() if entry.kind == "file"}
        self._skipped: list[str] = []
        self._out_of_reach = 0
        self.changed = sorted([*self._changed_or_new(), *self._missing()])
        self._spare_other_spellings()
        self._report()

    def stored(self, entry: Entry | None) -> Stored | None:
        """Give what a file held at the checkpoint."""
        if entry is None:
            return None
        data = self._session.store.checkpoints.content(entry.digest)
        if data is None:
            raise self._dropped()
        return Stored(data, entry.mode)

    def differences(self, changed: list[Changed]) -> Iterator[Difference]:
        """Read both sides of each change, the checkpoint's first."""
        for path, then, now in changed:
            with os_errors(path):
                present = read_stored(self._session.fs, path) if now else None
            yield path, self.stored(then), path, present

    def is_chosen(self, path: str) -> bool:
        return self._narrowed_to is None or is_within(path, {self._narrowed_to})

    def _still_exists(self, start: str) -> bool:
        return start == self._session.fs.resolve(os.curdir) or self._session.fs.exists(start)

    def _changed_or_new(self) -> Iterator[Changed]:
        left_out_then = {path for path, entry in self.entries.items() if entry.kind == "left_out"}
        chosen = list(filter(self.is_chosen, self.survey.files))
        new = [path for path in chosen if path not in self._then and not is_within(path, left_out_then)]
        self.survey.check_size(new, "checkpoint.too_much_new")
        for path, (data, mode, _) in self.survey.contents([*new, *filter(self._then.__contains__, chosen)]):
            now = Entry("file", mode, digest_of(data))
            if now != self._then.get(path):
                yield Changed(path, self._then.get(path), now)
        self._skipped += filter(self.is_chosen, self.survey.unreadable)

    def _missing(self) -> Iterator[Changed]:
        session, survey = self._session, self.survey
        for path, then in self._then.items():
            if path in survey.files or not self.is_chosen(path):
                continue
            is_under_file = any(folder in survey.files for folder in folders_above(path))
            if not is_within(path, self._starts) or session.privacy.hides(path):
                self._out_of_reach += 1
            elif is_under_file or path in survey.folders or self._is_free(path):
                yield Changed(path, then, None)
            else:
                self._skipped.append(path)

    def _is_free(self, path: str) -> bool:
        """Tell whether nothing is at the path. What the walk did not see may be there, and be ignored."""
        fs = self._session.fs
        is_unreadable = is_within(path, set(self.survey.unreadable))
        if is_unreadable or not may_read(self._session, path):
            return False
        return fs.resolve_entry(path) == path and not fs.exists(path)

    def _spare_other_spellings(self) -> None:
        """Where a disk ignores case, a file that seems new may be a skipped one under another spelling."""
        skipped = {path.casefold() for path in self._skipped}
        self.changed = [each for each in self.changed if each.then or each.path.casefold() not in skipped]

    def _report(self) -> None:
        session, path = self._session, self._narrowed_to
        if self._skipped:
            session.warn(say("checkpoint.skipped", files=listed([*map(session.name_of, self._skipped)])))
        if self._out_of_reach:
            session.warn(say("checkpoint.out_of_reach", count=self._out_of_reach))
        is_known = path is None or any(map(self.is_chosen, self._then)) or path in self.survey.folders
        if path and not (is_known or self.changed):
            name = self.checkpoint.name
            raise NotFoundError(say("checkpoint.not_covered", name=name, file=session.name_of(path)))

    def _dropped(self) -> ConflictError:
        return ConflictError(say("checkpoint.just_dropped", name=self.checkpoint.name))
