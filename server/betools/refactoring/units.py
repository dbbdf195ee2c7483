"""The table of language units."""

from importlib import import_module

from betools.refactoring.project import File, Project
from betools.refactoring.unit import LanguageUnit
from betools.structure.languages import language_of

UNITS = {
    "betools.refactoring.python": ("python",),
    "betools.refactoring.javascript": ("javascript", "typescript", "tsx", "vue", "svelte"),
}
"""Each package's `unit.Unit` serves these languages, which `structure/languages.py` names."""


class Units:
    """Makes the units of one project, each when it is first needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._made: dict[str, LanguageUnit] = {}

    def of(self, file: File) -> LanguageUnit | None:
        """Give the unit that serves a file, if any does."""
        return self.named(file.language.name) if file.language else None

    def of_path(self, path: str, text: bytes = b"") -> LanguageUnit | None:
        """Give the unit that would serve a file of this name, without reading it."""
        language = language_of(path, text)
        return self.named(language.name) if language else None

    def named(self, language: str) -> LanguageUnit | None:
        """Give the unit that serves a language, if any does."""
        package = next((package for package, names in UNITS.items() if language in names), None)
        if package is None:
            return None
        if package not in self._made:
            self._made[package] = import_module(f"{package}.unit").Unit(self._project)
        return self._made[package]
