"""Refuses a new name that is taken in a scope which it would enter."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from betools.errors import ConflictError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Place, Unsure
from betools.refactoring.glances import code_holding, glances
from betools.refactoring.project import Project
from betools.refactoring.records import Mention, Survey
from betools.refactoring.targets import classes_in, members_named
from betools.refactoring.words import holds_any

_CLASS_HEADS = [re.compile(rb"%b +([\w$]+)([^:{]{0,500})" % word) for word in (b"class", b"interface")]
_ALIAS = re.compile(rb" as (_*[A-Z][\w$]*)")
_FEW_CLASSES = 20


def check_new_name(
    language: str, bindings: Bindings, family: set[Place], new: str, changed: Mapping[str, Sequence[Mention]]
) -> None:
    """Raise `ConflictError` if the definitions of `family` cannot be called `new`."""
    unit, project = bindings.unit, bindings.unit.project
    for path, mentions in changed.items():
        unit.check_renamed(path, mentions, new)
        survey = unit.survey(path, [new]) if mentions else None
        if survey and (rival := clash(survey, mentions, new)):
            raise taken(project, path, rival.start, new)
    names = next(iter(family)).names
    if len(names) > 1:
        _check_classes(language, bindings, family, new)
        return
    stars = [file.path for file in code_holding(project, language, [new], unit.star_text)]
    for path in [*(path for path, mentions in changed.items() if mentions), *stars]:
        _check_module(bindings, family, path, new, is_changed=bool(changed.get(path)))


def clash(survey: Survey, renamed: Iterable[Mention], new: str) -> Mention | None:
    """Find a mention of `new` that would capture one of the renamed ones, or be captured by it."""
    chains = {each.scopes for each in renamed if each.scopes}
    rivals = (each for each in survey.mentions if each.word == new and each.scopes)
    for rival in sorted(rivals, key=lambda each: each.role == "use"):
        if any(rival.scopes[-1] in chain or chain[-1] in rival.scopes for chain in chains):
            return rival
    return None


def taken(project: Project, path: str, offset: int | None, name: str) -> ConflictError:
    """Make the error for a name that is taken in a file."""
    return ConflictError(say("refactor.taken", name=name, place=place_name(project, path, offset)))


def place_name(project: Project, path: str, offset: int | None) -> str:
    """Spell an offset as `file:line`."""
    name = project.name_of(path).name
    if offset is None:
        return name
    line = project.file_or_new(path).text.count(b"\n", 0, offset) + 1
    return f"{name}:{line}"


def _check_module(bindings: Bindings, family: set[Place], path: str, new: str, *, is_changed: bool) -> None:
    """Look at what a module exports, and at what star imports bring into it."""
    unit, old = bindings.unit, next(iter(family)).names[-1]
    survey = unit.survey(path, [new])
    if survey is None or bindings.exported(path, old) not in family:
        return
    uses = [each for each in survey.mentions if each.word == new and each.scopes[-1:] == (0,)]
    is_exported = bindings.exported(path, new) not in (None, *Unsure)
    if is_exported or (uses and survey.exports is None):
        raise taken(unit.project, path, uses[0].start if uses else None, new)
    if is_changed and old not in survey.imported and old not in survey.definitions:
        _check_stars(bindings, path, old, new)


def _check_stars(bindings: Bindings, path: str, old: str, new: str) -> None:
    """Refuse a name that a star import, which brings the old one, would not bring."""
    unit, seen = bindings.unit, set()
    while path not in seen and (star := bindings.star_source(path, old)):
        seen.add(path)
        source = unit.locate(path, star).paths[0]
        survey = unit.survey(source)
        if survey and not unit.passes_star(survey, new, old):
            raise ConflictError(say("refactor.not_starred", name=new, file=unit.project.name_of(path).name))
        path = source


def _check_classes(language: str, bindings: Bindings, family: Collection[Place], new: str) -> None:
    """Refuse a name that a class with the method has already, from itself or from a base."""
    unit, old = bindings.unit, next(iter(family)).names[-1]
    paths = sorted(
        {*_possible_subclasses(unit.project, language, family, new), *(each.path for each in family)}
    )
    for path in paths:
        unit.survey(path, [new])
    for owner in classes_in(unit, paths):
        if members_named(bindings, owner, old).isdisjoint(family):
            continue
        for rival in members_named(bindings, owner, new):
            definition = bindings.definition(rival)
            raise taken(unit.project, rival.path, definition.start if definition else None, new)


def _possible_subclasses(project: Project, language: str, family: Collection[Place], new: str) -> set[str]:
    """Find by their text the files that hold `new` and may derive a class from one of the family's.

    The new name alone may be a word as common as `get`, for which thousands of files would be parsed.
    """
    unread = dict(glances(project, language, project.paths, [new]))
    heirs: dict[bytes, list[tuple[bytes, str | None]]] = defaultdict(list)
    # Each name leads to the classes and aliases made from it, each with its file if that holds `new`.
    paths = set()
    names = [each.names[-2].partition("@")[0].encode() for each in family]
    for count, base in enumerate(names):
        # Looking for one name after another pays only while they are few.
        for path in [path for path, text in unread.items() if count >= _FEW_CLASSES or base in text]:
            text = unread.pop(path)
            holder = path if holds_any(text, [new]) else None
            for original, name, is_class in _derived_names(text):
                heirs[original].append((name, holder if is_class else None))
        for name, holder in heirs.pop(base, ()):
            names.append(name)
            paths |= {holder} if holder else set()
    return paths


def _derived_names(text: bytes) -> Iterator[tuple[bytes, bytes, bool]]:
    """Yield each name with one that is made from it, and whether that is a class and not an alias."""
    for name, head in (each for pattern in _CLASS_HEADS for each in pattern.findall(text)):
        yield from ((base, name, True) for base in re.findall(rb"[\w$]+", head))
    for alias in _ALIAS.finditer(text):
        yield re.split(rb"[^\w$]", prose.before(text, alias.start()))[-1], alias[1], False
