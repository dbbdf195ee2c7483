"""Finds a key that stands twice in one mapping of JSON or YAML."""

from collections.abc import Iterator

from tree_sitter import Node

from betools.structure.brackets.tokens import Role, Token
from betools.structure.definitions.keys import key_text

_NOT_STRINGS = ("integer_scalar", "float_scalar", "boolean_scalar", "null_scalar")


def repeated_keys(mapping: Node, data: bytes) -> Iterator[Token]:
    """Give each key that the mapping has had before. In YAML, `1` and `"1"` are different keys."""
    seen = set()
    for key in filter(None, (pair.child_by_field_name("key") for pair in mapping.named_children)):
        leaf = key.named_descendant_for_byte_range(*key.byte_range)
        text = data[key.start_byte : key.end_byte]
        identity = (
            text[1:-1] if text.startswith((b'"', b"'")) else text,
            leaf is not None and leaf.type in _NOT_STRINGS,
        )
        if identity in seen:
            yield Token(key.start_byte, key.end_byte, key_text(key, data), Role.DUPLICATE)
        seen.add(identity)
