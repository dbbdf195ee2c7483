"""Saves the text of a call that failed, so that its author need not type it again."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from betools.calls.arguments import Arguments, is_too_deep
from betools.calls.parameters import Parameter, Shape, shape_of
from betools.calls.spelling import own_name
from betools.errors import ArgumentError, EditError
from betools.limits import CHIP_THRESHOLD_BYTES
from betools.messages import say
from betools.replies.rendering import json_bytes
from betools.requests import Edit, Role
from betools.session.session import Session
from betools.state.chips import Chip, Part

ANY_TOOL: Mapping[str, Parameter] = {
    **shape_of(Edit).fields,
    **dict.fromkeys(("edits", "files"), Parameter("", shape_of(list[Edit]), required=False, listed=False)),
}
"""For reading the arguments of a call to a tool that we do not have."""

_LINES = (Role.CONTENT, Role.WHOLE)
_SAVED = (*_LINES, Role.REPLACEMENT, Role.PATCH)
_SOUNDS_OLD = re.compile("old|search|find|match|pattern|before|orig|command|path|descr|explan|instr", re.I)


class _Text(NamedTuple):
    part: Part
    role: Role
    replaces_old: bool = False
    """It may then be a fragment of a line."""


def save_failed_call(
    session: Session,
    tool: str,
    parameters: Mapping[str, Parameter],
    arguments: Mapping[str, Any],
    error: EditError,
) -> None:
    """Adds the chip to the error, if the call was large enough to be worth one."""
    arguments = {name: value for name, value in arguments.items() if not is_too_deep(value)}
    # Measured with a space after each comma and colon, so that no way of spelling it comes out larger.
    if len(json_bytes(arguments)) + 2 * len(arguments) - 1 <= CHIP_THRESHOLD_BYTES and not error.kept:
        return
    texts: list[_Text] = []
    rest = _without_texts(parameters, arguments, texts)
    parts = [text.part for text in texts]
    chip = Chip(
        tool, error.code, time.time(), parts, json_bytes(rest).decode(), kept=error.kept, owner=session.owner
    )
    error.chip = session.store.save_chip(chip)
    if error.chip:
        error.message += "\n" + " ".join(_advice(session, error.chip, chip, texts))


def saved_as(session: Session, chip_id: str, chip: Chip) -> str:
    """The sentences that name a chip of whole lines and say how to use it."""
    return " ".join(_advice(session, chip_id, chip, [_Text(part, Role.CONTENT) for part in chip.parts]))


def _advice(session: Session, chip_id: str, chip: Chip, texts: list[_Text]) -> Iterator[str]:
    is_mendable = bool(chip.kept) and session.serves("batch")
    is_insertable = any(text.role in _LINES and text.part.data for text in texts) and session.serves(
        "insert-chip"
    )
    if is_mendable:
        yield say("chip.saved_good_edits", chip=chip_id)
    if not is_insertable and not is_mendable:
        yield say("chip.saved_call", chip=chip_id)
    if is_insertable:
        yield say("chip.saved" if len(texts) == 1 else "chip.saved_parts", chip=chip_id, count=len(texts))
        if any(text.replaces_old for text in texts):
            yield say("chip.use_with_old")
        else:
            yield say("chip.use")
    if not chip.complete:
        yield say("chip.incomplete", chip=chip_id)


def _without_texts(
    parameters: Mapping[str, Parameter], arguments: Mapping[str, Any], texts: list[_Text]
) -> dict[str, Any]:
    """Moves the arguments' new text to `texts`, and returns the rest."""
    rest = {own_name(name, parameters): value for name, value in arguments.items()}
    file = next((value for name in ("file", "path") if isinstance(value := rest.get(name), str)), "")
    roles = {name: each.shape.role for name, each in parameters.items() if each.shape.role in _SAVED}
    count = len(texts)
    for name, parameter in parameters.items():
        if parameter.shape.items and name in rest:
            rest[name] = _list_without_texts(parameter.shape, rest[name], file, texts)
    if roles and len(texts) == count:
        sent = [name for name in roles if isinstance(rest.get(name), str)] or _misspelt(parameters, rest)
        for name in sent:
            role = roles.get(name) or next(iter(roles.values())) or Role.CONTENT
            texts.append(_Text(Part.of(file, rest.pop(name)), role, replaces_old=bool(rest.get("old"))))
    return rest


def _list_without_texts(shape: Shape, value: Any, file: str, texts: list[_Text]) -> Any:
    with suppress(ArgumentError):
        value = Arguments("").structured("edits", shape, value)
    if not isinstance(value, list | tuple):
        return value
    item, rest = shape.items[0], []
    for entry in value:
        if isinstance(entry, dict):
            entry = _without_texts(item.fields or ANY_TOOL, entry, texts)
        elif item.items and isinstance(entry, list | tuple) and len(entry) == len(item.items):
            *place, text = entry
            if item.items[-1].role in _LINES and isinstance(text, str):
                texts.append(_Text(Part.of(":".join(map(str, [file, *place])), text), Role.CONTENT))
                entry = place
        rest.append(entry)
    return rest


def _misspelt(parameters: Mapping[str, Parameter], arguments: Mapping[str, Any]) -> list[str]:
    """The call may have failed for the name of its content, which is then the longest unknown text."""
    unknown = [
        name
        for name, value in arguments.items()
        if isinstance(value, str) and name not in parameters and not _SOUNDS_OLD.search(name)
    ]
    return sorted(unknown, key=lambda name: len(arguments[name]))[-1:]
