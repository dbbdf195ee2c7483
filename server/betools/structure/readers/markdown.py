"""Markdown: an outline by headings. Its brackets are prose; only a code fence has to be closed."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from betools.structure.base.lines import trimmed_end
from betools.structure.base.trees import parse
from betools.structure.brackets.pairing import Pairing
from betools.structure.brackets.tokens import quote
from betools.structure.definitions.definition import Definition
from betools.structure.languages import Language
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.results import ByteEdit

_CLOSING_HASHES = re.compile(r"\s#+$")
_LEVEL = re.compile(r"_h(\d)_")
_HEADING = re.compile(rb"\n\r?\n(?=#+ )")
_FRONT_MATTER_BYTES = 16_384
"""A text is not cut this early, since front matter without its end would be read as Markdown."""


class Markdown(Reading):
    def __init__(self, language: Language, data: bytes) -> None:
        self._language = language
        self.data = data

    def _blocks(self) -> Iterator[Node]:
        # The grammar wants every line ended.
        stack = [parse(self._language.grammar, self.data + b"\n").root_node]
        while stack:
            node = stack.pop()
            if node.type in ("document", "section", "ERROR"):
                stack += reversed(node.children)
            else:
                yield node

    def enough_for(self, offset: int, *, with_ends: bool = False) -> Reading:
        heading = _HEADING.search(self.data, max(offset, _FRONT_MATTER_BYTES))
        return Markdown(self._language, self.data[: heading.end()]) if heading and not with_ends else self

    def definitions(self, *within: range) -> list[Definition]:
        headings: list[Definition] = []
        unfinished: list[int] = []
        for node in self._blocks():
            if title := node.child_by_field_name("heading_content"):
                kind = "h" + next(level[1] for child in node.children if (level := _LEVEL.search(child.type)))
                while unfinished and headings[unfinished[-1]].kind >= kind:
                    index = unfinished.pop()
                    headings[index] = headings[index]._replace(end=trimmed_end(self.data, node.start_byte))
                text = " ".join(self.data[title.start_byte : title.end_byte].decode(errors="replace").split())
                unfinished.append(len(headings))
                end = trimmed_end(self.data, len(self.data))
                headings.append(Definition(_CLOSING_HASHES.sub("", text), kind, node.start_byte, end))
        return headings

    def pairing(self) -> Pairing:
        faults = []
        for node in self._blocks():
            fences = [child for child in node.children if child.type == "fenced_code_block_delimiter"]
            if len(fences) == 1:
                fence = self.data[fences[0].start_byte : fences[0].end_byte].decode().strip()
                faults.append(quote(fences[0].end_byte - len(fence), fence))
        return Pairing([], faults)

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        return Markdown(self._language, data), Damage()
