"""Turns the edits that a caller sends into steps."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace as with_fields

from betools.errors import ArgumentError, EditError, InvalidError
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.plan.step import Operation, Refused, Step
from betools.plan.steps.by_number import EditByNumber
from betools.plan.steps.lines import Delete, Indent, Insert, Move, Replace
from betools.plan.steps.replace_all import ReplaceAll
from betools.plan.steps.whole_files import ChangeMode, CopyEntry, RemoveEntry, RenameEntry, WriteFile
from betools.requests import Edit, Op, UnreadableEdit
from betools.session.session import Session

OPERATIONS: dict[Op, type[Operation]] = {
    "edit": EditByNumber,
    "replace": Replace,
    "insert": Insert,
    "delete": Delete,
    "write": WriteFile,
    "move": Move,
    "indent": Indent,
    "rename": RenameEntry,
    "remove": RemoveEntry,
    "copy": CopyEntry,
    "chmod": ChangeMode,
    "replace-all": ReplaceAll,
}
if tuple(OPERATIONS) != get_args(Op):
    raise TypeError("each Op needs its row in OPERATIONS")

_OWN_FIELDS = sorted({name for operation in OPERATIONS.values() for name in operation.takes})


def steps_of(session: Session, edits: Iterable[Edit]) -> list[Step]:
    addresses = Addresses(session)
    steps: list[Step] = []
    for edit in edits:
        try:
            steps.append(_step_of(edit, addresses))
        except EditError as error:
            steps.append(Refused(error))
    return steps


def _step_of(edit: Edit, addresses: Addresses) -> Step:
    if isinstance(edit, UnreadableEdit):
        raise ArgumentError(edit.problem)
    operation = OPERATIONS[edit.op]
    for name in _OWN_FIELDS:
        # An empty value is filler, from a model that has to send every field.
        if getattr(edit, name) and name not in operation.takes:
            raise InvalidError(say("edit.foreign_argument", op=edit.op, name=name))
    for name in operation.needs:
        if getattr(edit, name) is None:
            raise ArgumentError(say("argument.missing", name=name))
    if edit.old == "" and "old" not in operation.takes:
        edit = with_fields(edit, old=None)
    return operation(edit, addresses)
