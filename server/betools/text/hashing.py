"""The digest that identifies a content across processes."""

import hashlib
from typing import NamedTuple

_BLOCK = 32 * 1024


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


class HashedStart(NamedTuple):
    """How far a content has been hashed, so that an edit need not hash again what lies above it."""

    states: tuple["hashlib._Hash", ...] = ()
    """The hash after each whole block. They are shared, so only their copies are updated."""

    def up_to(self, offset: int) -> "HashedStart":
        """Give what still holds for a content that differs only from this offset on."""
        return HashedStart(self.states[: offset // _BLOCK])

    def finish(self, data: bytes) -> tuple[bytes, "HashedStart"]:
        """Give the digest of the data, and the states of all its blocks."""
        states, view = list(self.states), memoryview(data)
        state = states[-1].copy() if states else hashlib.sha256()
        for number in range(len(states), len(data) // _BLOCK):
            state.update(view[number * _BLOCK : (number + 1) * _BLOCK])
            states.append(state.copy())
        state.update(view[len(states) * _BLOCK :])
        return state.digest(), HashedStart(tuple(states))
