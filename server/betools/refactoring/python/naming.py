"""Chooses how a file spells a module: relative or absolute, and from which root."""

import posixpath
from collections.abc import Iterable
from keyword import iskeyword

from betools.errors import InvalidError
from betools.messages import say
from betools.refactoring.edits import Edits
from betools.refactoring.prose import folders_above
from betools.refactoring.python.modules import Modules, relative_name, relative_stem, stem_of


class Naming:
    """Follows the imports that it is given as examples, the first ones first."""

    def __init__(self, modules: Modules, path: str, examples: Iterable[tuple[str, str]]) -> None:
        """`path` is where the file will be. An example is a file's present path, and a module in it."""
        self._modules, self._path = modules, path
        self._roots: dict[str, str] = {}
        """For each module that an example imports absolutely, the root that this shows."""
        self._packages: list[str] = []
        """The folders that a relative import shows to be packages."""
        self._prefix = ""
        """What absolute names start with, if the project's root is a package."""
        self._prefers_relative: bool | None = None
        for importer, module in examples:
            paths, is_sure = modules.locate(importer, module)
            if module.startswith("."):
                self._packages.append(relative_stem(importer, "." * _dots(module)) or "")
            elif paths and modules.outer_prefix(module):
                self._prefix = modules.outer_prefix(module)
            elif paths and is_sure:
                stem = stem_of(paths[0])
                self._roots.setdefault(stem, stem[: -len(module)].rstrip("/"))
            else:
                continue
            if self._prefers_relative is None:
                self._prefers_relative = module.startswith(".")

    def name(self, stem: str, like: str | None = None) -> str:
        """Spell the module with this stem, in the manner of the spelling `like` if there is one."""
        is_relative = like.startswith(".") if like else self._prefers_relative
        if is_relative and self.can_be_relative(stem):
            name = relative_name(self._path, stem)
        elif self._prefix:
            name = f"{self._prefix}.{stem.replace('/', '.')}".rstrip(".")
        else:
            name = stem.removeprefix(self.root(stem)).strip("/").replace("/", ".")
        if not all(part.isidentifier() and not iskeyword(part) for part in name.split(".") if part):
            raise InvalidError(say("refactor.no_module_name", name=name))
        return name

    def parent_and_name(self, stem: str, like: str | None = None) -> tuple[str, str]:
        """Spell a module for `from PARENT import NAME`. The parent is empty for a top-level module."""
        name = self.name(stem, like)
        dots = name[: _dots(name)]
        parent, _, last = name.removeprefix(dots).rpartition(".")
        if not last:
            return f"{dots}.", posixpath.basename(stem)
        return dots + parent, last

    def root(self, stem: str) -> str:
        """Infer the folder from which absolute imports reach a module."""
        folders = folders_above(stem)
        for known, root in self._roots.items():
            if root in folders and _top(known, root) == _top(stem, root):
                return root
        if (inferred := self._modules.package_root(stem)) is not None:
            return inferred
        marked = self._modules.marked_root(stem)
        shown = [*self._roots.values(), *map(posixpath.dirname, self._packages)]
        # With nothing else to go by, a file outside any package is a script, which imports its neighbours.
        if self._modules.package_root(self._path) is None and posixpath.basename(marked) != "src":
            shown.append(posixpath.dirname(self._path))
        return next((root for root in shown if root in folders and len(root) >= len(marked)), marked)

    def can_be_relative(self, stem: str) -> bool:
        """Tell whether one package holds both the file and the module."""
        common = posixpath.commonpath([f"/{posixpath.dirname(self._path)}", f"/{stem}"])[1:]
        if any(f"{common}/".startswith(f"{package}/") for package in self._packages):
            return True
        return len(common) > len(self.root(stem)) or self._modules.is_regular(common)


def add_package_files(modules: Modules, old: str, new: str, edits: Edits) -> None:
    """Give each new folder on the way to `new` an `__init__.py`, if `old` lies in such a package."""
    if not new.endswith(".py") and not modules.has_folder(old):
        return
    is_in_package = modules.is_regular(posixpath.dirname(old)) and bool(posixpath.dirname(old))
    for folder in reversed(folders_above(new)[:-1]):
        exists = any(path.startswith(f"{folder}/") for path in edits.project.paths)
        if exists or posixpath.basename(folder) == "src":
            is_in_package = modules.is_regular(folder)
        elif is_in_package and new != f"{folder}/__init__.py":
            edits.insert(f"{folder}/__init__.py", 0, "")


def _dots(module: str) -> int:
    return len(module) - len(module.lstrip("."))


def _top(stem: str, root: str) -> str:
    return stem.removeprefix(root).lstrip("/").partition("/")[0]
