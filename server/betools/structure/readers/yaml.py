"""YAML. Its grammar finds the syntax errors; repeated keys and aliases without an anchor are found here."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Tree

from betools.structure.base.clock import check_time
from betools.structure.base.spans import Spans
from betools.structure.brackets.from_tree import errors_under
from betools.structure.brackets.tokens import Token
from betools.structure.definitions.keys import YAML_MAPPINGS, Key, yaml_keys
from betools.structure.readers.config import Config
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.repeats import repeated_keys
from betools.structure.results import GaveUp

_MOST_LINES = 32_767
"""The grammar counts lines in 16 bits, and sees errors after that."""
_ANCHOR = re.compile(rb"&([^\s,\[\]{}]+)")
_ALIAS = re.compile(rb"\*([\w.-]+)")
_GAP = re.compile(rb"(?:\s|#.*)*+")


class Yaml(Config):
    _SECTION_HEAD = re.compile(
        rb"""^(?:[\w.$/][^\s:#]*|"[^"\n]*"|'[^'\n]*'):(?=\s|$)|^---(?=\s|$)""", re.MULTILINE
    )

    def prepare(self) -> None:
        self._errors(Spans([]))

    def _parse(self, text: bytes, edited_tree: Tree | None = None) -> Tree:
        if text.count(b"\n") > _MOST_LINES:
            raise GaveUp("size")
        return super()._parse(text, edited_tree)

    def rigid_strings(self, within: range) -> list[range]:
        """List the block scalars that `within` cuts. One that is shifted as a whole keeps its value."""
        cut = []
        for offset in (within.start, within.stop - 1):
            node = self._root.named_descendant_for_byte_range(offset, offset)
            if node is None or node.type != "block_scalar":
                continue
            if node.start_byte < within.start or self.data[within.stop : node.end_byte].strip():
                cut.append(range(node.start_byte, node.end_byte))
        return cut

    def _keys_under(self, root: Node) -> Iterator[Key]:
        return yaml_keys(root, self.data)

    def _errors(self, near: Spans) -> Damage:
        if self._root.has_error:
            return Damage((), [self._first_error()])
        if (alias := self._lone_alias()) is not None:
            return Damage((), [alias])
        return Damage(sorted(self._repeated_keys(near)))

    def _first_error(self) -> int:
        """Find the first error's offset.

        An error node holds what came before it, so it is at that node's end.
        """
        end, *later = sorted(error.stop for error in errors_under(self._root, lambda _: True))
        gap = _GAP.match(self._text, end)
        return gap.end() if gap and (later or self._root.is_error) else end

    def _lone_alias(self) -> int | None:
        anchors = set(_ANCHOR.findall(self._text))
        for found in _ALIAS.finditer(self._text):
            node = self._root.descendant_for_byte_range(*found.span(1))
            if node and node.type == "alias_name" and self._text[slice(*node.byte_range)] not in anchors:
                return found.start()
        return None

    def _repeated_keys(self, near: Spans) -> Iterator[Token]:
        stack = [self._root]
        while stack:
            check_time()
            node = stack.pop()
            stack += [child for child in node.named_children if near.touch(*child.byte_range)]
            if node.type in YAML_MAPPINGS:
                # Most readers take several merge keys.
                yield from (key for key in repeated_keys(node, self.data) if key.name != "<<")
