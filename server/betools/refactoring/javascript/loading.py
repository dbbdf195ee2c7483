"""What happens, in order, while a module loads."""

import re
from collections import defaultdict
from collections.abc import Iterator

from betools.refactoring.bindings import Bindings, Place
from betools.refactoring.cycles import Bind, Event, Load, Need
from betools.refactoring.javascript.modules import Modules
from betools.refactoring.javascript.suffixes import is_declaration, is_served
from betools.refactoring.javascript.timeline import Read, Timeline, timeline_of
from betools.refactoring.records import DEFAULT, Import, Ref, Survey
from betools.refactoring.unit import LanguageUnit

_WHOLE = "module.exports"
_MAY_LOAD = re.compile(
    rb"""(?:^\s*(?:import|export)\b(?!\s+type\b)[^;"'`()=]*|\brequire\(\s*)["']([^"'\n]+)["']""", re.MULTILINE
)


class Loading:
    """An ES module's names are read where they are used. CommonJS copies them where they are required."""

    def __init__(self, unit: LanguageUnit, modules: Modules) -> None:
        self._unit, self._modules, self._bindings = unit, modules, Bindings(unit)
        self._timelines: dict[str, Timeline | None] = {}
        self._loads: dict[str, set[str]] = {}
        self._in_cycles: set[str] = set()
        self._searched: set[str] = set()

    def is_in_cycle(self, path: str) -> bool:
        """Tell, without parsing, whether a module may load itself through others."""
        if path not in self._in_cycles and path not in self._searched:
            self._searched.add(path)
            importers: dict[str, list[str]] = defaultdict(list)
            reached = [path]
            for each in reached:
                for loaded in self._may_load(each):
                    reached += [] if loaded in importers or loaded == path else [loaded]
                    importers[loaded].append(each)
            cycle = importers.pop(path, [])
            for each in cycle:
                cycle += importers.pop(each, ())
            self._in_cycles.update(cycle)
        return path in self._in_cycles

    def events(self, path: str) -> list[Event]:
        """List a module's imports, its bindings and its reads."""
        survey, timeline = self._unit.survey(path), self._timeline(path)
        if survey is None or timeline is None:
            return []
        events: list[tuple[int, Event]] = [(offset, Bind(name)) for name, offset in timeline.bound_at.items()]
        for record in survey.imports:
            if record.runs_on_load and record.local not in timeline.erased:
                is_hoisted = record.details.statement.keyword in ("import", "export")
                events += [
                    (0 if is_hoisted else record.start, each) for each in self._of_import(path, record)
                ]
        for read in timeline.reads:
            events += [(read.start, each) for each in dict.fromkeys(self._needs(path, read, set()))]
        for export in survey.details.exports:
            if survey.details.format == "commonjs":
                events += [(export.statement.stop, Bind(f"exports.{export.name}"))]
            elif export.form == "own":
                events += [(export.statement.stop, Bind(export.local))]
        if survey.details.replaces_exports and (
            found := re.search(rb"module\.exports\s*=[^=]", self._text(path))
        ):
            events.append((found.start(), Bind(_WHOLE)))
        return [event for _, event in sorted(events, key=lambda each: each[0])]

    def _of_import(self, path: str, record: Import) -> Iterator[Event]:
        route = self._modules.route(path, record.module)
        source = self._unit.survey(route.path) if route and self.is_in_cycle(route.path) else None
        if route is None or source is None:
            return
        meaning = (
            self._bindings.meaning(path, Ref(record.module, (record.name,)))
            if record.details.exported
            else None
        )
        defining = self._unit.survey(meaning.path) if isinstance(meaning, Place) and meaning.names else None
        if isinstance(meaning, Place) and defining and meaning.names[0] in defining.details.types:
            return
        yield Load(route.path)
        if record.name == "*":
            yield from map(Bind, self._starred(route.path, set()))
        elif record.details.exported:
            yield Bind(record.details.exported)
        elif source.details.format == "commonjs" and record.local:
            yield Need(route.path, f"exports.{record.name}" if record.name not in ("", DEFAULT) else _WHOLE)

    def _needs(self, path: str, read: Read, called: set[Place]) -> Iterator[Need]:
        """Give what a read needs: the name, the re-export that it comes through, and what a call reads."""
        survey, ref = self._unit.survey(path), read.ref
        if survey and ref.module is None and ref.steps[0] in survey.imported:
            ref = survey.imported[ref.steps[0]][0]
        route = self._modules.route(path, ref.module) if ref.module else None
        if ref.module and not (route and ref.steps and self.is_in_cycle(route.path)):
            return
        place = self._bindings.meaning(path, ref)
        source = self._unit.survey(route.path) if route else None
        if route and source and source.details.format == "commonjs":
            yield Need(route.path, f"exports.{ref.steps[0]}")
        elif route and not (isinstance(place, Place) and place.path == route.path):
            yield Need(route.path, ref.steps[0])
        if not isinstance(place, Place) or not place.names:
            return
        yield Need(place.path, place.names[0])
        timeline = self._timeline(place.path) if read.is_called and place not in called else None
        if timeline:
            called.add(place)
            for each in timeline.calls.get(place.names[0], ()):
                yield from self._needs(place.path, each, called)

    def _starred(self, path: str, seen: set[str]) -> Iterator[str]:
        survey: Survey | None = None if path in seen else self._unit.survey(path)
        seen.add(path)
        if survey:
            yield from (name for name in survey.exports or () if name != DEFAULT)
            for route in filter(None, (self._modules.route(path, each) for each in survey.stars)):
                yield from self._starred(route.path, seen)

    def _timeline(self, path: str) -> Timeline | None:
        if path not in self._timelines:
            file = self._unit.project.file(path)
            runs = file is not None and is_served(file.language) and not is_declaration(path)
            self._timelines[path] = self._unit.project.parse(file, timeline_of) if file and runs else None
        return self._timelines[path]

    def _may_load(self, path: str) -> set[str]:
        if path not in self._loads:
            specifiers = (each.decode(errors="replace") for each in _MAY_LOAD.findall(self._text(path)))
            routes = (self._modules.route(path, each) for each in specifiers)
            self._loads[path] = {each.path for each in routes if each}
        return self._loads[path]

    def _text(self, path: str) -> bytes:
        file = self._unit.project.file(path)
        return file.text if file and is_served(file.language) else b""
