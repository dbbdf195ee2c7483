"""Which lines match in every shortest edit script, not just in the one that a diff happens to print.

Myers' search runs from both ends. A point lies on a shortest script when its distances from the two
ends add up to the script's length, and a line is certain when all scripts cross its row in one place.
"""

from bisect import bisect_left
from collections.abc import Sequence

from betools.text.sequences import run_length

_MOST_EDITS = 200
"""The search is quadratic in the number of edits. Past this, no line counts as certain."""

_Reach = dict[int, list[tuple[int, int]]]
"""For each diagonal (row less column), the furthest row at each distance, as (row, distance)."""


class Alignment:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        # A line that the other side lacks matches in no script, so leaving it out only saves distance.
        shared = set(old) & set(new)
        self._rows = [index for index, line in enumerate(old) if line in shared]
        self._columns = [index for index, line in enumerate(new) if line in shared]
        left, right = [old[row] for row in self._rows], [new[column] for column in self._columns]
        self._distance, self._forward = _search(left, right)
        self._backward = _search(left[::-1], right[::-1])[1] if self._forward else {}

    def match(self, line: int) -> int | None:
        """Give the index in `new` of the line that `old[line]` certainly is."""
        row = bisect_left(self._rows, line)
        if self._rows[row : row + 1] != [line] or not self._forward:
            return None
        column = max(self._columns_on_shortest(row))
        return self._columns[column] if min(self._columns_on_shortest(row + 1)) == column + 1 else None

    def _columns_on_shortest(self, row: int) -> list[int]:
        height, width = len(self._rows), len(self._columns)
        return [
            row - diagonal
            for diagonal in self._forward
            if 0 <= row - diagonal <= width
            and _distance_to(self._forward, diagonal, row)
            + _distance_to(self._backward, height - width - diagonal, height - row)
            == self._distance
        ]


def _distance_to(reach: _Reach, diagonal: int, row: int) -> int:
    steps = reach.get(diagonal, [])
    index = bisect_left(steps, (row, 0))
    return steps[index][1] if index < len(steps) else _MOST_EDITS + 1


def _search(old: Sequence[str], new: Sequence[str]) -> tuple[int, _Reach]:
    """Find the edit distance and the reach up to it. The reach is empty if the sides differ too much."""
    reach: _Reach = {}
    goal = len(old) - len(new)
    furthest = {1: 0}
    for distance in range(_MOST_EDITS + 1 if abs(goal) <= _MOST_EDITS else 0):
        for diagonal in range(-distance, distance + 1, 2):
            if -len(new) <= diagonal <= len(old):
                row = max(furthest.get(diagonal + 1, -1), furthest.get(diagonal - 1, -2) + 1)
                row = min(row, len(old), len(new) + diagonal)
                furthest[diagonal] = row = row + run_length(old, row, new, row - diagonal)
                reach.setdefault(diagonal, []).append((row, distance))
        if furthest.get(goal) == len(old) and goal in reach:
            return distance, reach
    return 0, {}
