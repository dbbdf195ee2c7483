"""What each family of languages provides. Positions are byte offsets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from betools.structure.brackets.pairing import Pair, Pairing
from betools.structure.brackets.tokens import Token
from betools.structure.definitions.definition import Definition
from betools.structure.recheck.damage import Damage
from betools.structure.results import ByteEdit


class Reading(ABC):
    """One version of one file. Past the time limit, its methods raise GaveUp."""

    data: bytes

    def prepare(self) -> None:
        """Does ahead of time what `edited` will need."""
        return

    def definitions(self, within: range) -> list[Definition]:
        """In order, outer before inner: at least those that overlap `within`."""
        return []

    def is_understood(self) -> bool:
        """False where brackets in strings and comments cannot be told from the others."""
        return True

    def has_multiline_string(self, within: range) -> bool:
        return False

    def elements(self) -> list[Pair] | None:
        """None where the language has no tags of its own."""
        return None

    @abstractmethod
    def pairing(self) -> Pairing: ...

    def faults(self) -> list[Token]:
        return self.pairing().faults

    @abstractmethod
    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple["Reading", Damage]: ...
