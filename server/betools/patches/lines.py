"""Finding a run of lines among a file's lines."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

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
        # The longest line is likely to be the rarest.
        key = max(wanted, key=len)
        lead = wanted.index(key)
        last = len(self.texts) if end is None else end + lead
        position = start + lead
        while True:
            try:
                position = self.texts.index(key, position, last) + 1
            except ValueError:
                return
            if self.fits(wanted, position - 1 - lead):
                yield position - 1 - lead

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
    def _stripped(self) -> "Lines":
        return Lines([text.strip() for text in self.texts])


def trim(texts: list[str]) -> list[str]:
    return [text.rstrip() for text in texts]


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
