"""What JavaScript's surveys say beyond the core's records."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

SELF = "<self>"
"""The spelling by which a module means its own exports, as `module.exports` does."""
GLOBAL = "<global>"
"""With a name after it, the spelling of the classic script that defines this name for all files."""

Format = Literal["module", "commonjs", "script"]
"""A script has neither imports nor exports."""

ImportForm = Literal["named", "default", "namespace", "whole", "member", "bare", "star", "inline", "mock"]
"""
| Form        | Code                                                              |
|-------------|-------------------------------------------------------------------|
| `named`     | `import { a }`, `export { a } from`, `const { a } = require("m")` |
| `default`   | `import a`                                                        |
| `namespace` | `import * as m`, `export * as m`, `const m = await import("m")`   |
| `whole`     | `const m = require("m")`, `import m = require("m")`               |
| `member`    | `const a = require("m").a`                                        |
| `bare`      | `import "m"`                                                      |
| `star`      | `export * from "m"`                                               |
| `inline`    | Any other `require("m")` or `import("m")`                         |
| `mock`      | `jest.mock("m")`, `require.resolve("m")`, `declare module "m"`    |
"""

ExportForm = Literal["declared", "listed", "default", "assigned", "property", "whole", "own"]
"""
| Form       | Code                                                                |
|------------|---------------------------------------------------------------------|
| `declared` | `export function a() {}`, `export default class A {}`               |
| `listed`   | `export { a }`                                                      |
| `default`  | `export default a`                                                  |
| `assigned` | `exports.a = a`                                                     |
| `property` | `module.exports = { a }`                                            |
| `whole`    | `module.exports = a`, `export = a`, and any that must stay as it is |
| `own`      | `exports.a = function () {}`, which binds no name in its file       |
"""


class Listing(NamedTuple):
    """Items between braces, or the declarators of one statement."""

    extent: range
    items: tuple[range, ...]


class Statement(NamedTuple):
    """A statement, a declarator or a call that names a module."""

    keyword: Literal["import", "export", "require", "call"]
    extent: range
    specifier: range
    """The module's spelling, inside its quotes."""
    clause: range = range(0)
    """What it binds, such as `a, { b }`."""
    braces: Listing | None = None
    is_type: bool = False
    declarators: Listing | None = None
    """For a declarator, the whole statement around it."""


class Item(NamedTuple):
    """The details of an `Import`."""

    statement: Statement
    form: ImportForm
    extent: range
    is_type: bool = False
    exported: str = ""
    """The name under which a re-export passes it on."""
    scope: int = 0


class Export(NamedTuple):
    """An export of one of the file's own top-level names."""

    name: str
    local: str
    form: ExportForm
    statement: range
    extent: range
    """The item in a list, or the keywords before a declaration."""
    listing: Listing | None = None
    is_type: bool = False


class Details(NamedTuple):
    """The details of a `Survey`."""

    format: Format
    exports: Sequence[Export]
    exports_object: Listing | None
    """The object of `module.exports = { … }`."""
    replaces_exports: bool
    """Whether `module.exports` is assigned, after which `exports` no longer means it."""
    body: int
    """The start of the line after the comments and directives that head the file."""
    pragmas: Sequence[range]
    """The directives and comments that say how the whole file is compiled, such as "use client"."""
    types: frozenset[str]
    """The top-level names that are only types."""
    type_uses: frozenset[int]
    """The starts of the mentions that need no value when the program runs."""
    keywords: Mapping[str, Sequence[int]]
    """For each top-level name, the offsets at which its declarations would take `export`."""
    ambient: Mapping[str, Sequence[range]]
    """The statements such as `declare const DEV`, whose value no import could give, by their names."""
    effects: Sequence[range]
    """The top-level statements that are expressions and export nothing."""
    jsx: Sequence[int]
    """The starts of the top-level statements that hold JSX."""
