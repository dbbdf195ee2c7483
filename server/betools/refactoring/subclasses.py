"""Finds the classes that have a method, whether they define it or inherit it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from betools.refactoring import prose
from betools.refactoring.bindings import Bindings, Place
from betools.refactoring.glances import glances
from betools.refactoring.project import Project
from betools.refactoring.targets import classes_in, members_named
from betools.refactoring.words import holds_any

_CLASS_HEADS = [re.compile(rb"%b +([\w$]+)([^:{]{0,500})" % word) for word in (b"class", b"interface")]
_ALIAS = re.compile(rb" as (_*[A-Z][\w$]*)")
_FEW_CLASSES = 20


def classes_having(language: str, bindings: Bindings, family: Collection[Place], new: str) -> list[Place]:
    """List the classes with one of these methods in which calling it `new` could do harm."""
    unit, old = bindings.unit, next(iter(family)).names[-1]
    paths = sorted(
        {*_possible_subclasses(unit.project, language, family, new), *(each.path for each in family)}
    )
    for path in paths:
        unit.survey(path, [new])
    classes = classes_in(unit, paths)
    return [each for each in classes if not members_named(bindings, each, old).isdisjoint(family)]


def _possible_subclasses(project: Project, language: str, family: Collection[Place], new: str) -> set[str]:
    """Find by their text the files whose subclasses of the family's may have `new`, or a further base.

    The new name alone may be a word as common as `get`, for which thousands of files would be parsed.
    """
    unread = dict(glances(project, language, project.paths, [new]))
    heirs: dict[bytes, list[tuple[bytes, str | None]]] = defaultdict(list)
    # Each name leads to the classes and aliases made from it, each with its file if that must be parsed.
    paths = set()
    names = [each.names[-2].partition("@")[0].encode() for each in family]
    for count, base in enumerate(names):
        # Looking for one name after another pays only while they are few.
        for path in [path for path, text in unread.items() if count >= _FEW_CLASSES or base in text]:
            for original, name, matters in _derived_names(unread.pop(path), new):
                heirs[original].append((name, path if matters else None))
        for name, holder in heirs.pop(base, ()):
            names.append(name)
            paths |= {holder} if holder else set()
    return paths


def _derived_names(text: bytes, new: str) -> Iterator[tuple[bytes, bytes, bool]]:
    """Yield each name with a class or an alias that is made from it, and whether that must be parsed."""
    holds_new = holds_any(text, [new])
    for name, head in (each for pattern in _CLASS_HEADS for each in pattern.findall(text)):
        matters = holds_new or b"," in head or b"implements" in head
        yield from ((base, name, matters) for base in re.findall(rb"[\w$]+", head))
    for alias in _ALIAS.finditer(text):
        yield re.split(rb"[^\w$]", prose.before(text, alias.start()))[-1], alias[1], False
