"""Tells the syntax errors of C, C++ and C# from valid code that a macro or an `#if` keeps from parsing.

One misread macro can make the parser fail on all that follows. So in C and C++ each statement that an error
touches is parsed again by itself, and counts only if it fails there too and no macro can be the cause.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from betools.structure.base.clock import check_time
from betools.structure.base.lines import indent_of, line_start, trimmed_end
from betools.structure.base.spans import Spans
from betools.structure.base.trees import parse
from betools.structure.brackets.from_tree import errors_under
from betools.structure.languages import Language
from betools.text.document import Span
from betools.text.line_sets import union

_LONGEST_STATEMENT_BYTES = 2000
_MACRO = re.compile(
    rb"\b[A-Z][A-Za-z0-9]*_|\b(?!NULL\b)[A-Z]{3}|\b[A-Z](?:[A-Z0-9]\b|\w*[A-Z]\(|\()|\b_[_A-Z]|@\w"
)
_OPERAND = re.compile(rb"(?:(?<=[-+=(,\[|<>?])|(?<=\breturn))\s*\w+\s*(?=[-+),;\]|?])")
"""A macro in such a place reads like any other name."""
_CONDITION = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif).*", re.MULTILINE)
_NOT_CODE = re.compile(
    rb"""(?P<string>R"(?P<tag>\w*)\((?s:.*?)\)(?P=tag)"|"(?:\\\r?\n|\\.|[^"\\\n])*+")|'(?:\\.|[^'\\\n])*+'"""
    rb"|(?P<comment>//.*|/\*(?s:.*?)\*/)"
    rb"|(?P<directive>^[ \t]*#[ \t]*if[ \t]+0\b(?s:.*?)^[ \t]*#[ \t]*e[ln].*"
    rb"|^[ \t]*#(?:\\\r?\n|/\*(?s:.*?)\*/|.)*+)",
    re.MULTILINE,
)
_PUNCTUATION = re.compile(rb"[(){};]")
_BEFORE_CODE = re.compile(rb"[\s#]*+(?:(else|do)\b\s*)*")
_UNJUDGED = re.compile(
    rb"#|\b(?:template|typename|operator|friend|using|requires|concept|decltype|asm|do|try|catch)\b"
    rb"|\A[^?]*\w\s*:\s*\d+\s*[;,]|\benum\s*:|\*\s*=\s*(?:0|NULL|nullptr)\b|\bunsigned\(|\? \(\w+ = "
)
"""The grammar rejects many valid statements that hold an `#if`, a bit field or one of these forms."""
_ARGUMENTS = rb"\((?:[^()]++|\((?:[^()]++|\([^()]*\))*+\))*+\)"
_CALL = re.compile(rb"\b(?!(?:if|for|while|switch|return)\b)\w+\s*(%b)" % _ARGUMENTS)
_TYPE = rb"(?:struct|union|enum|const|unsigned|signed|int|char|long|short|float|double|void)\b"
_MACRO_ARGUMENT = re.compile(
    rb"[(,]\s*(?:(?:%b\s*)++(?:\w+\s*)?[\s*]*|\w+\s*\*[\s*]*|[-+*/<>=!&|^]{1,2})[,)]" % _TYPE
)
"""Only a macro takes a type or an operator."""
_BEFORE_A_CALL = re.compile(rb"[=(,]|\A(?:return\b|(?:static )?\Z)")
_ROW_OF_WORDS = re.compile(rb"\b\w+(?:[ \t*&]+\w+){2,}")
_ATTRIBUTE = re.compile(rb"\b(?!%b)\w+(?=[ \t*&]+\w)" % _TYPE)
_LONE_WORD = re.compile(rb"^[ \t]*\w+\s*$", re.MULTILINE)
_TRAILING_ATTRIBUTE = re.compile(rb"\)(\s*\w+(?:\s*%b)?)\s*[;{]\Z" % _ARGUMENTS)
_WHOLE_LINE = re.compile(
    rb"(?:(?:return\b|[^=(\n]+[^=!<>\n]=)(?:[^()\n]|%b)*(?<=[\w)\]\"'])|[a-z][\w.>:-]*%b"
    rb"|(?:%b )++[* ]*(?!%b)[a-z]\w*(?:[* ]+[a-z]\w*)?)(?=\s*?\n\s*[\w}])"
    % (_ARGUMENTS, _ARGUMENTS, _TYPE, _TYPE)
)
"""A `return`, an assignment, a call or a declaration, which ends with its line."""
_KEYWORD = re.compile(rb"(?:if|for|while|switch)\b")
_ONLY_IN_ONE_LANGUAGE = re.compile(
    rb"\b(?:new|delete|class|this|private|public|namespace|virtual|restrict)\b"
)
_IN_FUNCTION = b"void f() {%b}"
_FRAMES = (_IN_FUNCTION, b"%b", b"struct A {%b};")
_LIST_FRAMES = (b"int a[] = {%b};", b"enum A {%b};")


