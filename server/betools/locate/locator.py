"""Turns an address, and perhaps a view, into lines of the file as it is now."""

from collections.abc import Sequence

from betools.errors import InvalidError
from betools.locate.addresses import Address, Numbers, spell
from betools.locate.chips import SavedText
from betools.locate.named_lines import named_lines
from betools.locate.near_misses import NearMisses
from betools.locate.old_text import ByteRange, check_old, find_old, lines_of, occurrences
from betools.locate.open_view import OpenView, path_of, version_of
from betools.locate.slipped_numbers import SlippedNumbers
from betools.locate.stale import StaleRefusals
from betools.locate.unseen_changes import UnseenChanges
from betools.messages import say
from betools.session.files import FileName, Source
from betools.session.session import Session
from betools.state.timeline import Version
from betools.text.document import Span, split_lines


class Locator:
    """Locates the edits of one call in one file, whose lock the caller holds."""

    def __init__(
        self, session: Session, file: FileName, source: Source, expected: Sequence[Numbers] = ()
    ) -> None:
        """Take in `expected` all the numbers that the call will ask for, so that one parse can serve them."""
        self._session, self._name, self._source = session, file.name, source
        self._expected = expected
        self._versions: dict[str, Version | None] = {}
        self._opened: dict[int, OpenView] = {}
        self._slips = SlippedNumbers(session, source)
        self.stale = StaleRefusals(session, file.name, source)
        self._unseen = UnseenChanges(session, file.name, source, self.stale)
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
        end = opened.follow(above).end
        opened.check_surroundings(Span(above.end, above.end), Span(end, end), new_text)
        return Span(end, end)

    def end(self, view: str | None, new_text: str) -> Span:
        """Find the place for appending `new_text`, which is the end of the file as it is now."""
        total = self._source.document.total
        if view:
            opened = self.open_view(view)
            # Text that starts at the margin does not depend on how the lines above it are indented.
            is_indented = new_text.lstrip("\r\n").startswith((" ", "\t"))
            then = Span(opened.version.total, opened.version.total)
            opened.check_surroundings(then, Span(total, total), new_text, indentation=is_indented)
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
        places = [opened.place_of(span) for span in spans]
        if len(had) == 1 and (place := places[0]):
            if present.slice(place) == viewed.slice(spans[0]):
                shift = present.offset(place.start) - viewed.offset(spans[0].start)
                return had[0][0] + shift, had[0][1] + shift
            if viewed.lines(spans[0]) == split_lines(old):
                # The text is whole lines that a formatter may have changed. To follow them says so.
                opened.follow(spans[0])
                return present.offset(place.start), present.offset(place.end)
        found = self._find(old)
        now = lines_of(present, found)
        for span, place in zip(spans, places, strict=True):
            around = place or opened.between_neighbours(span)
            if around and around.start <= now.start and now.end <= around.end:
                return found
        return opened.refuse_changed(spans[0])

    def open_view(self, view: str, numbers: Numbers | None = None) -> OpenView:
        """Look up a view of this file. If it cannot be used, the refusal shows the lines of `numbers`."""
        source = self._source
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
            opened = self._opened[version.id] = OpenView(
                self._session, self._name, source, version, self.stale
            )
            for each in self._expected:
                opened.expect(each)
        return self._opened[version.id]

    def _present_lines(self, address: Address, *, is_guarded: bool) -> Span:
        """Find lines without a view. `is_guarded` says that their text will be checked in another way."""
        if not is_guarded and not address.target:
            self._unseen.check_numbers(address)
        span = named_lines(self._session, self._name, address, self._source, self._source.document.total)
        if not is_guarded and address.target:
            self._unseen.check_target(address, span)
        return span

    def _viewed_lines(self, address: Address, view: str, new_text: str) -> tuple[Span, list[str] | None]:
        """Follow a view's lines to the present. If a formatter changed them, give their old text too."""
        opened, then = self._lines_in_view(address, view)
        if address.whole:
            return then, None
        now = opened.follow(then)
        viewed = opened.document_if_changed_elsewhere
        if viewed is None:
            return now, None
        # Blank lines have no indentation of their own, so text in their place is as good as inserted.
        is_blank = not viewed.slice(then).strip()
        opened.check_surroundings(then, now, new_text, indentation=is_blank and bool(new_text.strip()))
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
        span = named_lines(self._session, self._name, address, viewed, version.total)
        if address.numbers and not address.target:
            opened.refuse_moved_number(view, span)
        return opened, span

    def _find(self, old: str) -> ByteRange:
        return find_old(self._session, self._source, self._name, old, self.near_misses)

    def _refuse_slipped_numbers(self, numbers: Numbers, view: str | None, span: Span, new_text: str) -> None:
        likelier = self._slips.likelier_place(Span(numbers[0] - 1, numbers[1]), span, new_text)
        if likelier and not (view and self._session.store.views.confirms_numbers(view)):
            reason = say("view.slipped", file=self._name, lines=spell(numbers), other=likelier)
            error = self.stale.error(reason, span, likelier)
            # The caller now sees both places. If it sends these numbers with the fresh view, it means them.
            self._session.store.views.confirm_numbers(self.stale.fresh_view)
            raise error
