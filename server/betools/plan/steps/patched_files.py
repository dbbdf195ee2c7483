"""Runs a patch on copies of its files, where one part may build on another, then plans the net change."""

from collections import defaultdict
from typing import NamedTuple

from betools.errors import BinaryFileError, ConflictError, EditError, MismatchError, NotFoundError
from betools.messages import say
from betools.patches.draft import Draft as Text, has_blob
from betools.patches.model import FilePatch
from betools.patches.refusals import Refusal
from betools.plan.plan import Plan
from betools.plan.steps.lines import refuse_cr_only
from betools.plan.steps.patched_file import PatchedFile
from betools.plan.steps.whole_files import refuse_change_of_case
from betools.session.files import FileName, as_text, document_of, in_encoding
from betools.state.views import short_form


class Section(NamedTuple):
    """One file's part of a patch."""

    patch: FilePatch
    old: FileName | None
    new: FileName | None
    steps: range
    """Those of its hunks."""
    own_step: int
    """The one that stands for its rename, copy or mode."""


class PatchedFiles:
    def __init__(self, sections: list[Section], encoding: str | None) -> None:
        self._sections, self._encoding = sections, encoding
        self._has_run = False
        self._errors: dict[int, EditError] = {}
        self._files: list[PatchedFile] = []
        self._originals: dict[str, PatchedFile | None] = {}
        self._present: dict[str, PatchedFile | None] = {}
        self._by_step: dict[int, list[PatchedFile]] = defaultdict(list)
        self._views: dict[str, str] = {}

    def plan_step(self, plan: Plan, step: int) -> None:
        """The first call runs the whole patch. Each file's change then goes with its last good step."""
        if not self._has_run:
            self._has_run = True
            self._run(plan)
        if error := self._errors.get(step):
            raise error
        for file in self._by_step[step]:
            file.plan(plan, self._successor(file))

    def _run(self, plan: Plan) -> None:
        leaving = {each.old.path for each in self._sections if each.old and each.patch.takes_file_away}
        for section in self._sections:
            try:
                self._apply(plan, section, leaving)
            except EditError as error:
                self._errors |= dict.fromkeys(section.steps, error)
        for file in self._files:
            # A renamed file whose old name is used again can only be written anew.
            if file.origin and file.name and file.name.path != file.origin.path and self._successor(file):
                file.become_new(plan)
        for file in self._files:
            if file.step is not None:
                self._by_step[file.step].append(file)

    def _successor(self, file: PatchedFile) -> PatchedFile | None:
        """The new file that is written where this one was."""
        other = self._present.get(file.origin.path) if file.origin else None
        return other if other and other.origin is None else None

    def _apply(self, plan: Plan, section: Section, leaving: set[str]) -> None:
        patch, old, new = section[:3]
        if patch.is_binary and new:
            raise BinaryFileError(say("patch.binary", file=new.name))
        if old and patch.format == "blocks" and not patch.hunks[0].old and not self._at(plan, old):
            old = None
        if old is None or new is None:
            if new:
                self._create(plan, section, new, leaving)
            elif old:
                self._delete(plan, section, self._source(plan, section, old))
            return
        file = self._source(plan, section, old)
        if new.path != old.path:
            self._make_way(plan, section, new, leaving)
        if patch.is_copy:
            file = self._added(file.copy(plan, new))
        self._edit(plan, section, file)
        if patch.does_more_than_edit:
            file.step = max(section.own_step, file.step or 0)
        if patch.new_mode and patch.new_mode != patch.old_mode:
            file.git_mode = patch.new_mode
        if new.path != old.path:
            self._move(plan, file, new, section)

    def _create(self, plan: Plan, section: Section, name: FileName, leaving: set[str]) -> None:
        patch = section.patch
        file = PatchedFile(None, name, self._encoding)
        file.git_mode, file.keeps_style = patch.new_mode, patch.format != "diff"
        file.text = Text(name.name, in_encoding(document_of(None), self._encoding))
        self._edit(plan, section, file)
        if any(step in self._errors for step in section.steps):
            return
        if (there := self._at(plan, name)) and there.data(plan) == file.text.data:
            if patch.format != "diff":
                plan.session.warn(say("patch.applied", file=name.name))
            elif name.path not in leaving:
                raise MismatchError(say("patch.applied", file=name.name))
        self._make_way(plan, section, name, leaving)
        file.step = section.own_step
        self._move(plan, self._added(file), name, section)

    def _delete(self, plan: Plan, section: Section, file: PatchedFile) -> None:
        patch, name = section.patch, file.label
        if patch.hunks:
            whole = patch.hunks[0]._replace(lines=tuple(line for hunk in patch.hunks for line in hunk.lines))
            if refusal := self._text(plan, file).check_whole(whole):
                raise self._shown(plan, file, refusal)
        elif patch.old_blob.strip("0") and not has_blob(file.data(plan), patch.old_blob):
            raise MismatchError(say("patch.other_content", file=name))
        file.step = section.own_step
        self._move(plan, file, None, section)

    def _edit(self, plan: Plan, section: Section, file: PatchedFile) -> None:
        if not section.patch.hunks:
            return
        text = self._text(plan, file)
        if file.origin and any(not hunk.old for hunk in section.patch.hunks):
            refuse_cr_only(plan.entry(file.origin))
        added = "\n".join(
            line.text for hunk in section.patch.hunks for line in hunk.lines if line.sign == "+"
        )
        if named := file.origin or file.name:
            plan.entry(named, may_be_new=True).check_content(added, replaces_all=file.origin is None)
        file.is_typed = file.is_typed or not section.patch.is_from_git
        for step, refusal in zip(section.steps, text.apply(section.patch), strict=True):
            if refusal:
                self._errors[step] = self._shown(plan, file, refusal)
            else:
                file.step = max(step, file.step or 0)

    def _text(self, plan: Plan, file: PatchedFile) -> Text:
        if file.text is None and file.origin:
            file.text = Text(file.label, plan.text(file.origin, self._encoding).document)
        elif file.text is None:
            file.text = Text(file.label, as_text(document_of(file.data(plan)), file.label, self._encoding))
        return file.text

    def _at(self, plan: Plan, name: FileName) -> PatchedFile | None:
        """What the parts so far have left under a name."""
        if name.path not in self._present:
            exists = plan.entry(name, may_be_new=True).document.exists
            file = self._added(PatchedFile(name, name, self._encoding)) if exists else None
            self._present[name.path] = self._originals[name.path] = file
        return self._present[name.path]

    def _source(self, plan: Plan, section: Section, name: FileName) -> PatchedFile:
        """The parts of a git diff come in no order, so another file may have taken the name already."""
        if section.new:
            refuse_change_of_case(plan, name, section.new)
        patch, file = section.patch, self._at(plan, name)
        original = self._originals[name.path]
        if original and (patch.is_copy or (patch.takes_file_away and original.is_displaced)):
            return original
        if file:
            return file
        if section.new and section.new.path != name.path and self._at(plan, section.new):
            raise NotFoundError(say("patch.renamed", file=name.name, to=section.new.name))
        if original:
            raise ConflictError(say("patch.gone", file=name.name))
        missing = plan.session.files.missing(name)
        if section.new is None:
            missing.message += " " + say("patch.perhaps_applied")
        raise missing

    def _make_way(self, plan: Plan, section: Section, name: FileName, leaving: set[str]) -> None:
        there = self._at(plan, name)
        is_leaving = there is not None and there.origin is not None and there.origin.path in leaving
        if there and section.patch.format == "diff" and not is_leaving:
            raise ConflictError(say("rename.exists", file=name.name))

    def _move(self, plan: Plan, file: PatchedFile, to: FileName | None, section: Section) -> None:
        if file.name and self._present.get(file.name.path) is file:
            self._present[file.name.path] = None
        file.name, file.is_displaced = to, False
        if to is None:
            return
        if there := self._at(plan, to):
            there.name, there.step = None, section.own_step
            there.is_displaced = section.patch.format == "diff"
            if not there.is_displaced and file.origin:
                plan.session.warn(say("rename.overwrote", file=to.name))
            elif not there.is_displaced:
                plan.session.warn(say("patch.overwrote", file=to.name))
        self._present[to.path] = file

    def _added(self, file: PatchedFile) -> PatchedFile:
        self._files.append(file)
        return file

    def _shown(self, plan: Plan, file: PatchedFile, refusal: Refusal) -> EditError:
        """With a view, so that the lines that the refusal shows can be edited by number."""
        error = refusal.error
        if refusal.shown and file.origin:
            source = plan.entry(file.origin).source
            if source.path not in self._views:
                self._views[source.path] = plan.session.view_of(source, [])
            plan.session.note_shown(source, refusal.shown)
            error.viewed_code_id = self._views[source.path]
            error.message += f"\nview={short_form(error.viewed_code_id)}"
        return error
