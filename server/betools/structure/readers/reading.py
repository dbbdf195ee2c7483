"""What each family of languages provides. Positions are byte offsets."""

import re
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

    def enough_for(self, offset: int, *, with_ends: bool = False) -> "Reading":
        """Give a reading, perhaps of less text, that names the same definitions before the offset.

        Only `with_ends` makes sure that they also end where they do in the whole text.
        """
        return self

    def definitions(self, *within: range) -> list[Definition]:
        """List the definitions in order, outer before inner.

        Those that overlap none of the ascending ranges may be left out.
        """
        return []

    def nameable(self, *within: range) -> list[Definition]:
        """List as `definitions` does all that a name can mean, which in code includes some variables."""
        return self.definitions(*within)

    def find(self, name: str) -> list[Definition]:
        """Find all whose qualified name ends in `name`. With a leading dot, the whole name must match."""
        nameable = self.nameable(*self.places_of(name))
        return ending_in(nameable, name) or members_of_values(nameable, name)

    def places_of(self, name: str) -> list[range]:
        """List ranges of which each definition of the name overlaps one, since it spells the name's end."""
        word = re.split(r"\W", name, flags=re.ASCII)[-1].encode()
        return (
            [range(*each.span()) for each in re.finditer(word, self.data)]
            if word
            else [range(len(self.data))]
        )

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
