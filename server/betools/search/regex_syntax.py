"""Splits a regular expression into pieces, and spells its classes so that RE2 reads them as Python does.

RE2's own `\\w`, `\\d` and `\\s` know only ASCII. Most faults in an expression are left for RE2 to name.
"""

import re
from typing import Literal, NamedTuple

from betools.errors import InvalidError
from betools.messages import say

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)"
_SET_ITEM = rf"\[:\^?[a-z]+:\]|{_ESCAPE}"
_PIECE = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|(?P<boundary>\\[bB])"
    r"|(?P<anchor>\\[Az]|[$^])"
    r"|(?P<repeat>[*+?]|\{\d+(?:,\d*)?\})"
    r"|(?P<group>\(\?P?<\w+>|\(\?(?P<flags>[-imsU]*)[:)]|[()|])"
    rf"|(?P<set>\[\^?+\]?+(?:{_SET_ITEM}|[^\]\\])*+\])"
    rf"|{_ESCAPE}|.",
    re.DOTALL,
)
_SET_ITEMS = re.compile(f"{_SET_ITEM}|.", re.DOTALL)
_PLAIN = re.compile(r"\\([^\w])|([^\\.\[])", re.DOTALL)

_WORD = r"\pL\pN\pM_"
_SPACE = r"\x09-\x0d\x1c-\x20\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}"
_CLASS_IN_SET = {
    r"\w": _WORD,
    r"\d": r"\p{Nd}",
    r"\s": _SPACE,
    # A set cannot hold a negated one, so these list what the classes above leave.
    r"\W": r"\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC"
    r"\x{203f}\x{2040}\x{2054}\x{fe33}\x{fe34}\x{fe4d}-\x{fe4f}\x{ff3f}",
    r"\D": r"\P{Nd}",
    r"\S": r"\x00-\x08\x0e-\x1b\x21-\x84\x86-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}"
    r"\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{10ffff}",
}

Kind = Literal["character", "boundary", "anchor", "repeat", "group"]


class Piece(NamedTuple):
    kind: Kind
    """A "character" is anything that matches one: a letter, a dot, a class or a set."""
    typed: str
    flags: str
    """Those of `i` and `s` that are in force here."""
    depth: int
    """The number of groups around it."""

    @property
    def spelled(self) -> str:
        """The piece as RE2 is to read it."""
        if self.typed.startswith("["):
            return _spelled_set(self.typed)
        if self.typed in _CLASS_IN_SET:
            negation = "^" if self.typed.isupper() else ""
            return f"[{negation}{_CLASS_IN_SET[self.typed.lower()]}]"
        return _spelled_escape(self.typed)

    @property
    def literal(self) -> str:
        """The one character that the piece stands for, or nothing."""
        plain = _PLAIN.fullmatch(self.typed) if self.kind == "character" else None
        return plain[1] or plain[2] if plain else ""

    @property
    def names_newline(self) -> bool:
        """Only such a piece lets a match span lines, so that `\\s+$` and `[^,]*` stay within one."""
        if "s" in self.flags or self.typed in ("\n", "\\\n", r"\n"):
            return True
        if not self.typed.startswith("["):
            return False
        items = set(_SET_ITEMS.findall(self.typed[1:]))
        has_newline = bool(items & {"\n", r"\n"}) or items >= {r"\s", r"\S"}
        return has_newline and not self.typed.startswith("[^")


def pieces_of(expression: str, *, ignore_case: bool) -> list[Piece]:
    pieces = []
    scopes = [{"i"} if ignore_case else set()]
    for found in _PIECE.finditer(expression):
        typed, flags, depth = found[0], "".join(sorted(scopes[-1])), len(scopes) - 1
        if typed == "[":
            # RE2 would take the bracket of a class that is spelled out later as this set's end.
            raise InvalidError(say("search.bad_regex", reason="missing ]"))
        if found["quoted"] is not None:
            pieces += [Piece("character", quoted(each), flags, depth) for each in found["quoted"]]
            continue
        pieces.append(Piece(_kind_of(found), typed, flags, depth))
        if found["group"] and typed.startswith("("):
            turned_on, _, turned_off = (found["flags"] or "").partition("-")
            scope = (scopes[-1] | {*turned_on} & {"i", "s"}) - {*turned_off}
            # `(?i)` opens no group, and holds to the end of the one that it stands in.
            scopes[-1:] = [scope] if typed.endswith(")") else [scopes[-1], scope]
        elif typed == ")" and depth:
            scopes.pop()
    return pieces


def quoted(text: str) -> str:
    """Return an expression that matches the text literally."""
    return re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", text)


def required_text(pieces: list[Piece]) -> str:
    """Return the longest literal text that every match must hold. It may be empty."""
    if any(piece.typed == "|" and not piece.depth for piece in pieces):
        return ""
    runs: list[list[str]] = [[]]
    for piece in pieces:
        if piece.literal and not piece.depth and "i" not in piece.flags:
            runs[-1].append(piece.literal)
        elif piece.kind == "repeat":
            runs[-1:] = [runs[-1][:-1], []]
        elif piece.typed.startswith("(?") and piece.typed.endswith(")"):
            # A repeat after `(?i)` still applies to the character before it.
            continue
        else:
            runs.append([])
    return max(["".join(run) for run in runs], key=len)


def _kind_of(found: re.Match[str]) -> Kind:
    kinds: tuple[Kind, ...] = ("boundary", "anchor", "repeat", "group")
    return next((kind for kind in kinds if found[kind]), "character")


def _spelled_set(typed: str) -> str:
    opener = "[^" if typed.startswith("[^") else "["
    items = _SET_ITEMS.findall(typed[len(opener) : -1])
    spelled = []
    for index, item in enumerate(items):
        neighbours = items[max(index - 1, 0) : index + 2]
        if item == "-" and any(each in _CLASS_IN_SET for each in neighbours):
            # A class is no end of a range, so the hyphen of `[\w-.]` is only itself.
            spelled.append(r"\-")
        else:
            spelled.append(_CLASS_IN_SET.get(item) or _spelled_escape(item))
    return f"{opener}{''.join(spelled)}]"


def _spelled_escape(typed: str) -> str:
    return f"\\x{{{typed[2:]}}}" if typed.startswith(r"\u") and len(typed) > 2 else typed
