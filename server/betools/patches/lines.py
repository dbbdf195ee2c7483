"""Finding a run of lines among a file's lines."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice

MOST_PLACES = 8
"""How many places are named when a hunk fits several."""


class Lines:
    """Without their endings."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts

    @cached_property
    def trimmed(self) -> "Lines":
        return Lines(trim(self.texts))

    def fits(self, wanted: list[str], start: int | None) -> bool:
        return (
            start is not None
            and 0 <= start <= len(self.texts)
            and self.texts[start : start + len(wanted)] == wanted
        )

    def places(self, wanted: list[str], start: int = 0, end: int | None = None) -> list[int]:
        """The first few places, of those that begin within a range."""
        return list(islice(self.all_places(wanted, start, end), MOST_PLACES + 1))

    def all_places(self, wanted: list[str], start: int = 0, end: int | None = None) -> Iterator[int]:
        # As one string, whose search stays linear however alike the lines are.
        sought, offsets = "\n".join(["", *wanted, ""]), self._offsets
        position = offsets[min(start, len(self.texts))]
        last = len(self._joined) if end is None else offsets[min(end, len(self.texts))] - 1 + len(sought)
        while (position := self._joined.find(sought, position, last)) >= 0:
            yield bisect_left(offsets, position)
            position += 1

    def headings(self, text: str, start: int) -> list[int]:
        """The lines that an `@@` may name. Models often leave out the indentation."""
        return list(self.all_places([text], start)) or list(self._stripped.all_places([text.strip()], start))

    def block_end(self, heading: int) -> int:
        """The first later line that is not indented more, closing brackets of a signature aside."""
        depth = _indentation(self.texts[heading])
        for index in range(heading + 1, len(self.texts)):
            line = self.texts[index]
            if line.strip() and _indentation(line) <= depth and line.lstrip()[0] not in "){":
                return index
        return len(self.texts)

    @cached_property
    def _joined(self) -> str:
        return "\n".join(["", *self.texts, ""])

    @cached_property
    def _offsets(self) -> list[int]:
        """Of the newline before each line."""
        return list(accumulate([len(text) + 1 for text in self.texts], initial=0))

    @cached_property
    def _stripped(self) -> "Lines":
        return Lines([text.strip() for text in self.texts])


def trim(texts: list[str]) -> list[str]:
    return [text.rstrip() for text in texts]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
