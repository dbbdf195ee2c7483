"""The endings of JavaScript's and TypeScript's file names."""

import posixpath
import re

from betools.refactoring.units import UNITS
from betools.structure.languages import Language

TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
IMPLIED = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue")
"""What a specifier may leave out, in the order of a TypeScript file's search."""
WRITTEN_FOR = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
"""TypeScript has a specifier end as the compiled file will."""
DECLARED_IN = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}

_SUFFIX = re.compile(r"(?:\.d(?=\.[cm]?ts\Z))?\.(?:[cm]?[jt]sx?|json|vue|svelte)\Z")


def split_suffix(path: str) -> tuple[str, str]:
    """Split a module's path before its ending. `cart.test.ts` has the stem `cart.test`."""
    found = _SUFFIX.search(path)
    return (path[: found.start()], found[0]) if found else (path, "")


def compiled(suffix: str) -> str:
    """Give the ending that a TypeScript file has once it is compiled."""
    sources = (written for written, meant in WRITTEN_FOR.items() if suffix in meant)
    return next(sources, suffix) if suffix.endswith(TYPESCRIPT) else suffix


def is_index(path: str) -> bool:
    """Tell whether a file stands for its folder."""
    return posixpath.basename(split_suffix(path)[0]) == "index"


def is_declaration(path: str) -> bool:
    """Tell whether a file holds only types, as `cart.d.ts` does."""
    return split_suffix(path)[1].startswith(".d.")


def mock_of(path: str) -> str:
    """Give the path of the file that Jest and Vitest load in place of a module."""
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "__mocks__", name)


def joined(folder: str, path: str) -> str:
    """Follow a relative path. The project's root is ""."""
    whole = posixpath.normpath(posixpath.join(folder, path))
    return "" if whole == "." else whole


def is_relative(specifier: str) -> bool:
    return specifier.partition("/")[0] in (".", "..")


def is_served(language: Language | None) -> bool:
    """Tell whether this unit reads files of a language."""
    return language is not None and language.name in UNITS[__package__]
