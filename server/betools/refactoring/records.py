"""What a language unit tells the core about one file.

These records are made in the worker and pickled, so they hold no syntax nodes. Every offset counts bytes
of the text that the worker was given.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

CALL = "()"
"""The step of a `Ref` that calls what came before."""
INSTANCE = "<instance>"
"""The step from a class to one of its objects, as a type annotation takes it."""
SUPER = "<super>"
"""The step from a class to its bases, in which the next name is looked up."""
DEFAULT = "default"
"""The step from a module to the one value that stands for it, as JavaScript's default export does."""


class Ref(NamedTuple):
    """The way from a file to what one of its expressions means, as far as that file alone can tell.

    | Code                                      | Ref                                      |
    |-------------------------------------------|------------------------------------------|
    | `load`, bound at the top of the file      | `Ref(None, ("load",))`                   |
    | `load` in `from util import load`         | `Ref("util", ("load",))`                 |
    | `Cart().add`                              | `Ref(None, ("Cart", CALL, "add"))`       |
    | `self.add`, inside the class `Cart`       | `Ref(None, ("Cart", INSTANCE, "add"))`   |
    """

    module: str | None
    """The module as the file spells it. None starts among the file's own top-level names."""
    steps: tuple[str, ...] = ()

    def then(self, *steps: str) -> "Ref":
        """Give the way that goes on by these steps."""
        return Ref(self.module, (*self.steps, *steps))


BUILT_IN = Ref("")
"""Where the names start that the language itself defines."""

Role = Literal[
    "use", "binding", "import", "alias", "export", "example", "parameter", "other", "doubt", "part"
]
"""What a word does where it stands.

- `use`: it reads a name or a member. With no `ref`, nothing says what it means.
- `binding`: it defines or assigns a top-level name or a member.
- `import`: it takes a name from another module. `alias`: it binds what an import took.
- `export`: it lists a name for other modules, as in `__all__`.
- `example`: it is a use in code that the program does not run, such as a doctest.
- `parameter` and `other`: it is bound to something that no other file can reach, such as a local.
- `doubt`: it must be listed, and never changed.
- `part`: it is only a part of something else, such as `"./load"` or `load$`, and says nothing of the name.
"""


class Mention(NamedTuple):
    """One word in code. Any occurrence for which a unit gives no mention is read as prose.

    One word can do two jobs, and then has two mentions. The `load` of `from util import load` takes a name
    and binds one, and that of `{ load }` is a key and a value. A rename that concerns both puts the new
    name there. One that concerns only one of them puts its `form`.
    """

    start: int
    word: str
    role: Role
    ref: Ref | None = None
    scopes: tuple[int, ...] = ()
    """The scopes in which a plain name is looked for, from the innermost to the one that binds it.

    Any numbers will do, but the top of the file is 0, and a name that nothing binds ends there too.
    A member after a dot has none.
    """
    form: str = "{new}"
    """Such as "{new} as {old}" or "{old}: {new}"."""
    owner: range | None = None
    """For a member, the expression whose member it is."""
    runs_on_load: bool = False
    """Whether it is evaluated while the module loads, and not later in a function."""

    @property
    def end(self) -> int:
        return self.start + len(self.word.encode())


class Definition(NamedTuple):
    """A top-level name that is no import, or a member of a class."""

    kind: Literal["function", "class", "variable", "property"]
    start: int
    """Where its name first stands."""
    value: Ref | None = None
    """What a variable or property holds, or what a function returns."""
    bases: Sequence[Ref | None] = ()
    """None stands for a base that cannot be followed."""
    members: Mapping[str, "Definition"] = {}
    statements: Sequence[range] = ()
    """What a move takes along: whole lines, with comments and decorators. Empty if it cannot be moved."""
    is_structural: bool = False
    """Whether other classes can stand in for this one without naming it, as for a protocol."""
    is_injected: bool = False
    """Whether a framework passes it to parameters of the same name, as pytest does with a fixture."""


class Import(NamedTuple):
    """One name that a statement imports."""

    module: str
    """As the file spells it."""
    name: str
    """Empty for the module itself, and "*" for all its names."""
    local: str
    """The name that it binds, if any."""
    start: int
    is_top_level: bool
    """Whether it binds its name for the whole file."""
    runs_on_load: bool
    details: Any = None
    """Whatever else the unit needs in order to rewrite it. The core does not look."""


class Survey(NamedTuple):
    """One file: all of its top level, and the mentions of the words that were asked for."""

    definitions: Mapping[str, Definition]
    """A class inside a function is here too, under a key that is no name, such as "Cart@120"."""
    imported: Mapping[str, Sequence[Ref]]
    """What each top-level name is imported as. A name may also have a definition, as a fallback."""
    exports: Mapping[str, Ref] | None
    """What other modules get under each name. None gives them every top-level name, as Python does."""
    stars: Sequence[str]
    """The modules whose names this one passes on. With no `exports`, it sees those names itself too."""
    imports: Sequence[Import]
    mentions: Sequence[Mention]
    end: int
    """The start of the line before which moved definitions arrive. As a rule it is the end of the text."""
    details: Any = None
    """The unit's own."""
