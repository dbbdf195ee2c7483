"""How the files differ from a checkpoint."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from betools.commit.disk import Stored, read_stored
from betools.errors import ConflictError, NotFoundError, os_errors
from betools.history.checkpoints.choosing import starts_within_reach
from betools.history.checkpoints.old_rules import RULE_FILE, with_old_rules
from betools.history.checkpoints.survey import Survey, is_within
from betools.history.differing import Difference
from betools.history.selecting import may_read
from betools.locate.left_out import listed
from betools.messages import say
from betools.plan.folders import folders_above
from betools.session.privacy import is_secret
from betools.session.session import Session
from betools.state.checkpoints import Checkpoint, Entry
from betools.text.hashing import digest_of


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
        walked = list(filter(self._still_exists, starts))
        self.survey = Survey(session, walked)
        self._then = {path: entry for path, entry in self.entries.items() if entry.kind == "file"}
        self._left_out_then = {path for path, entry in self.entries.items() if entry.kind == "left_out"}
        if rules := self._changed_rules():
            self._left_out_then |= Survey(session, walked, with_old_rules(session.fs, rules)).left_out
        self._folders_then = {path for path, entry in self.entries.items() if entry.kind == "folder"}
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
        return Stored(data, entry.mode, entry.attributes)

    def differences(self, changed: list[Changed]) -> Iterator[Difference]:
        """Read both sides of each change, the checkpoint's first."""
        for path, then, now in changed:
            with os_errors(path):
                present = read_stored(self._session.fs, path) if now else None
            yield path, self.stored(then), path, present

    def missing_folders(self) -> list[str]:
        """Give the folders of the checkpoint that are gone, and whose place is free or will be."""
        leaving = {each.path for each in self.changed if each.then is None}
        gone = filter(self._is_chosen_folder, self._folders_then - self.survey.folders)
        return [path for path in gone if path in leaving or self._is_free(path)]

    def new_folders(self) -> list[str]:
        appeared = filter(self._is_chosen_folder, self.survey.folders - self._folders_then)
        return list(filter(self._was_in_view, appeared))

    def _is_chosen_folder(self, path: str) -> bool:
        is_above_chosen = self._narrowed_to is not None and is_within(self._narrowed_to, {path})
        return (is_above_chosen or self._is_chosen(path)) and is_within(path, self._starts)

    def _is_chosen(self, path: str) -> bool:
        return self._narrowed_to is None or is_within(path, {self._narrowed_to})

    def _was_in_view(self, path: str) -> bool:
        """Tell whether the checkpoint would have recorded the path, so that it is new if it is not there."""
        return not is_within(path, self._left_out_then)

    def _still_exists(self, start: str) -> bool:
        return start == self._session.fs.resolve(os.curdir) or self._session.fs.exists(start)

    def _changed_rules(self) -> dict[str, bytes]:
        """Give the old content of each ignore file that is no longer as it was."""
        paths = [path for path in self._then if os.path.basename(path) == RULE_FILE]
        present = dict(self.survey.contents(filter(self.survey.files.__contains__, paths)))
        old = {path: then for path in paths if (then := self.stored(self._then[path]))}
        return {
            path: then.data
            for path, then in old.items()
            if then._replace(attributes=None) != present.get(path)
        }

    def _changed_or_new(self) -> Iterator[Changed]:
        chosen = list(filter(self._is_chosen, self.survey.files))
        new = [path for path in chosen if path not in self._then and self._was_in_view(path)]
        self.survey.check_size(new, "checkpoint.too_much_new")
        for path, (data, mode, _) in self.survey.contents([*new, *filter(self._then.__contains__, chosen)]):
            then, now = self._then.get(path), Entry("file", mode, digest_of(data))
            if then is None or (then.mode, then.digest) != (now.mode, now.digest):
                yield Changed(path, then, now)
        self._skipped += filter(self._is_chosen, self.survey.unreadable)

    def _missing(self) -> Iterator[Changed]:
        session, survey = self._session, self.survey
        for path, then in self._then.items():
            if path in survey.files or not self._is_chosen(path):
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
        secrets = (each for each in self.entries if is_secret(each) and self._is_chosen(each))
        in_reach = (each for each in secrets if is_within(each, self._starts))
        if gone := sorted(filter(self._is_free, self._left_out_then.intersection(in_reach))):
            session.warn(say("checkpoint.secrets_gone", files=listed([*map(session.name_of, gone)])))
        if self._out_of_reach:
            session.warn(say("checkpoint.out_of_reach", count=self._out_of_reach))
        recorded = (each for each, entry in self.entries.items() if entry.kind != "left_out")
        if path and not (self.changed or path in self.survey.folders or any(map(self._is_chosen, recorded))):
            name = self.checkpoint.name
            raise NotFoundError(say("checkpoint.not_covered", name=name, file=session.name_of(path)))

    def _dropped(self) -> ConflictError:
        return ConflictError(say("checkpoint.just_dropped", name=self.checkpoint.name))
