"""Says where text that was not found nearly is, and how it differs: for `old`, hunks and replace-all."""

from collections import Counter
from functools import cached_property
from itertools import zip_longest

from betools.budget import Room
from betools.limits import MIB
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.text.document import Span, split_lines
from betools.text.likeness import code_point, differ_in_composition, first_difference, lines_that_look_like
from betools.text.line_search import COMMON, LineSearch
from betools.text.listing import list_lines

MISSES_EXPLAINED = 100
"""For one file in one call. A reply has room for no more."""
_BYTES_SEARCHED = 8 * MIB
"""The slow searches read the whole file each time, and stop when they have read this much."""
_LINES_FOLDED = 200_000
_LINES_TRIED = 30
_LINES_SHOWN = 30
_QUOTED_CHARACTERS = 200
_COMPARED_CHARACTERS = 2000


class NearMisses:
    """Explains the misses of one call in one file. Share one, since it bounds their total cost."""

    def __init__(self, session: Session, source: Source) -> None:
        self._session, self._source = session, source
        self.search = LineSearch(source.document)
        self._misses_left, self._bytes_left = MISSES_EXPLAINED, _BYTES_SEARCHED

    def take_turn(self) -> bool:
        """Count a miss, and tell whether it is still to be explained."""
        self._misses_left -= 1
        return self._misses_left >= 0

    def explain(self, text: str) -> str:
        """Say how the nearest lines differ from a literal text, and list them. Empty if nothing is near."""
        wanted = split_lines(text)
        span = self.nearest(wanted) if self.take_turn() else None
        if span is None:
            return ""
        cause = difference(wanted, self._source.document.lines(span), span.start)
        return f"{cause} {say('old.nearest')}\n{self.listed(span)}".lstrip()

    def nearest(self, wanted: list[str], expected_at: int = 0) -> Span | None:
        """Find the lines that look the same, or else those that have most in common with the wanted ones."""
        document = self._source.document
        may_be_slow = self._bytes_left > 0
        self._bytes_left -= len(document.data)
        may_fold = may_be_slow and document.total <= _LINES_FOLDED
        if may_fold and (span := lines_that_look_like(split_lines(self._text), "\n".join(wanted))):
            return span
        votes: Counter[int] = Counter()
        for offset, line in enumerate(wanted if len(wanted) > 1 else ()):
            if line.strip() and len(places := self.search.lines_like(line)) < COMMON:
                votes.update(max(0, place - offset) for place in places)
        start = max(votes, key=lambda each: (votes[each], -abs(each - expected_at)), default=None)
        if start is None and may_be_slow:
            start = self._start_by_part_of_a_line(wanted)
        return None if start is None else Span(start, min(document.total, start + len(wanted)))

    def listed(self, span: Span) -> str:
        """Number the first lines of a span, and record that the caller has seen them."""
        room = Room(self._session.budget.page_bytes, _LINES_SHOWN)
        listing = list_lines(self._source.document, span, room)
        self._session.note_shown(self._source, [listing.shown])
        return listing.text

    def _start_by_part_of_a_line(self, wanted: list[str]) -> int | None:
        for offset, line in sorted(enumerate(wanted), key=lambda each: -len(each[1].strip()))[:_LINES_TRIED]:
            # Half a line finds the place of a line that has one slip in it.
            words = line.strip()
            for part in (words, words[: len(words) // 2], words[len(words) // 2 :]):
                if len(part.encode(errors="replace")) > 3 and (position := self._text.find(part)) >= 0:
                    return max(0, self._text.count("\n", 0, position) - offset)
        return None

    @cached_property
    def _text(self) -> str:
        return self._source.document.codec.show(self._source.document.data)


def difference(expected: list[str], found: list[str], start: int, sender: str = "old") -> str:
    """Describe the first line that differs. `sender` names what the expected lines came from."""
    for number, (wanted, present) in enumerate(zip_longest(expected, found), start + 1):
        if wanted is None or present is None:
            return say("old.line_count", sender=sender, expected=len(expected), found=len(found))
        if wanted != present:
            cause = say(f"old.cause.{_cause(wanted, present)}")
            quoted = {"expected": wanted[:_QUOTED_CHARACTERS], "found": present[:_QUOTED_CHARACTERS]}
            sentence = say("old.differs", line=number, cause=cause, sender=sender, **quoted)
            return f"{sentence} {_code_points(wanted, present, sender)}".rstrip()
    return ""


def _cause(wanted: str, present: str) -> str:
    if differ_in_composition(wanted, present):
        return "composition"
    wanted_ink, present_ink = "".join(wanted.split()), "".join(present.split())
    if wanted_ink != present_ink:
        if not wanted_ink or not present_ink:
            return "blank_line"
        return "spacing" if wanted_ink in present_ink and wanted not in present else "text"
    if wanted.rstrip() == present.rstrip():
        return "trailing"
    if ("\t" in wanted) != ("\t" in present):
        return "tabs"
    return "indent" if wanted.strip() == present.strip() else "spacing"


def _code_points(wanted: str, present: str, sender: str) -> str:
    """Name the first characters that differ, but only where the eye may not tell them apart."""
    if wanted in present or (wanted.isascii() and present.isascii()):
        return ""
    ours, theirs = first_difference(wanted[:_QUOTED_CHARACTERS], present[:_COMPARED_CHARACTERS])
    if (ours + theirs).isascii():
        return ""
    return say("old.code_points", sender=sender, expected=code_point(ours), found=code_point(theirs))
