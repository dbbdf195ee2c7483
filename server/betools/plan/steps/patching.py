"""The steps of a patch: one for each hunk, so that each fails or is kept by itself."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from betools.errors import EditError, InvalidError
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.patches.model import LINK_MODE, SUBMODULE_MODE, FilePatch
from betools.patches.parsing import parse_patch
from betools.plan.plan import Plan
from betools.plan.step import Refused, Step
from betools.plan.steps.patched_files import PatchedFiles, Section
from betools.session.file_names import insisting, slip_in
from betools.session.files import FileName, is_nested
from betools.session.session import Session


def patch_steps(session: Session, text: str, encoding: str | None) -> list[Step]:
    """A file's part that has no hunks is one step. What else a part with hunks does comes after them all."""
    addresses = Addresses(session)
    parts = parse_patch(text, lambda name: _exists(session, name))
    sections: list[Section] = []
    files = PatchedFiles(sections, encoding)
    steps: list[Step] = []
    for part in parts:
        numbers = range(len(steps), len(steps) + max(1, len(part.hunks)))
        try:
            old, new = _names(addresses, part)
        except EditError as error:
            steps += [Refused(error) for _ in numbers]
        else:
            sections.append(Section(part, old, new, numbers, numbers[-1]))
            steps += [_Hunk(files, sections[-1], number) for number in numbers]
    for index, section in enumerate(sections):
        if section.patch.hunks and section.patch.does_more_than_edit:
            sections[index] = section._replace(own_step=len(steps))
            steps.append(_Hunk(files, section, len(steps)))
    return steps


def remove_emptied_folders(session: Session, steps: Sequence[Step]) -> None:
    """As git does after its own diffs, since a later one may put a file where the folder was."""
    fs, base = session.fs, session.fs.resolve(os.curdir)
    for path in {step.files[0].path for step in steps if isinstance(step, _Hunk) and step.is_git_removal}:
        with suppress(EditError, OSError), fs.lock([path]):
            while (path := os.path.dirname(path)).startswith(base) and is_nested(base, path):
                fs.remove_empty_folder(path)


class _Hunk(Step):
    def __init__(self, patched: PatchedFiles, section: Section, index: int) -> None:
        self._patched, self._index = patched, index
        self.files = [file for file in (section.old, section.new) if file]
        self.is_git_removal = section.patch.takes_file_away and section.patch.is_from_git

    def plan(self, plan: Plan) -> None:
        self._patched.plan_step(plan, self._index)


def _names(addresses: Addresses, part: FilePatch) -> Iterator[FileName | None]:
    """An edit goes through a symlink, as any edit does. Git's modes, a removal and a rename mean the link."""
    modes = (part.old_mode, part.new_mode)
    if SUBMODULE_MODE in modes:
        raise InvalidError(say("patch.submodule", file=part.new_name or part.old_name))
    is_edit = part.old_name == part.new_name and LINK_MODE not in modes
    follows_link = is_edit or (part.old_name is None and part.new_mode is None)
    for name in (part.old_name, part.new_name):
        if name and part.is_from_git and (slip_in(name, "") or name.startswith("~/")):
            name = f"./{name}" if name.startswith("~/") else insisting(name)
        yield None if name is None else addresses.whole(name, follows_link=follows_link)


def _exists(session: Session, name: str) -> bool:
    with suppress(EditError, OSError, ValueError):
        return session.fs.exists(session.fs.resolve_entry(name))
    return False
