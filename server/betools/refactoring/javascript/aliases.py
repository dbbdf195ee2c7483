"""Reads what `tsconfig.json` and `package.json` say about specifiers that are not relative."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from betools.refactoring import prose
from betools.refactoring.javascript.suffixes import is_relative, joined, split_suffix
from betools.refactoring.project import Project

_COMPILER_CONFIG = re.compile(r"[tj]sconfig(?:\.[^/]+)?\.json")
_STRING_OR_NOISE = re.compile(
    rb'("(?:\\.|[^"\\])*")|//.*|/\*(?s:.*?)\*/|,(?=(?:\s|//.*+|/\*(?s:.*?)\*/)*+[}\]])'
)
_BUILT = re.compile(r"(?:\./)?(?:dist|build|lib|out|esm?|cjs|types)/(?:(?:esm?|cjs|mjs|types|src)/)?")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


class Alias(NamedTuple):
    """A specifier, or with `*` a family of them, and the path that it stands for."""

    pattern: str
    target: str
    config: str = ""
    """The file that spells the target. There is none for a guess, such as the source of a built file."""
    spelled: str = ""
    base: str = ""
    """The folder from which `spelled` starts."""

    def path_for(self, specifier: str) -> str | None:
        """Give the path that a specifier stands for, if it matches."""
        return _translated(specifier, self.pattern, self.target)

    def specifier_for(self, path: str) -> str | None:
        """Give the specifier that stands for a path, if it matches."""
        return _translated(path, self.target, self.pattern)


class _Option(NamedTuple):
    value: Any
    config: str


class Aliases:
    """Reads each config file once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._json: dict[str, dict[str, Any]] = {}
        self._by_folder: dict[str, list[Alias]] = {}
        self._by_manifest: dict[str, list[Alias]] = {}

    def for_file(self, path: str, specifier: str) -> Iterator[Alias]:
        """Go through the aliases that may serve a specifier in a file, the strongest first."""
        yield from self.around(path)
        for manifest in self._manifests.get(package_name(specifier), [])[:1]:
            yield from self.of_package(manifest)

    def around(self, path: str) -> list[Alias]:
        """List the aliases that the config files above a file give it."""
        folder = posixpath.dirname(path)
        if folder not in self._by_folder:
            found = [each for config in self._compiler_configs(path) for each in self._of_compiler(config)]
            manifest = self.manifest_of(path)
            for pattern, value in _table(self._read(manifest).get("imports")).items():
                found += self._of_targets(manifest, pattern, value)
            self._by_folder[folder] = sorted(found, key=_weakness)
        return self._by_folder[folder]

    def everywhere(self) -> list[Alias]:
        """List the aliases of all the project's config files."""
        manifests = self._manifest_paths
        configs = [*manifests, *(each[0] for each in self._configs.values())]
        found = [each for config in configs for each in self.around(config)]
        return list(dict.fromkeys([*found, *(each for path in manifests for each in self.of_package(path))]))

    def manifest_of(self, path: str) -> str:
        """Find the nearest `package.json` above a file. Give "" if there is none."""
        return next(self._manifests_above(path), "")

    def of_package(self, manifest: str) -> list[Alias]:
        """List the ways into a package. One that has no name is called "."."""
        if manifest not in self._by_manifest:
            self._by_manifest[manifest] = sorted(self._of_package(manifest), key=_weakness)
        return self._by_manifest[manifest]

    def name_of(self, manifest: str) -> str:
        return str(self._read(manifest).get("name") or ".")

    def is_linked(self, path: str, specifier: str) -> bool:
        """Tell whether a package of the project is surely the one that a file gets by this name."""
        name = package_name(specifier)
        if len(self._manifests.get(name, ())) != 1:
            return False
        above = list(self._manifests_above(path))
        has_workspaces = any("workspaces" in self._read(each) for each in above) or any(
            posixpath.join(folder, file) in self._project.paths
            for folder in prose.folders_above(path)
            for file in ("pnpm-workspace.yaml", "lerna.json", "rush.json")
        )
        is_local = (self.version_of(path, name) or "").startswith(("workspace:", "file:", "link:"))
        return has_workspaces or is_local or self._manifests[name][0] in above

    def version_of(self, path: str, name: str) -> str | None:
        """Give the version of a package that a manifest above a file asks for."""
        tables = (
            _table(self._read(each).get(key)) for each in self._manifests_above(path) for key in _DEPENDENCIES
        )
        return next((str(table[name]) for table in tables if name in table), None)

    def is_module_package(self, path: str) -> bool:
        """Tell whether Node.js reads a `.js` file here as an ES module."""
        return self._read(self.manifest_of(path)).get("type") == "module"

    def compiler_option(self, path: str, name: str) -> Any:
        """Give the value that an option has for a file, or None."""
        options = (self._options(config).get(name) for config in self._compiler_configs(path))
        return next((each.value for each in options if each), None)

    def _manifests_above(self, path: str) -> Iterator[str]:
        manifests = (posixpath.join(folder, "package.json") for folder in prose.folders_above(path))
        return (each for each in manifests if each in self._project.paths)

    @cached_property
    def _manifest_paths(self) -> list[str]:
        return sorted(each for each in self._project.paths if posixpath.basename(each) == "package.json")

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._manifest_paths:
            by_name[self.name_of(path)].append(path)
        return dict(by_name)

    @cached_property
    def _configs(self) -> dict[str, list[str]]:
        """By folder. Beside `tsconfig.json` there are often others to which it refers."""
        by_folder = defaultdict(list)
        paths = (each for each in self._project.paths if _COMPILER_CONFIG.fullmatch(posixpath.basename(each)))
        for path in sorted(paths, key=lambda path: (len(path), path)):
            by_folder[posixpath.dirname(path)].append(path)
        return dict(by_folder)

    def _compiler_configs(self, path: str) -> list[str]:
        return next((self._configs[each] for each in prose.folders_above(path) if each in self._configs), [])

    def _options(self, config: str, seen: tuple[str, ...] = ()) -> dict[str, _Option]:
        data = self._read(config)
        options: dict[str, _Option] = {}
        for parent in _strings(data.get("extends")) if config not in seen else ():
            options |= self._options(self._extended(config, parent), (*seen, config))
        own = _table(data.get("compilerOptions"))
        return options | {name: _Option(value, config) for name, value in own.items()}

    def _extended(self, config: str, parent: str) -> str:
        path = joined(posixpath.dirname(config), parent)
        if not is_relative(parent) and (manifests := self._manifests.get(package_name(parent))):
            path = joined(posixpath.dirname(manifests[0]), "." + parent.removeprefix(package_name(parent)))
        spellings = (path, f"{path}.json", posixpath.join(path, "tsconfig.json"))
        return next((each for each in spellings if each in self._project.paths), "")

    def _of_compiler(self, config: str) -> Iterator[Alias]:
        options = self._options(config)
        url, paths = options.get("baseUrl"), options.get("paths")

        def alias(pattern: str, spelled: str, option: _Option, base: str) -> Alias:
            if spelled.startswith("${configDir}"):
                return Alias(pattern, joined(posixpath.dirname(config), spelled.replace("${configDir}", ".")))
            return Alias(pattern, joined(base, spelled), option.config, spelled, base)

        root = alias("*", str(url.value), url, posixpath.dirname(url.config)) if url and url.value else None
        if paths:
            base = root.target if root else posixpath.dirname(paths.config)
            for pattern, targets in _table(paths.value).items():
                yield from (alias(pattern, each, paths, base) for each in _strings(targets))
        if root:
            yield root._replace(target=posixpath.join(root.target, "*"))

    def _of_package(self, manifest: str) -> Iterator[Alias]:
        data, name, folder = self._read(manifest), self.name_of(manifest), posixpath.dirname(manifest)
        exports = _table(data.get("exports"))
        if not any(key.startswith(".") for key in exports):
            exports = {".": data.get("exports")}
        for subpath, value in exports.items():
            yield from self._of_targets(manifest, name + subpath[1:], value)
        yield from self._of_targets(
            manifest, name, [data.get(key) for key in ("source", "main", "module", "types")]
        )
        yield from (Alias(name, joined(folder, each)) for each in ("index", "src/index"))
        if not data.get("exports"):
            yield Alias(f"{name}/*", joined(folder, "*"))
        yield Alias(f"{name}/*", joined(folder, "src/*"))

    def _of_targets(self, manifest: str, pattern: str, value: Any) -> Iterator[Alias]:
        folder = posixpath.dirname(manifest)
        for spelled in _strings(value):
            if built := _BUILT.match(spelled):
                yield Alias(pattern, joined(folder, "src/" + split_suffix(spelled[built.end() :])[0]))
            yield Alias(pattern, joined(folder, spelled), manifest, spelled, folder)

    def _read(self, path: str) -> dict[str, Any]:
        """Read JSON with comments. A file that is broken or missing says nothing."""
        if path not in self._json:
            file = self._project.file(path) if path else None
            text = _STRING_OR_NOISE.sub(lambda found: found[1] or b"", file.text) if file else b""
            try:
                self._json[path] = _table(json.loads(text))
            except (ValueError, RecursionError):
                self._json[path] = {}
        return self._json[path]


def package_name(specifier: str) -> str:
    """Give the package that a specifier starts with, such as `@shop/cart`."""
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _weakness(alias: Alias) -> tuple[bool, int]:
    return "*" in alias.pattern, -len(alias.pattern.partition("*")[0])


def _translated(text: str, pattern: str, into: str) -> str | None:
    before, star, after = pattern.partition("*")
    if not star:
        return into if text == pattern and "*" not in into else None
    if text.startswith(before) and text[len(before) :].endswith(after):
        return into.replace("*", text[len(before) : len(text) - len(after)])
    return None


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> Iterator[str]:
    """Go through the strings in a value, such as the targets under all the conditions of an export."""
    if isinstance(value, str):
        yield value
    for each in value if isinstance(value, list) else _table(value).values():
        yield from _strings(each)
