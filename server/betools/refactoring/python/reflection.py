"""Finds code that may reach a definition or a module without spelling its name, so that it can be listed.

What such code does is known only at run time. These are its common shapes, and not all that there are.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from betools.refactoring.bindings import Bindings, Place
from betools.refactoring.glances import code_holding
from betools.refactoring.project import File
from betools.refactoring.words import occurrences

Spot = tuple[str, int]

_GAP = rb"""(?:\{|%[sd]|["'] *\+)"""
"""Where a string is completed: by a field, a format or a sum."""
_INSPECTED = re.compile(
    rb"\b(?:vars|dir|getmembers)\((?:\w+\.)*(\w+)[,)]"
    rb"""|\bgetattr\((?:\w+\.)*(\w+), *(?!["']\w+["'] *[,)]| )"""
    rb"|\b(\w+)\.__dict__"
)
_OWN_NAMES = re.compile(rb"\b(globals|locals|vars)\(\)(?!\.update|\[.*\] *=[^=])|sys\.modules\[__name__\]")
_WORD_END = re.compile(r"(?<=[^\W_])_|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{2})(?=\d)")
"""Where one part of a name ends, as in `visit_call`, `visitCall` and `Int16`."""
_VISITORS = (b"visit_", b"depart_", b"leave_")


def around_definition(bindings: Bindings, place: Place, modules: Collection[str]) -> Iterator[Spot]:
    """Find where a definition's name may be put together, as in `"visit_" + kind`, or be part of another.

    `modules` are those that offer it under that name.
    """
    project, name = bindings.unit.project, place.names[-1]
    owners = bindings.ancestry(Place(place.path, place.names[:-1])) if len(place.names) > 1 else [place]
    prefixes = [re.escape(name[: found.end()]) for found in _WORD_END.finditer(name)]
    for path in {*modules, *(each.path for each in owners if isinstance(each, Place))} if prefixes else ():
        built = rb"""["'](?:%b)%b""" % ("|".join(prefixes).encode(), _GAP)
        yield from ((path, found.start()) for found in re.finditer(built, project.file_or_new(path).text))
    definition = bindings.definition(place)
    if definition and definition.kind == "class":
        yield from _named_after_class(bindings, name)
        yield from _mangled(bindings, name, definition.members)
    elif definition and len(place.names) > 1:
        yield from _mangled(bindings, place.names[-2], [name])


def is_mangled(name: str) -> bool:
    """Tell whether Python stores a member under its class's name, as it does `__add` under `_Cart__add`."""
    return name.startswith("__") and not name.endswith("__")


def in_modules(bindings: Bindings, paths: Collection[str]) -> Iterator[Spot]:
    """Find code that goes through all the names of these modules, or picks one by a variable."""
    unit = bindings.unit
    for path in paths:
        yield from ((path, start) for start in _own_names(bindings, path))
    words = {unit.module_word(path) for path in paths} - {""}
    for file in code_holding(unit.project, "python", words):
        starts = _inspected_names(file)
        survey = unit.survey(file.path, set(starts.values())) if starts else None
        for each in survey.mentions if survey else ():
            if each.start in starts and bindings.meaning(file.path, each.ref) in [*map(Place, paths)]:
                yield file.path, each.start


def in_package(bindings: Bindings, folder: str) -> Iterator[Spot]:
    """Find code that goes through the modules of a package, or picks one by a variable."""
    project, word = bindings.unit.project, posixpath.basename(folder)
    outside = rb"\b%b\.(?:%b|__path__)" % (re.escape(word.encode()), _GAP)
    inside = rb"""\b__path__\b|import_module\((?!["'][\w.]+["'] *[,)])"""
    for file in code_holding(project, "python", [word] if word else [], outside):
        yield from ((file.path, found.start()) for found in re.finditer(outside, file.text))
    if own := project.file(posixpath.join(folder, "__init__.py")):
        yield from ((own.path, found.start()) for found in re.finditer(inside, own.text))


def _own_names(bindings: Bindings, path: str) -> Iterator[int]:
    """Find where a module takes all its own names. A survey has no mention of one that fills a template."""
    for found in _OWN_NAMES.finditer(bindings.unit.project.file_or_new(path).text):
        survey = bindings.unit.survey(path, [found[1].decode()]) if found[1] else None
        calls = (each for each in survey.mentions if each.start == found.start()) if survey else ()
        if not survey or any(each.word == "globals" or each.scopes == (0,) for each in calls):
            yield found.start()


def _inspected_names(file: File) -> dict[int, str]:
    """Give the last name of each expression that is inspected, if that may be one of the file's imports."""
    if not any(word in file.text for word in (b"vars(", b"dir(", b"getmembers(", b"getattr(", b"__dict__")):
        return {}
    names = {
        found.start(found.lastindex or 0): found[found.lastindex or 0]
        for found in _INSPECTED.finditer(file.text)
    }
    imports = b" ".join(re.findall(rb"import +(?:\([^)]*|.*)", file.text))
    imported = set(re.findall(rb"\w+", imports))
    return {
        start: name.decode()
        for start, name in names.items()
        if name in imported
        or (file.text[start - 1] == ord(".") and not file.text.endswith(b"self.", 0, start))
    }


def _mangled(bindings: Bindings, owner: str, members: Iterable[str]) -> Iterator[Spot]:
    """Find where private members are spelled with the name of their class."""
    words = [f"_{owner.partition('@')[0].lstrip('_')}{name}" for name in members if is_mangled(name)]
    for file in code_holding(bindings.unit.project, "python", words):
        yield from ((file.path, start) for start, _ in occurrences(file.text, words))


def _named_after_class(bindings: Bindings, name: str) -> Iterator[Spot]:
    """Find methods such as `visit_Call`, which are looked up by the name of a class."""
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    endings = {f"_{each}{mark}" for each in (name, name.lower(), snake) for mark in ("(", " =")}
    method = rb"(?<![\w.])(\w+?_)(?:%b)" % "|".join(re.escape(each[1:]) for each in endings).encode()
    for file in code_holding(bindings.unit.project, "python", endings, whole=False):
        for found in re.finditer(method, file.text):
            if found[1] in _VISITORS or re.search(rb"""["']%b%b""" % (found[1], _GAP), file.text):
                yield file.path, found.start()
