"""Follows lines from an earlier version of a file to the present one."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from betools.errors import EncodingError
from betools.state.timeline import Timeline, Transition
from betools.text.change import Hunk
from betools.text.codec import codec_for
from betools.text.document import Document, Span
from betools.text.windowed import WindowedComparison

_LINES_COMPARED = 200_000
"""Bounds the time and memory of one call, whose comparisons are kept because a batch asks them again."""

SecondOpinion = Callable[[Document, Document, Span, Span | None], Span | None]
"""Asked about lines across another program's change, with the place where their text was found, if any."""


class Tracker:
    """Our own edits move lines exactly. Only what replaced them, or another program wrote, is compared."""

    def __init__(self, timeline: Timeline, path: str, since: int, present: Document) -> None:
        """The timeline must have observed `present`."""
        self._timeline, self._path, self._codec = timeline, path, present.codec
        transitions = timeline.transitions(path, since)
        self._documents: dict[int, Document | None] = {
            transitions[-1].after if transitions else since: present
        }
        self._comparisons: dict[tuple[int, int, Hunk | None], WindowedComparison | None] = {}
        self._steps: list[Transition] = []
        # A rollback and its redo cancel out. To undo that redo is then to undo the edit itself.
        redone: dict[int | None, int | None] = {}
        for each in transitions:
            step = each._replace(undoes=edit) if (edit := redone.get(each.undoes)) else each
            if self._steps and step.undoes == self._steps[-1].after:
                redone[step.after] = self._steps.pop().undoes
            else:
                self._steps.append(step)
        most_comparisons = max(2, _LINES_COMPARED // (present.total + 1))
        foreign = [index for index, step in enumerate(self._steps) if step.hunks is None]
        self.crosses_foreign_change = bool(foreign)
        if len(foreign) > most_comparisons:
            # The oldest changes, and our edits among them, are compared as one.
            first, last = foreign[0], foreign[-most_comparisons]
            self._steps[first : last + 1] = [self._steps[last]._replace(before=self._steps[first].before)]

    def follow(self, span: Span, second_opinion: SecondOpinion | None = None) -> Span | None:
        """Where the lines are now; None if they changed or their place is in doubt.

        An empty span is a gap, whose place is in doubt once anything has come into it.
        """
        steps, index = self._steps, 0
        while index < len(steps):
            step = steps[index]
            if step.hunks is None:
                moved = self._compare(step.before, step.after, span)
            else:
                moved = self._shift(step, span) if span.start < span.end else _shift_gap(step, span.start)
            is_foreign = step.hunks is None
            if moved is None and (returned := self._last_return(index)):
                moved = self._compare(step.before, steps[returned].after, span)
                if moved or not is_foreign:
                    # A formatter may have run between our edit and its rollback.
                    is_foreign = any(each.hunks is None for each in steps[index : returned + 1])
                    index = returned
            if is_foreign and second_opinion:
                old, new = self.document(step.before), self.document(steps[index].after)
                moved = second_opinion(old, new, span, moved) if old and new else None
            if moved is None:
                return None
            span, index = moved, index + 1
        return span

    def estimate(self, line: int) -> int:
        """Roughly where a line would be now."""
        for step in self._steps:
            if step.hunks is not None:
                above = [hunk for hunk in step.hunks if hunk.old.start <= line]
                if above:
                    old, new, _ = above[-1]
                    line = line + new.end - old.end if line >= old.end else new.start
            elif comparison := self._comparison(step.before, step.after):
                line = comparison.estimate(line)
        return line

    def document(self, version: int) -> Document | None:
        """In the present encoding: whoever first saw that version may not have given one."""
        if version not in self._documents:
            document = self._timeline.document(self._path, version)
            if document and not document.codec.is_wide and not self._codec.is_wide:
                codec = codec_for(self._codec.name, document.data)
                document = Document(document.data, codec, exists=document.exists)
            self._documents[version] = document
        return self._documents[version]

    def _last_return(self, lost: int) -> int:
        """The last step that may have brought back lines lost at a step, or 0 if there is none.

        That is a rollback of it or, as with `git stash pop`, another program undoing its own change.
        """
        step = self._steps[lost]
        for index in range(len(self._steps) - 1, lost, -1):
            later = self._steps[index]
            if later.undoes == step.after or (step.hunks is None and later.hunks is None):
                return index
        return 0

    def _shift(self, step: Transition, span: Span) -> Span | None:
        hunks: Sequence[Hunk] = step.hunks or ()
        if not hunks or hunks[0].old.start > span.end:
            return span
        # An insertion at the span's start goes above it.
        first = bisect_left(
            hunks, True, key=lambda hunk: hunk.old.end > span.start or hunk.old.start >= span.end
        )
        last = bisect_left(hunks, span.end, first, key=lambda hunk: hunk.old.start)
        shift = hunks[first - 1].new.end - hunks[first - 1].old.end if first else 0
        if first == last:
            return Span(span.start + shift, span.end + shift)

        for _, new, origin in hunks:
            if origin is not None and origin <= span.start and span.end <= origin + new.end - new.start:
                return Span(span.start + new.start - origin, span.end + new.start - origin)

        return self._follow_into(step, hunks[first], span) if last - first == 1 else None

    def _follow_into(self, step: Transition, hunk: Hunk, span: Span) -> Span | None:
        """We replaced some of these lines, perhaps with the same text. The others are where they were."""
        above, below = max(0, hunk.old.start - span.start), max(0, span.end - hunk.old.end)
        old = Span(hunk.old.start - above, hunk.old.end + below)
        new = Span(hunk.new.start - above, hunk.new.end + below)
        found = self._compare(step.before, step.after, span, Hunk(old, new))
        if found is None or (above and found.start > new.start) or (below and found.end < new.end):
            return None
        return found

    def _compare(self, before: int, after: int, span: Span, part: Hunk | None = None) -> Span | None:
        comparison = self._comparison(before, after, part)
        try:
            return comparison.locate(span) if comparison else None
        except EncodingError:
            return None

    def _comparison(self, before: int, after: int, part: Hunk | None = None) -> WindowedComparison | None:
        key = before, after, part
        if key not in self._comparisons:
            old, new = self.document(before), self.document(after)
            self._comparisons[key] = WindowedComparison(old, new, part) if old and new else None
        return self._comparisons[key]


def _shift_gap(step: Transition, line: int) -> Span | None:
    shift = 0
    for old, new, _ in step.hunks or ():
        if old.start > line:
            break
        if old.end >= line:
            if old.start == old.end or old.start < line < old.end:
                return None
            # Two deletions side by side leave one gap. Were the first undone first, nothing would
            # say on which side the second belongs. An undo need not be undone, so it may pass.
            if new.start == new.end and step.undoes is None:
                return None
        if old.end <= line:
            shift = new.end - old.end
    return Span(line + shift, line + shift)
