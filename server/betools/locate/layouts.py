"""Asks the parser where a formatter has put lines, and whether lines in new company are the same ones."""

from collections import defaultdict

from betools.session.files import Source
from betools.session.session import Session
from betools.text.document import Document, Span

_NEIGHBOURS = 3
"""With this many unchanged lines on each side, the text alone is believed."""


class Layouts:
    """Each question costs two parses, so those of one call are noted first and then asked together."""

    def __init__(self, session: Session, path: str) -> None:
        self._session, self._path = session, path
        self._noted: dict[tuple[Document, Document], dict[Span, Span | None]] = defaultdict(dict)
        self._answers: dict[tuple[Document, Document, Span], Span | None] = {}
        self.found_reformatted = False

    def note(self, old: Document, new: Document, span: Span, guess: Span | None) -> Span | None:
        if not _has_its_neighbours(old, new, span, guess):
            self._noted[old, new][span] = guess
        return guess

    def place(self, old: Document, new: Document, span: Span, guess: Span | None) -> Span | None:
        """Find an old span in the new document. `guess` is where its very text was found, if anywhere."""
        if _has_its_neighbours(old, new, span, guess):
            return guess
        if (old, new, span) not in self._answers:
            self._ask(old, new, self._noted.pop((old, new), {}) | {span: guess})
        found = self._answers[old, new, span]
        if found and found != guess and old.lines(span) != new.lines(found):
            self.found_reformatted = True
        return found

    def _ask(self, old: Document, new: Document, guesses: dict[Span, Span | None]) -> None:
        # Both sides are compared as they are shown. A listing would give the parser its code alone.
        text = Document(new.data, new.codec) if new.form else new
        places = self._session.parser.syntax(Source(self._path, text)).relaid(
            old.utf8,
            [(span.start + 1, span.end) for span in guesses],
            [(guess.start + 1, guess.end) if guess else None for guess in guesses.values()],
        )
        for span, place in zip(guesses, places, strict=True):
            self._answers[old, new, span] = Span(place[0] - 1, place[1]) if place else None


def _has_its_neighbours(old: Document, new: Document, span: Span, place: Span | None) -> bool:
    return place is not None and _neighbours(old, span) == _neighbours(new, place)


def _neighbours(document: Document, span: Span) -> tuple[list[str], list[str]]:
    above = Span(max(0, span.start - _NEIGHBOURS), span.start)
    below = Span(span.end, min(document.total, span.end + _NEIGHBOURS))
    return document.lines(above), document.lines(below)
