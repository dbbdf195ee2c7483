"""The one interface through which find and replace-all match: text and regular expressions, or syntax."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from betools.locate.no_match import likely_cause, nearest_miss
from betools.locate.scope import Scope
from betools.search.pattern import Pattern
from betools.search.replacing import Allowance, Rewrite
from betools.search.template import Template
from betools.session.files import FileName
from betools.session.session import Session
from betools.text.search import PlainText

WHOLE = slice(0, None)


class Matcher(ABC):
    """Matches in the files of one scope, during one call.

    Each `text` is a file's plain text, and a `part` is a range of whole lines in it.
    """

    def __init__(self, session: Session, scope: Scope, sieve: Pattern) -> None:
        self._session, self._scope = session, scope
        self.sieve = sieve
        """Every file with a match holds this, so no other needs a closer look."""

    @property
    def ends_by_character(self) -> bool:
        """Whether the character after a match has a say in where it ends."""
        return True

    def files(self, *, with_secrets: bool = False) -> Iterator[tuple[FileName, bytes]]:
        """Yield the one file of the scope, or those that hold a match, as `Scope.texts` does."""
        return self._scope.texts(self.sieve, with_secrets=with_secrets)

    @abstractmethod
    def line_counts(self) -> Iterator[tuple[str, int]]:
        """Yield the paths of a walk that have a match, and count their lines, as `Scope.line_counts` does."""

    @abstractmethod
    def lines(self, file: FileName, text: bytes, most: int, part: slice = WHOLE) -> tuple[list[int], int]:
        """Return the first lines that a match touches, from 0 at the part's start, and the number of all."""

    @abstractmethod
    def doubt_about(self, content: str) -> str:
        """Say why the content may be a slip, or else nothing. Raise `InvalidError` if it cannot be used."""

    @abstractmethod
    def rewrites(
        self, file: FileName, plain: PlainText, part: slice, content: str, allowance: Allowance
    ) -> Iterator[Rewrite]:
        """Yield what the matches become, in order and without overlaps."""

    @abstractmethod
    def explain_no_match(self, *, shows_lines: bool = False) -> str:
        """Name the likely cause, if there is one. This may walk the scope again."""


class TextMatcher(Matcher):
    """Matches literal text or a regular expression, which is its own sieve."""

    @property
    def ends_by_character(self) -> bool:
        return self.sieve.is_regex or self.sieve.word

    def line_counts(self) -> Iterator[tuple[str, int]]:
        return self._scope.line_counts(self.sieve)

    def lines(self, file: FileName, text: bytes, most: int, part: slice = WHOLE) -> tuple[list[int], int]:
        return self.sieve.lines(text[part], most)

    def doubt_about(self, content: str) -> str:
        return Template(self.sieve, content).doubt

    def rewrites(
        self, file: FileName, plain: PlainText, part: slice, content: str, allowance: Allowance
    ) -> Iterator[Rewrite]:
        template, text = Template(self.sieve, content), plain.data[part]
        matches = self.sieve.matches(text, allowance.matches + 1)
        allowance.spend(len(matches), sum(map(template.size_for, matches)))
        for match in matches:
            start, end = match[0]
            new_text = template.filled(text, match, plain.document.codec.lossless)
            yield Rewrite(part.start + start, part.start + end, new_text)

    def explain_no_match(self, *, shows_lines: bool = False) -> str:
        cause = likely_cause(self._scope, self.sieve)
        if shows_lines and not cause and not self.sieve.is_regex:
            return nearest_miss(self._session, self._scope, self.sieve.text)
        return cause
