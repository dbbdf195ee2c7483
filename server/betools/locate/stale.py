"""Refusals that hold what a retry needs: the file's present lines, and a view for their numbers."""

from functools import cached_property

from betools.errors import StaleError
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.state.views import short_form
from betools.text.document import Span
from betools.text.line_sets import union
from betools.text.listing import list_lines

_CONTEXT = 3
_LINES_SHOWN = 60


class StaleRefusals:
    """Makes the refusals of one call about one file. They all give the same view."""

    def __init__(self, session: Session, name: str, source: Source) -> None:
        self._session, self._name, self._source = session, name, source

    @cached_property
    def fresh_view(self) -> str:
        return self._session.view_of(self._source, [])

    def error(self, reason: str, *places: Span) -> StaleError:
        """Give the reason, and show the lines at and around the places."""
        retry = say("view.retry", view=short_form(self.fresh_view), total=self._source.document.total)
        return self._showing(f"{reason} {retry}", [part for place in places for part in self._parts(place)])

    def unseen_content(self) -> StaleError:
        """Refuse to overwrite the file, and show its start, so that the same call then passes."""
        total = self._source.document.total
        reason = say("write.unseen", file=self._name, total=total, view=short_form(self.fresh_view))
        return self._showing(reason, [Span(0, min(total, _LINES_SHOWN // 2))])

    def _parts(self, place: Span) -> list[Span]:
        """Widen a place by some context. Of a long one, keep the two ends."""
        total = self._source.document.total
        start, end = max(0, min(place.start, total) - _CONTEXT), min(total, place.end + _CONTEXT)
        if end - start <= _LINES_SHOWN:
            return [Span(start, end)]
        return [Span(start, start + _LINES_SHOWN // 2), Span(end - _LINES_SHOWN // 2, end)]

    def _showing(self, message: str, parts: list[Span]) -> StaleError:
        room = self._session.budget.page()
        listings = [list_lines(self._source.document, part, room) for part in union(parts)]
        self._session.note_shown(self._source, [listing.shown for listing in listings])
        rows = "\n…\n".join(listing.text for listing in listings)
        error = StaleError(f"{message}\n{rows}" if rows else message)
        error.viewed_code_id = self.fresh_view
        return error
