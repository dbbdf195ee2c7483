"""Brackets that valid code leaves unpaired: in preprocessor branches and macros, and in a shell's `case`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from betools.structure.base.clock import check_time
from betools.structure.base.spans import Spans
from betools.structure.brackets.from_text import keeps_brackets
from betools.structure.brackets.tokens import Role, Token, residue
from betools.structure.languages import Language, Trait

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*([a-z]+)\b((?:[^\n\\]|\\\r?\n|\\)*)", re.MULTILINE)
_LINE = re.compile(rb".+")
_NEVER = re.compile(rb"\s*(?:0|false)\s*(?:/[/*]|$)")
_PLAIN_TOKEN = re.compile(
    rb"""([][(){}])|//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|(["'])"""
    rb"|#[ \t]*(if|el|endif)?(?:\\\r?\n|/\*(?s:.*?)\*/|.)*+"
)
_BRANCH_MARKS = {b"": b"", b"if": b"<", b"el": b"><", b"endif": b">"}
_PAIR = re.compile(rb"\(\)|\[\]|\{\}|<>")
_CASE_PATTERN = re.compile(
    rb"""(?:\bcase\b.{1,200}?\sin\b|;;|;&)&?(?:\s|#.*\n)*+(?!esac)"""
    rb"""(?:\\[\s\S]|"[^"\n]*"|'[^'\n]*'|[@!?*+]\((?:[^()\n]|\([^()\n]*\))*+\)|[^\s()]"""
    rb"""|[ \t]*\|\s*)++[ \t]*\)"""
)


def countable(tokens: Sequence[Token], data: bytes, language: Language) -> Sequence[Token]:
    if Trait.PREPROCESSOR in language.traits:
        return _Conditionals(tokens, data).tokens
    if Trait.SHELL in language.traits:
        pattern_ends = {found.end() for found in _CASE_PATTERN.finditer(data)}
        return [token for token in tokens if token.end not in pattern_ends]
    return tokens


def is_plainly_paired(data: bytes) -> bool:
    """Tell from the text of a file like C's whether all brackets pair up, each within its `#if` branch.

    Macros leave errors in the tree of every second valid file, and this spares those a walk of that tree.
    """
    tokens = _PLAIN_TOKEN.findall(data)
    marks = b"".join(bracket or quote or _BRANCH_MARKS[directive] for bracket, quote, directive in tokens)
    removed = 1
    while removed:
        check_time()
        marks, removed = _PAIR.subn(b"", marks)
    return not marks


def on_uneven_lines(tokens: Sequence[Token], data: bytes) -> list[Token]:
    """Drop the tokens on lines whose brackets visibly pair up.

    Neither the parser nor the lexer reads every shell pattern correctly.
    """
    even = Spans(range(*line.span()) for line in _LINE.finditer(data) if keeps_brackets(line[0], b""))
    return [token for token in tokens if token.role is Role.QUOTE or not even.hold(token.start)]


def escapes_grammar(fault: Token, language: Language) -> bool:
    """Tell whether a file can parse despite this fault: a misnamed JSX tag, or a shell's stray brace."""
    return fault.is_tag or (Trait.SHELL in language.traits and fault.symbol == "}")


def confusing_branches(tokens: Sequence[Token], data: bytes) -> list[range]:
    """List the ranges to blank out, since the grammar needs whole statements in each `#if` branch."""
    return _Conditionals(tokens, data).confusing


class _Branch(NamedTuple):
    directive: range
    tokens: list[Token]
    is_dead: bool = False


class _Conditionals:
    def __init__(self, tokens: Sequence[Token], data: bytes) -> None:
        self.tokens: list[Token] = []
        self.confusing: list[range] = []
        self._stack = [[_Branch(range(0), self.tokens)]]
        index = 0
        for directive in _DIRECTIVE.finditer(data):
            while index < len(tokens) and tokens[index].start < directive.end():
                if tokens[index].start < directive.start():
                    self._stack[-1][-1].tokens.append(tokens[index])
                index += 1
            self._follow(directive)
        self._stack[-1][-1].tokens.extend(tokens[index:])
        while len(self._stack) > 1:
            self._end(range(len(data), len(data)))

    def _follow(self, directive: re.Match[bytes]) -> None:
        word, span = directive[1], range(*directive.span())
        if word.startswith(b"if"):
            self._stack.append([_Branch(span, [], word == b"if" and bool(_NEVER.match(directive[2])))])
        elif word.startswith(b"el") and len(self._stack) > 1:
            self._stack[-1].append(_Branch(span, []))
        elif word == b"endif" and len(self._stack) > 1:
            self._end(span)

    def _end(self, endif: range) -> None:
        """Close an `#if`. Branches that leave the same brackets open are alternatives, and count once."""
        check_time()
        branches = [*self._stack.pop(), _Branch(endif, [])]
        seen = set()
        for branch, following in pairwise(branches):
            left = residue(branch.tokens)
            if not (branch.is_dead or (left and left in seen)):
                self._stack[-1][-1].tokens.extend(branch.tokens)
                seen.add(left)
            elif left:
                self.confusing.append(range(branch.directive.stop, following.directive.start))
        if any(seen):
            self.confusing += (branch.directive for branch in branches)
