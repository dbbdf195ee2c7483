"""What each family of languages provides. Positions are byte offsets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from betools.structure.brackets.pairing import Pair, Pairing
from betools.structure.brackets.tokens import Token
from betools.structure.definitions.definition import FUNCTION_KINDS, Definition, dotted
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

    def find(self, name: str) -> list[Definition]:
        """By the end of a qualified name; with a leading dot, by a whole one. Whole matches come first."""
        definitions = self.definitions(range(len(self.data)))
        names = {name, dotted(name), dotted(name).removeprefix(".")}
        endings = tuple(f".{prefix}{each}" for each in {name, dotted(name)} for prefix in ("", "$"))
        found = [each for each in definitions if each.name in names or each.name == f"${name}"]
        found += [each for each in definitions if each.name.endswith(endings) and each.name not in names]
        return [each for each in found if each.kind in FUNCTION_KINDS] or found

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

    def errors(self) -> Damage:
        """What is wrong besides brackets, in a language whose reader can be trusted on that."""
        return Damage()

    @abstractmethod
    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple["Reading", Damage]: ...
