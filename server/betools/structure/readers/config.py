"""What YAML and TOML share: keys by path, templates, and a check that reports the first error."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node, Tree

from betools.structure.base.lines import indent_of, indented_block_end, line_start
from betools.structure.base.placeholders import blanked, logic_in, without_placeholders, without_tags
from betools.structure.base.spans import Spans, text_of
from betools.structure.base.trees import parse, with_edits
from betools.structure.brackets.from_tree import stops_short, tokens_under
from betools.structure.brackets.pairing import Pairing, pair
from betools.structure.definitions.definition import Definition
from betools.structure.definitions.keys import Key, find_keys
from betools.structure.languages import Language
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.regions import new_faults, regions_of
from betools.structure.results import ByteEdit

_TEXT = re.compile("scalar|string|comment")
_LAST_CODE_LINE = re.compile(rb".*^[ \t]*[^\s#][^\r\n]*", re.DOTALL | re.MULTILINE)


class Config(Reading):
    _SECTION_HEAD: ClassVar[re.Pattern[bytes]]
    """Matches the line that starts a top-level part of the file. That line is valid by itself."""

    def __init__(self, language: Language, data: bytes) -> None:
        self._language = language
        self.data = data
        self._edited_tree: Tree | None = None
        self._tree: Tree | None = None

    @abstractmethod
    def _keys_under(self, root: Node) -> Iterator[Key]: ...

    @abstractmethod
    def _errors(self, near: Spans) -> Damage:
        """Find the first syntax error or, failing that, the repeated keys, at least those around `near`."""

    @cached_property
    def _text(self) -> bytes:
        return without_placeholders(self.data)

    @property
    def _root(self) -> Node:
        if self._tree is None:
            self._tree = self._parse(self._text, self._edited_tree)
            if self._edited_tree and self._tree.root_node.has_error:
                # Where an error is noticed must not depend on the edits that led to it.
                self._tree = self._parse(self._text)
            self._edited_tree = None
        return self._tree.root_node

    def _parse(self, text: bytes, edited_tree: Tree | None = None) -> Tree:
        return parse(self._language.grammar, text, edited_tree)

    @cached_property
    def _logic(self) -> list[range]:
        return logic_in(self.data)

    @cached_property
    def _is_template(self) -> bool:
        """Tell whether the file has template logic outside its strings.

        Logic inside a string is meant for another program, as in a workflow's `docker --format`.
        """
        return any(self._root.has_error or not self._is_in_text(tag) for tag in self._logic)

    def _is_in_text(self, span: range) -> bool:
        node = self._root.named_descendant_for_byte_range(span.start, span.stop)
        return node is not None and bool(_TEXT.search(node.type))

    def is_understood(self) -> bool:
        return not self._is_template

    def definitions(self, *within: range) -> list[Definition]:
        return [definition for definition, in_outline in self._keys if in_outline]

    def find(self, name: str) -> list[Definition]:
        return find_keys(self._keys, name)

    @cached_property
    def _keys(self) -> list[Key]:
        if not (self._is_template or self._root.has_error):
            return list(self._keys_under(self._root))
        # After an error the grammar loses its place, so a broken section is cut down to its head.
        text = without_tags(self.data) if self._is_template else self._text
        mended, ends = bytearray(text), {}
        heads = [head.span() for head in self._SECTION_HEAD.finditer(text)]
        for (start, head_end), (end, _) in pairwise([(0, 0), *heads, (len(text), 0)]):
            if self._parse(text[start:end]).root_node.has_error:
                mended[head_end:end] = blanked(text[head_end:end])
                code = _LAST_CODE_LINE.match(self.data, start, end)
                ends[start] = code.end() if code else head_end
        return [
            Key(each._replace(end=ends.get(each.start) or self._end_with_logic(each)), in_outline)
            for each, in_outline in self._keys_under(self._parse(bytes(mended)).root_node)
        ]

    def _end_with_logic(self, key: Definition) -> int:
        """Find where a key ends, taking in the lines of template logic that are indented under it."""
        line = line_start(self.data, key.start)
        if not self._is_template or line + indent_of(self.data, line) != key.start:
            return key.end
        return max(key.end, indented_block_end(self.data, key.start, with_closer=False))

    def pairing(self) -> Pairing:
        if self._is_template:
            return Pairing([], [])
        pairs, faults = pair(tokens_under(self._root, self._text, self._language), self._text)
        # What follows the place where the grammar stopped is unread, closers and all.
        is_evidence = self._root.has_error and not stops_short(self._root, self._text)
        return Pairing(pairs, faults if is_evidence else [])

    def errors(self) -> Damage:
        return Damage() if self._is_template else self._errors(Spans([range(len(self.data))]))

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        after = type(self)(self._language, data)
        # A placeholder's stand-in changes beyond the edited bytes.
        if self._tree and self._text == self.data and after._text == data:
            after._edited_tree = with_edits(self._tree, self.data, data, edits)
        if self._is_template or (after._logic_texts() - self._logic_texts() and after._is_template):
            return after, Damage()
        regions = regions_of(self.data, data, edits)
        edited = Spans(each.new for each in regions)
        now = after._errors(edited)
        if not (now.faults or now.syntax_errors):
            return after, Damage()
        was = self._errors(Spans(each.old for each in regions))
        if not now.syntax_errors:
            repeats = new_faults(was.faults, now.faults, regions)
            if was.faults or was.syntax_errors:
                # An old fault may have hidden these.
                written = b"".join(text_of(data, each.new) for each in regions)
                repeats = [each for each in repeats if each.name.encode() in written]
            return after, Damage(repeats)
        if was.syntax_errors:
            # An old error hides all that follows it, so only one in edited lines above it is surely new.
            above = Spans(each.new for each in regions if each.old.stop < was.syntax_errors[0])
            return after, now if above.hold(now.syntax_errors[0]) else Damage()
        faults = [each for each in after.faults() if edited.hold(each.start)] or after.faults()[:1]
        return after, Damage(faults) if faults else now

    def _logic_texts(self) -> set[bytes]:
        return {text_of(self.data, tag) for tag in self._logic}
