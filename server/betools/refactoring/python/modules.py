"""Which file a dotted name means, and the reverse, from the project's layout alone."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator

from betools.refactoring.project import File
from betools.refactoring.prose import folders_above
from betools.refactoring.unit import Located

_SUFFIXES = (".py", ".pyi")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_OUTSIDE = Located(())


def stem_of(path: str) -> str:
    """Give a module's path without its suffix. That of a package is its folder."""
    stem = path.rstrip("/") if path.endswith("/") else posixpath.splitext(path)[0]
    return posixpath.dirname(stem) if posixpath.basename(stem) == "__init__" else stem


def is_package(path: str) -> bool:
    """Tell whether a module has modules in it. A namespace package has a folder's path, with a slash."""
    return path.endswith("/") or posixpath.basename(path).startswith("__init__.")


def is_python(file: File) -> bool:
    """Tell whether a file is Python, as a notebook may be."""
    return file.language is not None and file.language.name == "python"


def relative_stem(path: str, module: str) -> str | None:
    """Give the stem that a relative import means, whether or not it exists. None if it leaves the project."""
    name = module.lstrip(".")
    folders = folders_above(path)[len(module) - len(name) - 1 :]
    return posixpath.join(folders[0], *name.split(".")).rstrip("/") if folders else None


def relative_name(path: str, stem: str) -> str:
    """Spell the relative import of a stem in the file at `path`."""
    parts = posixpath.relpath(f"/{stem}", f"/{posixpath.dirname(path)}").split("/")
    return "." * (parts.count("..") + 1) + ".".join(part for part in parts if part not in (".", ".."))


class Modules:
    """A root is a folder from which absolute imports start. Roots are inferred, as few projects list them."""

    def __init__(self, paths: Collection[str], folder_name: str) -> None:
        """`folder_name` is that of the project's root, which may itself be a package."""
        self._paths = paths
        self._top = folder_name if self.is_regular("") else None
        self._folders: set[str] = set()
        self._by_word: dict[str, set[str]] = defaultdict(set)
        # This loop runs for every file of the project, so it spares the slower calls of `posixpath`.
        for path in paths:
            if path.endswith(_SUFFIXES):
                stem = path.rpartition(".")[0]
                folder, _, word = stem.rpartition("/")
                if word != "__init__":
                    self._by_word[word].add(stem)
                while folder not in self._folders:
                    self._folders.add(folder)
                    parent, _, word = folder.rpartition("/")
                    self._by_word[word].add(folder)
                    folder = parent
        self._located: dict[tuple[str, str], Located] = {}

    def at(self, stem: str) -> str | None:
        """Find the module with this stem."""
        return next(self.all_at(stem), f"{stem}/" if stem in self._folders else None)

    def all_at(self, stem: str) -> Iterator[str]:
        """Go through the files with this stem, in the order in which Python prefers them."""
        names = (name + suffix for suffix in _SUFFIXES for name in (posixpath.join(stem, "__init__"), stem))
        return (name for name in names if name in self._paths)

    def is_regular(self, folder: str) -> bool:
        """Tell whether a folder is a package with an `__init__` file."""
        return any(posixpath.join(folder, f"__init__{suffix}") in self._paths for suffix in _SUFFIXES)

    def locate(self, path: str, module: str) -> Located:
        """Find what an import in the file at `path` means."""
        key = path, module
        if key not in self._located:
            if module.startswith("."):
                stem = relative_stem(path, module)
                found = None if stem is None else self.at(stem)
                self._located[key] = Located([found] if found else [])
            else:
                self._located[key] = self._locate_absolute(path, module)
        return self._located[key]

    def outer_prefix(self, module: str) -> str:
        """Give the start of a dotted name that leads to the project's root, where that is a package."""
        parts = module.split(".")
        if self._top not in parts or self.at(parts[0]):
            return ""
        return ".".join(parts[: parts.index(self._top or "") + 1])

    def has_folder(self, folder: str) -> bool:
        """Tell whether a folder has Python files in it or below it."""
        return folder in self._folders

    def marked_root(self, stem: str) -> str:
        """Find the nearest folder above a module that is `src` or has a project's files, or else the top."""
        return next((each for each in folders_above(stem) if self._is_marked_root(each)), "")

    def package_root(self, stem: str) -> str | None:
        """Infer the root of a module from the packages around it. None if it is in none."""
        marked = self.marked_root(stem)
        folders = (stem, *folders_above(stem))
        packages = [each for each in folders if len(each) > len(marked) and self.is_regular(each)]
        if not packages:
            return None
        return marked if posixpath.basename(marked) == "src" else posixpath.dirname(packages[-1])

    def stubs_elsewhere(self, stem: str) -> list[str]:
        """Find a module's stubs in a folder of their own, such as `stubs` or `shop-stubs`."""
        name = stem.removeprefix(self.package_root(stem) or self.marked_root(stem)).lstrip("/")
        top, slash, rest = name.partition("/")
        endings = (f"/stubs/{name}", f"/typings/{name}", f"/{top}-stubs{slash}{rest}")
        words = {posixpath.basename(ending) for ending in endings}
        stems = (
            each for word in words for each in self._by_word.get(word, ()) if f"/{each}".endswith(endings)
        )
        return [path for each in sorted(stems) for path in self.all_at(each) if path.endswith(".pyi")]

    def _locate_absolute(self, path: str, module: str) -> Located:
        if prefix := self.outer_prefix(module):
            inner = self.at(module[len(prefix) + 1 :].replace(".", "/"))
            return Located([inner] if inner else [])
        ending, top = "/" + module.replace(".", "/"), module.partition(".")[0]
        stems = (
            each for each in self._by_word.get(module.rpartition(".")[2], ()) if f"/{each}".endswith(ending)
        )
        found = {f"/{stem}"[1 : -len(ending)]: self.at(stem) or "" for stem in sorted(stems)}
        above = folders_above(path)
        near = [
            root
            for folder in above
            for root in (folder, posixpath.join(folder, "src"), posixpath.join(folder, "lib"))
            if root in found and self._can_be_root(root)
        ]
        if top in sys.stdlib_module_names:
            # Only a file beside a script comes before the standard library.
            near = [root for root in near if root == above[0] and not found[root].endswith("/")]
            return Located([found[near[0]]]) if near else _OUTSIDE
        far = [root for root in found if root not in near and self._can_be_root(root)]
        for roots in (near, far):
            files = [root for root in roots if not found[root].endswith("/")]
            real = [root for root in files if found[root].endswith(".py")] or files
            if real:
                is_evident = self._is_marked_root(real[0]) or "." in module or is_package(found[real[0]])
                return Located(
                    [found[root] for root in real], roots is near or (len(real) == 1 and is_evident)
                )
        if namespaces := [*near, *far]:
            return Located([found[namespaces[0]]])
        # Code that changes `sys.path` may mean a module inside a package, and other code a library.
        return (
            Located(inside, is_sure=False)
            if (inside := [each for each in found.values() if each != path])
            else _OUTSIDE
        )

    def _can_be_root(self, folder: str) -> bool:
        for each in folders_above(f"{folder}/" if folder else ""):
            if not each or self._is_marked_root(each):
                return True
            if self.is_regular(each):
                return False
        return True

    def _is_marked_root(self, folder: str) -> bool:
        if posixpath.basename(folder) == "src" and not self.is_regular(folder):
            return True
        has_project_file = any(posixpath.join(folder, name) in self._paths for name in _PROJECT_FILES)
        return has_project_file and not (folder and self.is_regular(folder))
