"""Python behind the interface of a language unit."""

import keyword
import posixpath
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

from betools.errors import InvalidError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Outside, Place, Unsure
from betools.refactoring.project import File
from betools.refactoring.python import reflection, standard
from betools.refactoring.python.details import Details
from betools.refactoring.python.modules import Modules, is_package, stem_of
from betools.refactoring.python.stars import Stars, check_stars
from betools.refactoring.records import Mention, Ref, Survey
from betools.refactoring.unit import LanguageUnit, Located, Spelled

if TYPE_CHECKING:
    from betools.refactoring.cycles import Event
    from betools.refactoring.edits import Edits
    from betools.refactoring.moving import Move
    from betools.refactoring.relocating import Relocation

_DOTTED_BEFORE = re.compile(rb"(?<![\w./-])((?:\w+\.)*\w+)(?::((?:\w+\.)*)|\.)\Z")
_IMPORT_BEFORE = re.compile(rb"\bfrom +([\w.]+) +import +\(?((?:\w+(?: +as +\w+)?, *)*)\Z")
_IMPORT_AFTER = re.compile(rb"(?: +as +\w+)?((?:, *\w+(?: +as +\w+)?)*)")


class Unit(LanguageUnit):
    star_text = rb"import\s*\*"
    blank_lines = 2
    getter = "__get__"

    @cached_property
    def modules(self) -> Modules:
        return Modules(self.project.paths, self.project.folder_name)

    @cached_property
    def stars(self) -> Stars:
        return Stars(self)

    def read(self, file: File, words: frozenset[str] | None) -> Survey | None:
        from betools.refactoring.python.survey import survey_of

        return self.project.parse(file, survey_of, words)

    def is_name(self, word: str) -> bool:
        return word.isidentifier() and not keyword.iskeyword(word)

    def locate(self, path: str, module: str) -> Located:
        return self.modules.locate(path, module)

    def check_renamed(self, path: str, mentions: Sequence[Mention], new: str) -> None:
        for each in mentions:
            is_member = each.role == "binding" and each.scopes[-1:] != (0,)
            if is_member and each.word.startswith("__") and each.word.endswith("__"):
                raise InvalidError(say("refactor.special_method", name=each.word))

    def check_outcome(self, after: Self, changed: Collection[str], old_paths: Mapping[str, str]) -> None:
        check_stars(self.stars, after.stars, changed, old_paths)

    def is_overridable(self, name: str) -> bool:
        return not reflection.is_mangled(name)

    def submodule(self, path: str, name: str) -> str | None:
        if not is_package(path) or not name.isidentifier():
            return None
        stem = stem_of(path)
        found = self.modules.at(posixpath.join(stem, name))
        if found is None and path.endswith("/"):
            # A namespace package may have portions under several roots.
            paths, is_sure = self.locate(path, f"{posixpath.basename(stem)}.{name}")
            return paths[0] if paths and is_sure else None
        return found

    def packages(self, path: str) -> Sequence[str]:
        inits = (posixpath.join(folder, "__init__.py") for folder in reversed(prose.folders_above(path)))
        return [each for each in inits if each in self.project.paths and each != path]

    def twins(self, path: str) -> Sequence[str]:
        stem = stem_of(path)
        found = [*self.modules.all_at(stem), *self.modules.stubs_elsewhere(stem)]
        return [
            each for each in dict.fromkeys(found) if each != path and is_package(each) == is_package(path)
        ]

    def passes_star(self, survey: Survey, name: str, renamed_from: str | None = None) -> bool:
        details: Details = survey.details
        return (
            not name.startswith("_") if details.public is None else (renamed_from or name) in details.public
        )

    def is_standard_member(self, name: str) -> bool:
        return standard.is_common_member(name)

    def base_has(self, base: Outside | Unsure, name: str) -> bool | None:
        if name.startswith("test_"):
            # A test's base looks only for this prefix.
            return False
        return standard.class_has(base.name, name) if isinstance(base, Outside) and base.name else None

    def base_requires(self, base: Outside, name: str) -> bool:
        return standard.class_requires(base.name or "", name)

    def reflections(
        self, bindings: Bindings, renamed: Collection[Place], modules: Collection[str]
    ) -> Iterator[reflection.Spot]:
        if renamed and modules:
            name = next(iter(renamed)).names[-1]
            reached = {each for path in modules for each in self.stars.reach(path) if is_package(each)}
            modules = {*modules, *(each for each in reached if bindings.exported(each, name) in renamed)}
        for place in renamed:
            yield from reflection.around_definition(bindings, place, modules)
        # Any importer has the name too, but only a package or the module itself offers it to others.
        homes = {place.path for place in renamed}
        yield from reflection.in_modules(
            bindings, [path for path in modules if not homes or path in homes or is_package(path)]
        )

    def module_word(self, path: str) -> str:
        return posixpath.basename(stem_of(path) if path.endswith((".py", ".pyi", ".pyw")) else path)

    def spelled(self, file: File, start: int, word: str) -> Spelled | None:
        line = prose.before(file.text, start)
        offset = start - len(line)
        if found := _IMPORT_BEFORE.search(line):
            rest = _IMPORT_AFTER.match(file.text, start + len(word.encode()))
            others = re.findall(r"(?:^|, *)(\w+)", (found[2] + (rest[1] if rest else b"")).decode())
            ref = Ref(found[1].decode(), (word,))
            return Spelled(ref, range(offset + found.start(1), offset + found.end(1)), others)
        found = _DOTTED_BEFORE.search(line)
        if found is None:
            return None
        parts, members = found[1].decode().split("."), (found[2] or b"").decode().split(".")[:-1]
        for count in range(len(parts), 0, -1):
            module = ".".join(parts[:count])
            if self.locate(file.path, module).paths or (count == 1 and module in sys.stdlib_module_names):
                first = offset + found.start(1)
                return Spelled(
                    Ref(module, (*parts[count:], *members, word)), range(first, first + len(module))
                )
        return None

    def respelled(self, file: File, spelled: Spelled, origin: str, destination: str) -> str | None:
        from betools.refactoring.python.naming import Naming

        module = spelled.ref.module or ""
        if module.startswith("."):
            return None
        return Naming(self.modules, file.path, [(file.path, module)]).name(stem_of(destination), like=module)

    def write_move(self, move: "Move", edits: "Edits") -> None:
        from betools.refactoring.python.moving import write_move

        write_move(self.modules, self.stars, move, edits)

    def write_relocation(self, relocation: "Relocation", edits: "Edits") -> None:
        from betools.refactoring.python.relocating import write_relocation

        write_relocation(self.modules, relocation, edits)

    def loading(self, path: str) -> Iterable["Event"]:
        from betools.refactoring.python.loading import loading

        return loading(self, path)