class _Statement(NamedTuple):
    start: int
    text: bytes
    """It ends in a semicolon or a brace, unless the file ends first."""
    indent: int
    is_in_block: bool
    """Whether the braces around it hold statements, and not members or a list."""

    def goes_on_deeper(self, offset: int) -> bool:
        """Tell whether the code after an offset is on the same line, or is indented as a body would be."""
        following = self.text[offset:]
        gap = following[: len(following) - len(following.lstrip())]
        return b"\n" not in gap or len(gap.rpartition(b"\n")[2]) > self.indent


def sure_errors(data: bytes, errors: list[range], language: Language) -> list[range]:
    """Keep the errors that no macro or `#if` can explain. C# has only the latter."""
    if not errors:
        return []
    if language.name == "csharp":
        return _errors_without_conditions(data, language) if _CONDITION.search(data) else errors
    code = _NOT_CODE.sub(_blanked, data)
    if b"#" not in data and not _MACRO.search(code):
        return errors
    near = Spans(range(*each) for each in union(Span(error.start, error.stop + 1) for error in errors))
    faults = (_fault_in(statement, language) for statement in _statements(code, near))
    return [range(offset, offset) for offset in faults if offset is not None]


def _errors_without_conditions(data: bytes, language: Language) -> list[range]:
    """Parse a copy with only the first branch of each `#if`, and then one with only the last."""
    for keeps_first in (True, False):
        text, branches = bytearray(data), []
        for directive in _CONDITION.finditer(data):
            dropped = [directive.span()]
            if directive[1] == b"if":
                branches.append([directive.start()])
            elif directive[1] == b"el" and branches:
                branches[-1].append(directive.start())
            elif branches and len(starts := branches.pop()) > 1:
                dropped.append((starts[1], directive.start()) if keeps_first else (starts[0], starts[-1]))
            for start, end in dropped:
                text[start:end] = b" " * (end - start)
        if errors := errors_under(parse(language.grammar, bytes(text)).root_node, lambda _: True):
            return errors
    return []


def _blanked(found: re.Match[bytes]) -> bytes:
    """Empty a comment, a literal or a directive, keeping its length. An `#if` or `#else` leaves its `#`."""
    text = found[0]
    if found["comment"] or found["directive"]:
        mark = b"#" if found["directive"] and _CONDITION.match(text) else b" "
        return mark + re.sub(rb"[^\n]", b" ", text[1:])
    quote = text[-1:]
    return quote + b"x" * (len(text) - 2) + quote


def _statements(code: bytes, near: Spans) -> Iterator[_Statement]:
    """Split the code at braces and semicolons outside parentheses, and yield the parts near an error."""
    start = depth = 0
    blocks = [False]
    for mark in [*_PUNCTUATION.finditer(code), None]:
        symbol, end = (mark[0], mark.end()) if mark else (b";", len(code))
        depth += (symbol == b"(") - (symbol == b")")
        if symbol in b"()" or (symbol == b";" and depth > 0):
            continue
        if depth == 0 and near.touch(start, end) and (found := _statement(code, start, end, blocks[-1])):
            yield found
        if symbol == b"{":
            blocks.append(code.endswith((b")", b"else", b"do", b"const"), 0, trimmed_end(code, end - 1)))
        elif symbol == b"}" and len(blocks) > 1:
            blocks.pop()
        start, depth = end, 0


