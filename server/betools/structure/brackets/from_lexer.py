"""Brackets and quotes from Pygments: for languages without a grammar, and as a second opinion."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from betools.structure.base.clock import check_time
from betools.structure.base.lines import line_end, line_start
from betools.structure.brackets.tokens import Role, Token, bracket, quote
from betools.structure.results import GaveUp

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST_LINE = 5000
"""Some lexers take quadratic time on a line, inside one regular expression that nothing can interrupt."""
_BRACKET = re.compile(r"[()\[\]{}]")
_ESCAPE = re.compile(rb"\\.")
_OPENING_QUOTE = re.compile(r"""[A-Za-z@$]{0,2}("{3}|'{3}|["'`])""")
# One character for each byte keeps offsets equal, and a letter is harmless in names, strings and comments.
_AS_ASCII = bytes(range(128)).replace(b"\r", b" ") + b"x" * 128


@cache
def lexer_named(name: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name)


def lex(lexer: "Lexer", data: bytes) -> list[Token]:
    text = _text_for_lexer(data)
    tokens: list[Token] = []
    for offset, category, value in _runs(lexer, text):
        if category == "code":
            tokens += (bracket(offset + found.start(), found[0]) for found in _BRACKET.finditer(value))
        elif category == "error" and value in "\"'`":
            tokens.append(quote(offset, value))
        elif category == "string" and (opening := _OPENING_QUOTE.match(value)):
            end = offset + len(value)
            stops_short = value.endswith("\n") or text[end : end + 1] == "\n"
            if stops_short and opening[1] not in value[opening.end() :]:
                tokens.append(quote(offset + opening.start(1), opening[1]))
    return [token for token in tokens if token.role is not Role.QUOTE or _is_odd_on_its_line(token, data)]


def rigid_strings(lexer: "Lexer", data: bytes) -> Iterator[range]:
    """Yield the inside of each string that spans lines. A heredoc comes in pieces."""
    # Lexers find a heredoc's closing word only after a bare LF, so the CRs are left out and counted.
    cuts = [found.start() - index for index, found in enumerate(re.finditer(b"\r\n", data))]
    in_heredoc = False
    for offset, category, value in _runs(lexer, _text_for_lexer(data.replace(b"\r\n", b"\n"))):
        start = stop = offset
        if category == "heredoc" or (in_heredoc and value.isspace() and not value.endswith("\n")):
            # The line after a piece holds more of it, or else its closing word.
            stop = offset + len(value) + 1
        elif category == "string" and "\n" in value.rstrip():
            start, stop = offset + 1, offset + len(value.rstrip())
        in_heredoc = category == "heredoc"
        if start < stop:
            yield range(start + bisect_left(cuts, start), stop + bisect_left(cuts, stop - 1))


def _text_for_lexer(data: bytes) -> str:
    text = data.replace(b"\r\n", b"\n\r").translate(_AS_ASCII).decode() + "\n"
    if max(map(len, text.split("\n"))) > _LONGEST_LINE:
        raise GaveUp("size")
    return text


def _is_odd_on_its_line(mark: Token, data: bytes) -> bool:
    """Tell whether a quote really lacks a partner on its line. Many lexers stumble over sound strings."""
    line = data[line_start(data, mark.start) : line_end(data, mark.start)]
    return _ESCAPE.sub(b"", line).count(mark.name.encode()) % 2 == 1


def _runs(lexer: "Lexer", text: str) -> Iterator[tuple[int, str, str]]:
    """Yield the offset, category and text of the lexer's tokens, with the pieces of each string joined."""
    offset = 0
    string: list[str] = []
    # The offsets that Pygments gives are wrong where one lexer calls another, so lengths are added up.
    for _, token_type, value in lexer.get_tokens_unprocessed(text):
        check_time()
        category = _category(token_type)
        if category == "string":
            string.append(value)
        elif value:
            if string:
                joined = "".join(string)
                yield offset - len(joined), "string", joined
                string.clear()
            yield offset, "code" if category == "error" and value not in "\"'`" else category, value
        offset += len(value)
    joined = "".join(string)
    yield offset - len(joined), "string", joined


@cache
def _category(token_type: tuple[str, ...]) -> str:
    if token_type == ("Literal", "String", "Heredoc"):
        return "heredoc"
    if token_type[:2] == ("Literal", "String"):
        return "ignored" if token_type[-1] in ("Symbol", "Regex") else "string"
    if token_type == ("Comment", "Preproc"):
        return "code"  # Rust's attributes are.
    if token_type[:1] == ("Error",):
        return "error"
    return "ignored" if token_type[:1] in (("Comment",), ("Literal",), ("Other",), ("Generic",)) else "code"
