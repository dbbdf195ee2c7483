"""Where `edit` puts edits of a case's statements."""

from collections.abc import Iterator

import betools
from benchmarks.formatters.trials import Case, Trial

_EDITS_A_CALL = 50
"""Fewer than a refusal lists."""

Place = tuple[int, int] | None


def places(case: Case) -> Iterator[tuple[Trial, Place]]:
    """Many edits share a call, since each call parses the file twice. A surprise is then tried alone."""
    for group in _groups(case.trials):
        made, result = _edit(case, group)
        is_right = all(trial.place for trial in made) and result == _expected(case, made)
        for trial in group:
            if trial not in made:
                yield trial, None
            else:
                yield trial, trial.place if is_right else _place_alone(case, trial)


def _groups(trials: list[Trial]) -> list[list[Trial]]:
    """With a line between any two of a group, so that each edit's ends show in the result."""
    groups: list[list[Trial]] = []
    for trial in trials:
        for group in groups:
            if len(group) < _EDITS_A_CALL and group[-1].statement.last + 1 < trial.statement.first:
                group.append(trial)
                break
        else:
            groups.append([trial])
    return groups


def _edit(case: Case, trials: list[Trial]) -> tuple[list[Trial], bytes]:
    """As an agent would: it reads, the formatter writes, it edits. Returns those that were not refused."""
    name = case.source.name
    fs = betools.MemoryFileSystem({name: case.old})
    for trial in trials:
        view = betools.read(f"{name}:{_lines(trial)}", fs=fs).viewed_code_id
    fs[name] = case.new
    while trials:
        try:
            betools.edit(name, view, [(_target(trial), _mark(trial).decode()) for trial in trials], fs=fs)
            break
        except betools.StaleError as error:
            refused = {failure.edit for failure in error.failures if failure.code == error.code}
            if not refused:
                raise
            trials = [trial for number, trial in enumerate(trials, 1) if number not in refused]
    return trials, fs[name]


def _expected(case: Case, trials: list[Trial]) -> bytes:
    lines = case.new.split(b"\n")
    for trial in sorted(trials, key=lambda each: each.place, reverse=True):
        lines[trial.place[0] - 1 : trial.place[1]] = [_mark(trial)]
    return b"\n".join(lines)


def _place_alone(case: Case, trial: Trial) -> Place:
    made, result = _edit(case, [trial])
    above, _, below = result.partition(_mark(trial) + b"\n")
    if not (case.new.startswith(above) and case.new.endswith(below)):
        raise RuntimeError(f"an edit of {case.source}:{_lines(trial)} changed other lines too")
    return (above.count(b"\n") + 1, case.new.count(b"\n") - below.count(b"\n")) if made else None


def _lines(trial: Trial) -> str:
    return f"{trial.statement.first}-{trial.statement.last}"


def _target(trial: Trial) -> str:
    return f"{trial.statement.last}+" if trial.fate == "inserted after" else _lines(trial)


def _mark(trial: Trial) -> bytes:
    if trial.fate == "inserted after":
        return b"%bafter_line_%d" % (trial.statement.indentation, trial.statement.last)
    return b"in_place_of_line_%d" % trial.statement.first
