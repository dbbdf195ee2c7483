"""Makes the steps of a patch: one for each hunk, so that each fails or is kept by itself."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial

from betools.errors import (
    AmbiguousError,
    BinaryFileError,
    EditError,
    InvalidError,
    NotFoundError,
    OutsideRootError,
)
from betools.fs.base import LINK_MODE
from betools.fs.repositories import checkout_of
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.patches.model import FilePatch
from betools.patches.parsing import parse_patch
from betools.patches.placing import Missed, Placed
from betools.plan.plan import Plan
from betools.plan.step import Refused, Step
from betools.plan.steps.patch_misses import refusal
from betools.plan.steps.patch_revisions import ResolvedPatch, Revision
from betools.plan.steps.patched_files import PatchedFiles
from betools.plan.steps.patched_text import PatchedText
from betools.session.file_names import insisting, slip_in
from betools.session.files import FileName, is_shown_as_cells
from betools.session.session import Session
from betools.text.codec import RAW
from betools.text.line_search import LineSearch

_SUBMODULE_MODE = 0o160000
_JSON_LINE = re.compile(r"""\ufeff?\s*+(?:["{}\[\]]|(?:-?[0-9][-+.0-9e]*|true|false|null),?\s*$|$)""")


def patch_steps(session: Session, text: str, encoding: str | None) -> tuple[list[Step], list[int]]:
    """Give the steps in their order, and the number of each in a refusal, where the hunks count first."""
    names = _Names(session)
    patches = parse_patch(text, cache(names.exists))
    if any(_is_of_json(session, names, patch, encoding) for patch in patches):
        encoding = RAW
    files = cache(partial(PatchedFiles, encoding=encoding))
    revisions: dict[int, Revision] = defaultdict(Revision)
    steps: list[Step] = []
    headers = set()
    for patch in patches:
        try:
            part = ResolvedPatch(patch, *names.of(patch))
        except EditError as error:
            steps += [Refused(names.explained(error, patch))] * max(1, len(patch.hunks))
            continue
        revisions[patch.revision].add(part)
        run = _PartRun(files, revisions[patch.revision], part, names)
        edits_lines = part.old and part.new and patch.hunks
        if edits_lines and (part.old != part.new or patch.old_mode != patch.new_mode):
            # A rename or a mode has a step of its own, so that it is kept even if every hunk fails.
            headers.add(len(steps))
            steps.append(_PatchStep(run, None))
        steps += [_PatchStep(run, hunk) for hunk in (range(len(patch.hunks)) if edits_lines else [None])]
    numbers = [0] * len(steps)
    for number, index in enumerate(sorted(range(len(steps)), key=headers.__contains__), 1):
        numbers[index] = number
    return steps, numbers


def _is_of_json(session: Session, names: "_Names", patch: FilePatch, encoding: str | None) -> bool:
    """Tell whether a part is a diff of a notebook's JSON, as git's are, and not of its cells."""
    both = filter(None, (patch.old_name, patch.new_name))
    if patch.format != "diff" or not any(is_shown_as_cells(name, encoding) for name in both):
        return False
    if patch.is_from_git or not patch.old_name:
        return patch.is_from_git
    if not all(_JSON_LINE.match(line.text) for hunk in patch.hunks for line in hunk.lines):
        return False
    # Code can look like JSON too, so the file has to tell.
    try:
        listing = session.files.open(next(filter(None, names.of(patch))), encoding).document
    except EditError:
        return False
    fits_cells, fits_json = (
        all(not hunk.old or any(True for _ in search.places(hunk.old, str.rstrip)) for hunk in patch.hunks)
        for search in map(LineSearch, (listing, listing.stored))
    )
    if listing.form and fits_cells and fits_json:
        raise AmbiguousError(say("patch.cells_or_json", file=patch.old_name))
    return not fits_cells


class _Names:
    """Turns the names in a patch into files."""

    def __init__(self, session: Session) -> None:
        self._fs, self._resolve = session.fs, cache(Addresses(session).whole)
        self._entries: set[str | None] = set()
        """The names that have meant a symlink itself, if they are one. Later parts mean the same by them."""

    def exists(self, name: str) -> bool:
        with suppress(EditError, OSError, ValueError):
            return self._fs.exists(self._fs.resolve_entry(name))
        return False

    def of(self, patch: FilePatch) -> Iterator[FileName | None]:
        """Resolve the old name and the new. An edit goes through a symlink, and all else means the link."""
        modes = (patch.old_mode, patch.new_mode)
        if _SUBMODULE_MODE in modes:
            raise InvalidError(say("patch.submodule", file=patch.new_name or patch.old_name))
        if patch.is_binary and patch.new_name:
            raise BinaryFileError(say("patch.binary", file=patch.new_name))
        is_edit = patch.old_name == patch.new_name and LINK_MODE not in modes
        if not is_edit and (patch.old_name or patch.new_mode):
            self._entries |= {patch.old_name, patch.new_name}
        for name in (patch.old_name, patch.new_name):
            follows_link = name not in self._entries
            if name and patch.has_git_header and self._top:
                from_base = os.path.relpath(os.path.join(self._top, name), self._fs.resolve("."))
                name = from_base.replace(os.sep, "/")
            if name and patch.is_from_git and (slip_in(name, "") or name.startswith("~/")):
                name = f"./{name}" if name.startswith("~/") else insisting(name)
            yield None if name is None else self._resolve(name, follows_link=follows_link)

    def explained(self, error: EditError, patch: FilePatch) -> EditError:
        if isinstance(error, NotFoundError | OutsideRootError) and patch.has_git_header and self._top:
            error.message += " " + say("patch.from_top", top=self._top)
        return error

    @cached_property
    def _top(self) -> str:
        """Find the top of the repository, where git's names start. Empty if ours start there too."""
        with suppress(EditError):
            base = self._fs.resolve(".")
            checkout = checkout_of(self._fs, base)
            return checkout.top if checkout and checkout.top != base else ""
        return ""


class _PartRun:
    """What the steps of one part share."""

    def __init__(
        self, files: Callable[[Plan], PatchedFiles], revision: Revision, part: ResolvedPatch, names: _Names
    ) -> None:
        self.files, self._revision, self.part, self._names = files, revision, part, names
        self._has_begun = False
        self._error: EditError | None = None
        self._text: PatchedText | None = None
        self._places: list[Placed | Missed] = []

    def plan(self, plan: Plan, index: int | None) -> None:
        """Plan one hunk. The first step to run also plans what the part does to the file as a whole."""
        files, patch = self.files(plan), self.part.patch
        if not self._has_begun:
            self._has_begun = True
            try:
                if (draft := self._revision.begin(files, self.part)) and patch.hunks:
                    self._text = files.text(draft)
                    self._places = self._text.place(patch)
            except EditError as error:
                self._error = self._names.explained(error, patch)
        if self._error:
            raise self._error
        if self._text and index is not None:
            outcome = self._places[index]
            if isinstance(outcome, Missed):
                raise refusal(self._text, patch.hunks[index], outcome)
            self._text.put(patch, outcome)


class _PatchStep(Step):
    def __init__(self, run: _PartRun, hunk: int | None) -> None:
        self._run, self._hunk = run, hunk
        self.files = [file for file in (run.part.old, run.part.new) if file]

    def plan(self, plan: Plan) -> None:
        self._run.plan(plan, self._hunk)

    def finish(self, plan: Plan) -> None:
        self._run.files(plan).finish()
