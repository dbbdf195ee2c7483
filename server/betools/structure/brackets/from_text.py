"""Brackets as the bare text shows them, in strings and comments too."""

import re

from betools.structure.base.clock import check_time
from betools.structure.brackets.tokens import Token, bracket, residue

_BRACKET = re.compile(rb"[()\[\]{}]")
_ENCLOSING = (b'"', b"'", b"`", b"/*", b"*/")
_MARKS = re.compile(rb"""\\.|["'`<>#]|//|/\*|\*/|--""")


def raw_brackets(data: bytes) -> list[Token]:
    tokens = []
    for found in _BRACKET.finditer(data):
        check_time()
        tokens.append(bracket(found.start(), found[0].decode()))
    return tokens


def keeps_brackets(old: bytes, new: bytes) -> bool:
    """Tell whether two texts leave the same brackets unpaired, counting those in strings and comments too."""
    return _BRACKET.findall(old) == _BRACKET.findall(new) or _unpaired(old) == _unpaired(new)


def keeps_shape(old: bytes, new: bytes) -> bool:
    """Tell, without a lexer, whether the same brackets stay open and no quote or comment comes or goes."""
    old_marks, new_marks = _MARKS.findall(old), _MARKS.findall(new)
    if not keeps_brackets(old, new):
        return False
    if old_marks == new_marks:
        return True
    return not _unpaired(old) and all(
        old_marks.count(mark) % 2 == new_marks.count(mark) % 2 for mark in _ENCLOSING
    )


def _unpaired(text: bytes) -> object:
    return residue(raw_brackets(text))
