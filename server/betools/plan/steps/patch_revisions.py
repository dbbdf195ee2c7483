"""Plans what each part of a patch does to its file as a whole, before any of its hunks is placed."""

from typing import NamedTuple

from betools.errors import ConflictError, InvalidError, MismatchError, NotFoundError
from betools.fs.base import LINK_MODE
from betools.locate.near_misses import difference
from betools.messages import say
from betools.patches.blobs import is_null, matching_blob
from betools.patches.model import FilePatch
from betools.plan.actions import Remove, SetMode, Write
from betools.plan.draft import Draft
from betools.plan.steps.patched_files import Content, PatchedFiles
from betools.plan.steps.whole_files import refuse_change_of_case, remove_emptied_folders
from betools.session.files import FileName, as_text, document_of, in_encoding, is_shown_as_cells
from betools.text.content import Piece, fit_file
from betools.text.document import Document, Span, split_lines

_BOM = "\ufeff"


class ResolvedPatch(NamedTuple):
    """One part of a patch, with the files that its two names mean."""

    patch: FilePatch
    old: FileName | None
    new: FileName | None


class Revision:
    """The parts of one git commit, or of a whole patch that is no series of commits.

    git sorts these parts by name, so a rename or a copy means the file as it was before them all.
    """

    def __init__(self) -> None:
        self._leaving: set[str] = set()
        """The paths whose file a part that is still to come renames or deletes."""
        self._displaced: dict[str, Content] = {}
        """The files that had to give way to another before their own part came."""
        self._copied: set[str] = set()
        self._originals: dict[str, Content | None] = {}
        """What each copied file held before any part touched it."""

    def add(self, part: ResolvedPatch) -> None:
        if part.old and part.patch.is_copy:
            self._copied.add(part.old.path)
        elif part.old and part.patch.format == "diff" and part.patch.takes_file_away:
            self._leaving.add(part.old.path)

    def begin(self, files: PatchedFiles, part: ResolvedPatch) -> Draft | None:
        """Plan a part's creation, removal, rename, copy and mode. Give the draft that takes its hunks."""
        patch, old, new = part
        for name in filter(None, (old, new)):
            if name.path in self._copied and name.path not in self._originals:
                draft = files.at(name)
                self._originals[name.path] = files.content(draft) if draft else None
        if old and patch.format == "blocks" and not patch.hunks[0].old and not files.at(old):
            old = None
        if old and new:
            draft = self._source(files, part, old) if old == new else self._move(files, part, old, new)
            if patch.new_mode and patch.new_mode != patch.old_mode:
                _set_mode(files, draft, patch.new_mode)
            return draft
        if new:
            self._create(files, patch, new)
        elif old:
            self._delete(files, part, old)
        return None

    def _create(self, files: PatchedFiles, patch: FilePatch, name: FileName) -> None:
        plan, there = files.plan, files.at(name)
        if is_shown_as_cells(name.name, files.encoding):
            plan.text(name, files.encoding, may_be_new=True, any_bytes=True)
        if any(hunk.old for hunk in patch.hunks):
            raise MismatchError(say("patch.new_with_old", file=name.name))
        text = "".join(line.text + line.ending for hunk in patch.hunks for line in hunk.lines)
        present = there and files.content(there)
        # Add File keeps the BOM, the CRLF and the mode of a file that it overwrites.
        style = present if present and patch.format != "diff" else Content(document_of(None), None)
        model = in_encoding(style.document, files.encoding)
        blank = Draft(plan.session, name, model)
        data = fit_file(model, plan.content_for(blank, text, replaces_all=True))
        is_verified = bool(matching_blob(data, patch.new_blob))
        if is_null(patch.old_blob) and not is_verified:
            raise MismatchError(say("patch.other_result", file=name.name))
        if present and present.document.data == data and name.path not in self._leaving:
            if patch.format == "diff":
                raise MismatchError(say("patch.applied", file=name.name))
            plan.session.warn(say("patch.applied", file=name.name))
        self._make_way(files, patch, name)
        files.write(name, data, files.mode_for(patch.new_mode, style.mode), files.encoding)
        if not is_verified:
            plan.refuse_slips(blank, Piece(Span(0, model.total), b""), text)

    def _delete(self, files: PatchedFiles, part: ResolvedPatch, name: FileName) -> None:
        patch = part.patch
        content, draft = self._take_displaced(name), None
        if content is None:
            draft = self._source(files, part, name)
            content = files.content(draft)
        _check_deleted(files, patch, name, content.document)
        if draft:
            files.remove(draft)
            _prune(patch, draft)

    def _move(self, files: PatchedFiles, part: ResolvedPatch, old: FileName, new: FileName) -> Draft:
        """Rename or copy a file, and give the draft that then holds it."""
        plan, patch = files.plan, part.patch
        refuse_change_of_case(plan, old, new)
        origin, destination = (plan.entry(name, may_be_new=True) for name in (old, new))
        # A mended hunk comes under its header again, whose rename or copy was kept.
        if old.path not in files.planned and origin.new_name and origin.new_name.path == new.path:
            return origin
        if new.path not in files.planned and patch.is_copy and destination.has(Write):
            return destination
        if old.path == new.path:
            return self._source(files, part, old)
        content = self._originals.get(old.path) if patch.is_copy else self._take_displaced(old)
        if content or patch.is_copy:
            document, mode = content or files.content(self._source(files, part, old))
            self._make_way(files, patch, new)
            return files.write(new, document.stored.data, mode)
        draft = self._source(files, part, old)
        self._make_way(files, patch, new)
        holder = files.rename(draft, new)
        _prune(patch, draft)
        return holder

    def _source(self, files: PatchedFiles, part: ResolvedPatch, name: FileName) -> Draft:
        """Give the draft of the file that a part starts from, or say why there is none."""
        if draft := files.at(name):
            return draft
        if part.new and part.new.path != name.path and files.at(part.new):
            raise NotFoundError(say("patch.renamed", file=name.name, to=part.new.name))
        if files.plan.entry(name, may_be_new=True).document.exists:
            raise ConflictError(say("patch.gone", file=name.name))
        missing = files.plan.session.files.missing(name)
        if part.new is None:
            missing.message += " " + say("patch.perhaps_applied")
        raise missing

    def _make_way(self, files: PatchedFiles, patch: FilePatch, name: FileName) -> None:
        """Decide whether a file may take a name. This is the one place where a patch overwrites."""
        there = files.at(name)
        if there is None:
            # To delete a file and add it again is to rewrite it, from what the caller last saw.
            deleted = files.plan.entry(name, may_be_new=True)
            if patch.format != "diff" and deleted.has(Remove):
                files.plan.check_rewrite(deleted)
            return
        if patch.format != "diff":
            if not files.is_written(there):
                files.plan.check_overwrite(there)
            files.plan.session.warn(say("patch.overwrote", file=name.name))
        elif name.path in self._leaving and name.path not in self._displaced:
            self._displaced[name.path] = files.content(there)
        else:
            raise ConflictError(say("rename.exists", file=name.name))

    def _take_displaced(self, name: FileName) -> Content | None:
        self._leaving.discard(name.path)
        return self._displaced.pop(name.path, None)


