"""The keys of JSON, YAML and TOML, each named by its path: `jobs.test.steps[0].run`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from betools.structure.base.clock import check_time
from betools.structure.base.lines import trimmed_end
from betools.structure.base.trees import code_children, end_of_code
from betools.structure.definitions.definition import Definition

YAML_MAPPINGS = ("block_mapping", "flow_mapping")
_KINDS = {
    **dict.fromkeys([*YAML_MAPPINGS, "inline_table", "object"], "object"),
    **dict.fromkeys(["block_sequence", "flow_sequence", "array"], "array"),
}
_YAML_HOLDERS = ("block_node", "flow_node", "block_sequence_item", "document")
_NAME_BYTES = 200
_INDEX = re.compile(r"\[(\d+)\]")


class Key(NamedTuple):
    definition: Definition
    in_outline: bool
    """An outline lists the top-level keys and those that hold other keys, but nothing inside an array."""


def json_keys(root: Node, data: bytes) -> Iterator[Key]:
    """List the keys in order, outer before inner."""
    for value in root.named_children:
        yield from _keys_in(value, "", data)


def yaml_keys(root: Node, data: bytes) -> Iterator[Key]:
    """List the keys in order, outer before inner."""
    for document in root.named_children:
        yield from _keys_in(_unwrapped(document), "", data)


def toml_keys(root: Node, data: bytes) -> Iterator[Key]:
    """List the keys and tables in order, outer before inner."""
    lengths: Counter[str] = Counter()
    """How many elements each array of tables has so far."""
    yield from _keys_in(root, "", data)
    for table in root.named_children:
        if table.type in ("table", "table_array_element") and not table.has_error:
            *parents, last = _toml_parts(table.named_children[0], data)
            path = ""
            for part in parents:
                path = _joined(path, part)
                if lengths[path]:
                    path += f"[{lengths[path] - 1}]"
            path = _joined(path, last)
            if table.type == "table_array_element":
                lengths[path] += 1
                path += f"[{lengths[path] - 1}]"
            yield Key(_definition(path, "table", table, data), True)
            yield from _keys_in(table, path, data)


def find_keys(keys: Sequence[Key], path: str) -> list[Definition]:
    """Find keys by their whole path or, failing that, by its end.

    An index may be written `.0`, or left out.
    """
    wanted = _INDEX.sub(r".\1", path).removeprefix(".")
    if '"' in wanted and not any(key.definition.name.endswith(wanted) for key in keys):
        wanted = wanted.replace('"', "")
    for index in (r".\1", ""):
        named = [(_INDEX.sub(index, each.name).removeprefix("."), each) for each, _ in keys]
        found = [each for name, each in named if name == wanted]
        if not found and not path.startswith("."):
            found = [each for name, each in named if name.endswith(f".{wanted}")]
        if found:
            return found
    return []


def key_text(node: Node, data: bytes) -> str:
    text = data[node.start_byte : min(node.end_byte, node.start_byte + _NAME_BYTES)].decode(errors="replace")
    return text[1:-1] if text.startswith(("'", '"')) and text.endswith(text[0]) else text


def _keys_in(container: Node, path: str, data: bytes) -> Iterator[Key]:
    stack = [(*member, True) for member in reversed(_members(container, path, data))]
    while stack:
        check_time()
        name, node, value, is_listed = stack.pop()
        kind = _KINDS.get(value.type, "key")
        is_top = not path and node.parent == container
        yield Key(_definition(name, kind, node, data), is_top or (is_listed and kind != "key"))
        if kind != "key":
            members = reversed(_members(value, name, data))
            stack += [(*member, is_listed and kind == "object") for member in members]


def _members(container: Node, path: str, data: bytes) -> list[tuple[str, Node, Node]]:
    """List the path, the node and the value of each key in a mapping, or of each item in an array."""
    children = [child for child in container.named_children if not child.is_extra and not child.has_error]
    if _KINDS.get(container.type) == "array":
        return [(f"{path}[{index}]", item, _unwrapped(item)) for index, item in enumerate(children)]
    members = []
    for pair in children:
        if key := pair.child_by_field_name("key"):
            value = pair.child_by_field_name("value")
            members.append((_joined(path, key_text(key, data)), pair, _unwrapped(value) if value else pair))
        elif pair.type == "pair":
            name = ".".join(_toml_parts(pair.named_children[0], data))
            members.append((_joined(path, name), pair, code_children(pair)[-1]))
    return members


def _unwrapped(node: Node) -> Node:
    """Find the value itself inside a YAML node, past any anchor and tag."""
    while node.type in _YAML_HOLDERS and (inner := [each for each in code_children(node) if each.is_named]):
        node = inner[-1]
    return node


def _toml_parts(key: Node, data: bytes) -> list[str]:
    parts = []
    while key.type == "dotted_key":
        parts.append(key_text(key.named_children[-1], data))
        key = key.named_children[0]
    return [key_text(key, data), *reversed(parts)]


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def _definition(name: str, kind: str, node: Node, data: bytes) -> Definition:
    return Definition(name, kind, node.start_byte, trimmed_end(data, end_of_code(node, data)))
