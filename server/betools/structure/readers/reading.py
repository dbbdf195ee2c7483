"""What each family of languages provides. Positions are byte offsets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from betools.structure.brackets.pairing import Pair, Pairing
from betools.structure.brackets.tokens import Token
from betools.structure.definitions.definition import Definition, ending_in, members_of_values
from betools.structure.recheck.damage import Damage
from betools.structure.results import ByteEdit


class Reading(ABC):
    """One version of one file. Past the time limit, its methods raise GaveUp."""

    data: bytes

    def prepare(self) -> None:
        """Do ahead of time what `edited` will need."""
        return

    def enough_for(self, offset: int) -> "Reading":
        """Give a reading, perhaps of less text, that names the same definitions before the offset."""
        return self

    def definitions(self, within: range) -> list[Definition]:
        """List the definitions in order, outer before inner.

        Those that do not overlap `within` may be left out.
        """
        return []

    def nameable(self) -> list[Definition]:
        """List all that a name can mean: the definitions and, in code, the variables outside functions."""
        return self.definitions(range(len(self.data)))

    def find(self, name: str) -> list[Definition]:
        """Find all whose qualified name ends in `name`. With a leading dot, the whole name must match."""
        nameable = self.nameable()
        return ending_in(nameable, name) or members_of_values(nameable, name)

    def doc_comment_start(self, definition: Definition) -> int:
        """Find where the doc comment starts. For a definition without one, that is its own start."""
        return definition.start

    def is_understood(self) -> bool:
        """Tell whether brackets in strings and comments can be told from those in code."""
        return True

    def rigid_strings(self, within: range) -> list[range]:
        """List the inside of each string whose value would change if the lines of `within` were shifted."""
        return []

    def elements(self) -> list[Pair] | None:
        """List the elements. Return None if the language has no tags of its own."""
        return None

    @abstractmethod
    def pairing(self) -> Pairing: ...

    def faults(self) -> list[Token]:
        return self.pairing().faults

    def errors(self) -> Damage:
        """Find what is wrong besides unpaired brackets and quotes."""
        return Damage()

    @abstractmethod
    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple["Reading", Damage]: ...
