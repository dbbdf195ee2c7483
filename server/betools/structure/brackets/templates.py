"""Blanks the expressions of Vue and Svelte templates, whose `<` and `>` are not markup."""

import re

from betools.structure.base.clock import check_time
from betools.structure.brackets.tokens import Role, Token, bracket
from betools.structure.languages import Language

_MUSTACHE = re.compile(rb"\{\{(?:[^{}]|\{[^{}]*+\})*+\}\}")
_BLOCK = re.compile(rb"\{\s*([#/])(if|each|await|key|snippet)\b")


def without_expressions(data: bytes, language: Language) -> tuple[bytes, list[Token]]:
    """Blank out a template's expressions, keeping the offsets, and list its own openers and closers."""
    if language.name == "vue":
        return _MUSTACHE.sub(lambda found: b"x" * len(found[0]), data), []
    if language.name == "svelte":
        return _svelte(data, language)
    return data, []


def _svelte(data: bytes, language: Language) -> tuple[bytes, list[Token]]:
    from betools.structure.base.trees import parse

    text = bytearray(data)
    tokens = []
    stack = [parse(language.grammar, data).root_node]
    while stack:
        check_time()
        node = stack.pop()
        start, end = node.byte_range
        if node.type == "svelte_raw_text":
            text[start:end] = b"x" * (end - start)
        elif node.type in ("{", "}") and not node.is_missing:
            if block := _BLOCK.match(data, start):
                role = Role.OPEN if block[1] == b"#" else Role.CLOSE
                tokens.append(Token(start, block.end(), f"{{#{block[2].decode()}}}", role))
            tokens.append(bracket(start, node.type))
        stack += reversed(node.children)
    return bytes(text), tokens
