"""Words the refusal of a hunk. Its line numbers are those on disk, since a refused patch changes nothing."""

from collections.abc import Sequence
from itertools import islice

from betools.errors import AmbiguousError, EditError, MismatchError, OutOfRangeError
from betools.locate.near_misses import NearMisses, difference
from betools.messages import say
from betools.patches.model import PatchHunk
from betools.patches.placing import MOST_PLACES, Missed
from betools.plan.steps.patched_text import PatchedText
from betools.state.views import short_form
from betools.text.document import Span

_LINES_QUOTED = 12
_WIDTH = 200
_PLAIN_REFUSALS = {
    "applied": "patch.applied",
    "no_heading": "patch.no_heading",
    "no_context": "patch.no_context",
}


def refusal(text: PatchedText, hunk: PatchHunk, missed: Missed) -> EditError:
    draft = text.layer if text.is_new else text.draft
    name, misses = draft.file.name, draft.locator.near_misses
    if key := _PLAIN_REFUSALS.get(missed.reason):
        heading = " / ".join(hunk.headings)[:_WIDTH]
        return MismatchError(say(key, file=name, heading=heading))
    if not hunk.old and missed.reason == "ambiguous":
        return AmbiguousError(say("patch.no_place", file=name))
    if not hunk.old:
        total = text.layer.document.total
        return OutOfRangeError(say("address.out_of_range", file=name, total=total, lines=hunk.old_start))
    is_ambiguous = missed.reason == "ambiguous"
    kind, message = (AmbiguousError, "patch.ambiguous") if is_ambiguous else (MismatchError, "patch.mismatch")
    error = kind(say(message, file=name))
    if misses.take_turn():
        starts = missed.starts if draft is text.layer else ()
        error.message += " " + (_places(misses, hunk, starts) if is_ambiguous else _nearest(misses, hunk))
        if not text.is_new:
            error.viewed_code_id = draft.locator.stale.fresh_view
            error.message += f"\nview={short_form(error.viewed_code_id)}"
    return error


def _places(misses: NearMisses, hunk: PatchHunk, starts: Sequence[int]) -> str:
    starts = starts or list(islice(misses.search.places(hunk.old, str.rstrip), MOST_PLACES + 1))
    rows = [misses.listed(Span(start, start + 1)) for start in starts[:MOST_PLACES]]
    places = "\n".join([*rows, "…"] if len(starts) > MOST_PLACES else rows)
    return say("patch.places", hunk=_quoted(hunk, 0), places=places)


def _nearest(misses: NearMisses, hunk: PatchHunk) -> str:
    search, wanted, total = misses.search, hunk.old, misses.search.document.total
    expected_at = min(hunk.old_start or 0, max(0, total - len(wanted)))
    start = next(search.places(wanted), None)
    if start is None:
        near = misses.nearest(wanted, expected_at)
        start = near.start if near else expected_at
    found = search.document.lines(Span(start, start + len(wanted)))
    cause = difference(wanted, found, start, say("patch.sender"))
    if not cause and hunk.at_end:
        cause = say("patch.not_at_end")
    elif not cause:
        cause = say("patch.outside_heading" if hunk.headings else "patch.out_of_order")
    elif not hunk.new or next(search.places(hunk.new), None) is not None:
        cause += " " + say("patch.perhaps_applied")
    # A long hunk is shown around its first difference.
    differing = next((at for at, (a, b) in enumerate(zip(wanted, found, strict=False)) if a != b), 0)
    skipped = max(0, differing - _LINES_QUOTED // 2) if len(wanted) > _LINES_QUOTED else 0
    end = min(start + len(wanted) + 1, start + skipped + _LINES_QUOTED, total)
    lines = misses.listed(Span(max(0, start + skipped - 1), end))
    return say("patch.nearest", cause=cause, hunk=_quoted(hunk, skipped), lines=lines)


def _quoted(hunk: PatchHunk, skipped: int) -> str:
    """Quote the lines that the hunk expects."""
    old = [line.sign + line.text[:_WIDTH] for line in hunk.lines if line.sign != "+"][skipped:]
    rows = [*old[:_LINES_QUOTED], "…"] if len(old) > _LINES_QUOTED else old
    return "\n".join(rows).encode(errors="replace").decode()
