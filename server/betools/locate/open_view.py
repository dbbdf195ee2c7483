"""Follows the lines of one view to the file as it is now, and refuses those that it cannot be sure of."""

from typing import NoReturn

from betools.locate.addresses import Numbers
from betools.locate.layouts import Layouts
from betools.locate.stale import StaleRefusals
from betools.locate.surroundings import is_indented_otherwise, would_join_statement
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.text.change import Hunk
from betools.text.document import CELLS, Document, Span
from betools.text.line_sets import contains, unmoved


class OpenView:
    """A version of a file that a reply showed. Its methods take that version's line numbers."""

    def __init__(
        self, session: Session, name: str, source: Source, version: Version, stale: StaleRefusals
    ) -> None:
        self._session, self._name, self._present, self._stale = session, name, source.document, stale
        self.version = version
        session.present_version(source)
        self._tracker = Tracker(session.store.timeline, source.key, version.id, source.document)
        self._shown = session.store.views.shown(source.key, version.digest)
        self._layouts = Layouts(session, source.syntax_name)

    @property
    def document(self) -> Document | None:
        """Give the file as the view had it, unless its copy is no longer stored."""
        return self._tracker.document(self.version.id)

    @property
    def document_if_changed_elsewhere(self) -> Document | None:
        """Give the file as the view had it, but only if another program has changed it since."""
        return self.document if self._tracker.crosses_foreign_change else None

    def expect(self, numbers: Numbers) -> None:
        """Note lines that will be followed, so that one parse can follow them all through a formatter."""
        first, last = numbers
        if self._tracker.crosses_foreign_change and 1 <= first <= last <= self.version.total:
            self._tracker.follow(Span(first - 1, last), self._layouts.note)

    def place_of(self, span: Span) -> Span | None:
        """Find where lines are now. Give None if they changed, or if their place is in doubt."""
        return self._tracker.follow(span, self._layouts.place)

    def follow(self, span: Span) -> Span:
        """Find where lines are now, or refuse the edit."""
        self._layouts.found_reformatted = False
        place = self.place_of(span) or self.refuse_changed(span)
        if self._layouts.found_reformatted:
            self._session.warn(say("view.relaid", file=self._name, lines=span, now=place))
        return place

    def between_neighbours(self, span: Span) -> Span | None:
        """Find what has taken the place of lines that changed, if the lines on both sides did not."""
        follow, total = self._tracker.follow, self._present.total
        above = follow(Span(span.start - 1, span.start)) if span.start else Span(0, 0)
        below = follow(Span(span.end, span.end + 1)) if span.end < self.version.total else Span(total, total)
        return Span(above.end, below.start) if above and below else None

    def check_surroundings(self, then: Span, now: Span, new_text: str, *, indentation: bool = True) -> None:
        """Refuse new text that was written for other lines around it than a formatter has left there."""
        viewed = self.document_if_changed_elsewhere
        if viewed is None:
            return
        if indentation and is_indented_otherwise(viewed, then, self._present, now):
            raise self._stale.error(say("view.reindented", file=self._name, lines=then), now)
        if would_join_statement(self._name, viewed, then, self._present, now, new_text):
            raise self._stale.error(say("view.semicolon", file=self._name, lines=then), now)

    def require_shown(self, numbers: Numbers) -> None:
        """Refuse numbers that no reply has shown for the view's content."""
        if unseen := [number for number in numbers if not contains(self._shown.lines, number - 1)]:
            self._refuse(
                say("view.unseen", file=self._name, line=unseen[0]), Span(numbers[0] - 1, numbers[1])
            )

    def refuse_moved_number(self, view: str, span: Span) -> None:
        """Refuse the commonest slip, which is an edit's view with the numbers of the read before it."""
        version, shown = self.version, self._shown
        unseen = [line for line in (span.start, span.end - 1) if not contains(shown.lines, line)]
        if not unseen or not (shown.edit_view or "").startswith(view.strip().lower()):
            return
        (edit,) = self._session.store.timeline.transitions(version.path, version.id - 1, version.id)
        hunks = edit.hunks or []
        if hunks == [Hunk(Span(0, 0), Span(0, version.total))]:
            # The edit wrote a new file, so there are no earlier numbers.
            return
        in_place = unmoved(hunks)
        if moved := [line for line in unseen if not contains(in_place, line)]:
            self._refuse(say("view.moved", file=self._name, line=moved[0] + 1), span)

    def refuse_changed(self, span: Span) -> NoReturn:
        self._refuse(say("view.changed", file=self._name, lines=span), span)

    def _refuse(self, reason: str, span: Span) -> NoReturn:
        """Refuse the edit, and show the present lines near which those of the span should be."""
        start = self._tracker.estimate(min(max(span.start, 0), self.version.total))
        raise self._stale.error(reason, Span(start, start + span.end - span.start))


def version_of(session: Session, view: str) -> Version | None:
    version = session.store.views.version_of(view)
    return None if version is None else session.store.timeline.version(version)


def path_of(version: Version) -> str:
    """Give the file of a version, also where that is a version of its listing."""
    return version.path.removesuffix(CELLS)