def _check_deleted(files: PatchedFiles, patch: FilePatch, name: FileName, document: Document) -> None:
    """Refuse to delete a file that holds anything else than the patch expects."""
    if patch.hunks:
        text = in_encoding(document, files.encoding)
        if is_shown_as_cells(name.name, files.encoding):
            text = as_text(document.stored, name.name, files.encoding)
        found = [line.removeprefix(_BOM) for line in split_lines(text.codec.decode(text.data))]
        wanted = [line.removeprefix(_BOM) for hunk in patch.hunks for line in hunk.old]
        if any(hunk.new for hunk in patch.hunks):
            raise MismatchError(say("patch.deleted_with_new", file=name.name))
        if cause := difference(_trimmed(wanted), _trimmed(found), 0, say("patch.sender")):
            raise MismatchError(say("patch.not_whole", file=name.name, cause=cause))
        if wanted != found:
            files.plan.session.warn(say("patch.loose", file=name.name))
    elif patch.old_blob.strip("0") and not matching_blob(document.data, patch.old_blob):
        raise MismatchError(say("patch.other_content", file=name.name))


def _set_mode(files: PatchedFiles, draft: Draft, git_mode: int) -> None:
    present = files.mode(draft)
    if (git_mode == LINK_MODE) != (present == LINK_MODE):
        raise InvalidError(say("patch.link_mode", file=draft.file.name))
    mode = files.mode_for(git_mode, present)
    if mode == present and not draft.actions:
        files.plan.session.warn(say("patch.applied", file=draft.file.name))
    if mode is not None:
        draft.add(SetMode(mode))


def _prune(patch: FilePatch, draft: Draft) -> None:
    """Remove emptied folders as git does, since a later diff may put a file where the folder was."""
    if patch.is_from_git and draft.document.exists:
        remove_emptied_folders(draft)


def _trimmed(lines: list[str]) -> list[str]:
    return [line.rstrip() for line in lines]
