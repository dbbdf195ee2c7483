"""Star imports, through which a new name can hide another in a file that no edit touches."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from betools.refactoring.bindings import Bindings, Meaning, Place, is_sure
from betools.refactoring.conflicts import taken
from betools.refactoring.glances import code_holding
from betools.refactoring.prose import folders_above
from betools.refactoring.python.modules import is_package, stem_of
from betools.refactoring.records import Mention, Ref, Survey
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.words import holds_any

_STARRED = re.compile(rb"\bfrom[\s\\]*([\w.\x80-\xff]+?)[\s\\]*import\s*\*")


class Stars:
    """Who takes all the names of which module."""

    def __init__(self, unit: LanguageUnit) -> None:
        self.unit, self.bindings = unit, Bindings(unit)

    @cached_property
    def importers(self) -> Mapping[str, list[str]]:
        """By a module's path, the files whose text has a star import of it. None is parsed for this."""
        found: dict[str, list[str]] = defaultdict(list)
        for file in code_holding(self.unit.project, "python", ["import"], self.unit.star_text):
            for module in dict.fromkeys(_STARRED.findall(file.text)):
                for source in self.unit.locate(file.path, module.decode(errors="replace")).paths:
                    found[source].append(file.path)
        return dict(found)

    def reach(self, path: str) -> list[str]:
        """List a module, and those to which star imports may carry its names."""
        reached = [path]
        for each in reached:
            reached += [other for other in self.importers.get(each, ()) if other not in reached]
        return reached

    def meanings(self, path: str, name: str) -> set[Meaning]:
        """Find all that a name may mean in a module. With several, only the order of loading decides."""
        return set(filter(is_sure, self._meanings(path, name, {path})))

    def _meanings(self, path: str, name: str, seen: set[str]) -> set[Meaning]:
        survey = self.unit.survey(path)
        own_start = _last_binding(survey, name) if survey else -1
        found = {own} if own_start >= 0 and (own := self.bindings.own(path, name)) else set()
        for record in survey.imports if survey else ():
            if record.name == "*" and record.start > own_start:
                found |= self._brought(path, record.module, name, seen)
        # `from .load import *` may hide the module `load` behind its own function, which is usual.
        homes = {stem_of(each.path) for each in found if isinstance(each, Place)}
        submodule = self.unit.submodule(path, name)
        if submodule and own_start < 0 and stem_of(submodule) not in homes:
            found.add(Place(submodule))
        return found

    def _brought(self, path: str, module: str, name: str, seen: set[str]) -> set[Meaning]:
        source = self.bindings.meaning(path, Ref(module))
        if not isinstance(source, Place) or source.path in seen:
            return set()
        seen.add(source.path)
        # Most modules that a large package stars need not be parsed, since they cannot have the name.
        text = self.unit.project.file_or_new(source.path).text
        if not (is_package(source.path) or holds_any(text, [name]) or _STARRED.search(text)):
            return set()
        survey = self.unit.survey(source.path)
        is_passed = survey is None or self.unit.passes_star(survey, name)
        return self._meanings(source.path, name, seen) if is_passed else set()

    def uses(self, path: str, name: str) -> list[Mention]:
        """List where a module reads one of its top-level names."""
        survey = self.unit.survey(path, [name])
        named = (each for each in survey.mentions if each.word == name) if survey else ()
        return [each for each in named if each.role in ("use", "export") and each.scopes[-1:] == (0,)]

    def is_taken_from(self, path: str, name: str) -> bool:
        """Tell whether some file takes the name from this module, by an import or as a member."""
        return any(
            each.word == name and self.bindings.provider(file.path, each.ref) == path
            for file in code_holding(self.unit.project, "python", [name])
            if (survey := self.unit.survey(file.path, [name]))
            for each in survey.mentions
        )


def _last_binding(survey: Survey, name: str) -> int:
    """Find where a module itself defines or imports a name, or give -1."""
    starts = [each.start for each in survey.imports if each.is_top_level and each.local == name]
    return max([*starts, survey.definitions[name].start if name in survey.definitions else -1])


def check_stars(before: Stars, after: Stars, changed: Collection[str], old_paths: Mapping[str, str]) -> None:
    """Raise `ConflictError` if a name that some module gains would give a name in use a second meaning."""
    for source, name, is_defined in dict.fromkeys(_gains(before, after, changed, old_paths)):
        for path in after.reach(source):
            old_path = old_paths.get(path, path)
            count = len(after.meanings(path, name))
            known = len(before.meanings(old_path, name)) if count else 0
            if count <= known:
                continue
            # A name that was read with no meaning in the project is a built-in one, or a library's.
            old_uses = before.uses(old_path, name)
            is_public = is_defined and is_package(path)
            is_wanted = count > 1 and (is_public or after.uses(path, name) or after.is_taken_from(path, name))
            if old_uses or is_wanted:
                raise taken(before.unit.project, old_path, old_uses[0].start if old_uses else None, name)


def _gains(
    before: Stars, after: Stars, changed: Collection[str], old_paths: Mapping[str, str]
) -> Iterator[tuple[str, str, bool]]:
    """Yield each module that gains a name, with the name and whether the module defines it."""
    involved = {*after.importers, *(path for paths in after.importers.values() for path in paths)}
    for path in sorted(involved.intersection(changed)):
        old, new = before.unit.survey(old_paths.get(path, path)), after.unit.survey(path)
        if new:
            known = {*old.definitions, *old.imported} if old else set()
            gained = (name for name in (*new.definitions, *new.imported) if name not in known)
            yield from ((path, name, name in new.definitions) for name in gained)
    # A package has each of its modules as a name, once that has loaded.
    for path in sorted(after.unit.project.paths - before.unit.project.paths) if involved else ():
        stems = [stem_of(path), *folders_above(stem_of(path))] if path.endswith(".py") else []
        for folder, name in map(posixpath.split, filter(None, stems)):
            package = posixpath.join(folder, "__init__.py")
            if package in involved and not before.unit.submodule(package, name):
                yield package, name, False
