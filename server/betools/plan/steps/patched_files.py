"""Creates, removes, renames and copies the files of a patch, where a part may build on an earlier one."""

import stat
from typing import NamedTuple

from betools.errors import EditError, InvalidError
from betools.fs.base import LINK_MODE
from betools.messages import say
from betools.plan.actions import Remove, Rename, SetMode, Write
from betools.plan.changes import with_run_bits
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.steps.patched_text import PatchedText
from betools.plan.steps.whole_files import remove, rename
from betools.session.files import FileName, is_shown_as_cells
from betools.text.document import Document


class Content(NamedTuple):
    document: Document
    mode: int | None


class PatchedFiles:
    """Knows which draft holds the file of each name, and keeps the drafts at the net change so far."""

    def __init__(self, plan: Plan, encoding: str | None) -> None:
        self.plan, self.encoding = plan, encoding
        self._renamed: dict[str, Draft] = {}
        """The drafts of renamed files, by their new paths."""
        self._texts: dict[str, PatchedText] = {}
        self._merged_steps: set[int] = set()
        self.planned: set[str] = set()
        """The paths that this patch has written or renamed, unlike those that a chip's steps have."""

    def at(self, name: FileName) -> Draft | None:
        """Give the draft of the file that the steps so far leave under a name."""
        draft = self.plan.entry(name, may_be_new=True)
        if name.path in self._renamed:
            return self.plan.entry(self._renamed[name.path].file)
        stays = draft.document.exists and not draft.has(Remove) and not draft.has(Rename)
        return draft if stays or self.is_written(draft) else None

    def text(self, draft: Draft) -> PatchedText:
        if draft.file.path not in self._texts:
            self._texts[draft.file.path] = PatchedText(self.plan, draft, self.encoding)
        return self._texts[draft.file.path]

    def content(self, draft: Draft) -> Content:
        return Content(self.text(draft).whole_result(), self.mode(draft))

    def mode(self, draft: Draft) -> int | None:
        is_on_disk = draft.document.exists and not draft.has(Remove)
        return draft.new_mode or (self.plan.session.fs.mode(draft.file.path) if is_on_disk else None)

    def mode_for(self, git_mode: int | None, present: int | None) -> int | None:
        """Give the mode that a file gets from one in a git header, which says only whether it may be run."""
        if git_mode is None or git_mode == LINK_MODE:
            return git_mode or present
        is_program = bool(git_mode & stat.S_IXUSR)
        if present is None or present == LINK_MODE:
            return with_run_bits(self.plan.session.fs.new_file_mode(), True) if is_program else None
        return with_run_bits(present, is_program)

    def write(self, name: FileName, data: bytes, mode: int | None, encoding: str | None = None) -> Draft:
        """Put a new file under a name, in place of any that is there."""
        if mode == LINK_MODE and not data:
            raise InvalidError(say("patch.empty_link", file=name.name))
        if name.path in self._renamed:
            self.remove(self._renamed[name.path])
        draft = self.plan.entry(name, may_be_new=True)
        if new_name := draft.new_name:
            # A renamed file whose old name is used again can only be written anew.
            self._write_elsewhere(draft, new_name)
        self._clear(draft)
        if is_shown_as_cells(name.name, self.encoding):
            draft.read_as(self.encoding, any_bytes=True)
        old_mode = self.mode(draft)
        if old_mode is not None and (mode is None or LINK_MODE in (mode, old_mode)):
            remove(draft)
        draft.add(Write(data, encoding))
        self.planned.add(name.path)
        if mode is not None:
            draft.add(SetMode(mode))
        return draft

    def remove(self, draft: Draft) -> None:
        self._clear(draft)
        if draft.document.exists:
            remove(draft)

    def rename(self, draft: Draft, to: FileName) -> Draft:
        """Move a file to a name, in place of any that is there, and give the draft that then holds it."""
        if self.is_written(draft):
            return self._write_elsewhere(draft, to)
        if there := self.at(to):
            self.remove(there)
        if to.path == draft.file.path:
            return self._write_elsewhere(draft, to)
        self._forget_name(draft)
        rename(self.plan, draft.file, to, overwrites=True)
        self._renamed[to.path] = draft
        self.planned.add(draft.file.path)
        return draft

    def finish(self) -> None:
        """Finish every text. A second call finds nothing left to do."""
        plan, texts, merged = self.plan, self._texts, self._merged_steps
        self._texts, self._merged_steps = {}, set()
        for text in texts.values():
            try:
                text.finish()
            except EditError as error:
                plan.errors[text.layer.step] = error
            merged |= text.merged_steps
        # A suspect hunk cannot be taken out of a net change, so the hunks merged with it share its fate.
        if not merged.isdisjoint(plan.doubts):
            for step in merged:
                plan.step = step
                plan.doubt(say("patch.with_suspect"))

    def is_written(self, draft: Draft) -> bool:
        text = self._texts.get(draft.file.path)
        return draft.has(Write) or (text is not None and text.is_new)

    def _write_elsewhere(self, draft: Draft, to: FileName) -> Draft:
        document, mode = self.content(draft)
        self.remove(draft)
        return self.write(to, document.stored.data, mode, self.encoding)

    def _forget_name(self, draft: Draft) -> None:
        if new_name := draft.new_name:
            self._renamed.pop(new_name.path, None)
            draft.withdraw(Rename)

    def _clear(self, draft: Draft) -> None:
        self._forget_name(draft)
        draft.step = self.plan.step
        steps = draft.withdraw()
        if text := self._texts.pop(draft.file.path, None):
            steps |= text.merged_steps | text.layer.withdraw()
        if steps:
            self._merged_steps |= {*steps, self.plan.step}
