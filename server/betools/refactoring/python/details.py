"""What Python's surveys say beyond the core's records."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Guard = Literal["none", "typing", "other"]
"""What an import stands under: nothing, `if TYPE_CHECKING:`, or any other block."""


class Statement(NamedTuple):
    """An import statement."""

    extent: range
    module: range | None
    """Where `from` names its module. None for a plain `import`."""
    guard: Guard
    block: range
    """The block that holds it, or the whole file."""
    block_size: int
    """How many statements that block has. It is 0 for the whole file, which may be left empty."""
    typing_block: range | None
    """The whole `if TYPE_CHECKING:`, if that has no other branch."""


class Item(NamedTuple):
    """The details of an `Import`."""

    statement: Statement
    extent: range
    has_alias: bool
    scope: int


class Details(NamedTuple):
    """The details of a `Survey`."""

    public: frozenset[str] | None
    """The names in `__all__`. None if there is none, or if code builds it."""
    body: int
    """The start of the line after the docstring, or after the comments that head the file."""
    bound_at: dict[str, int]
    """For each top-level definition, the end of the statement that first binds it."""
    run_by_call: Mapping[str, Sequence[range]]
    """The code that a call of each top-level name runs. Under a key such as ".add" are all such methods."""
    annotations: Sequence[range]
    fields: Sequence[range]
    """The annotations of class fields, which libraries often evaluate."""
    typing_only: frozenset[str]
    """The names that are bound only under `if TYPE_CHECKING:`."""
    script_only: frozenset[str]
    """The names that are bound only under `if __name__ == "__main__":`."""
    decorators: Sequence[range]
    """Those of top-level definitions."""
