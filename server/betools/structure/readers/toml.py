"""TOML. The standard library judges it, since the grammar knows nothing of what may be defined twice."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from betools.structure.base.lines import trimmed_end
from betools.structure.base.spans import Spans
from betools.structure.base.strings import rigid_strings
from betools.structure.brackets.from_lexer import lex, lexer_named
from betools.structure.brackets.pairing import Pairing, pair
from betools.structure.brackets.tokens import Role, Token
from betools.structure.definitions.keys import Key, key_text, toml_keys
from betools.structure.readers.config import Config
from betools.structure.recheck.damage import Damage
from betools.structure.results import GaveUp
from betools.text.line_index import LineIndex

_PLACE = re.compile(r"\(at line (\d+), column (\d+)\)$")
_REPEATED = re.compile("Cannot (?:overwrite|declare|redefine|mutate)|Duplicate")


class Toml(Config):
    _SECTION_HEAD = re.compile(rb"""^\[\[?[\w. -][\w. "'()=!,-]*\]\]?(?=[ \t]*(?:#|\r?$))""", re.MULTILINE)

    def rigid_strings(self, within: range) -> list[range]:
        return list(rigid_strings(self._root, self._text, within, "toml"))

    def pairing(self) -> Pairing:
        """Pair the brackets.

        A broken file is read by the lexer, since the grammar passes over an unclosed quote.
        """
        if self.errors().syntax_errors:
            with suppress(GaveUp):
                return pair(lex(lexer_named("toml"), self._text), self._text)
        return Pairing(super().pairing().pairs, [])

    def _keys_under(self, root: Node) -> Iterator[Key]:
        return toml_keys(root, self.data)

    def _errors(self, near: Spans) -> Damage:
        try:
            tomllib.loads(self._text.decode(errors="replace"))
        except tomllib.TOMLDecodeError as error:
            offset = self._offset_in(str(error))
            if _REPEATED.match(str(error)) and (key := self._key_ending_at(offset)):
                return Damage([Token(*key.byte_range, key_text(key, self.data), Role.DUPLICATE)])
            return Damage((), [offset])
        return Damage()

    def _offset_in(self, message: str) -> int:
        """Read an error's offset from its message, which is the only place to have it before Python 3.14."""
        place = _PLACE.search(message)
        if place is None:
            return trimmed_end(self._text, len(self._text))
        line = LineIndex.of(self._text).bytes_of(int(place[1]))
        before = self._text[line.start : line.stop].decode(errors="replace")[: int(place[2]) - 1]
        return min(line.start + len(before.encode()), line.stop)

    def _key_ending_at(self, offset: int) -> Node | None:
        """Find the key that is repeated. `tomllib` points at the end of its pair, or of its table's name."""
        node = self._root.descendant_for_byte_range(offset - 1, offset)
        while node and node.type not in ("pair", "table", "table_array_element"):
            node = node.parent
        return node and node.named_child(0)
