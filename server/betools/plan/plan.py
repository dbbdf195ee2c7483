"""Runs the steps of a call, and gathers either their drafts or all their failures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from betools.errors import ConflictError, EditError, InvalidError, SuspectError, os_errors
from betools.fs.base import LINK_MODE
from betools.locate.addresses import Address, Numbers
from betools.locate.chips import SavedText, is_insisted
from betools.locate.open_view import path_of, version_of
from betools.messages import say
from betools.plan.actions import Put, Write
from betools.plan.draft import Draft
from betools.plan.folders import Folders, folders_above
from betools.plan.hints import hints
from betools.plan.names import Names
from betools.plan.slips import slips_in
from betools.plan.step import Step
from betools.session.files import FileName, Source, document_of, is_nested
from betools.session.session import Session
from betools.state.chips import Part
from betools.text.content import Piece, trim_lines
from betools.text.document import CELLS, Document, Span


class Planning(NamedTuple):
    """How the steps of one call are to be read."""

    view: str | None = None
    """Serves the steps on its file that have none of their own."""
    trims: bool = False
    """Strips trailing white space from new lines."""
    insists: bool = False
    """Whether the whole call comes from a chip, so that nothing in it is doubted again."""
    checks_syntax: bool = True
    """False where the new content is what the files held before, so that there is nothing to report."""
    checks_imports: bool = True
    """False for a refactoring, which mends the imports itself and lists those that it left."""


class Plan:
    """Every number in its steps means the files as they were before the first step."""

    def __init__(self, session: Session, steps: Sequence[Step], planning: Planning) -> None:
        self.session, self.steps, self.planning = session, steps, planning
        self.drafts: dict[str, Draft] = {}
        self.errors: dict[int, EditError] = {}
        """By the index of the step."""
        self.deleted: list[tuple[int, Part]] = []
        self.step = 0
        self._paths = dict.fromkeys(file.path for step in steps for file in step.files)
        self._numbers: dict[str, list[Numbers]] = defaultdict(list)
        for address in (address for step in steps for address in step.addresses):
            if address.numbers:
                self._numbers[address.file.path].append(address.numbers)
        self.doubts: dict[int, SuspectError] = {}
        self._touched: dict[str, Draft] = {}
        self._destinations: set[str] = set()
        self.folders = Folders(session, self.drafts)
        version = version_of(session, planning.view) if planning.view else None
        # A view of none of these files is refused in the usual way, with the first one's present lines.
        viewed = path_of(version) if version else None
        self._view_path = viewed if viewed in self._paths else next(iter(self._paths), None)

    def run(self) -> None:
        for index, step in enumerate(self.steps):
            self.step, self._touched = index, {}
            try:
                step.plan(self)
            except EditError as error:
                self.errors[self.step] = error
                for draft in self._touched.values():
                    draft.drop([self.step])
        for step in self.steps:
            step.finish(self)
        names = Names(self.session, self.drafts, self._paths)
        for draft in [each for each in self.drafts.values() if each.actions]:
            for step_index, overlap in draft.overlaps().items():
                self.errors.setdefault(step_index, overlap)
            try:
                names.check(draft)
                self.folders.check(draft)
            except EditError as error:
                self.errors.setdefault(draft.actions[-1][0], error)
        # A doubted step has kept its actions, so that the caller can insist on it.
        self.errors = self.doubts | self.errors

    def text(
        self, file: FileName, encoding: str | None, *, may_be_new: bool = False, any_bytes: bool = False
    ) -> Draft:
        """Give the draft for editing a file's text."""
        draft = self.entry(file, may_be_new=may_be_new)
        draft.read_as(encoding, any_bytes=any_bytes)
        return draft

    def entry(self, file: FileName, *, may_be_new: bool = False, may_be_folder: bool = False) -> Draft:
        """Give the draft for a file as a whole, or for a link that `Addresses.entry` named.

        The draft for a folder has the document of a missing file.
        """
        is_folder = may_be_folder and self.session.fs.kind_at(file.path) == "folder"
        draft = self.drafts.get(file.path)
        if draft is None:
            document = document_of(None) if is_folder else self._read(file)
            draft = Draft(self.session, file, document, self._numbers[file.path])
            self.drafts[file.path] = draft
        if not draft.document.exists and not may_be_new and not is_folder:
            if self._is_made_here(draft):
                raise ConflictError(say("edit.not_yet", file=file.name))
            raise self.session.files.missing(file)
        draft.step = self.step
        self._touched[file.path] = draft
        return draft

    def destination(self, file: FileName) -> Draft:
        """Give the draft for the name that something is renamed or copied to."""
        self._destinations.add(file.path)
        try:
            return self.entry(file, may_be_new=True)
        except InvalidError as error:
            if isinstance(error.__cause__, IsADirectoryError):
                raise ConflictError(say("rename.onto_folder", file=file.name)) from None
            raise

    def view_for(self, file: FileName, own: str | None) -> str | None:
        return own or (self.planning.view if file.path == self._view_path else None)

    def content_for(self, draft: Draft, content: str, *, replaces_all: bool = False) -> str:
        """Check the caller's new text against the file's encoding, and give it as it is to be written."""
        is_saved = isinstance(content, SavedText)
        draft.check_content(content, is_typed=not is_saved, replaces_all=replaces_all)
        if not (is_insisted(content) or replaces_all or content.isascii()) and draft.document.is_misread_utf8:
            self.doubt(say("suspect.mixing", file=draft.file.name, encoding=draft.document.codec.name))
        trim = trim_lines if self.planning.trims else str
        if isinstance(content, SavedText):
            return SavedText(
                trim(content.part.text_for(draft.document.codec)), content.part, content.is_beyond_doubt
            )
        return trim(content)

    def refuse_slips(self, draft: Draft, piece: Piece, content: str, *, is_function: bool = False) -> None:
        """Doubt new text that is probably not what its author meant, and warn of lesser oddities.

        `is_function` says that the text replaces a function that was named as the target.
        """
        is_doubted = self.doubt_slips(draft, piece.span, content, is_function=is_function)
        if content and not is_doubted and not is_insisted(content):
            for hint in hints(draft.file.name, draft.document, piece, content):
                self.session.warn(hint)

    def doubt_slips(self, draft: Draft, span: Span, content: str, *, is_function: bool = False) -> bool:
        """Doubt new text for these lines if it looks like a slip, and tell whether it does."""
        if not content or is_insisted(content):
            return False
        slip = next(slips_in(draft.file.name, draft.document, span, content, is_function=is_function), None)
        if slip:
            self.doubt(slip)
        return slip is not None

    def doubt(self, reason: str) -> None:
        """Refuse the present step as `suspect`, unless the caller insists."""
        if not self.planning.insists:
            self.doubts.setdefault(self.step, SuspectError(reason))

    def check_unchanged(self, draft: Draft, view: str) -> None:
        """Refuse if the file is not as the view had it. A notebook's view may be one of its cells."""
        version = version_of(self.session, view)
        if version and version.path == draft.file.path + CELLS and not draft.is_text:
            draft.read_as(None, any_bytes=True)
        draft.locator.lines(Address(draft.file, whole=True), view)

    def check_overwrite(self, draft: Draft) -> None:
        """Refuse to replace the whole content of a file, if the caller is a server that has not shown it."""
        sources = draft.source, Source(draft.file.path, draft.document.stored)
        may_overwrite = self.session.seen.may_overwrite
        if draft.document.total and not any(
            may_overwrite(each.key, each.document.digest) for each in sources
        ):
            raise draft.locator.stale.unseen_content()

    def check_rewrite(self, draft: Draft) -> None:
        """Refuse to replace a file that the call deletes, if it has changed since a server showed it."""
        if self.session.seen.has_missed_change(draft.source.key, draft.document.digest):
            self.check_overwrite(draft)

    def save_deleted(self, part: Part) -> None:
        self.deleted.append((self.step, part))

    def lines_above(self) -> int:
        """Count the lines above the first edit."""
        puts = (put for draft in self.drafts.values() for put in draft.of_kind(Put))
        return next((put.piece.span.start for put in puts), 0)

    def _read(self, file: FileName) -> Document:
        fs = self.session.fs
        with os_errors(file.name):
            if file.may_be_link and fs.mode(file.path) == LINK_MODE:
                return document_of(fs.read_link(file.path))
        try:
            return self.session.files.read(file)
        except InvalidError as error:
            # A file may take the place of a folder, or the reverse, if the call removes what is in its way.
            is_blocked = isinstance(error.__cause__, IsADirectoryError | NotADirectoryError)
            if is_blocked and any(is_nested(file.path, other) for other in self._paths):
                return document_of(None)
            raise

    def _is_made_here(self, draft: Draft) -> bool:
        path = draft.file.path
        return draft.has(Write) or not self._destinations.isdisjoint((path, *folders_above(path)))
