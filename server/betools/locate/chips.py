"""Finds the chip, and the part of it, that a caller names."""

import re
from typing import NamedTuple

from betools.errors import InvalidError, NotFoundError
from betools.messages import say
from betools.session.session import Session
from betools.state.chips import Chip, Part

_PREVIEW_CHARACTERS = 80


class NamedChip(NamedTuple):
    id: str
    chip: Chip
    number: int | None
    """Of a part, from 1."""

    def part(self) -> Part:
        chip = self.chip
        if not chip.parts:
            raise InvalidError(say("chip.no_content", chip=self.id, arguments=chip.arguments[:2000]))
        number = 1 if self.number is None and len(chip.parts) == 1 else self.number or 0
        if not 1 <= number <= len(chip.parts):
            rows = [f"{self.heading(n)}\t{preview_of(part.text)}" for n, part in enumerate(chip.parts, 1)]
            raise InvalidError(say("chip.which_part", chip=self.id, parts="\n".join(rows)))
        return chip.parts[number - 1]

    def heading(self, number: int) -> str:
        return f"chip://{self.id}/{number}\t{self.chip.parts[number - 1].file}"


def find_chip(session: Session, source: str) -> NamedChip:
    found = re.fullmatch(
        r"(?:chip://(\w+)|([0-9a-f]{6}))(?:/([0-9]{1,9}))?", source.strip().lower(), re.ASCII
    )
    if not found:
        raise InvalidError(say("chip.bad_source", value=source))
    chip_id = found[1] or found[2]
    chip = next(filter(None, (store.find(chip_id) for store in session.store.chip_stores())), None)
    if chip is None:
        raise NotFoundError(say("chip.missing", chip=chip_id))
    if not chip.complete:
        session.warn(say("chip.incomplete", chip=chip_id))
    return NamedChip(chip_id, chip, int(found[3]) if found[3] else None)


def preview_of(text: str) -> str:
    words = " ".join(text[: 10 * _PREVIEW_CHARACTERS].split())
    ending = "…" if len(words) > _PREVIEW_CHARACTERS else ""
    return words[:_PREVIEW_CHARACTERS].encode(errors="replace").decode() + ending
