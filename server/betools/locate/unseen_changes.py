"""Refuses a call with no view, where another program changed the file after the server had shown it."""

from contextlib import suppress

from betools.errors import AmbiguousError, NotFoundError
from betools.locate.addresses import Address
from betools.locate.named_lines import named_lines
from betools.locate.open_view import OpenView
from betools.locate.slipped_numbers import RECENT_VERSIONS
from betools.locate.stale import StaleRefusals
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.text.document import Span
from betools.text.line_sets import contains


class UnseenChanges:
    """Guards the edits of one call in one file."""

    def __init__(self, session: Session, name: str, source: Source, stale: StaleRefusals) -> None:
        self._session, self._name, self._source, self._stale = session, name, source, stale

    def check_numbers(self, address: Address) -> None:
        """Refuse numbers that the caller may have counted before the other program's change."""
        session, key, document = self._session, self._source.key, self._source.document
        if not document.exists or not session.seen.has_missed_change(key, document.digest):
            return
        first, last = address.numbers or (1, document.total)
        # An edit of our own may have come since, and its reply has shown a few numbers.
        if session.seen.last_digest(key) == document.digest:
            shown = session.store.views.shown(key, document.digest).lines
            if contains(shown, first - 1) and contains(shown, last - 1):
                return
        raise self._stale.error(say("view.none", file=self._name), Span(first - 1, last))

    def check_target(self, address: Address, span: Span) -> None:
        """Refuse to replace the definition on these lines, if it is not as the caller last saw it."""
        present = self._source.document
        opened = self._last_seen()
        seen = opened and opened.document
        if not (opened and seen):
            return
        earlier = Source(self._source.path, present.earlier(seen))
        with suppress(NotFoundError, AmbiguousError):
            then = named_lines(self._session, self._name, address._replace(numbers=None), earlier, seen.total)
            if seen.lines(then) != present.lines(span) and opened.place_of(then) != span:
                raise self._stale.error(say("view.none", file=self._name), span)

    def _last_seen(self) -> OpenView | None:
        """Open the version that the caller last saw, unless that is the present one."""
        session, source = self._session, self._source
        digest = session.seen.last_digest(source.key)
        if digest in (None, source.document.digest):
            return None
        recent = session.store.views.recently_shown(source.key, RECENT_VERSIONS)
        number = next((each.version for each in recent if each.digest == digest), None)
        version = None if number is None else session.store.timeline.version(number)
        return version and OpenView(session, self._name, source, version, self._stale)
