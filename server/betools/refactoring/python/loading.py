"""What happens, in order, while a Python module loads."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator

from betools.refactoring.cycles import Bind, Event, Hold, Load, Need
from betools.refactoring.glances import code_holding
from betools.refactoring.python.modules import is_package
from betools.refactoring.records import Import, Mention, Survey
from betools.refactoring.unit import LanguageUnit


def loading(unit: LanguageUnit, path: str) -> list[Event]:
    """List a module's imports, its bindings, and what it reads of the words that it was surveyed for."""
    survey = None if path.endswith(".pyi") else unit.survey(path)
    if survey is None:
        return []
    events: list[tuple[int, Event]] = []
    for record in survey.imports:
        if record.runs_on_load:
            events += [(record.start, each) for each in _of_import(unit, path, record)]
    events += [
        (end, Bind(name)) for name, end in survey.details.bound_at.items() if name in survey.definitions
    ]
    defers_annotations = "annotations" in survey.imported
    for mention in survey.mentions:
        if mention.runs_on_load and mention.role == "use":
            is_deferred = defers_annotations and any(
                mention.start in each for each in survey.details.annotations
            )
            if not is_deferred and (source := _source_of(unit, path, survey, mention)):
                events.append((mention.start, Need(source, mention.word)))
        elif mention.runs_on_load and mention.role == "other" and mention.scopes[-1:] == (0,):
            # Python falls back on a built-in name here, which is right only if it did so before.
            events.append((mention.start, Need(path, mention.word, is_sure=False)))
    events += _read_by_calls(unit, path, survey)
    return [event for _, event in sorted(events, key=lambda each: each[0])]


def _read_by_calls(unit: LanguageUnit, path: str, survey: Survey) -> Iterator[tuple[int, Event]]:
    """Find what a module's own functions read and import, where it calls them while it loads."""
    text, bodies = unit.project.file_or_new(path).text, survey.details.run_by_call
    annotated = {offset for each in survey.details.annotations for offset in each}
    uses = [each for each in survey.mentions if each.role == "use" and each.start not in annotated]
    starts = [each.start for each in uses]
    called: set[str] = set()
    for first in (each for each in uses if each.runs_on_load):
        reached = [first]
        for mention in reached:
            if mention is not first and (source := _source_of(unit, path, survey, mention)):
                yield first.start, Need(source, mention.word, is_sure=False)
            is_own = mention.scopes[-1:] == (0,)
            key = mention.word if is_own else f".{mention.word}" if mention.owner else ""
            is_call = text.startswith(b"(", mention.end) or text.endswith(b"@", 0, mention.start)
            if is_call and key not in called:
                called.add(key)
                for body in bodies.get(key, ()):
                    inside = uses[bisect_left(starts, body.start) : bisect_left(starts, body.stop)]
                    # What runs on load, such as a default value, is not run again by a call.
                    reached += [each for each in inside if not each.runs_on_load]
                    for record in (each for each in survey.imports if each.start in body):
                        yield from ((first.start, each) for each in _of_import(unit, path, record))


def modules_loaded(unit: LanguageUnit, start: str, *, always: bool) -> set[str]:
    """Find the modules that load with one. With `always`, imports under `if` or `try` do not count."""
    seen, waiting = set(), [start]
    for path in waiting:
        if path not in seen:
            seen.add(path)
            records = _imports_on_load(unit, path, always=always)
            events = (event for record in records for event in _of_import(unit, path, record))
            waiting += [*unit.packages(path), *(each.path for each in events if isinstance(each, Load))]
    return seen


def libraries_needed(unit: LanguageUnit, start: str) -> set[str]:
    """Name the libraries, beyond the standard one, without which a module cannot load."""
    return {name for path in modules_loaded(unit, start, always=True) for name in _own_libraries(unit, path)}


def optional_libraries(unit: LanguageUnit, path: str) -> set[str]:
    """Name the libraries that only this module of a package needs, if it is a plugin that nothing imports."""
    own = _own_libraries(unit, path) if unit.packages(path) else set()
    alone = {name for name in own if not any(each != path for each in _may_import(unit, name))}
    others = (each for each in _may_import(unit, unit.module_word(path)) if each != path) if alone else ()
    return set() if any(path in modules_loaded(unit, each, always=True) for each in others) else alone


def _own_libraries(unit: LanguageUnit, path: str) -> set[str]:
    tops = {record.module.partition(".")[0] for record in _imports_on_load(unit, path, always=True)}
    return {top for top in tops - sys.stdlib_module_names if top and not unit.locate(path, top).paths}


def _may_import(unit: LanguageUnit, word: str) -> list[str]:
    """List the files in which an unindented import holds the word."""
    statement = rb"(?m)^(?:from|import)\b(?:.*\([^)]*|.*)\b%b\b" % re.escape(word.encode(errors="replace"))
    return [file.path for file in code_holding(unit.project, "python", [word], statement)]


def _imports_on_load(unit: LanguageUnit, path: str, *, always: bool) -> list[Import]:
    survey = unit.survey(path)
    imports = (each for each in survey.imports if each.runs_on_load) if survey else ()
    return [each for each in imports if not always or each.details.statement.guard == "none"]


def _of_import(unit: LanguageUnit, path: str, record: Import) -> Iterator[Event]:
    paths, is_sure = unit.locate(path, record.module)
    if paths and is_sure:
        yield Load(paths[0])
        if record.name == "*":
            names = list(_starred(unit, paths[0], set()))
            # A module that is still loading gives only what it has so far, and says nothing of the rest.
            yield from (Need(paths[0], name, is_sure=False) for name in _wanted(unit, path, names))
            yield from map(Bind, names)
        elif submodule := unit.submodule(paths[0], record.name):
            yield from (Load(submodule), Hold(submodule))
        elif record.name:
            yield Need(paths[0], record.name)
        else:
            yield from map(Hold, (*unit.packages(paths[0]), paths[0]))
    if record.local and record.is_top_level:
        yield Bind(record.local)


def _wanted(unit: LanguageUnit, path: str, starred: list[str]) -> list[str]:
    """Give those of a star import's names that a module may use or offer, and does not bind itself."""
    survey, text = unit.survey(path), unit.project.file_or_new(path).text
    own = {*survey.definitions, *survey.imported} if survey else set()
    words = set(re.findall(rb"[\w\x80-\xff]+", text))
    return [name for name in starred if name not in own and (is_package(path) or name.encode() in words)]


def _starred(unit: LanguageUnit, path: str, seen: set[str]) -> Iterator[str]:
    survey = None if path in seen else unit.survey(path)
    seen.add(path)
    if survey:
        inner = (each for star in survey.stars for each in unit.locate(path, star).paths[:1])
        names = [
            *survey.definitions,
            *survey.imported,
            *(name for each in inner for name in _starred(unit, each, seen)),
        ]
        yield from (name for name in names if unit.passes_star(survey, name))


def _source_of(unit: LanguageUnit, path: str, survey: Survey, mention: Mention) -> str | None:
    """Find the module whose name a mention reads: its own, or one that the file has imported."""
    if mention.scopes[-1:] == (0,):
        return path
    ref = mention.ref
    if ref is None or ref.module is not None or len(ref.steps) < 2 or ref.steps[0] not in survey.imported:
        return None
    imported = survey.imported[ref.steps[0]][0]
    found = next(iter(unit.locate(path, imported.module or "").paths), None)
    for step in (*imported.steps, *ref.steps[1:-1]):
        found = found and unit.submodule(found, step)
    # A package gets each of its modules as a name when that has loaded, whoever imported it.
    return None if found and unit.submodule(found, mention.word) else found
