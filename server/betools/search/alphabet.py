"""Runs an expression on text that RE2 would misread, by writing both in an alphabet of single bytes.

RE2's `\\b` knows only ASCII, so it would split `café`, and nothing in RE2 matches a byte that is not UTF-8.
But an expression can tell only a few kinds of character apart: for `\\bcaf.`, they are `c`, `a`, `f`, other
letters, and the rest. Each kind gets a byte, which is an ASCII letter or digit only for letters and digits.
In that alphabet `\\b` is right, every byte is a character, and matching still takes linear time.
"""

import string

from betools.errors import InvalidError
from betools.messages import say
from betools.search.engine import CharacterTests, Finder, Match, Program
from betools.search.regex_syntax import Piece

_NEWLINE = ord("\n")
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _WORD_BYTES and byte != _NEWLINE)
_WORD_TEST = Piece("character", r"\w", "", 0)
_NOTHING = r"[^\x00-\xff]"


class Alphabet(dict[int, int]):
    """The byte for each code point, as a table for `str.translate`. It grows as characters are met."""

    def __init__(self, pieces: list[Piece], *, spans_lines: bool) -> None:
        super().__init__()
        self._pieces, self._spans_lines = pieces, spans_lines
        characters = [_WORD_TEST, *(piece for piece in pieces if piece.kind == "character")]
        sources = dict.fromkeys(map(_test_source, characters))
        self._test_index = {source: index for index, source in enumerate(sources)}
        self._tests = CharacterTests(list(sources))
        self._has_boundary = any(piece.kind == "boundary" for piece in pieces)
        self._kinds: dict[int, frozenset[int]] = {_NEWLINE: self._tests.passed_by("\n")}
        """For each byte in use, the tests that its characters pass."""
        self._byte_of_kind: dict[frozenset[int], int] = {}
        self._program: Program | None = None
        self[_NEWLINE] = _NEWLINE

    def __missing__(self, code_point: int) -> int:
        kind = self._tests.passed_by(chr(code_point))
        if kind not in self._byte_of_kind:
            self._byte_of_kind[kind] = byte = self._free_byte(is_word=0 in kind)
            self._kinds[byte], self._program = kind, None
        self[code_point] = self._byte_of_kind[kind]
        return self[code_point]

    def finder(self, data: bytes, *, is_anchored: bool = False) -> Finder:
        """Return a finder whose positions are offsets in the data, as for any other."""
        text = data.decode(errors="surrogateescape")
        written = text.translate(self).encode("latin-1")
        find, positions = self._compiled().finder(written, is_anchored=is_anchored), _Positions(data, text)

        def find_in_data(offset: int) -> Match | None:
            match = find(positions.index_at(offset))
            return match and [(positions.offset_at(start), positions.offset_at(end)) for start, end in match]

        return find_in_data

    def _free_byte(self, *, is_word: bool) -> int:
        own_bytes = _WORD_BYTES if is_word else _OTHER_BYTES
        for byte in own_bytes if self._has_boundary else _WORD_BYTES + _OTHER_BYTES:
            if byte not in self._kinds:
                return byte
        raise InvalidError(say("search.too_many_kinds"))

    def _compiled(self) -> Program:
        if self._program is None:
            source = "".join(map(self._rewritten, self._pieces))
            self._program = Program(source.encode(), spans_lines=self._spans_lines, by_bytes=True)
        return self._program

    def _rewritten(self, piece: Piece) -> str:
        if piece.kind != "character":
            # A group's name may not be Latin-1, and only its number matters here.
            return "(" if piece.typed.endswith(">") else piece.typed
        test = self._test_index[_test_source(piece)]
        members = "".join(f"\\x{byte:02x}" for byte, kind in self._kinds.items() if test in kind)
        return f"(?-i:[{members}])" if members else _NOTHING


def _test_source(piece: Piece) -> str:
    return f"(?{piece.flags}:{piece.spelled})"


class _Positions:
    """Converts between byte offsets and character indexes, counting on from the last one that it gave."""

    def __init__(self, data: bytes, text: str) -> None:
        self._data, self._text = data, text
        self._offset = self._index = 0

    def index_at(self, offset: int) -> int:
        first, last = sorted((self._offset, offset))
        distance = len(self._data[first:last].decode(errors="surrogateescape"))
        self._index += distance if offset > self._offset else -distance
        self._offset = offset
        return self._index

    def offset_at(self, index: int) -> int:
        if index < 0:
            return index
        first, last = sorted((self._index, index))
        distance = len(self._text[first:last].encode(errors="surrogateescape"))
        self._offset += distance if index > self._index else -distance
        self._index = index
        return self._offset
