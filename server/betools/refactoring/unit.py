"""The interface behind which each language stands.

To add a language, make a folder beside `python/` whose `unit.py` has a subclass of `LanguageUnit` named
`Unit`, and give it a row in `units.py`. The core then finds the files, follows the imports, judges strings
and documents, and writes the edits. A unit that can rename needs only this much:

    class Unit(LanguageUnit):
        def read(self, file, words):
            return self.project.parse(file, survey_of, words)  # `survey_of` runs in the worker.

        def is_name(self, word):
            return word.isidentifier() and word not in KEYWORDS

        def locate(self, path, module):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), module + ".toy"))
            return Located([target] if target in self.project.paths else [])

`write_move`, `write_relocation` and `loading` add the moves. Every path is relative to the project's root,
with forward slashes.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from betools.refactoring.project import File, Project
from betools.refactoring.records import Mention, Ref, Survey

if TYPE_CHECKING:
    from betools.refactoring.bindings import Bindings, Outside, Place, Unsure
    from betools.refactoring.cycles import Event
    from betools.refactoring.edits import Edits
    from betools.refactoring.moving import Move
    from betools.refactoring.relocating import Relocation


class Located(NamedTuple):
    """The files that a module's name may mean. With none, the module is outside the project."""

    paths: Sequence[str]
    is_sure: bool = True
    """If so, the first path is the one."""


class Spelled(NamedTuple):
    """A name in prose or in a string, with the module's path before it."""

    ref: Ref
    module: range
    """Where the module is spelled."""
    companions: Sequence[str] = ()
    """Other names that the same spelling of the module serves, as in an import of several."""


class LanguageUnit(ABC):
    """One language's knowledge of one project, for the length of one call."""

    star_text: ClassVar[bytes] = b"*"
    """A regular expression that matches in every file whose survey has `stars`, to spare parsing others."""
    blank_lines: ClassVar[int] = 1
    """How many stand between top-level definitions."""
    getter: ClassVar[str] = ""
    """An object with this method yields something else when it is read as a member of a class."""
    names_modules: ClassVar[bool] = True
    """Whether a module has a name apart from its file's path, as `shop.text` is."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._surveys: dict[str, tuple[frozenset[str] | None, Survey | None]] = {}
        self._earlier: LanguageUnit | None = None
        """The unit of the project before some changes. It surveys all the files but those in `_changed`."""
        self._changed: Collection[str] = ()

    def survey(self, path: str, words: Collection[str] | None = ()) -> Survey | None:
        """Give what `read` says of a file, parsing it again only for new words.

        It may hold mentions of other words too. None means that the file cannot be read or parsed.
        """
        if self._earlier and path not in self._changed:
            return self._earlier.survey(path, words)
        wanted = None if words is None else frozenset(words)
        if path in self._surveys:
            known, survey = self._surveys[path]
            if known is None or survey is None or (wanted is not None and wanted <= known):
                return survey
            wanted = None if wanted is None else wanted | known
        file = self.project.file(path)
        survey = self.read(file, wanted) if file else None
        self._surveys[path] = wanted, survey
        return survey

    def changed(self, texts: Mapping[str, bytes], removed: Collection[str] = ()) -> Self:
        """Give a unit for the project as it would be with these texts, and without these files."""
        other = type(self)(self.project.changed(texts, removed))
        other._earlier, other._changed = self, {*texts, *removed}
        return other

    def adopt(self, other: "LanguageUnit", path: str) -> None:
        """Take over another unit's survey of a file that is the same in both projects."""
        self._surveys[path] = other._surveys[path]

    @abstractmethod
    def read(self, file: File, words: frozenset[str] | None) -> Survey | None:
        """Survey a file through `project.parse`, or give None if it has a syntax error.

        The mentions are those of `words`. With None they are those of every word, as a move needs.
        """

    @abstractmethod
    def is_name(self, word: str) -> bool:
        """Tell whether a definition may have this name."""

    @abstractmethod
    def locate(self, path: str, module: str) -> Located:
        """Find the module that the file at `path` means by this spelling."""

    def check_renamed(self, path: str, mentions: Sequence[Mention], new: str) -> None:
        """Refuse a name that cannot stand where these mentions do, such as a small letter in a JSX tag."""
        return

    def check_outcome(self, after: Self, changed: Collection[str], old_paths: Mapping[str, str]) -> None:
        """Refuse what only the changed project shows. `old_paths` tells where each file that moves was."""
        return

    def is_overridable(self, name: str) -> bool:
        """Tell whether a subclass's member of this name overrides that of its base."""
        return True

    def submodule(self, path: str, name: str) -> str | None:
        """Find the module that is a member of the one at `path`, in a language that has packages."""
        return None

    def packages(self, path: str) -> Sequence[str]:
        """List the modules that load before the one at `path` does, the outermost first."""
        return ()

    def ways_in(self, cycle: frozenset[str]) -> Collection[str]:
        """Of modules that import each other, give those that a program may load before the others."""
        return cycle

    def twins(self, path: str) -> Sequence[str]:
        """List the other files that describe the same module, such as its stub."""
        return ()

    def passes_star(self, survey: Survey, name: str, renamed_from: str | None = None) -> bool:
        """Tell whether a star import of this module takes the name, or would after a rename to it."""
        return True

    def is_held_whole(self, path: str) -> bool:
        """Tell whether code may pass this module around, so that any `x.load` may mean its `load`."""
        return True

    def is_standard_member(self, name: str) -> bool:
        """Tell whether common objects of the standard library have a member of this name."""
        return False

    def base_has(self, base: "Outside | Unsure", name: str) -> bool | None:
        """Tell whether a base class that the project does not define has a method. None if it may."""
        return None

    def base_requires(self, base: "Outside", name: str) -> bool:
        """Tell whether such a base surely has an abstract method of this name."""
        return False

    def reflections(
        self, bindings: "Bindings", renamed: Collection["Place"], modules: Collection[str]
    ) -> Iterable[tuple[str, int]]:
        """Find code that may reach definitions without spelling their names, each as a path and an offset.

        `renamed` get a new name, and `modules` gain or lose one. The core lists these lines under `left`.
        """
        return ()

    def module_word(self, path: str) -> str:
        """Give the word by which other files name this module or folder."""
        return path.rpartition("/")[2].partition(".")[0]

    def spelled(self, file: File, start: int, word: str) -> Spelled | None:
        """Read the module path before a word in prose, as in `shop.text.truncate`.

        The core itself reads file paths, as in `shop/text.py::truncate`.
        """
        return None

    def respelled(self, file: File, spelled: Spelled, origin: str, destination: str) -> str | None:
        """Give the text that names `destination` in the way that `spelled.module` names `origin`."""
        return None

    @abstractmethod
    def write_move(self, move: "Move", edits: "Edits") -> None:
        """Write the imports and exports that moved definitions need, in every file.

        The core cuts and pastes the definitions afterwards, with any edits that were made inside them.
        """

    @abstractmethod
    def write_relocation(self, relocation: "Relocation", edits: "Edits") -> None:
        """Make the imports of this language's files follow a module or a folder that moves.

        The core renames the files, and afterwards judges each mention that the unit did not settle.
        """

    @abstractmethod
    def loading(self, path: str) -> Iterable["Event"]:
        """Tell in order what happens while a module loads, so that the core can find a cycle that fails."""
