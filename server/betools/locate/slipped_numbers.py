"""Notices line numbers that were counted in another reply than the one whose view came with them.

Such a call looks like a correct one, but its new text gives it away: a replacement usually resembles
the lines that it is meant to replace.
"""

from functools import cached_property

from betools.session.files import Source
from betools.session.session import Session
from betools.state.timeline import Transition
from betools.state.tracking import Tracker
from betools.state.views import ShownVersion
from betools.text.document import Document, Span
from betools.text.line_sets import contains
from betools.text.words import shared_words, words_of

RECENT_VERSIONS = 16
_MARGIN = 0.08
"""How much more alike the other place must be, from 0 to 1. `benchmarks.slips` measures the effect."""
_LEAST_LIKENESS = 0.15


class SlippedNumbers:
    """Serves one call on one file."""

    def __init__(self, session: Session, source: Source) -> None:
        self._session, self._store, self._source = session, session.store, source
        self._trackers: dict[int, Tracker] = {}

    def likelier_place(self, numbers: Span, place: Span, new_text: str) -> Span | None:
        """Find what the numbers meant in another recent reply, if the new text is much more like that.

        `place` is what they mean in this call.
        """
        words, present = words_of(new_text), self._source.document
        if not words or not self._recent_replies:
            return None
        needed = max(_likeness(words, present, place) + _MARGIN, _LEAST_LIKENESS)
        if needed > 1:
            return None
        for reply in self._recent_replies:
            version, shown = reply.version, reply.lines
            if not (contains(shown, numbers.start) and contains(shown, numbers.end - 1)):
                continue
            tracker = self._tracker(version)
            if other := tracker.follow(numbers):
                is_same_place = place.start <= other.start and other.end <= place.end
                if not is_same_place and _likeness(words, present, other) >= needed:
                    return other
            elif (start := tracker.estimate(numbers.start)) != place.start:
                # Those lines have changed since, so only the older version has their text.
                then = tracker.document(version)
                if then and _likeness(words, then, numbers) >= needed:
                    return Span(start, start + numbers.end - numbers.start)
        return None

    @cached_property
    def _recent_replies(self) -> list[ShownVersion]:
        """List the recent replies, newest first. Give none if each number meant one line in them all."""
        path, document = self._source.key, self._source.document
        timeline = self._store.timeline
        recent = self._store.views.recently_shown(path, RECENT_VERSIONS)
        if not recent:
            return []
        if recent[0].digest == document.digest and all(
            map(_keeps_numbers, timeline.transitions(path, recent[-1].version))
        ):
            return []
        self._session.present_version(self._source)
        return recent

    def _tracker(self, version: int) -> Tracker:
        if version not in self._trackers:
            path, document = self._source.key, self._source.document
            self._trackers[version] = Tracker(self._store.timeline, path, version, document)
        return self._trackers[version]


def _keeps_numbers(step: Transition) -> bool:
    return step.hunks is not None and all(hunk.old == hunk.new for hunk in step.hunks)


def _likeness(words: set[str], document: Document, span: Span) -> float:
    return shared_words(words, words_of(document.codec.show(document.slice(span))))
