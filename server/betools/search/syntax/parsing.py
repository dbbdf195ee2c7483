"""Parses a syntax pattern in one language.

A pattern is seldom a whole program, and `$X` is seldom valid code. So each variable is spelled as a name,
the pattern is put into a small program, and the node that covers it is taken from that program's tree.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, product
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from betools.search.syntax.results import VARIABLE, Range
from betools.structure.base.trees import parse
from betools.structure.languages import BY_NAME

_C_CONTEXTS = ("void f() {%}", "void f() {%;}", "%", "int x = %;", "struct A {%};")
_JAVA_CONTEXTS = ("%", "%;", "class A {%}", "Object x = %;")
_JAVASCRIPT_CONTEXTS = ("%", "(%)", "class A {%}", "x = {%}")
_CONTEXTS = {
    "javascript": _JAVASCRIPT_CONTEXTS,
    "typescript": _JAVASCRIPT_CONTEXTS,
    "tsx": _JAVASCRIPT_CONTEXTS,
    "python": ("%", "%\ndef f(): pass", "{%}", "try: pass\n%"),
    "go": ("func f() {%}", "%", "var x = %", "var x %"),
    "rust": ("%", "fn f() {%}", "impl A {%}", "type A = %;"),
    "java": _JAVA_CONTEXTS,
    "csharp": _JAVA_CONTEXTS,
    "c": _C_CONTEXTS,
    "cpp": _C_CONTEXTS,
    "php": ("<?php %", "<?php %;", "<?php class A {%}"),
    "lua": ("%", "x = %"),
    "css": ("%", "a {%}", "a {b: %;}"),
    "json": ("%", "{%}"),
}
"""Programs with room for the pattern at "%". The first that parses is used. In C and Go a function's body
comes first, since `f(x)` outside of one would be a declaration."""

_SPELLINGS = {
    **dict.fromkeys(["javascript", "typescript", "tsx", "go"], ("%", '"%"')),
    **dict.fromkeys(["java", "csharp", "c", "cpp"], ("%", "%;", "T %", "T %;")),
    "rust": ("%", "%;", "%: T", "fn %();"),
    "kotlin": ("%", "%: T"),
    "swift": ("%", "%: T", "var %: T"),
    "ruby": ("%", "A%"),
    "php": ("%", "$%", "%;", "var $%;"),
    "lua": ("%", "%()"),
    "css": ("%", "%: x;"),
    "json": ('"%"', '"%": 0'),
    "yaml": ("%", "%: x"),
    "toml": ("%", '"%"', "% = 0"),
}
"""How a variable is spelled where a plain name is not valid, such as for a statement or a parameter."""

_MOST_SPELLINGS = 300
_PHP_GLOBALS = re.compile(r"\$(?:GLOBALS|_(?:GET|POST|SERVER|FILES|COOKIE|SESSION|REQUEST|ENV))")


class Variable(NamedTuple):
    name: str
    """Empty for one that captures nothing: `$_`, `$_X` or `$$$`."""
    takes_many: bool


class Token(NamedTuple):
    type: str
    text: bytes


class Branch(NamedTuple):
    type: str
    children: tuple["PatternNode", ...]


PatternNode = Variable | Token | Branch


@lru_cache(maxsize=64)
def parse_pattern(pattern: str, language_name: str) -> Token | Branch | None:
    """Return the pattern's tree, or None if it is not one piece of code in that language."""
    language, pattern = BY_NAME[language_name], dedent(pattern).strip()
    if not language.grammar:
        return None
    for code, variables in islice(_spelled(pattern, language_name), _MOST_SPELLINGS):
        for context in _CONTEXTS.get(language_name, ("%",)):
            before, _, after = (part.encode() for part in context.partition("%"))
            program = before + code + after + b"\n"
            root = parse(language.grammar, program).root_node
            node = None if root.has_error else _covering(root, program, (len(before), len(before + code)))
            places = {
                (len(before) + start, len(before) + end): each for (start, end), each in variables.items()
            }
            tree = node and _converted(node, program, places)
            # Almost anything parses as one piece of plain text in Markdown or YAML.
            is_prose = isinstance(tree, Token) and language.family != "code"
            if isinstance(tree, Token | Branch) and not places and not is_prose:
                return tree
    return None


def is_token(node: Node, data: bytes) -> bool:
    """Tell whether a node is compared by its text. Some, such as strings, hold text that no child covers."""
    children = node.children
    if not children or "string" in node.type:
        return True
    starts = [*(child.start_byte for child in children), node.end_byte]
    ends = [node.start_byte, *(child.end_byte for child in children)]
    return any(data[end:start].strip(b" \t\n\\;") for end, start in zip(ends, starts, strict=True))


def trimmed(node: Node, data: bytes) -> Range:
    """Return a node's range without the white space that some grammars leave at its ends."""
    start, end = node.start_byte, node.end_byte
    while start < end and data[start : start + 1].isspace():
        start += 1
    while start < end and data[end - 1 : end].isspace():
        end -= 1
    return start, end


def _spelled(pattern: str, language_name: str) -> Iterator[tuple[bytes, dict[Range, Variable]]]:
    """Yield the pattern as code in each way of spelling its variables, with the place of each in it."""
    found = [
        each
        for each in VARIABLE.finditer(pattern)
        if not (language_name == "php" and _PHP_GLOBALS.fullmatch(each[0]))
    ]
    for spellings in _choices(_SPELLINGS.get(language_name, ("%",)), len(found)):
        code, position, variables = b"", 0, {}
        for each, spelling in zip(found, spellings, strict=True):
            code += pattern[position : each.start()].encode()
            name = spelling.replace("%", "variable_").encode()
            captured_as = "" if each["name"].startswith("_") else each["name"]
            variables[len(code), len(code + name)] = Variable(captured_as, bool(each["many"]))
            code, position = code + name, each.end()
        yield code + pattern[position:].encode(), variables


def _choices(spellings: tuple[str, ...], count: int) -> Iterator[tuple[str, ...]]:
    """Yield a spelling for each of `count` variables: one for all, and then with ever more exceptions."""
    yield from dict.fromkeys((spelling,) * count for spelling in spellings)
    usual, *unusual = spellings
    for exceptions in range(1, count + 1 if unusual else 0):
        for places in combinations(range(count), exceptions):
            for choice in product(unusual, repeat=exceptions):
                chosen = dict(zip(places, choice, strict=True))
                yield tuple(chosen.get(place, usual) for place in range(count))


def _covering(root: Node, program: bytes, wanted: Range) -> Node | None:
    """Return the innermost named node that is exactly the pattern. Several statements have none."""
    node: Node | None = root
    covering = None
    while node:
        if node.is_named and trimmed(node, program) == wanted:
            covering = node
        node = next((each for each in node.children if each.start_byte <= wanted[0] < each.end_byte), None)
    is_sequence = covering is not None and (covering == root or covering.type == "statement_list")
    return None if is_sequence else covering


def _converted(node: Node, program: bytes, places: dict[Range, Variable]) -> PatternNode:
    """Convert a node, and take out of `places` each variable that turns out to be a whole node."""
    start, end = trimmed(node, program)
    if variable := places.pop((start, end), None):
        return variable
    holds_variable = any(start <= first and last <= end for first, last in places)
    if not node.children or (not holds_variable and is_token(node, program)):
        return Token(node.type, program[node.start_byte : node.end_byte])
    children = (
        child
        for child in node.children
        if program[child.start_byte : child.end_byte].strip() or child.is_named
    )
    return Branch(node.type, tuple(_converted(child, program, places) for child in children))
