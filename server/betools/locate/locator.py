"""From an address, and perhaps a view, to lines of the file as it is now."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from betools.errors import InvalidError, NotFoundError, OutOfRangeError, StaleError
from betools.limits import MIB
from betools.locate.addresses import Address, Numbers, spell
from betools.locate.layouts import Layouts
from betools.locate.old_text import ByteRange, find_old, lines_of, occurrences
from betools.locate.targets import only_target
from betools.messages import say
from betools.session.files import FileName, Source
from betools.session.session import Session
from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.state.views import Shown, short_form
from betools.text.document import Span
from betools.text.line_sets import contains, unmoved
from betools.text.listing import list_lines

_CONTEXT = 3
_LINES_SHOWN = 60
_NEAR_MISS_BYTES = 32 * MIB
"""Explaining a miss reads the whole file, and a batch may miss thousands of times."""


class OpenView(NamedTuple):
    version: Version
    tracker: Tracker
    shown: Shown


class Locator:
    """Locates the edits of one call in one file, whose lock the caller holds."""

    def __init__(self, session: Session, file: FileName, source: Source) -> None:
        self._session, self._name, self._source = session, file.name, source
        self._versions: dict[str, Version | None] = {}
        self._opened: dict[int, OpenView] = {}
        self._fresh_view = ""
        self._misses = 0
        self._layouts = Layouts(session, source.path)

    def lines(self, address: Address, view: str | None) -> Span:
        if not view:
            return self._named_lines(address, self._source, self._source.document.total)
        opened = self.open_view(view, address.numbers)
        version, viewed = opened.version, self._source
        if version.digest != viewed.document.digest and (address.whole or address.target):
            # A target means what it was when the caller looked, or the edit would replace unseen work.
            document = opened.tracker.document(version.id) if address.target else None
            if document is None:
                raise self._stale("view.changed", Span(0, self._source.document.total), lines="ALL")
            viewed = Source(version.path, document)
        span = self._named_lines(address, viewed, version.total)
        if address.whole:
            return span
        if not address.target:
            self._warn_if_moved(view, opened, span)
        return opened.tracker.follow(span) or self._refuse_changed(opened, span)

    def gap_after(self, address: Address, view: str | None) -> Span:
        """The place for an insertion."""
        if address.whole or (address.numbers and address.numbers[0] != address.numbers[1]):
            raise InvalidError(say("address.insert_range"))
        if address.numbers == (0, 0) and not address.target:
            if view:
                self.open_view(view)
            return Span(0, 0)
        if address.target and address.numbers:
            end = self.lines(address._replace(numbers=None), view).end
            if end != self.lines(address._replace(target=None), view).end:
                raise InvalidError(
                    say("address.disagree", first=address.numbers[0], second=address.target.value)
                )
        else:
            end = self.lines(address, view).end
        return Span(end, end)

    def text(self, old: str, view: str | None) -> ByteRange:
        """The one occurrence of `old`. If the view had that text, it must be where the view had it."""
        present = self._source.document
        opened = self.open_view(view) if view else None
        viewed = opened.tracker.document(opened.version.id) if opened else None
        had = occurrences(viewed, old) if viewed and viewed.digest != present.digest else []
        if not (opened and viewed and had):
            return self._find(old)

        spans = [lines_of(viewed, each) for each in had]
        if len(had) == 1 and (place := opened.tracker.follow(spans[0])):
            shift = present.offset(place.start) - viewed.offset(spans[0].start)
            if present.slice(place) == viewed.slice(spans[0]):
                return had[0][0] + shift, had[0][1] + shift
        found = self._find(old)
        now = lines_of(present, found)
        for span in spans:
            place = opened.tracker.follow(span) or self._between_neighbours(opened, span)
            if place and place.start <= now.start and now.end <= place.end:
                return found
        return self._refuse_changed(opened, spans[0])

    def prepare_seen_lines(self, ranges: Sequence[Numbers], view: str) -> None:
        """Lets `seen_lines` ask the parser about all these at once."""
        opened = self.open_view(view, ranges[0])
        for first, last in ranges:
            if 1 <= first <= last <= opened.version.total:
                opened.tracker.follow(Span(first - 1, last), self._layouts.note)

    def seen_lines(self, numbers: Numbers, view: str) -> Span:
        """Takes only numbers that a reply has shown, and follows them through a formatter too."""
        opened = self.open_view(view, numbers)
        span = Span(numbers[0] - 1, numbers[1])
        unseen = [number for number in numbers if not contains(opened.shown.lines, number - 1)]
        if unseen:
            start = opened.tracker.estimate(min(max(span.start, 0), opened.version.total))
            raise self._stale("view.unseen", Span(start, start + span.end - span.start), line=unseen[0])
        self._layouts.found_reformatted = False
        found = opened.tracker.follow(span, self._layouts.place) or self._refuse_changed(opened, span)
        if self._layouts.found_reformatted:
            self._session.warn(say("view.relaid", file=self._name, lines=span, now=found))
        return found

    def open_view(self, view: str, numbers: Numbers | None = None) -> OpenView:
        """`numbers` are the lines to show if the view cannot be used."""
        store, source = self._session.store, self._source
        if view not in self._versions:
            self._versions[view] = version_of(self._session, view)
        version = self._versions[view]
        if version is None or version.path != source.path:
            first, last = numbers or (1, 0)
            raise self._stale("view.other_file" if version else "view.unknown", Span(first - 1, last))
        if version.id not in self._opened:
            store.timeline.observe(source.path, source.document)
            tracker = Tracker(store.timeline, source.path, version.id, source.document)
            self._opened[version.id] = OpenView(
                version, tracker, store.views.shown(source.path, version.digest)
            )
        return self._opened[version.id]

    def _find(self, old: str) -> ByteRange:
        seeks_nearest = self._misses * len(self._source.document.data) < _NEAR_MISS_BYTES
        try:
            return find_old(self._session, self._source, self._name, old, seeks_nearest=seeks_nearest)
        except NotFoundError:
            self._misses += 1
            raise

    def _named_lines(self, address: Address, source: Source, total: int) -> Span:
        spans = [Span(0, total)] if address.whole else []
        if address.numbers:
            first, last = address.numbers
            if first < 1 or last > total:
                raise OutOfRangeError(
                    say("address.out_of_range", file=self._name, lines=spell(address.numbers), total=total)
                )
            spans.append(Span(first - 1, last))
        if address.target:
            spans.append(only_target(self._session, source, self._name, address.target))
        if spans[0] != spans[-1]:
            raise InvalidError(say("address.disagree", first=spans[0], second=spans[-1]))
        return spans[0]

    def _between_neighbours(self, opened: OpenView, span: Span) -> Span | None:
        """What has taken the place of lines that changed, if the lines on both sides did not."""
        follow, total = opened.tracker.follow, self._source.document.total
        above = follow(Span(span.start - 1, span.start)) if span.start else Span(0, 0)
        below = (
            follow(Span(span.end, span.end + 1)) if span.end < opened.version.total else Span(total, total)
        )
        return Span(above.end, below.start) if above and below else None

    def _warn_if_moved(self, view: str, opened: OpenView, span: Span) -> None:
        """The commonest slip is an edit's id with the numbers of the read before it."""
        version, _, shown = opened
        if not (shown.edit_view or "").startswith(view.strip().lower()):
            return
        unseen = [line for line in (span.start, span.end - 1) if not contains(shown.lines, line)]
        if unseen:
            (edit,) = self._session.store.timeline.transitions(version.path, version.id - 1, version.id)
            if moved := [line for line in unseen if not contains(unmoved(edit.hunks or ()), line)]:
                self._session.warn(say("view.moved", file=self._name, line=moved[0] + 1))

    def _refuse_changed(self, opened: OpenView, span: Span) -> NoReturn:
        start = opened.tracker.estimate(span.start)
        raise self._stale("view.changed", Span(start, start + span.end - span.start), lines=span)

    def _stale(self, key: str, near: Span, **values: object) -> StaleError:
        """A refusal with what a retry needs: the present lines and an id for their numbers."""
        document = self._source.document
        start = max(0, min(near.start, document.total) - _CONTEXT)
        end = min(document.total, near.end + _CONTEXT)
        parts = [Span(start, end)]
        if end - start > _LINES_SHOWN:
            parts = [Span(start, start + _LINES_SHOWN // 2), Span(end - _LINES_SHOWN // 2, end)]
        room = self._session.budget.page()
        listings = [list_lines(document, part, room) for part in parts]
        self._fresh_view = view = self._fresh_view or self._session.view_of(self._source, [])
        self._session.note_shown(self._source, [listing.shown for listing in listings])
        retry = say("view.retry", view=short_form(view), total=document.total)
        rows = "\n…\n".join(listing.text for listing in listings)
        error = StaleError(f"{say(key, file=self._name, **values)} {retry}\n{rows}".rstrip("\n"))
        error.viewed_code_id = view
        return error


def version_of(session: Session, view: str) -> Version | None:
    version = session.store.views.version_of(view)
    return None if version is None else session.store.timeline.version(version)
