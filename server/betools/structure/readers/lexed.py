"""A file in a language that only Pygments knows, or in none."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from betools.structure.base.spans import text_of
from betools.structure.brackets.from_lexer import lex, rigid_strings
from betools.structure.brackets.from_text import keeps_shape, raw_brackets
from betools.structure.brackets.pairing import Pairing, pair
from betools.structure.languages import base_name, is_prose
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.regions import new_faults, regions_of
from betools.structure.results import ByteEdit

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_HEAD_BYTES = 2048


class Lexed(Reading):
    def __init__(self, path: str, data: bytes) -> None:
        self._path = path
        self.data = data

    @cached_property
    def _lexer(self) -> "Lexer | None":
        if is_prose(self._path):
            return None
        from pygments.lexers import find_lexer_class_for_filename

        # The text decides between languages that share a suffix, such as Perl and Prolog.
        name, head = base_name(self._path), self.data[:_HEAD_BYTES].decode(errors="replace")
        if name.lower().endswith(".scss"):
            name = ".less"  # The SCSS lexer misses `//` comments after a value.
        lexer = find_lexer_class_for_filename(name, head) or find_lexer_class_for_filename(name.lower(), head)
        return lexer() if lexer else None

    def prepare(self) -> None:
        self.is_understood()

    def is_understood(self) -> bool:
        return self._lexer is not None

    def rigid_strings(self, within: range) -> list[range]:
        return list(rigid_strings(self._lexer, self.data)) if self._lexer else []

    def pairing(self) -> Pairing:
        tokens = lex(self._lexer, self.data) if self._lexer else raw_brackets(self.data)
        return pair(tokens, self.data)

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        after = Lexed(self._path, data)
        regions = regions_of(self.data, data, edits)
        if (
            all(keeps_shape(text_of(self.data, old), text_of(data, new)) for old, new in regions)
            or not self._lexer
        ):
            return after, Damage()
        faults = after.faults()
        return after, Damage(faults and new_faults(self.faults(), faults, regions))
