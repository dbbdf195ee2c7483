"""Makes the steps of a patch: one for each hunk, so that each fails or is kept by itself."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from betools.errors import BinaryFileError, EditError, InvalidError, NotFoundError, OutsideRootError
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
from betools.plan.steps.patch_parts import Commit, Part
from betools.plan.steps.patched_files import PatchedFiles
from betools.plan.steps.patched_text import PatchedText
from betools.session.file_names import insisting, slip_in
from betools.session.files import FileName
from betools.session.session import Session

_SUBMODULE_MODE = 0o160000


def patch_steps(session: Session, text: str, encoding: str | None) -> tuple[list[Step], list[int]]:
    """Give the steps in their order, and the number of each in a refusal, where the hunks count first."""
    patches = parse_patch(text, cache(partial(_exists, session)))
    addresses, top = Addresses(session), _top_of_repository(session)
    files = cache(partial(PatchedFiles, encoding=encoding))
    steps: list[Step] = []
    headers = set()
    for _, group in groupby(patches, key=lambda patch: patch.commit):
        commit = Commit()
        for patch in group:
            try:
                part = commit.add(Part(patch, *_names(addresses, patch, top)))
            except EditError as error:
                steps += [Refused(_with_top(error, patch, top))] * max(1, len(patch.hunks))
                continue
            run = _PartRun(files, commit, part, top)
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


class _PartRun:
    """What the steps of one part share."""

    def __init__(self, files: Callable[[Plan], PatchedFiles], commit: Commit, part: Part, top: str) -> None:
        self.files, self._commit, self.part, self._top = files, commit, part, top
        self._begun: PatchedText | EditError | None = None
        self._has_begun = False
        self._places: list[Placed | Missed] = []

    def plan(self, plan: Plan, index: int | None) -> None:
        """Plan one hunk. The first step to run also plans what the part does to the file as a whole."""
        files, patch = self.files(plan), self.part.patch
        if not self._has_begun:
            self._has_begun = True
            try:
                draft = self._commit.begin(files, self.part)
                self._begun = files.text(draft) if draft and patch.hunks else None
                self._places = self._begun.place(patch) if self._begun else []
            except EditError as error:
                self._begun = _with_top(error, patch, self._top)
        if isinstance(text := self._begun, EditError):
            raise text
        if text and index is not None:
            outcome = self._places[index]
            if isinstance(outcome, Missed):
                raise refusal(text, patch.hunks[index], outcome)
            text.put(patch, outcome)


class _PatchStep(Step):
    def __init__(self, run: _PartRun, hunk: int | None) -> None:
        self._run, self._hunk = run, hunk
        self.files = [file for file in (run.part.old, run.part.new) if file]

    def plan(self, plan: Plan) -> None:
        self._run.plan(plan, self._hunk)

    def finish(self, plan: Plan) -> None:
        self._run.files(plan).finish()


def _names(addresses: Addresses, patch: FilePatch, top: str) -> Iterator[FileName | None]:
    """Resolve the old name and the new. An edit goes through a symlink; all else means the link itself."""
    modes = (patch.old_mode, patch.new_mode)
    if _SUBMODULE_MODE in modes:
        raise InvalidError(say("patch.submodule", file=patch.new_name or patch.old_name))
    if patch.is_binary and patch.new_name:
        raise BinaryFileError(say("patch.binary", file=patch.new_name))
    is_edit = patch.old_name == patch.new_name and LINK_MODE not in modes
    follows_link = is_edit or (patch.old_name is None and patch.new_mode is None)
    for name in (patch.old_name, patch.new_name):
        if name and top and patch.has_git_header:
            name = os.path.relpath(os.path.join(top, name), addresses.session.fs.resolve(".")).replace(
                os.sep, "/"
            )
        if name and patch.is_from_git and (slip_in(name, "") or name.startswith("~/")):
            name = f"./{name}" if name.startswith("~/") else insisting(name)
        yield None if name is None else addresses.whole(name, follows_link=follows_link)


def _top_of_repository(session: Session) -> str:
    """Give the folder where git's names start, or an empty text if all names start there."""
    with suppress(EditError):
        base = session.fs.resolve(".")
        checkout = checkout_of(session.fs, base)
        return checkout.top if checkout and checkout.top != base else ""
    return ""


def _with_top(error: EditError, patch: FilePatch, top: str) -> EditError:
    if top and patch.has_git_header and isinstance(error, NotFoundError | OutsideRootError):
        error.message += " " + say("patch.from_top", top=top)
    return error


def _exists(session: Session, name: str) -> bool:
    with suppress(EditError, OSError, ValueError):
        return session.fs.exists(session.fs.resolve_entry(name))
    return False
