"""Brackets, tags and unclosed quotes, in one form whatever found them."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">", "<!--": "-->", "<![CDATA[": "]]>"}
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
BRACKETS = "()[]{}"


class Role(Enum):
    OPEN = auto()
    CLOSE = auto()
    SELF_CLOSING = auto()
    VOID = auto()
    QUOTE = auto()
    """A quote that nothing closes."""
    DUPLICATE = auto()
    """A key that its mapping has already."""
    COMMENT = auto()
    """A comment in a format that has none."""


class Token(NamedTuple):
    start: int
    end: int
    name: str
    """The opening form, for a closer too: "(" or "<div>"."""
    role: Role

    @property
    def is_tag(self) -> bool:
        return self.name[0] == "<" and self.name[-1] == ">"

    @property
    def closer(self) -> str:
        if self.name.startswith("{#"):
            return "{/" + self.name[2:]
        return _CLOSER_OF.get(self.name) or "</" + self.name[1:]

    @property
    def symbol(self) -> str:
        return self.closer if self.role is Role.CLOSE else self.name

    @property
    def partner(self) -> str:
        return self.name if self.role is Role.CLOSE else self.closer

    def moved(self, distance: int) -> "Token":
        return Token(self.start + distance, self.end + distance, self.name, self.role)


def bracket(offset: int, character: str) -> Token:
    if character in _OPENER_OF:
        return Token(offset, offset + 1, _OPENER_OF[character], Role.CLOSE)
    return Token(offset, offset + 1, character, Role.OPEN)


def quote(offset: int, mark: str) -> Token:
    return Token(offset, offset + len(mark), mark, Role.QUOTE)


def residue(tokens: Iterable[Token]) -> tuple[tuple[str, Role], ...]:
    """List the tokens that are left once pairs cancel out.

    Two texts with the same residue can replace each other without unbalancing a file.
    """
    left: list[tuple[str, Role]] = []
    for _, _, name, role in tokens:
        if role is Role.CLOSE and left and left[-1] == (name, Role.OPEN):
            left.pop()
        elif role is not Role.SELF_CLOSING and role is not Role.VOID:
            left.append((name, role))
    return tuple(left)
