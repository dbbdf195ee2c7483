"""Follows a reference through imports, re-exports and classes, to what it means."""

from collections.abc import Callable, Hashable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from betools.refactoring.records import BUILT_IN, CALL, DEFAULT, INSTANCE, SUPER, Definition, Ref
from betools.refactoring.unit import LanguageUnit

_DEEPEST = 100
"""A longer chain of imports and aliases is given up, before Python's stack is."""


class Place(NamedTuple):
    """Something that the project defines: a module if there are no names, or else a definition in it."""

    path: str
    names: tuple[str, ...] = ()
    is_instance: bool = False


class Outside(NamedTuple):
    """Something that comes from outside the project."""

    depth: int = 0
    """How many members lie between it and its module."""
    is_instance: bool = False
    namesakes: tuple[str, ...] = ()
    """For a module, the project's own files that its name may mean as well."""
    name: str | None = None
    """Its module and the members that lead to it, joined by dots, where those are sure."""


class Unsure(Enum):
    UNKNOWN = auto()
    """Nothing says what it is."""
    DOUBTFUL = auto()
    """It may well come from outside, so not even a distinctive name settles it."""


Meaning = Place | Outside | Unsure


class Bindings:
    """Surveys the files along the way, each when it is first reached."""

    def __init__(self, unit: LanguageUnit) -> None:
        self.unit = unit
        self._known: dict[Hashable, Meaning | None] = {}
        self._active: set[Hashable] = set()
        self._circles = 0

    def meaning(self, path: str, ref: Ref | None) -> Meaning:
        """Tell what a reference in the file at `path` means."""
        if ref is None:
            return Unsure.UNKNOWN
        return self._once(("ref", path, ref), lambda: self._follow(path, ref)) or Unsure.UNKNOWN

    def own(self, path: str, name: str) -> Meaning | None:
        """Tell what a name means at the top of a file. None if nothing binds it."""
        return self._once(("own", path, name), lambda: self._own(path, name))

    def exported(self, path: str, name: str) -> Meaning | None:
        """Tell what other files get from a module under this name. None if it has no such name."""
        return self._once(("exported", path, name), lambda: self._exported(path, name))

    def provider(self, path: str, ref: Ref | None) -> str | None:
        """Give the module from which a reference takes its last name directly, if it does."""
        if ref is None or len(ref.steps) < (2 if ref.module is None else 1):
            return None
        owner = self._value_of(self.meaning(path, Ref(ref.module, ref.steps[:-1])))
        return owner.path if isinstance(owner, Place) and not owner.names else None

    def star_source(self, path: str, name: str) -> str | None:
        """Give the spelling of the star import that brings a name into a file."""
        survey = self.unit.survey(path)
        stars = reversed(survey.stars) if survey else ()
        return next((star for star in stars if is_sure(self._through_star(path, star, name))), None)

    def definition(self, place: Place) -> Definition | None:
        """Give the record of what stands at a place."""
        survey = self.unit.survey(place.path)
        found, members = None, survey.definitions if survey else {}
        for name in place.names:
            if (found := members.get(name)) is None:
                return None
            members = found.members
        return found

    def ancestry(self, place: Place) -> Iterator[Meaning]:
        """Go through a class and all its bases, the nearest first."""
        seen: set[Meaning] = set()
        waiting: list[Meaning] = [place._replace(is_instance=False)]
        while waiting:
            each = waiting.pop()
            if each in seen:
                continue
            seen.add(each)
            yield each
            if isinstance(each, Place) and (found := self.definition(each)):
                waiting += [self._value_of(self.meaning(each.path, base)) for base in reversed(found.bases)]

    def _once(self, key: Hashable, find: Callable[[], Meaning | None]) -> Meaning | None:
        """Remember an answer, unless a circle of imports cut the search for it short."""
        if key in self._known:
            return self._known[key]
        if key in self._active or len(self._active) > _DEEPEST:
            self._circles += 1
            return None
        circles = self._circles
        self._active.add(key)
        found = find()
        self._active.remove(key)
        if circles == self._circles or not self._active:
            self._known[key] = found
        return found

    def _follow(self, path: str, ref: Ref) -> Meaning:
        steps = list(ref.steps)
        if ref.module is None:
            found = self.own(path, steps.pop(0)) or Unsure.UNKNOWN
        else:
            found = self._module(path, ref.module)
        while steps:
            step = steps.pop(0)
            if step == SUPER and isinstance(found, Place):
                found = self._member(found, steps.pop(0), skips_own=True) if steps else Unsure.UNKNOWN
            else:
                found = self._step(self._value_of(found), step)
        return found

    def _module(self, path: str, module: str) -> Meaning:
        if module == BUILT_IN.module:
            return Outside(name=module)
        located = self.unit.locate(path, module)
        if not located.is_sure:
            return Outside(namesakes=tuple(located.paths)) if located.paths else Unsure.DOUBTFUL
        return Place(located.paths[0]) if located.paths else Outside(name=module)

    def _value_of(self, found: Meaning) -> Meaning:
        """Go from a variable to what it holds."""
        seen = set()
        while isinstance(found, Place) and (definition := self.definition(found)):
            if definition.kind not in ("variable", "property"):
                break
            if found in seen:
                return Unsure.UNKNOWN
            seen.add(found)
            is_field = definition.kind == "variable" and len(found.names) > 1
            found = self.meaning(found.path, definition.value)
            if is_field and self._has_getter(found):
                return Unsure.UNKNOWN
        return found

    def _has_getter(self, found: Meaning) -> bool:
        if not self.unit.getter or not isinstance(found, Place) or not found.is_instance:
            return False
        return isinstance(self._member(found, self.unit.getter), Place)

    def _step(self, found: Meaning, step: str) -> Meaning:
        if isinstance(found, Unsure):
            return found
        if isinstance(found, Outside):
            # What outside code returns or holds may be an object of the project.
            if step == CALL or (found.is_instance and found.depth):
                return Unsure.DOUBTFUL
            if step == DEFAULT and not found.depth:
                return found
            if any(self.exported(path, step) for path in found.namesakes):
                return Unsure.DOUBTFUL
            if step == INSTANCE:
                return Outside(0, True)
            name = None if found.name is None else f"{found.name}.{step}"
            return Outside(found.depth + 1, found.is_instance, name=name)
        if not found.names:
            return self.exported(found.path, step) or Unsure.UNKNOWN
        definition = self.definition(found)
        if definition is None:
            return Unsure.UNKNOWN
        if definition.kind == "function":
            return self.meaning(found.path, definition.value if step == CALL else None)
        if step in (CALL, INSTANCE):
            return Unsure.UNKNOWN if found.is_instance else found._replace(is_instance=True)
        return self._member(found, step)

    def _member(self, owner: Place, name: str, *, skips_own: bool = False) -> Meaning:
        has_outside_base = False
        for index, each in enumerate(self.ancestry(owner)):
            has_outside_base |= isinstance(each, Outside)
            if isinstance(each, Place) and (index or not skips_own):
                definition = self.definition(each)
                if definition and name in definition.members:
                    return Place(each.path, (*each.names, name))
        # A subclass may define it, so it is not surely the outside base's.
        return Unsure.DOUBTFUL if has_outside_base else Unsure.UNKNOWN

    def _own(self, path: str, name: str) -> Meaning | None:
        survey = self.unit.survey(path)
        if survey is None:
            return Unsure.UNKNOWN
        if name in survey.definitions:
            return Place(path, (name,))
        if refs := survey.imported.get(name):
            meanings = {self.meaning(path, ref) for ref in refs}
            if len(meanings) == 1:
                return meanings.pop()
            outside = [each for each in meanings if isinstance(each, Outside)]
            if len(outside) == len(meanings):
                return outside[0]._replace(name=None)
            # A name that is imported from here or from there is a variable of this file.
            return Place(path, (name,))
        return self._through_stars(path, name) if survey.exports is None else None

    def _exported(self, path: str, name: str) -> Meaning | None:
        found: Meaning | None = None
        for each in (path, *self.unit.twins(path)):
            survey = self.unit.survey(each)
            if survey is None:
                found = found or (Unsure.UNKNOWN if self.unit.project.file(each) else None)
            elif survey.exports is None:
                found = self.own(each, name) or found
            elif name in survey.exports:
                found = self.meaning(each, survey.exports[name])
            else:
                found = self._through_stars(each, name) or found
            if is_sure(found):
                return found
        submodule = self.unit.submodule(path, name)
        return Place(submodule) if submodule else found

    def _through_stars(self, path: str, name: str) -> Meaning | None:
        survey = self.unit.survey(path)
        found = None
        for star in reversed(survey.stars) if survey else ():
            found = self._through_star(path, star, name) or found
            if is_sure(found):
                break
        return found

    def _through_star(self, path: str, star: str, name: str) -> Meaning | None:
        module = self._module(path, star)
        if not isinstance(module, Place):
            return Unsure.DOUBTFUL
        survey = self.unit.survey(module.path)
        if survey and not self.unit.passes_star(survey, name):
            return None
        return self.exported(module.path, name)


def is_sure(found: Meaning | None) -> bool:
    """Tell whether something is known to be the project's, or known to come from outside."""
    return isinstance(found, Place | Outside)
