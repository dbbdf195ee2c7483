"""The answer of every check, in byte offsets."""

from collections.abc import Sequence
from typing import NamedTuple

from betools.structure.brackets.tokens import Token


class Damage(NamedTuple):
    """What is wrong in a file, or what an edit broke."""

    faults: Sequence[Token] = ()
    syntax_errors: Sequence[int] = ()

    def moved(self, distance: int) -> "Damage":
        return Damage(
            [each.moved(distance) for each in self.faults], [each + distance for each in self.syntax_errors]
        )

    def plus(self, other: "Damage") -> "Damage":
        return Damage([*self.faults, *other.faults], [*self.syntax_errors, *other.syntax_errors])
