"""Turns an address, and perhaps a view, into lines of the file as it is now."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from betools.errors import AmbiguousError, InvalidError, NotFoundError, OutOfRangeError
from betools.locate.addresses import Address, Numbers, spell
from betools.locate.chips import SavedText
from betools.locate.layouts import Layouts
from betools.locate.near_misses import NearMisses
from betools.locate.old_text import ByteRange, check_old, find_old, lines_of, occurrences
from betools.locate.slipped_numbers import RECENT_VERSIONS, SlippedNumbers
from betools.locate.stale import StaleRefusals
from betools.locate.surroundings import is_indented_otherwise, would_join_statement
from betools.locate.targets import only_target
from betools.messages import say
from betools.session.files import FileName, Source
from betools.session.session import Session
from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.state.views import Shown
from betools.text.change import Hunk
from betools.text.document import CELLS, Document, Span, split_lines
from betools.text.line_sets import contains, unmoved


class OpenView(NamedTuple):
    version: Version
    tracker: Tracker
    shown: Shown

    @property
    def document(self) -> Document | None:
        """The file as the view had it, unless its copy is no longer stored."""
        return self.tracker.document(self.version.id)


class Locator:
    """Locates the edits of one call in one file, whose lock the caller holds."""

    def __init__(
        self, session: Session, file: FileName, source: Source, expected: Sequence[Numbers] = ()
    ) -> None:
        """`expected` holds all the numbers that the call will ask for, so that one parse can serve them."""
        self._session, self._name, self._source = session, file.name, source
        self._expected = expected
        self._versions: dict[str, Version | None] = {}
        self._opened: dict[int, OpenView] = {}
        self._layouts = Layouts(session, source.syntax_name)
        self._slips = SlippedNumbers(session, source)
        self.stale = StaleRefusals(session, file.name, source)
        self.near_misses = NearMisses(session, source)

    def lines(
        self, address: Address, view: str | None, *, old: str | None = None, new_text: str = ""
    ) -> Span:
        """Find the lines that the address means.

        They must read as `old`, if that is given. `new_text` is what will take their place.
        """
        if view:
            span, viewed = self._viewed_lines(address, view, new_text)
        else:
            span, viewed = self._present_lines(address, is_guarded=old is not None), None
        if old is not None and viewed != split_lines(old):
            check_old(self._session, self._source, self._name, span, old)
        if address.numbers and not address.target and old is None and not isinstance(new_text, SavedText):
            self._refuse_slipped_numbers(address.numbers, view, span, new_text)
        return span

    def gap_after(self, address: Address, view: str | None, new_text: str = "") -> Span:
        """Find the place for an insertion of `new_text`."""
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
        if not view:
            end = self._present_lines(address, is_guarded=not address.numbers).end
            return Span(end, end)
        opened, above = self._lines_in_view(address, view)
        end = self._follow(opened, above).end
        self._check_surroundings(opened, Span(above.end, above.end), Span(end, end), new_text)
        return Span(end, end)

    def end(self, view: str | None, new_text: str) -> Span:
        """Find the place for appending `new_text`, which is the end of the file as it is now."""
        total = self._source.document.total
        if view:
            opened = self.open_view(view)
            # Text that starts at the margin does not depend on how the lines above it are indented.
            is_indented = new_text.lstrip("\r\n").startswith((" ", "\t"))
            then = Span(opened.version.total, opened.version.total)
            self._check_surroundings(opened, then, Span(total, total), new_text, indentation=is_indented)
        return Span(total, total)

    def text(self, old: str, view: str | None) -> ByteRange:
        """Find the one occurrence of `old`. If the view had that text, it must be where the view had it."""
        present = self._source.document
        opened = self.open_view(view) if view else None
        viewed = opened.document if opened else None
        had = occurrences(viewed, old) if viewed and viewed.digest != present.digest else []
        if not (opened and viewed and had):
            return self._find(old)

        spans = [lines_of(viewed, each) for each in had]
        places = [opened.tracker.follow(span, self._layouts.place) for span in spans]
        if len(had) == 1 and (place := places[0]):
            if present.slice(place) == viewed.slice(spans[0]):
                shift = present.offset(place.start) - viewed.offset(spans[0].start)
                return had[0][0] + shift, had[0][1] + shift
            if viewed.lines(spans[0]) == split_lines(old):
                self._warn_if_reformatted(spans[0], place)
                return present.offset(place.start), present.offset(place.end)
        found = self._find(old)
        now = lines_of(present, found)
        for span, place in zip(spans, places, strict=True):
            around = place or self._between_neighbours(opened, span)
            if around and around.start <= now.start and now.end <= around.end:
                return found
        return self._refuse_changed(opened, spans[0])

    def require_shown(self, numbers: Numbers, view: str) -> None:
        """Refuse numbers that no reply has shown for the view's content."""
        opened = self.open_view(view, numbers)
        if unseen := [number for number in numbers if not contains(opened.shown.lines, number - 1)]:
            near = self._estimate(opened, Span(numbers[0] - 1, numbers[1]))
            raise self.stale.error(say("view.unseen", file=self._name, line=unseen[0]), near)

    def open_view(self, view: str, numbers: Numbers | None = None) -> OpenView:
        """Look up a view of this file. If it cannot be used, the refusal shows the lines of `numbers`."""
        store, source = self._session.store, self._source
        if view not in self._versions:
            self._versions[view] = version_of(self._session, view)
        version = self._versions[view]
        if version is None or version.path != source.key:
            first, last = numbers or (1, 0)
            reason = say("view.other_file", file=self._name) if version else say("view.unknown")
            if version and path_of(version) == source.path:
                reason = say("view.other_form", file=self._name)
            raise self.stale.error(reason, Span(first - 1, last))
        if version.id not in self._opened:
            store.timeline.observe(source.key, source.document)
            tracker = Tracker(store.timeline, source.key, version.id, source.document)
            shown = store.views.shown(source.key, version.digest)
            self._opened[version.id] = OpenView(version, tracker, shown)
            for first, last in self._expected if tracker.crosses_foreign_change else ():
                if 1 <= first <= last <= version.total:
                    tracker.follow(Span(first - 1, last), self._layouts.note)
        return self._opened[version.id]

    def _present_lines(self, address: Address, *, is_guarded: bool) -> Span:
        """Find lines without a view. A server knows whether its caller has seen the file as it is."""
        document = self._source.document
        last_seen = self._session.seen.last_digest(self._source.key)
        has_changed_unseen = document.exists and not is_guarded and last_seen not in (None, document.digest)
        if has_changed_unseen and not address.target:
            first, last = address.numbers or (1, document.total)
            raise self.stale.error(say("view.none", file=self._name), Span(first - 1, last))
        span = self._named_lines(address, self._source, document.total)
        if has_changed_unseen and last_seen:
            self._refuse_target_changed_unseen(address, last_seen, span)
        return span

    def _refuse_target_changed_unseen(self, address: Address, last_seen: bytes, span: Span) -> None:
        """Refuse to replace a definition that another program changed after the caller had read it."""
        store, source = self._session.store, self._source
        recent = store.views.recently_shown(source.key, RECENT_VERSIONS)
        version = next((each.version for each in recent if each.digest == last_seen), None)
        if version is None:
            return
        store.timeline.observe(source.key, source.document)
        tracker = Tracker(store.timeline, source.key, version, source.document)
        if seen := tracker.document(version):
            with suppress(NotFoundError, AmbiguousError):
                then = self._named_lines(
                    address._replace(numbers=None),
                    Source(source.path, source.document.earlier(seen)),
                    seen.total,
                )
                is_same = seen.lines(then) == source.document.lines(span)
                if not is_same and tracker.follow(then, self._layouts.place) != span:
                    raise self.stale.error(say("view.none", file=self._name), span)

    def _viewed_lines(self, address: Address, view: str, new_text: str) -> tuple[Span, list[str] | None]:
        """Follow a view's lines to the present. If a formatter changed them, give their old text too."""
        opened, then = self._lines_in_view(address, view)
        if address.whole:
            return then, None
        now = self._follow(opened, then)
        viewed = opened.document if opened.tracker.crosses_foreign_change else None
        if viewed is None:
            return now, None
        # Blank lines have no indentation of their own, so text in their place is as good as inserted.
        is_blank = not viewed.slice(then).strip()
        self._check_surroundings(opened, then, now, new_text, indentation=is_blank and bool(new_text.strip()))
        return now, viewed.lines(then)

    def _lines_in_view(self, address: Address, view: str) -> tuple[OpenView, Span]:
        opened = self.open_view(view, address.numbers)
        version, viewed = opened.version, self._source
        if version.digest != viewed.document.digest and (address.whole or address.target):
            # A target means what it was when the caller looked, or the edit would replace unseen work.
            document = opened.document if address.target else None
            if document is None:
                reason = say("view.changed", file=self._name, lines="ALL")
                raise self.stale.error(reason, Span(0, self._source.document.total))
            viewed = Source(viewed.path, viewed.document.earlier(document))
        span = self._named_lines(address, viewed, version.total)
        if address.numbers and not address.target:
            self._refuse_moved_number(view, opened, span)
        return opened, span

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

    def _follow(self, opened: OpenView, span: Span) -> Span:
        self._layouts.found_reformatted = False
        place = opened.tracker.follow(span, self._layouts.place) or self._refuse_changed(opened, span)
        self._warn_if_reformatted(span, place)
        return place

    def _warn_if_reformatted(self, span: Span, place: Span) -> None:
        if self._layouts.found_reformatted:
            self._session.warn(say("view.relaid", file=self._name, lines=span, now=place))

    def _check_surroundings(
        self, opened: OpenView, then: Span, now: Span, new_text: str, *, indentation: bool = True
    ) -> None:
        """Refuse new text that was written for other lines around it than a formatter has left there."""
        viewed = opened.document if opened.tracker.crosses_foreign_change else None
        if viewed is None:
            return
        present = self._source.document
        if indentation and is_indented_otherwise(viewed, then, present, now):
            raise self.stale.error(say("view.reindented", file=self._name, lines=then), now)
        if would_join_statement(self._name, viewed, then, present, now, new_text):
            raise self.stale.error(say("view.semicolon", file=self._name, lines=then), now)

    def _find(self, old: str) -> ByteRange:
        return find_old(self._session, self._source, self._name, old, self.near_misses)

    def _between_neighbours(self, opened: OpenView, span: Span) -> Span | None:
        """Find what has taken the place of lines that changed, if the lines on both sides did not."""
        follow, total = opened.tracker.follow, self._source.document.total
        above = follow(Span(span.start - 1, span.start)) if span.start else Span(0, 0)
        below = (
            follow(Span(span.end, span.end + 1)) if span.end < opened.version.total else Span(total, total)
        )
        return Span(above.end, below.start) if above and below else None

    def _refuse_moved_number(self, view: str, opened: OpenView, span: Span) -> None:
        """Refuse the commonest slip, which is an edit's view with the numbers of the read before it."""
        version, _, shown = opened
        if not (shown.edit_view or "").startswith(view.strip().lower()):
            return
        unseen = [line for line in (span.start, span.end - 1) if not contains(shown.lines, line)]
        if unseen:
            (edit,) = self._session.store.timeline.transitions(version.path, version.id - 1, version.id)
            hunks = edit.hunks or []
            if hunks == [Hunk(Span(0, 0), Span(0, version.total))]:
                # The edit wrote a new file, so there are no earlier numbers.
                return
            in_place = unmoved(hunks)
            if moved := [line for line in unseen if not contains(in_place, line)]:
                reason = say("view.moved", file=self._name, line=moved[0] + 1)
                raise self.stale.error(reason, self._estimate(opened, span))

    def _refuse_slipped_numbers(self, numbers: Numbers, view: str | None, span: Span, new_text: str) -> None:
        likelier = self._slips.likelier_place(Span(numbers[0] - 1, numbers[1]), span, new_text)
        if likelier and not (view and self._session.store.views.confirms_numbers(view)):
            reason = say("view.slipped", file=self._name, lines=spell(numbers), other=likelier)
            error = self.stale.error(reason, span, likelier)
            # The caller now sees both places. If it sends these numbers with the fresh view, it means them.
            self._session.store.views.confirm_numbers(self.stale.fresh_view)
            raise error

    def _refuse_changed(self, opened: OpenView, span: Span) -> NoReturn:
        raise self.stale.error(say("view.changed", file=self._name, lines=span), self._estimate(opened, span))

    def _estimate(self, opened: OpenView, span: Span) -> Span:
        start = opened.tracker.estimate(min(max(span.start, 0), opened.version.total))
        return Span(start, start + span.end - span.start)


def version_of(session: Session, view: str) -> Version | None:
    version = session.store.views.version_of(view)
    return None if version is None else session.store.timeline.version(version)


def path_of(version: Version) -> str:
    """Give the file of a version, also where that is a version of its listing."""
    return version.path.removesuffix(CELLS)
