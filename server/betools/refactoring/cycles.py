"""Finds an import that would fail on a cycle, by playing through how the modules load."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from betools.refactoring.unit import LanguageUnit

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
    failures = new.failures_from(start)
    # No program starts at a module that could not be the first to load before, either.
    if not failures or any(each.need.is_sure for each in old.failures_from(old_paths.get(start, start))):
        return None
    starts = {old_paths.get(path, path) for path in (start, *(each.path for each in failures))}
    known = {(each.path, each.need.name) for first in starts for each in old.failures_from(first)}
    fresh = (each for each in failures if (old_paths.get(each.path, each.path), each.need.name) not in known)
    return next(fresh, None)


class _Loader:
    def __init__(self, unit: LanguageUnit) -> None:
        self._unit = unit
        self._events: dict[str, list[Event]] = {}
        self._surveyed: set[str] = set()

    def failures_from(self, start: str) -> list[Failure]:
        """Load a module in a fresh program, and list what is needed too early."""
        failures, holders = self._play(start)
        # Such a survey is slow, and matters only for a module that holds one which is still loading.
        for path in holders - self._surveyed:
            self._unit.survey(path, None)
            del self._events[path]
        if holders - self._surveyed:
            self._surveyed |= holders
            return self._play(start)[0]
        return failures

    def _play(self, start: str) -> tuple[list[Failure], set[str]]:
        """Give the failures, and the modules that come to hold an unfinished one."""
        failures, holders = [], set()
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
            elif isinstance(event, Hold):
                if event.path in running:
                    holders.add(path)
            elif event.path in running and event.name not in bound[event.path]:
                binds = (each.name for each in self._events_of(event.path) if isinstance(each, Bind))
                if event.name in binds:
                    failures.append(Failure(path, event))
        return failures, holders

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
        return self._events[path]
