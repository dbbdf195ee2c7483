"""Warns of the lines that import a definition or a module which an edit has removed."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress

from betools.errors import EditError
from betools.locate.left_out import NAMES_SHOWN, listed
from betools.messages import say
from betools.plan.removals import Removal, Removals
from betools.refactoring.bindings import Bindings, is_sure
from betools.refactoring.conflicts import place_name
from betools.refactoring.deadline import Deadline, OutOfTime
from betools.refactoring.glances import glances
from betools.refactoring.project import Project
from betools.refactoring.records import Ref
from betools.refactoring.unit import LanguageUnit
from betools.refactoring.units import Units
from betools.refactoring.words import holds_any
from betools.session.session import Session
from betools.structure.languages import language_of

SECONDS = 0.35
"""After this no further file is read or parsed, which keeps the whole within half a second."""


def warn_of_broken_imports(session: Session, removals: Removals) -> None:
    """Warn once for each removed name or module that is still imported. The edit is made, so never fail."""
    places: dict[str, dict[str, None]] = {}
    try:
        with suppress(EditError, OSError):
            project = Project(session, removals.gone[0].file, Deadline(SECONDS))
            search = _Search(project, removals)
            for what, place in search.broken():
                places.setdefault(what, {})[place] = None
                if places.keys() >= search.sought and all(
                    len(each) > NAMES_SHOWN for each in places.values()
                ):
                    break
    except OutOfTime:
        session.warn(say("refactor.imports_unchecked", file=removals.gone[0].file.name))
    for what, lines in places.items():
        session.warn(say("refactor.broken_imports", name=what, lines=listed([*lines])))


class _Search:
    """Compares the project with and without the removals. The disk may hold either, as after a preview."""

    def __init__(self, project: Project, removals: Removals) -> None:
        self._project = project
        self._names: dict[str, frozenset[str]] = {}
        """By the path of an edited file, the names that it may have lost."""
        self._modules: dict[str, str] = {}
        """Each file that is gone, with the file or folder that the edit named."""
        before: dict[str, bytes] = {}
        for each in removals.gone:
            path = project.path_of(each.file)
            if each.names is None:
                self._modules |= dict.fromkeys(self._files_under(each), path)
            else:
                self._names[path], before[path] = each.names, each.planned.change.before.utf8
        staying = (each for each in removals.files if each.held is None and each.change.after.exists)
        self._texts = {project.path_of(each.file): each.stored_change.after.utf8 for each in staying}
        self._modules = {path: named for path, named in self._modules.items() if path not in self._texts}
        self.sought = {project.name_of(path).name for path in set(self._modules.values())}.union(
            *self._names.values()
        )
        """All that `broken` may yield as gone."""
        self._before = Units(project.changed(self._texts | dict.fromkeys(self._modules, b"") | before))
        self._after = Units(project.changed(self._texts, self._modules))

    def broken(self) -> Iterator[tuple[str, str]]:
        """Yield what is gone, with the `file:line` of an import that needs it."""
        by_unit: dict[LanguageUnit, list[str]] = {}
        for path in (*self._names, *self._modules):
            if unit := self._after.of_path(path):
                by_unit.setdefault(unit, []).append(path)
        for unit, paths in by_unit.items():
            old = Bindings(self._before.of_path(paths[0]) or unit)
            for what, path, offset in self._broken_in(old, Bindings(unit), paths):
                yield what, place_name(unit.project, path, offset)

    def _broken_in(self, old: Bindings, new: Bindings, paths: list[str]) -> Iterator[tuple[str, str, int]]:
        unit = new.unit
        lost = {
            (path, name)
            for path in paths
            for name in self._names.get(path, ())
            if is_sure(old.exported(path, name))
            and unit.survey(path)
            and not is_sure(new.exported(path, name))
        }
        names = {name for _, name in lost}
        words = {unit.module_word(self._modules[path]) for path in paths if path in self._modules}
        # A default import does not spell the name that it takes.
        words |= {unit.module_word(path) for path, name in lost if name == "default"}
        for path in self._holders(unit, names | words, near=paths[0]):
            survey = unit.survey(path, names)
            if path not in paths:
                old.unit.adopt(unit, path)
            for record in survey.imports if survey else ():
                if gone := self._gone_module(old.unit, unit, path, record.module, record.name):
                    yield self._project.name_of(gone).name, path, record.start
                elif record.name and _breaks(old, new, path, Ref(record.module, (record.name,)), names):
                    yield record.name, path, record.start
            for each in survey.mentions if survey else ():
                is_imported = each.owner is not None or (each.scopes and old.star_source(path, each.word))
                if each.word in names and is_imported and _breaks(old, new, path, each.ref, names):
                    yield each.word, path, each.start

    def _gone_module(
        self, old: LanguageUnit, new: LanguageUnit, path: str, module: str, name: str
    ) -> str | None:
        paths, is_located = old.locate(path, module) if self._modules else ((), False)
        if not paths or not is_located:
            return None
        present = new.locate(path, module).paths
        if not present:
            return self._modules.get(paths[0])
        submodule = old.submodule(paths[0], name)
        return self._modules.get(submodule) if submodule and not new.submodule(present[0], name) else None

    def _holders(self, unit: LanguageUnit, words: Collection[str], near: str) -> Iterator[str]:
        """Go through the unit's files that hold a word. Since time may run out, the likeliest come first.

        Those are the files that name the edited module or a folder around it, and of them the nearest.
        """
        folder = posixpath.dirname(near)
        homes = {unit.module_word(near), *folder.split("/")}
        paths = sorted(unit.project.paths, key=lambda path: (not path.startswith(folder), path))
        language, unlikely = language_of(near, b""), []
        assert language
        for path, text in glances(unit.project, language.name, paths if words else (), words):
            if holds_any(text, words):
                if posixpath.dirname(path) == folder or holds_any(text, homes):
                    yield path
                else:
                    unlikely.append(path)
        yield from unlikely

    def _files_under(self, removal: Removal) -> list[str]:
        project, planned = self._project, removal.planned
        old = project.path_of(removal.file)
        if planned.held is None:
            return [old]
        new = project.path_of(planned.file)
        tails = (
            path[len(top) :] for top in {old, new} for path in project.paths if path.startswith(f"{top}/")
        )
        return [*(old + tail for tail in tails), *(project.path_of(each.file) for each in planned.held)]


def _breaks(old: Bindings, new: Bindings, path: str, ref: Ref | None, names: Collection[str]) -> bool:
    if ref is None or not ref.steps or ref.steps[-1] not in names:
        return False
    return is_sure(old.meaning(path, ref)) and not is_sure(new.meaning(path, ref))
