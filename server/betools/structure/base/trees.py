"""Runs tree-sitter, within a time limit."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Tree

from betools.structure.base.clock import check_time, is_overdue
from betools.structure.base.lines import line_start
from betools.structure.results import ByteEdit, GaveUp

_CHUNK_BYTES = 4096


@cache
def _grammar(name: str) -> Language:
    module, _, function = name.partition(":")
    return Language(getattr(import_module(f"tree_sitter_{module}"), function or "language")())


def parse(grammar: str, data: bytes, edited_tree: Tree | None = None) -> Tree:
    def read(offset: int, _: object) -> bytes:
        chunk = data[offset : offset + _CHUNK_BYTES]
        # A scanner that keeps looking ahead reports no progress, so it is starved instead. Never at a
        # multi-byte character: tree-sitter asks for that twice, and crashes if it is gone the second time.
        return b"" if chunk[:1].isascii() and is_overdue() else chunk

    parser = Parser(_grammar(grammar))
    try:
        if edited_tree is None:
            tree = parser.parse(read, progress_callback=lambda *_: is_overdue())
        else:
            tree = parser.parse(read, edited_tree, progress_callback=lambda *_: is_overdue())
    except ValueError:
        raise GaveUp("time") from None
    check_time()
    return tree


def with_edits(tree: Tree, old: bytes, new: bytes, edits: Sequence[ByteEdit]) -> Tree:
    """Copy the tree of `old`, and mark the nodes that the edits make out of date for `new`."""
    tree = tree.copy()
    shift = row = counted = 0
    # The tree knows the row of a node near the first edit, which spares counting from the top.
    near = tree.root_node.first_child_for_byte(edits[0].start) if edits else None
    if near and near.start_byte <= edits[0].start:
        row, counted = near.start_point.row, near.start_byte
    for edit in edits:
        start, new_end = edit.start + shift, edit.new_end + shift
        row += new.count(b"\n", counted, start)
        counted = start
        point = (row, start - line_start(new, start))
        tree.edit(
            start,
            edit.old_end + shift,
            new_end,
            point,
            _advanced(point, old[edit.start : edit.old_end]),
            _advanced(point, new[start:new_end]),
        )
        shift += edit.new_end - edit.old_end
    return tree


def code_children(node: Node) -> list[Node]:
    return [child for child in node.children if not child.is_extra]


def end_of_code(node: Node, data: bytes) -> int:
    """Find where a node's code ends. A block without a closer also holds the comments that follow it."""
    # The end of a YAML or TOML string may be in none of its children.
    while (code := code_children(node)) and not data[node.children[-1].end_byte : node.end_byte].strip():
        node = code[-1]
    return node.end_byte


def _advanced(point: tuple[int, int], text: bytes) -> tuple[int, int]:
    rows = text.count(b"\n")
    return (point[0] + rows, len(text) - line_start(text, len(text)) + (0 if rows else point[1]))
