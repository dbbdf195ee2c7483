"""Which tokens of a file are which of its earlier version. In doubt a token has no match.

The trees are matched from the top, so a statement is only ever sought in the block where it stood.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from betools.structure.base.clock import check_time
from betools.structure.layout.units import Code, Unit
from betools.text.sequences import unique_pairs

_CONVINCING_TOKENS = 60
"""Unchanged tokens in a row that are taken to have shifted. Fewer may be a neighbour, changed into a twin."""


class _Sibling(NamedTuple):
    unit: Unit
    head: Hashable
    """The same after a change in its body."""


_Siblings = Sequence[_Sibling]
_Pair = tuple[int, int]


class Matches(NamedTuple):
    tokens: dict[int, int]
    """The new index of each old token that has one."""
    lost: list[Unit]
    """Old units that were sought in their own block, and not found there beyond doubt."""
    twinned: list[Unit]
    """Those of them that have an exact twin in that block, which may be only a copy."""


def matches(old: Code, new: Code, imports: frozenset[str]) -> Matches:
    found = Matches({}, [], [])
    pending: list[tuple[Sequence[Unit], Sequence[Unit]]] = [(old.units, new.units)]
    while pending:
        check_time()
        old_units, new_units = pending.pop()
        pairs = list(_pairs(_siblings(old_units, old), _siblings(new_units, new), imports))
        paired = {before.first for before, _ in pairs}
        # A lone comma is often in doubt, and says nothing of its line.
        lost = [unit for unit in old_units if unit.children and unit.first not in paired]
        digests = {unit.digest for unit in new_units}
        found.lost.extend(lost)
        found.twinned.extend(unit for unit in lost if unit.digest in digests)
        for before, after in pairs:
            if before.digest == after.digest:
                found.tokens.update(enumerate(range(after.first, after.stop), before.first))
            else:
                pending.append((before.children, after.children))
    return found


def _siblings(units: Sequence[Unit], code: Code) -> list[_Sibling]:
    def head(unit: Unit) -> Hashable:
        if unit.head_stop is None:
            return unit.digest
        return unit.kind, *(token.meaning for token in code.tokens[unit.first : unit.head_stop])

    return [_Sibling(unit, head(unit)) for unit in units]


def _pairs(old: _Siblings, new: _Siblings, imports: frozenset[str]) -> Iterator[tuple[Unit, Unit]]:
    # Imports may have been sorted, so their order is no evidence about them or about the rest.
    moved = {
        i: j
        for i, j in unique_pairs(_digests(old), _digests(new)).items()
        if old[i].unit.kind in imports and old[i].unit.digest == new[j].unit.digest
    }
    yield from ((old[i].unit, new[j].unit) for i, j in moved.items())
    places = set(moved.values())
    old = [sibling for i, sibling in enumerate(old) if i not in moved]
    new = [sibling for j, sibling in enumerate(new) if j not in places]

    anchors = [(-1, -1), *sorted(_anchors(old, new).items()), (len(old), len(new))]
    pairs = list(anchors)
    rank = {j: rank for rank, j in enumerate(sorted(j for _, j in anchors))}
    for (i, j), (next_i, next_j) in pairwise(anchors):
        if rank[next_j] == rank[j] + 1:
            between = _between(old[i + 1 : next_i], new[j + 1 : next_j])
            pairs += ((i + 1 + row, j + 1 + column) for row, column in between)
    yield from ((old[i].unit, new[j].unit) for i, j in _beyond_doubt(sorted(pairs), old, new))


def _anchors(old: _Siblings, new: _Siblings) -> dict[int, int]:
    old_heads, new_heads = [each.head for each in old], [each.head for each in new]
    multiplied = _multiplied_heads(old, new)
    unchanged = unique_pairs(_digests(old), _digests(new))
    return {i: j for i, j in unchanged.items() if old_heads[i] not in multiplied} | unique_pairs(
        old_heads, new_heads
    )


def _multiplied_heads(old: _Siblings, new: _Siblings) -> Counter[Hashable]:
    """Find the heads that more units have now. An unchanged unit with such a head may be only a copy."""
    return Counter(each.head for each in new) - Counter(each.head for each in old)


def _digests(siblings: _Siblings) -> list[int]:
    return [sibling.unit.digest for sibling in siblings]


def _between(old: _Siblings, new: _Siblings) -> set[_Pair]:
    """Pair twins between two anchors: by place if at most one changed, or else those that touch an anchor."""
    before, after = _digests(old), _digests(new)
    if len(old) == len(new):
        changed = [i for i in range(len(old)) if before[i] != after[i]]
        if len(changed) <= 1 and not any(before[i] in after and after[i] in before for i in changed):
            return {(i, i) for i in range(len(old)) if old[i].head == new[i].head}
    in_old, in_new = Counter(before), Counter(after)
    multiplied = _multiplied_heads(old, new)
    ends: list[set[_Pair]] = []
    for step in (1, -1):
        ends.append(set())
        for i, j in zip(range(len(old))[::step], range(len(new))[::step], strict=False):
            if before[i] != after[j] or in_old[before[i]] != in_new[before[i]] or old[i].head in multiplied:
                break
            ends[-1].add((i, j))
    return ends[0] | ends[1]


def _beyond_doubt(pairs: Sequence[_Pair], old: _Siblings, new: _Siblings) -> Iterator[_Pair]:
    """Leave out runs that may have been changed where they stood while twins of them appeared elsewhere.

    The pairs are in order, and the first and the last stand for the ends of the block.
    """
    runs = _runs(pairs)
    if len({j for _, j in pairs}) - 2 < len(new):
        # In a block with new code, a few tokens out of their order are as likely copied as moved.
        in_order = _in_order(runs)
        runs = [run for run in runs if run[0] in in_order or not _is_short(run, old)]
    new_order = sorted(runs, key=lambda run: run[0][1])
    rank = {run[0]: rank for rank, run in enumerate(new_order)}
    in_order = _in_order(runs)
    gone = set(range(len(old))) - {i for run in runs for i, _ in run}
    added = set(range(len(new))) - {j for run in runs for _, j in run}

    for index, run in enumerate(runs):
        if 0 < index < len(runs) - 1:
            (i, j), (last_i, last_j), place = run[0], run[-1], rank[run[0]]
            above, below = runs[index - 1][-1], runs[index + 1][0]
            if run[0] in in_order:
                old_above, old_below = i - above[0] - 1, below[0] - last_i - 1
                grew_above, grew_below = j - above[1] - 1 > old_above, below[1] - last_j - 1 > old_below
                # One statement with no name is no run, however long it is.
                is_weak = _is_short(run, old) or (len(run) == 1 and old[i].unit.head_stop is None)
                if is_weak and ((grew_above and old_below) or (grew_below and old_above)):
                    continue
            else:
                new_above, new_below = new_order[place - 1][-1], new_order[place + 1][0]
                if {above[1] + 1, below[1] - 1} & added or {new_above[0] + 1, new_below[0] - 1} & gone:
                    continue
        yield from ((i, j) for i, j in run if 0 <= i < len(old))


def _runs(pairs: Sequence[_Pair]) -> list[list[_Pair]]:
    runs: list[list[_Pair]] = []
    for i, j in pairs:
        if not runs or runs[-1][-1] != (i - 1, j - 1):
            runs.append([])
        runs[-1].append((i, j))
    return runs


def _in_order(runs: list[list[_Pair]]) -> set[_Pair]:
    """Give the first pair of each run that no other run has crossed."""
    starts = [run[0] for run in runs]
    places = [j for _, j in starts]
    return {
        start
        for start, in_turn, highest in zip(starts, sorted(places), accumulate(places, max), strict=True)
        if start[1] == in_turn == highest
    }


def _is_short(run: list[_Pair], old: _Siblings) -> bool:
    return old[run[-1][0]].unit.stop - old[run[0][0]].unit.first < _CONVINCING_TOKENS
