"""Takes one edit out of a file that has changed since. The result is exact, or there is none."""

from itertools import pairwise

from betools.state.timeline import Version
from betools.state.tracking import Tracker
from betools.text.change import Change, Hunk, Splice, splice
from betools.text.comparison import has_words
from betools.text.differences import differences, lines_with_endings
from betools.text.document import Document, Span


def take_out(
    tracker: Tracker, before: Version, after: Version, hunks: list[Hunk], present: Document
) -> Change | None:
    """Puts back just the lines that the edit really changed, if they are still as it left them."""
    old, new = tracker.document(before.id), tracker.document(after.id)
    if old is None or new is None or not (old.exists and present.exists):
        return None
    if old.codec[1:] != new.codec[1:] and old.data and new.data:
        # It changed the BOM or the width of a character, which no lines can put back.
        return None
    splices = []
    for hunk in hunks:
        sides = [lines_with_endings(side.text(span)) for side, span in ((old, hunk.old), (new, hunk.new))]
        for block in differences(sides[0], sides[1], hunk.old.start, hunk.new.start):
            place = tracker.follow(block.new)
            if place is None or present.whole_lines(place) != new.whole_lines(block.new):
                return None
            if tracker.crosses_foreign_change and _is_back(old.lines(block.old), new, present):
                return None
            splices.append(Splice(place, old.whole_lines(block.old), block.old.end - block.old.start))
    splices.sort(key=lambda each: each.span)
    if any(
        second.span.start < first.span.end or first.span == second.span for first, second in pairwise(splices)
    ):
        return None
    moved_final_newline = old.unterminated != new.unterminated and bool(new.total)
    return splice(present, splices, unterminated=(old if moved_final_newline else present).unterminated)


def _is_back(lines: list[str], new: Document, present: Document) -> bool:
    """Whether lines that the edit left nowhere in the file are in it again, as after `git checkout`."""
    if not any(map(has_words, lines)):
        return False

    def holds(document: Document) -> bool:
        text = document.codec.show(document.slice(Span(0, document.total))).replace("\r\n", "\n")
        return "\n".join(["", *lines, ""]) in f"\n{text}\n"

    return holds(present) and not holds(new)
