"""Brackets, JSX tags, unclosed quotes and errors, picked from a syntax tree."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.lines import line_start, trimmed_end
from betools.structure.brackets.quotes import loose_quotes, unclosed
from betools.structure.brackets.tokens import BRACKETS, Role, Token, bracket
from betools.structure.languages import Language, Trait

JSX_ROLES = {
    "jsx_opening_element": Role.OPEN,
    "jsx_closing_element": Role.CLOSE,
    "jsx_self_closing_element": Role.SELF_CLOSING,
}
_END_TAG = re.compile(rb"</([\w.:-]*)\s*>")


def tokens_under(
    root: Node, data: bytes, language: Language, enter: Callable[[Node], bool] | None = None
) -> list[Token]:
    """List the brackets, tags and unclosed quotes in order.

    A node that `enter` turns down is skipped whole.
    """
    tokens: list[Token] = []
    quotes: list[Token] = []
    stack = [root]
    while stack:
        node = stack.pop()
        node_type = node.type
        if not node.child_count:
            if not node.is_named and not node.is_missing:
                for index, character in _brackets_in(node_type):
                    tokens.append(bracket(min(node.start_byte + index, node.end_byte - 1), character))
            elif node_type == "word" and _is_lone_brace(node, data):
                tokens.append(bracket(node.start_byte, chr(data[node.start_byte])))
        elif enter is None or enter(node):
            check_time()
            children = node.children
            if node.has_error:
                quotes += loose_quotes(node, children, data, language)
                if Trait.JSX in language.traits:
                    tokens += _loose_end_tags(children, data)
            if node_type in JSX_ROLES and not children[0].is_missing:
                name = node.child_by_field_name("name")
                tag = data[name.start_byte : name.end_byte].decode(errors="replace") if name else ""
                tokens.append(Token(node.start_byte, node.end_byte, f"<{tag}>", JSX_ROLES[node_type]))
            elif node_type == "case_item":
                children = node.named_children
            stack += children
    tokens += unclosed(sorted(quotes, key=lambda mark: mark.start), data)
    tokens.sort(key=lambda token: token.start)
    return tokens


@cache
def _brackets_in(node_type: str) -> list[tuple[int, str]]:
    """List the brackets in a keyword node's type, which is also its text, such as "${" or "]]"."""
    return [(index, character) for index, character in enumerate(node_type) if character in BRACKETS]


def _is_lone_brace(word: Node, data: bytes) -> bool:
    """Tell whether a word is a brace that starts its line, or one that belongs to a test of Bats.

    The shell grammar takes a stray one for a command, and a test's for an argument.
    """
    start = word.start_byte
    if data[start : word.end_byte] not in (b"{", b"}"):
        return False
    before = data[line_start(data, start) : start].strip()
    return not before or before.startswith(b"@test ")


def _loose_end_tags(children: list[Node], data: bytes) -> Iterator[Token]:
    """Find the end tags that did not parse as such, because their start tag is gone."""
    for child in children:
        if child.type in ("<", "</") and (tag := _END_TAG.match(data, child.start_byte)):
            yield Token(tag.start(), tag.end(), f"<{tag[1].decode()}>", Role.CLOSE)


def stops_short(root: Node, data: bytes) -> bool:
    """Tell whether the parser skipped the rest of the file, as Kotlin's does after some errors."""
    while root.child_count:
        root = root.child(root.child_count - 1)
    return root.end_byte < trimmed_end(data, len(data))


def errors_under(root: Node, enter: Callable[[Node], bool]) -> list[range]:
    """List the byte ranges of the innermost errors, the narrowest first."""
    errors = []
    stack = [root] if root.has_error else []
    while stack:
        node = stack.pop()
        faulty = [child for child in node.children if child.has_error]
        if node.is_error or not faulty:
            errors.append(range(node.start_byte, node.end_byte))
        stack += filter(enter, faulty)
    return sorted(errors, key=len)
