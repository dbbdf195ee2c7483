"""Why a hunk was refused, with the lines of the file that help to mend it."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from betools.errors import AmbiguousError, ConflictError, EditError, MismatchError, OutOfRangeError
from betools.messages import say
from betools.patches.lines import MOST_PLACES, Lines
from betools.patches.model import PatchHunk
from betools.patches.placing import sought, texts_of
from betools.text.document import Span
from betools.text.listing import numbered

_LINES_SHOWN = 12
_WIDTH = 200
_COMMON = 100
"""A line that occurs more often than this says nothing about the place."""
_LINES_COMPARED = 5000
_GUESSES = 10
"""How many hunks of a file get the slow search for a similar line."""


class Refusal(NamedTuple):
    error: EditError
    shown: tuple[Span, ...] = ()


class Refusals:
    """Line numbers are those of the file before the patch, since a refused patch leaves it so."""

    def __init__(self, name: str, lines: Lines) -> None:
        self._name, self._lines = name, lines
        self._guesses_left = _GUESSES

    def applied(self, line: int | None) -> Refusal:
        place = self._name if line is None else f"{self._name}:{line + 1}"
        return Refusal(MismatchError(say("patch.applied", file=place)))

    def overlapping(self) -> Refusal:
        return Refusal(ConflictError(say("patch.overlap", file=self._name)))

    def ambiguous(self, hunk: PatchHunk, starts: list[int]) -> Refusal:
        if not hunk.old:
            return Refusal(AmbiguousError(say("patch.no_place", file=self._name)))
        shown = tuple(Span(start, start + 1) for start in starts[:MOST_PLACES])
        places = "\n".join(map(self._listed, shown)) + ("\n…" if len(starts) > MOST_PLACES else "")
        message = say("patch.ambiguous", file=self._name, hunk=_quoted(hunk, 0), places=places)
        return Refusal(AmbiguousError(message), shown)

    def not_whole(self, hunk: PatchHunk) -> Refusal:
        if hunk.old and not self._lines.places(texts_of(hunk.old)):
            return self.missing(hunk)
        return Refusal(MismatchError(say("patch.not_whole", file=self._name, total=len(self._lines.texts))))

    def missing(self, hunk: PatchHunk) -> Refusal:
        name, texts, wanted = self._name, self._lines.texts, texts_of(hunk.old)
        if hunk.seek and not sought(hunk, self._lines, 0):
            return Refusal(MismatchError(say("patch.no_heading", file=name, heading=hunk.seek[-1][:_WIDTH])))
        if not wanted and not hunk.seek:
            message = say("address.out_of_range", file=name, total=len(texts), lines=hunk.old_start)
            return Refusal(OutOfRangeError(message))

        start = self._nearest(hunk) if wanted else 0
        found = texts[start : start + len(wanted)]
        differing = [
            index for index, pair in enumerate(zip(wanted, found, strict=False)) if pair[0] != pair[1]
        ]
        if differing:
            index = differing[0]
            quoted = {"expected": wanted[index][:_WIDTH], "found": found[index][:_WIDTH]}
            cause = say("patch.differs", line=start + index + 1, **quoted)
        elif len(found) < len(wanted):
            cause = say("patch.file_ends", total=len(texts))
        else:
            cause = say("patch.not_at_end" if hunk.at_end else "patch.out_of_order")
        new = texts_of(hunk.new)
        if found != wanted and (not new or self._lines.places(new)):
            cause += " " + say("patch.perhaps_applied")
        skipped = max(0, differing[0] - _LINES_SHOWN // 2) if differing and len(wanted) > _LINES_SHOWN else 0
        end = min(start + len(wanted) + 1, start + skipped + _LINES_SHOWN, len(texts))
        shown = Span(max(0, start + skipped - 1), end)
        message = say(
            "patch.mismatch", file=name, cause=cause, hunk=_quoted(hunk, skipped), lines=self._listed(shown)
        )
        return Refusal(MismatchError(message), (shown,))

    def _listed(self, span: Span) -> str:
        return "\n".join(numbered(index, _shown(self._lines.texts[index]), _WIDTH) for index in range(*span))

    def _nearest(self, hunk: PatchHunk) -> int:
        """The start on which most of the hunk's lines agree, white space aside."""
        inks = ["".join(line.text.split()) for line in hunk.old]
        votes: Counter[int] = Counter()
        for index, ink in enumerate(inks):
            if ink and len(places := self._by_ink.get(ink, ())) <= _COMMON:
                votes.update(max(0, place - index) for place in places)
        hint = hunk.old_start or 0
        if not votes and self._guesses_left:
            from difflib import get_close_matches

            self._guesses_left -= 1
            longest = max(inks, key=len)
            short = [ink for ink in self._by_ink if len(ink) <= _WIDTH][:_LINES_COMPARED]
            for ink in get_close_matches(longest[:_WIDTH], short, n=1):
                votes.update(max(0, place - inks.index(longest)) for place in self._by_ink[ink])
        last = max(0, len(self._lines.texts) - len(inks))
        return max(votes, key=lambda start: (votes[start], -abs(start - hint)), default=min(hint, last))

    @cached_property
    def _by_ink(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, text in enumerate(self._lines.texts):
            places["".join(text.split())].append(index)
        return dict(places)


def _quoted(hunk: PatchHunk, skipped: int) -> str:
    """The lines that the hunk expects."""
    old = hunk.old
    rows = [line.sign + _shown(line.text)[:_WIDTH] for line in old[skipped : skipped + _LINES_SHOWN]]
    return "\n".join([*rows, "…"] if skipped + _LINES_SHOWN < len(old) else rows)


def _shown(text: str) -> str:
    return text.encode(errors="replace").decode()
