"""Asks the parser where a formatter has put lines."""

from collections import defaultdict

from betools.operations.files import Source
from betools.operations.session import Session
from betools.text.document import Document, Span


class Layouts:
    """Each question costs two parses, so those of one call are noted first and then asked together."""

    def __init__(self, session: Session, path: str) -> None:
        self._session, self._path = session, path
        self._noted: dict[tuple[Document, Document], set[Span]] = defaultdict(set)
        self._answers: dict[tuple[Document, Document, Span], Span | None] = {}
        self.found_reformatted = False

    def note(self, old: Document, new: Document, span: Span) -> None:
        self._noted[old, new].add(span)

    def place(self, old: Document, new: Document, span: Span) -> Span | None:
        if (old, new, span) not in self._answers:
            spans = sorted({span, *self._noted.pop((old, new), ())})
            syntax = self._session.parser.syntax(Source(self._path, new))
            places = syntax.relaid(old.utf8, [(each.start + 1, each.end) for each in spans])
            for each, place in zip(spans, places, strict=True):
                self._answers[old, new, each] = Span(place[0] - 1, place[1]) if place else None
        found = self._answers[old, new, span]
        if found and old.lines(span) != new.lines(found):
            self.found_reformatted = True
        return found
