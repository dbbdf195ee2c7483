"""Finds what two sequences have in common. Runs are found by comparing slices, so that C does the work."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal

_SHORT_BYTES = 4096
_LONGEST_STEP = 1 << 16


def run_length(old: Sequence[object], i: int, new: Sequence[object], j: int) -> int:
    """Count the items that are equal from `old[i]` and `new[j]` on."""
    limit = min(len(old) - i, len(new) - j)
    if limit <= 0 or old[i] != new[j]:
        return 0
    length, step = 1, 1
    while step and length < limit:
        end = min(length + step, limit)
        if old[i + length : i + end] == new[j + length : j + end]:
            length, step = end, min(step * 2, _LONGEST_STEP)
        else:
            step //= 2
    return length


def run_length_before(old: Sequence[object], i: int, new: Sequence[object], j: int, limit: int) -> int:
    """Count the items, up to `limit`, that are equal just before `old[i]` and `new[j]`."""
    length, step = 0, 1
    while step and length < limit:
        end = min(length + step, limit)
        if old[i - end : i - length] == new[j - end : j - length]:
            length, step = end, min(step * 2, _LONGEST_STEP)
        else:
            step //= 2
    return length


def common_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """Measure the common head, and then the common tail of what is left."""
    size = min(len(old), len(new))
    if isinstance(old, bytes) and isinstance(new, bytes) and size <= _SHORT_BYTES:
        head = size - _differing_bytes(old[:size], new[:size], "big")
        size -= head
        return head, size and size - _differing_bytes(old[-size:], new[-size:], "little")
    head = run_length(old, 0, new, 0)
    return head, run_length_before(old, len(old), new, len(new), size - head)


def unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Pair the items that each side has exactly once. The old index is the key, and the new one the value."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: index for index, item in enumerate(new) if in_new[item] == 1}
    return {index: places[item] for index, item in enumerate(old) if in_old[item] == 1 and item in places}


def _differing_bytes(old: bytes, new: bytes, order: Literal["big", "little"]) -> int:
    """Count the bytes from the first difference on. One XOR is quick enough for every line of a batch."""
    return ((int.from_bytes(old, order) ^ int.from_bytes(new, order)).bit_length() + 7) // 8
