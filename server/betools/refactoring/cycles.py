"""Finds an import that would fail on a cycle, by playing through how the modules load."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from betools.refactoring.unit import LanguageUnit
from betools.refactoring.words import holds_any

_MOST_STARTS = 100
"""How many modules of a cycle are tried as the first to load."""


class Load(NamedTuple):
    """The module runs another now, unless that has begun already."""

    path: str


class Bind(NamedTuple):
    """From now on the module has this name."""

    name: str


class Need(NamedTuple):
    """The module reads a name of the module at `path`, which may be itself."""

    path: str
    name: str
    is_sure: bool = True
    """If not, the read may stand in a branch that is not taken."""


class Hold(NamedTuple):
    """The module has the whole of the one at `path`. Only a survey of all its words shows what it reads."""

    path: str


Event = Load | Bind | Need | Hold


class Failure(NamedTuple):
    """The module at `path` needs a name before that is bound."""

    path: str
    need: Need


class Breakage(NamedTuple):
    """A failure that comes if the module at `first` is the first to load."""

    failure: Failure
    first: str
    is_dormant: bool
    """Whether that never happens in the project, since only the modules of its own cycle import it."""


def new_breakage(
    before: LanguageUnit, after: LanguageUnit, changed: Iterable[str], old_paths: Mapping[str, str]
) -> Breakage | None:
    """Find a failure that the changes bring, and a dormant one only if there is no other.

    One that the project had already is not theirs. `old_paths` tells where each file that moves was before.
    """
    old, new, changed = _Loader(before), _Loader(after), list(changed)
    ways_in = cache(before.ways_in)
    dormant = None
    for start in dict.fromkeys([*changed, *new.cycles_through(changed)[:_MOST_STARTS]]):
        if failure := _new_failure(old, new, start, old_paths):
            # A module that was in no cycle could be imported from anywhere, and must stay so.
            was_in_cycle = len(old.cycles_through([old_paths.get(start, start)])) > 1
            if not was_in_cycle or start in ways_in(frozenset(new.cycles_through([start]))):
                return Breakage(failure, start, is_dormant=False)
            dormant = dormant or Breakage(failure, start, is_dormant=True)
    return dormant


def _new_failure(old: "_Loader", new: "_Loader", start: str, old_paths: Mapping[str, str]) -> Failure | None:
    # What a module reads of another that it holds matters only if that has fewer names than it had.
    for holder, lacking in new.run(start).lacking.items():
        lacked = old.run(old_paths.get(start, start)).lacking.get(old_paths.get(holder, holder), set())
        if new.spells_any(holder, lacking - lacked):
            new.read_closely([holder])
    failures = new.run(start).failures
    starts = {old_paths.get(path, path) for path in (start, *(each.path for each in failures))}

    def first_unknown() -> Failure | None:
        # No program starts at a module that could not be the first to load before, either.
        if any(each.need.is_sure for each in old.run(old_paths.get(start, start)).failures):
            return None
        known = {(each.path, each.need.name) for first in starts for each in old.run(first).failures}
        keys = ((old_paths.get(each.path, each.path), each.need.name) for each in failures)
        return next((each for each, key in zip(failures, keys, strict=True) if key not in known), None)

    if not failures or not first_unknown():
        return None
    old.read_closely([holder for first in starts for holder in old.run(first).lacking])
    return first_unknown()


class _Run(NamedTuple):
    """What happens when a fresh program loads one module."""

    loaded: Collection[str]
    failures: list[Failure]
    lacking: Mapping[str, set[str]]
    """By each module that comes to hold unfinished ones, the names that those do not have yet."""


class _Loader:
    def __init__(self, unit: LanguageUnit) -> None:
        self._unit = unit
        self._events: dict[str, list[Event]] = {}
        self._names: dict[str, set[str]] = {}
        self._runs: dict[str, _Run] = {}
        self._read_closely: set[str] = set()

    def run(self, start: str) -> _Run:
        """Load a module in a fresh program."""
        if start not in self._runs:
            packages = self._unit.packages(start)
            # A package often loads all its modules, and then every one of them has the same run.
            outer = self.run(packages[-1]) if packages else None
            self._runs[start] = outer if outer and start in outer.loaded else self._play(start)
        return self._runs[start]

    def read_closely(self, paths: Iterable[str]) -> None:
        """Survey all the words of some modules, which is slow, so that later runs see all that they read."""
        for path in set(paths) - self._read_closely:
            self._read_closely.add(path)
            self._unit.survey(path, None)
            self._events.pop(path, None)
            self._runs.clear()

    def spells_any(self, path: str, names: Collection[str]) -> bool:
        """Tell whether one of the names stands in a module's text."""
        return holds_any(self._unit.project.file_or_new(path).text, names)

    def _play(self, start: str) -> _Run:
        failures, lacking = [], defaultdict[str, set[str]](set)
        bound: dict[str, set[str]] = {}
        running: dict[str, Iterator[Event]] = {"": iter(self._loads(start))}
        while running:
            path, events = next(reversed(running.items()))
            event = next(events, None)
            if event is None:
                del running[path]
            elif isinstance(event, Bind):
                bound[path].add(event.name)
            elif isinstance(event, Load):
                if event.path not in bound:
                    bound[event.path] = set()
                    running[event.path] = iter(self._events_of(event.path))
            elif event.path in running:
                if isinstance(event, Hold):
                    lacking[path] |= self._names[event.path] - bound[event.path]
                elif event.name not in bound[event.path] and event.name in self._names[event.path]:
                    failures.append(Failure(path, event))
        return _Run(bound.keys(), failures, lacking)

    def cycles_through(self, paths: list[str]) -> list[str]:
        """List the modules that these load, and that load one of these in turn."""
        importers: dict[str, list[str]] = {path: [] for path in paths}
        waiting = list(paths)
        for path in waiting:
            for event in self._events_of(path):
                if isinstance(event, Load):
                    if event.path not in importers:
                        waiting.append(event.path)
                    importers.setdefault(event.path, []).append(path)
        found = list(paths)
        for path in found:
            found += importers.pop(path, ())
        return list(dict.fromkeys(found))

    def _loads(self, path: str) -> list[Load]:
        return [Load(each) for each in (*self._unit.packages(path), path)]

    def _events_of(self, path: str) -> list[Event]:
        if path not in self._events:
            events: list[Event] = []
            for event in self._unit.loading(path):
                events += self._loads(event.path) if isinstance(event, Load) else [event]
            self._events[path] = events
            self._names[path] = {each.name for each in events if isinstance(each, Bind)}
        return self._events[path]