def _statement(code: bytes, start: int, end: int, is_in_block: bool) -> _Statement | None:
    """Cut out a statement. Return None for the rest of one that holds braces, such as `} name;`."""
    before = _BEFORE_CODE.match(code, start, end)
    assert before
    text = code[before.end() : end].rstrip(b" \t\r\n#")
    is_rest = b"\n" not in before[0] or text.startswith((b",", b")")) or re.fullmatch(rb"[\w\s*,]+;", text)
    if (code.endswith(b"}", 0, start) and is_rest and not before[1]) or len(text) > _LONGEST_STATEMENT_BYTES:
        return None
    return _Statement(before.end(), text, indent_of(code, line_start(code, before.end())), is_in_block)


def _fault_in(statement: _Statement, language: Language) -> int | None:
    """Find where a statement is wrong, if it surely is."""
    check_time()
    start, text, _, is_in_block = statement
    line = _WHOLE_LINE.match(text)
    if is_in_block and line and not _KEYWORD.match(text) and not statement.goes_on_deeper(line.end()):
        # A semicolon is missing, whatever macros the next line holds.
        return start + line.end()
    if _MACRO.search(_OPERAND.sub(b"", text)) or _UNJUDGED.search(text):
        return None
    if any(_parses(each, language, is_in_block) for each in _without_macros(statement)):
        return None
    errors = errors_under(parse(language.grammar, _IN_FUNCTION % text).root_node, lambda _: True)
    offset = min((each.start for each in errors), default=0) - _IN_FUNCTION.index(b"%")
    return start + max(0, min(offset, len(text) - 1))


def _without_macros(statement: _Statement) -> Iterator[bytes]:
    """Yield the text, and then what it would be if one of its names in lower case were a macro."""
    text = statement.text
    yield text
    yield _CALL.sub(_with_plain_arguments, text)
    for call in _CALL.finditer(text):
        before, after = text[: call.start()], text[call.end() :]
        heads_a_loop = after.lstrip().startswith(b"{") or statement.goes_on_deeper(call.end())
        if before.rstrip()[-1:] in (b"", b")", b":") and (heads_a_loop or not statement.is_in_block):
            yield before + after
    declaration = text.partition(b"=")[0]
    for row in _ROW_OF_WORDS.finditer(declaration):
        for word in _ATTRIBUTE.finditer(text, *row.span()):
            yield text[: word.start()] + text[word.end() :]
    if not statement.is_in_block:
        yield from (text[: word.start()] + text[word.end() :] for word in _LONE_WORD.finditer(text))
        if attribute := _TRAILING_ATTRIBUTE.search(text):
            yield text[: attribute.start(1)] + text[attribute.end(1) :]


def _with_plain_arguments(call: re.Match[bytes]) -> bytes:
    """Take the arguments from a call that can only be a macro's. A function's heading keeps its own."""
    if _MACRO_ARGUMENT.search(call[1]) and _BEFORE_A_CALL.search(call.string[: call.start()]):
        return call.string[call.start() : call.start(1)] + b"(x)"
    return call[0]


def _parses(text: bytes, language: Language, is_in_block: bool) -> bool:
    """Tell whether the text parses in any place where a statement may stand."""
    if text.endswith(b"{"):
        programs = [
            frame % (text + end) for end in (b"};", b"} x;", b"}") for frame in _FRAMES + _LIST_FRAMES
        ]
    elif text.endswith(b"}"):
        last = text[:-1].rstrip()
        last += b";" if last.endswith(b":") else b""
        programs = [frame % last for frame in _FRAMES + (() if is_in_block else _LIST_FRAMES)]
    else:
        programs = [frame % text for frame in _FRAMES]
    # A header is read as C++, but may be C that uses `new` or `class` as a name.
    grammars = [language.grammar, "c"] if _ONLY_IN_ONE_LANGUAGE.search(text) else [language.grammar]
    return any(not parse(grammar, each).root_node.has_error for grammar in grammars for each in programs)
