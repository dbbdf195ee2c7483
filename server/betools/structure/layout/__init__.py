"""Where lines went when a formatter laid their file out anew."""

from collections.abc import Sequence

from betools.limits import MIB
from betools.structure.base.clock import check_time, time_limit
from betools.structure.languages import language_of
from betools.structure.layout.dialects import DIALECTS
from betools.structure.layout.matching import matches
from betools.structure.layout.placing import Page, Placing
from betools.structure.layout.units import Code
from betools.structure.results import GaveUp

LAYOUT_BYTES = MIB
LAYOUT_SECONDS = 8.0


@time_limit(LAYOUT_SECONDS)
def relaid(
    name: str,
    old: bytes,
    new: bytes,
    ranges: Sequence[tuple[int, int]],
    guesses: Sequence[tuple[int, int] | None] = (),
) -> list[tuple[int, int] | None]:
    """Find for each range of `old` the whole lines of `new` that hold the same code. None marks a doubt.

    A range is its first and last line, counted from 1. Its guess is where its very text was found, and
    stands unless the trees speak against it.
    """
    guesses = guesses or [None] * len(ranges)
    language = language_of(name, old)
    dialect = DIALECTS.get(language.name) if language else None
    if language is None or dialect is None or max(len(old), len(new)) > LAYOUT_BYTES:
        return list(guesses)
    try:
        before, after = (Code(_with_plain_line_ends(data), language, dialect) for data in (old, new))
        placing = Placing(Page(before), Page(after), matches(before, after, dialect.imports))
        places = []
        for lines, guess in zip(ranges, guesses, strict=True):
            check_time()
            places.append(guess if guess and placing.allows(lines, guess) else placing.place(*lines))
    except (GaveUp, RecursionError):
        return list(guesses)
    return places


def _with_plain_line_ends(data: bytes) -> bytes:
    data = data.replace(b"\r\n", b"\n")
    return data if data.endswith(b"\n") or not data else data + b"\n"
