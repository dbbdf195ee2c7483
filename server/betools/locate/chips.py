"""Finds the chip, and the part of it, that a caller names."""

import os
import re
from typing import NamedTuple

from betools.errors import EditError, InvalidError, NotFoundError, SuspectError
from betools.messages import say
from betools.session.session import Session
from betools.state.chips import Chip, Part

_PREVIEW_CHARACTERS = 80
CHIP_NAME = re.compile(r"chip://\w+(?:/[0-9]{1,9})?(?:\r?\n)?", re.ASCII)


class SavedText(str):
    """Content that the caller did not type, but named as `chip://ID` or took from a file."""

    part: Part
    is_beyond_doubt: bool

    def __new__(cls, text: str, part: Part, is_beyond_doubt: bool = True) -> "SavedText":
        saved = super().__new__(cls, text)
        saved.part, saved.is_beyond_doubt = part, is_beyond_doubt
        return saved


class NamedChip(NamedTuple):
    id: str
    chip: Chip
    number: int | None
    """The part that was named, counted from 1."""

    def part(self) -> Part:
        chip = self.chip
        if not chip.parts:
            raise InvalidError(say("chip.no_content", chip=self.id, arguments=chip.arguments[:2000]))
        number = 1 if self.number is None and len(chip.parts) == 1 else self.number or 0
        if not 1 <= number <= len(chip.parts):
            rows = [f"{self.heading(n)}\t{preview_of(part.text)}" for n, part in enumerate(chip.parts, 1)]
            raise InvalidError(say("chip.which_part", chip=self.id, parts="\n".join(rows)))
        return chip.parts[number - 1]

    def text(self) -> SavedText:
        """Give the text as content. If its call failed for another reason than a doubt, it is unexamined."""
        part = self.part()
        return SavedText(part.text, part, self.chip.reason in (SuspectError.code, "deleted"))

    def heading(self, number: int) -> str:
        return f"chip://{self.id}/{number}\t{self.chip.parts[number - 1].file}"


def find_chip(session: Session, source: str) -> NamedChip:
    found = re.fullmatch(
        r"(?:chip://(\w+)|([0-9a-f]{6}))(?:/([0-9]{1,9}))?", source.strip().lower(), re.ASCII
    )
    if not found:
        raise InvalidError(say("chip.bad_source", value=source))
    chip_id = found[1] or found[2]
    chip = session.store.chips.find(chip_id)
    if chip is None or not is_visible(session, chip):
        raise NotFoundError(say("chip.missing", chip=chip_id))
    if not chip.complete:
        session.warn(say("chip.incomplete", chip=chip_id))
    return NamedChip(chip_id, chip, int(found[3]) if found[3] else None)


def meant_by(session: Session, content: str) -> str:
    """Give a chip's text for content that is exactly its name, and any other content as it is."""
    return find_chip(session, content).text() if CHIP_NAME.fullmatch(content) else content


def is_insisted(content: str) -> bool:
    """Tell whether content is to be written however odd it looks."""
    return isinstance(content, SavedText) and content.is_beyond_doubt


def is_visible(session: Session, chip: Chip) -> bool:
    """Tell whether the caller may read the chip's files. Callers with other roots share the chips."""
    try:
        for path in chip.paths:
            session.fs.resolve_entry(os.fsdecode(path))
    except (EditError, OSError):
        return False
    return True


def preview_of(text: str) -> str:
    words = " ".join(text[: 10 * _PREVIEW_CHARACTERS].split())
    ending = "…" if len(words) > _PREVIEW_CHARACTERS else ""
    return words[:_PREVIEW_CHARACTERS].encode(errors="replace").decode() + ending
