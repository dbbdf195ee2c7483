"""Finds the file that a specifier means, as Node.js, TypeScript and the bundlers do."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from betools.refactoring.javascript.aliases import Alias, Aliases, package_name
from betools.refactoring.javascript.built_ins import NODE_MODULES
from betools.refactoring.javascript.suffixes import (
    IMPLIED,
    TYPESCRIPT,
    WRITTEN_FOR,
    is_index,
    is_relative,
    joined,
    split_suffix,
)
from betools.refactoring.unit import Located


class Route(NamedTuple):
    """How a specifier leads to a file."""

    path: str
    written: str
    """The path as the specifier has it, which may lack its ending or name a folder."""
    alias: Alias | None = None


def split_query(specifier: str) -> tuple[str, str]:
    """Split off what a bundler reads after the path, such as `?raw`."""
    path, mark, query = specifier.partition("?")
    return path, mark + query


class Modules:
    def __init__(self, paths: Collection[str], aliases: Aliases) -> None:
        self.paths, self.aliases = paths, aliases
        self._routes: dict[tuple[str, bool, str], Route | None] = {}

    def route(self, path: str, specifier: str) -> Route | None:
        """Follow a specifier in the file at `path`."""
        key = posixpath.dirname(path), path.endswith(TYPESCRIPT), specifier
        if key not in self._routes:
            self._routes[key] = self._route(path, split_query(specifier)[0])
        return self._routes[key]

    def locate(self, path: str, specifier: str) -> Located:
        """Follow a specifier, or guess what it means where only a bundler's config would tell."""
        if route := self.route(path, specifier):
            is_package = route.alias is not None and route.alias not in self.aliases_around(path)
            return Located([route.path], not is_package or self.aliases.is_linked(path, specifier))
        name, written = package_name(specifier), split_suffix(split_query(specifier)[0])[0]
        if is_relative(specifier):
            return Located([], is_sure=False)
        if ":" in name or name in NODE_MODULES or self.aliases.version_of(path, name):
            return Located([])
        tail = re.sub(r"\A[~@#$]\w*/|\A[~/]", "", written)
        stems = self._by_last_word.get(posixpath.basename(tail), ())
        guesses = [each for stem, each in stems if f"/{stem}".endswith(f"/{tail}") and each != path]
        is_like_alias = tail != written or "/" in tail
        is_no_package = re.match(r"[~#$/]|@/", specifier) is not None
        is_doubtful = is_no_package or (guesses and is_like_alias)
        return Located(guesses, is_sure=False) if is_doubtful else Located([])

    def file_at(self, written: str, importer: str) -> str | None:
        """Find the file that a path means, which may lack its ending or name a folder."""
        stem, suffix = split_suffix(written)
        spellings = [stem + each for each in WRITTEN_FOR.get(suffix, ())]
        spellings += [written, *(written + each for each in IMPLIED)]
        return self._first(spellings, importer) or self._folder_at(written, importer)

    def hidden_by(self, new: str) -> str | None:
        """Find the module whose specifiers a new file may capture, as `cart.ts` does with `cart/index.ts`."""
        return None if new in self.paths else self.file_at(split_suffix(new)[0], new)

    def aliases_around(self, path: str) -> Iterable[Alias]:
        return self.aliases.around(path)

    def aliases_for(self, path: str, specifier: str) -> Iterable[Alias]:
        return self.aliases.for_file(path, specifier)

    def entry_aliases(self, manifest: str) -> Iterable[Alias]:
        name = self.aliases.name_of(manifest)
        return (each for each in self.aliases.of_package(manifest) if each.pattern == name)

    def is_entry(self, path: str) -> bool:
        """Tell whether users outside the project may import a file as its package, or as its folder."""
        manifest = self.aliases.manifest_of(path)
        ways_in = self.aliases.of_package(manifest) if manifest else ()
        targets = (each.target for each in ways_in if "*" not in each.pattern)
        return is_index(path) or any(self.file_at(each, path) == path for each in targets)

    def _route(self, path: str, specifier: str) -> Route | None:
        if is_relative(specifier):
            written = joined(posixpath.dirname(path), specifier)
            is_folder = posixpath.basename(specifier) in ("", ".", "..")
            found = self._folder_at(written, path) if is_folder else self.file_at(written, path)
            return Route(found, written) if found else None
        for alias in self.aliases_for(path, specifier) if specifier else ():
            target = alias.path_for(specifier)
            if target is not None and (found := self.file_at(joined("", target), path)):
                return Route(found, joined("", target), alias)
        return None

    def _folder_at(self, folder: str, importer: str) -> str | None:
        stems = [posixpath.join(folder, "index")]
        if (manifest := posixpath.join(folder, "package.json")) in self.paths:
            stems = [*(each.target for each in self.entry_aliases(manifest)), *stems]
        for stem in stems:
            bare, suffix = split_suffix(stem)
            spellings = [stem, *(bare + each for each in WRITTEN_FOR.get(suffix, IMPLIED))]
            if found := self._first([*spellings, *(f"{stem}/index{each}" for each in IMPLIED)], importer):
                return found
        return None

    def _first(self, spellings: Iterable[str], importer: str) -> str | None:
        found = [each for each in spellings if each in self.paths]
        if not importer.endswith(TYPESCRIPT):
            found.sort(key=lambda each: each.endswith(TYPESCRIPT))
        return found[0] if found else None

    @cached_property
    def _by_last_word(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for path in sorted(self.paths):
            stem, suffix = split_suffix(path)
            for each in (stem, posixpath.dirname(stem))[: 1 + is_index(path)] if suffix else ():
                found[posixpath.basename(each)].append((each, path))
        return dict(found)


class MovedModules(Modules):
    """The modules as they will be after a relocation, once the aliases in config files have followed."""

    def __init__(self, before: Modules, moved: dict[str, str], new_path: Callable[[str], str]) -> None:
        super().__init__({moved.get(each, each) for each in before.paths}, before.aliases)
        self._before, self._new_path = before, new_path
        takes_config = any(each.endswith(("package.json", "sconfig.json")) for each in moved)
        self._old_paths = {new: old for old, new in moved.items()} if takes_config else {}

    def aliases_around(self, path: str) -> Iterable[Alias]:
        return map(self.followed, super().aliases_around(self._old_paths.get(path, path)))

    def aliases_for(self, path: str, specifier: str) -> Iterable[Alias]:
        return map(self.followed, super().aliases_for(self._old_paths.get(path, path), specifier))

    def entry_aliases(self, manifest: str) -> Iterable[Alias]:
        return map(self.followed, super().entry_aliases(self._old_paths.get(manifest, manifest)))

    def followed(self, alias: Alias) -> Alias:
        """Give an alias with the target that it has afterwards."""
        target = self._new_path(alias.target)
        old = self._before.file_at(alias.target, "") if alias.config and "*" not in target else None
        if old and target == alias.target and (new := self._new_path(old)) != old:
            stem, suffix = split_suffix(new)
            target = stem + split_suffix(alias.target)[1] if suffix == split_suffix(old)[1] else new
        return alias._replace(target=target)
