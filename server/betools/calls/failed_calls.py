"""Saves the text of a call that failed, so that its author need not type it again."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace as with_fields

from betools.calls.arguments import Arguments, is_too_deep
from betools.calls.parameters import Parameter, Shape, shape_of
from betools.calls.spelling import NEW_TEXT, own_name
from betools.errors import ArgumentError, EditError, SuspectError
from betools.limits import CHIP_THRESHOLD_BYTES
from betools.locate.addresses import Addresses
from betools.locate.chips import CHIP_NAME, SavedText, find_chip, meant_by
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
_SOUNDS_OLD = re.compile("old|search|find|match|pattern|before|orig|command|path|descr|explan|instr", re.I)


class _Text(NamedTuple):
    file: str
    text: str
    role: Role


def save_failed_call(
    session: Session,
    tool: str,
    parameters: Mapping[str, Parameter],
    arguments: Mapping[str, Any],
    error: EditError,
) -> None:
    """Add a chip to the error, if the call was large enough to be worth one or its author may insist."""
    arguments = {name: value for name, value in arguments.items() if not is_too_deep(value)}
    is_suspect = SuspectError.code in (error.code, *(each.code for each in error.failures))
    # Measured with a space after each comma and colon, so that no way of spelling it comes out larger.
    is_small = len(json_bytes(arguments)) + 2 * len(arguments) - 1 <= CHIP_THRESHOLD_BYTES
    if is_small and not error.kept and not is_suspect:
        return
    texts: list[_Text] = []
    rest = json_bytes(_without_texts(parameters, arguments, texts)).decode()
    if texts and not error.kept and all(_names_no_text(session, text) for text in texts):
        return
    parts = [_part_of(session, text) for text in texts]
    paths = sorted(set(map(os.fsencode, [*error.paths, *_paths_of(session, texts)])))
    reason = SuspectError.code if is_suspect else error.code
    chip = Chip(tool, reason, time.time(), parts, rest, kept=error.kept, owner=session.owner, paths=paths)
    error.chip = session.store.save_chip(chip)
    if error.chip:
        is_patch = any(text.role is Role.PATCH for text in texts)
        # To insist on a patch would leave out its hunks that do not fit, so those are mended first.
        if is_patch and any(each.code != SuspectError.code for each in error.failures):
            is_suspect = False
        error.message += "\n" + " ".join(
            _advice(session, error.chip, chip, is_suspect=is_suspect, is_patch=is_patch)
        )


def saved_as(session: Session, chip_id: str, chip: Chip) -> str:
    """Give the sentences that name a chip and say how to use it."""
    return " ".join(_advice(session, chip_id, chip, is_suspect=False, is_patch=False))


def _advice(session: Session, chip_id: str, chip: Chip, *, is_suspect: bool, is_patch: bool) -> Iterator[str]:
    count = len(chip.parts)
    has_text = any(part.data for part in chip.parts)
    mending_tool = "patch" if is_patch else "batch"
    is_mendable = bool(chip.kept) and session.serves(mending_tool)
    if is_suspect and is_patch:
        yield say("chip.insist_patch", chip=chip_id)
    elif is_suspect:
        yield say("chip.insist" if count == 1 else "chip.insist_parts", chip=chip_id, count=count)
    elif has_text and not (is_patch and is_mendable):
        yield say("chip.saved" if count == 1 else "chip.saved_parts", chip=chip_id, count=count)
    elif not is_mendable:
        yield say("chip.saved_call", chip=chip_id)
    if is_mendable and (count > 1 or is_patch or not is_suspect):
        yield say("chip.saved_good_edits", chip=chip_id, tool=mending_tool)
    if not chip.complete:
        yield say("chip.incomplete", chip=chip_id)


def _part_of(session: Session, text: _Text) -> Part:
    """Make a text a chip's part. If it names a chip, take that chip's text, so that names never nest."""
    with suppress(EditError):
        if isinstance(meant := meant_by(session, text.text), SavedText):
            return with_fields(meant.part, file=Part.of(text.file, "").file)
    return Part.of(text.file, text.text)


def _paths_of(session: Session, texts: list[_Text]) -> Iterator[str]:
    """Give the files that the texts came from or were meant for.

    A destination that is out of reach must not hide the chip.
    """
    addresses = Addresses(session)
    for file in {text.file for text in texts if text.file}:
        with suppress(EditError, OSError):
            yield addresses.parse(file).file.path
    for name in {text.text for text in texts if CHIP_NAME.fullmatch(text.text)}:
        with suppress(EditError):
            yield from map(os.fsdecode, find_chip(session, name).chip.paths)


def _names_no_text(session: Session, text: _Text) -> bool:
    """Tell whether a text is only the name of a chip, or of a part, that is not there."""
    try:
        meant_by(session, text.text)
    except EditError:
        return True
    return False


def _without_texts(
    parameters: Mapping[str, Parameter], arguments: Mapping[str, Any], texts: list[_Text]
) -> dict[str, Any]:
    """Move the arguments' new text to `texts`, and return the rest."""
    rest = {own_name(name, parameters): value for name, value in arguments.items()}
    file = next((value for name in ("file", "path") if isinstance(value := rest.get(name), str)), "")
    roles = {name: each.shape.role for name, each in parameters.items() if each.shape.role in NEW_TEXT}
    count = len(texts)
    for name, parameter in parameters.items():
        if parameter.shape.items and name in rest:
            rest[name] = _list_without_texts(parameter.shape, rest[name], file, texts)
    if roles and len(texts) == count:
        sent = [name for name in roles if isinstance(rest.get(name), str)] or _misspelt(parameters, rest)
        for name in sent:
            role = roles.get(name) or next(iter(roles.values())) or Role.CONTENT
            texts.append(_Text(file, rest.pop(name), role))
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
                address = ":".join([file, *(str(each).rstrip("$+") or "ALL" for each in place)])
                texts.append(_Text(address, text, Role.CONTENT))
                entry = place
        rest.append(entry)
    return rest


def _misspelt(parameters: Mapping[str, Parameter], arguments: Mapping[str, Any]) -> list[str]:
    """Find the content that was sent under a wrong name, which is taken to be the longest unknown text."""
    unknown = [
        name
        for name, value in arguments.items()
        if isinstance(value, str) and name not in parameters and not _SOUNDS_OLD.search(name)
    ]
    return sorted(unknown, key=lambda name: len(arguments[name]))[-1:]
