"""Spells a module's specifier in the way that a file spells its others."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from betools.errors import InvalidError
from betools.messages import say
from betools.refactoring import prose
from betools.refactoring.javascript.aliases import Alias
from betools.refactoring.javascript.modules import Modules, Route
from betools.refactoring.javascript.suffixes import (
    TYPESCRIPT,
    WRITTEN_FOR,
    compiled,
    is_index,
    split_suffix,
)

Ending = Literal["none", "compiled", "exact"]

_NEVER_IMPLIED = (".mjs", ".cjs", ".mts", ".cts", ".d.mts", ".d.cts", ".svelte")
_NO_PLAIN_CODE = ("", ".json", ".vue", ".svelte")
_NEEDS_ESCAPE = re.compile(r"""["'`\\?\n]|\$\{""")


class Manner(NamedTuple):
    """How a specifier is spelled."""

    ending: Ending
    alias: Alias | None = None
    spells_index: bool = False

    @staticmethod
    def of(route: Route) -> "Manner":
        """Read the manner of a specifier that exists."""
        stem, suffix = split_suffix(route.written)
        ending: Ending = (
            "compiled" if suffix in WRITTEN_FOR else "exact" if route.written == route.path else "none"
        )
        return Manner(ending, route.alias, posixpath.basename(stem) == "index")


def specifier_for(modules: Modules, importer: str, target: str, manner: Manner) -> str:
    """Spell the way from one file to another. Each try is checked by following it."""
    folder, paths = posixpath.dirname(importer), list(_spellings(target, manner))
    aliases = [manner.alias] if manner.alias else []
    manifest = modules.aliases.manifest_of(target)
    is_foreign = manifest != modules.aliases.manifest_of(importer)
    if manner.alias:
        aliases += modules.aliases_around(importer)
    if is_foreign and manifest and (name := modules.aliases.name_of(manifest)) != ".":
        aliases += (each for each in modules.aliases_for(importer, name) if each.config or manner.alias)
    tries = [each.specifier_for(path) for each in aliases for path in paths if _can_serve(each, manner)]
    relative = [prose.relative(path, folder, like="./").removeprefix("./") for path in paths]
    relative = [each if each.partition("/")[0] in (".", "..") else f"./{each}" for each in relative]
    routes = ((each, modules.route(importer, each)) for each in filter(None, [*tries, *relative]))
    stem = split_suffix(target)[0]
    working = (each for each, route in routes if route and split_suffix(route.path)[0] == stem)
    specifier = next(working, relative[0])
    if mark := _NEEDS_ESCAPE.search(specifier):
        raise InvalidError(say("javascript.unspellable", specifier=specifier, mark=mark[0]))
    return specifier


def usual_manner(modules: Modules, importer: str, target: str, examples: Sequence[Route]) -> Manner:
    """Choose a manner from the specifiers that a file has, or else from what would run."""
    code = [Manner.of(each) for each in examples if split_suffix(each.path)[1] not in _NO_PLAIN_CODE]
    relative = [each for each in code if each.alias is None]
    aliased = [each for each in code if each.alias and "*" in each.alias.pattern]
    covering = [each for each in aliased if each.alias and each.alias.specifier_for(target)]
    is_near = posixpath.dirname(importer) == posixpath.dirname(target)
    if fitting := (relative + covering if is_near else covering + relative):
        return fitting[0]._replace(spells_index=False)
    if not importer.endswith(TYPESCRIPT):
        # Only a bundler and `require` can do without the ending, and both come with a package.
        has_package = bool(modules.aliases.manifest_of(importer))
        is_strict = importer.endswith(".mjs") or modules.aliases.is_module_package(importer)
        return Manner("none" if has_package and not is_strict else "compiled")
    options = [modules.aliases.compiler_option(importer, name) for name in ("moduleResolution", "module")]
    if not any(options):
        # The settings may come from a package. An ending is right under all of them, and Node.js needs it.
        return Manner("compiled" if modules.aliases.is_module_package(importer) else "none")
    is_for_node = any(re.fullmatch("node(?:1[6-9]|[2-9].|next)", str(each).lower()) for each in options)
    return Manner("compiled" if is_for_node else "none")


def _can_serve(alias: Alias, manner: Manner) -> bool:
    """A guess about where a package's sources are is no promise that a new specifier works."""
    return bool(alias.config) or alias == manner.alias or "*" not in alias.pattern


def _spellings(target: str, manner: Manner) -> Iterator[str]:
    stem, suffix = split_suffix(target)
    if manner.ending == "none" and suffix not in _NEVER_IMPLIED:
        if is_index(target) and not manner.spells_index:
            yield posixpath.dirname(stem)
        yield stem
    if manner.ending != "exact":
        yield stem + compiled(suffix)
    yield target
    # An alias may add the ending itself.
    yield stem
