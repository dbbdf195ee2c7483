"""Where edits of a case's statements land."""

import betools
from benchmarks.formatters.trials import Case, Trial
from betools.structure.layout import relaid
from betools.text.comparison import Comparison
from betools.text.document import Span, split_lines

_MARK = "an_edit_landed_here"

Place = tuple[int, int] | None


def by_editing(case: Case, trials: list[Trial]) -> list[Place]:
    """As an agent would: each is read, the other program writes, and `edit` replaces what was read."""
    return [_edit(case, f"{trial.statement.first}-{trial.statement.last}") for trial in trials]


def _edit(case: Case, lines: str) -> Place:
    name = case.source.name
    fs = betools.MemoryFileSystem({name: case.old.decode()})
    view = betools.read(f"{name}:{lines}", fs=fs).viewed_code_id
    fs[name] = case.new.decode()
    try:
        betools.edit(name, view, [(lines, _MARK)], fs=fs)
    except betools.StaleError:
        return None
    above, _, below = fs[name].partition(f"{_MARK}\n")
    return above.count("\n") + 1, case.new.count(b"\n") - below.count("\n")


def by_asking(case: Case, trials: list[Trial]) -> list[Place]:
    """Asks the two comparisons behind `edit` about all at once, which is quick enough for every statement."""
    ranges = [(trial.statement.first, trial.statement.last) for trial in trials]
    lines = Comparison(split_lines(case.old.decode()), split_lines(case.new.decode()))
    places = relaid(case.source.name, case.old, case.new, ranges)
    for index, (first, last) in enumerate(ranges):
        if span := lines.locate(Span(first - 1, last)):
            places[index] = span.start + 1, span.end
    return places
