"""The good edits of a failed call: packed for its chip, and planned again when the call is mended."""

import os
from collections import defaultdict

import msgspec

from betools.errors import EditError, InvalidError, StaleError, SuspectError
from betools.locate.addresses import Address
from betools.locate.chips import find_chip
from betools.messages import say
from betools.plan.actions import (
    Action,
    Copy,
    Put,
    Remove,
    RemoveEmptiedFolders,
    Rename,
    SetExecutable,
    SetMode,
)
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.step import Refused, Step
from betools.session.files import FileName
from betools.session.session import Session
from betools.state.chips import Part
from betools.text.content import Piece
from betools.text.document import Span

_FOR_ANY_CONTENT = Rename | Copy | SetMode | SetExecutable | RemoveEmptiedFolders


class _File(msgspec.Struct, frozen=True):
    """A file as it was when the call failed, and what one step did to it."""

    name: bytes
    path: bytes
    may_be_link: bool
    encoding: str | None
    digest: bytes
    view: str | None
    actions: list[Action]


class _Kept(msgspec.Struct, frozen=True):
    index: int
    files: list[_File]
    deleted: list[Part]
    is_suspect: bool = False
    """Such a step is made only if the caller insists, by sending the chip and nothing else."""


class _Call(msgspec.Struct, frozen=True):
    count: int
    steps: list[_Kept]


def pack(plan: Plan) -> bytes:
    """Encode the good edits for a chip, or give nothing if there are none. The caller holds the locks."""
    files: dict[int, list[_File]] = defaultdict(list)
    for draft in plan.drafts.values():
        actions: dict[int, list[Action]] = defaultdict(list)
        for step, action in draft.actions:
            if step not in plan.errors or isinstance(plan.errors[step], SuspectError):
                actions[step].append(action)
        has_lines = bool(actions) and draft.has(Put) and draft.document.exists
        view = plan.session.view_of(draft.source, []) if has_lines else None
        name, path, may_be_link = draft.file
        facts = os.fsencode(name), os.fsencode(path), may_be_link, draft.encoding, draft.document.digest, view
        for step, own in actions.items():
            files[step].append(_File(*facts, own))
    deleted: dict[int, list[Part]] = defaultdict(list)
    for step, part in plan.deleted:
        deleted[step].append(part)
    steps = [_Kept(step, files[step], deleted[step], step in plan.errors) for step in sorted(files)]
    return msgspec.msgpack.encode(_Call(len(plan.steps), steps)) if steps else b""


def with_kept(session: Session, source: str, given: list[Step]) -> tuple[list[Step], list[int]]:
    """Add a failed call's good steps to those given. Give too the number that each has in a refusal."""
    found = find_chip(session, source)
    if found.chip.kept:
        return _merge(session, found.chip.kept, given)
    if not given or found.chip.reason in ("deleted", "broken_json"):
        raise InvalidError(say("chip.nothing_kept", chip=found.id))
    session.warn(say("chip.nothing_kept", chip=found.id))
    return given, list(range(1, len(given) + 1))


def _merge(session: Session, packed: bytes, given: list[Step]) -> tuple[list[Step], list[int]]:
    """Put the steps in order, and number them for a refusal: those given first, then the kept ones.

    If as many are given as had failed, they take those places, since order matters to insertions.
    """
    call = msgspec.msgpack.decode(packed, type=_Call)
    kept = [each for each in call.steps if not (given and each.is_suspect)]
    places = sorted(set(range(call.count)) - {each.index for each in kept})
    if len(places) != len(given):
        places = list(range(call.count, call.count + len(given)))
    places += [each.index for each in kept]
    steps = [*given, *(_replayed(session, each) for each in kept)]
    order = sorted(range(len(steps)), key=places.__getitem__)
    return [steps[index] for index in order], [index + 1 for index in order]


def _replayed(session: Session, kept: _Kept) -> Step:
    step = _Replayed(kept)
    try:
        for file in step.files:
            # The chip may come from a caller with other roots.
            resolve = session.fs.resolve_entry if file.may_be_link else session.fs.resolve
            if resolve(file.path) != file.path:
                raise StaleError(say("kept.changed", file=file.name))
    except EditError as error:
        return Refused(error)
    return step


class _Replayed(Step):
    def __init__(self, kept: _Kept) -> None:
        self._kept = kept
        actions = [action for each in kept.files for action in each.actions]
        destinations = [action.to for action in actions if isinstance(action, Rename | Copy)]
        self.files = [*map(_name_of, kept.files), *destinations]

    def plan(self, plan: Plan) -> None:
        for file in self._kept.files:
            # A folder has no digest, and is the only thing without one that these actions take.
            is_folder = not file.digest and any(
                isinstance(each, Rename | Remove | Copy) for each in file.actions
            )
            if is_folder and plan.session.fs.kind_at(os.fsdecode(file.path)) != "folder":
                raise StaleError(say("kept.changed", file=_name_of(file).name))
            draft = plan.entry(_name_of(file), may_be_new=not file.digest, may_be_folder=is_folder)
            for action in file.actions:
                if isinstance(action, Put):
                    draft.read_as(file.encoding)
                if isinstance(action, Rename | Copy):
                    plan.destination(action.to)
                if draft.document.digest == file.digest or isinstance(action, _FOR_ANY_CONTENT):
                    draft.add(action)
                elif isinstance(action, Put) and file.view:
                    draft.put(_followed(draft, action.piece, file.view))
                else:
                    raise StaleError(say("kept.changed", file=draft.file.name))
        for part in self._kept.deleted:
            plan.save_deleted(part)


def _followed(draft: Draft, piece: Piece, view: str) -> Piece:
    start, end = piece.span
    if start == end:
        span = draft.locator.gap_after(Address(draft.file, (start, start)), view)
    else:
        span = draft.locator.lines(Address(draft.file, (start + 1, end)), view)
    # The piece is in bytes, so the lines must still end as they did.
    viewed = draft.locator.open_view(view).document
    above = 1 if start == end and start else 0
    then, now = Span(start - above, end), Span(span.start - above, span.end)
    if viewed and viewed.whole_lines(then) != draft.document.whole_lines(now):
        raise StaleError(say("kept.changed", file=draft.file.name))
    return piece._replace(span=span, origin=None)


def _name_of(file: _File) -> FileName:
    return FileName(os.fsdecode(file.name), os.fsdecode(file.path), file.may_be_link)
