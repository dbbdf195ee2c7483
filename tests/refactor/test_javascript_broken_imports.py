import pytest

import betools
from betools import Edit
from tests.refactor.test_broken_imports import time_enough, warned  # noqa: F401

FILES = {
    "lib/index.ts": 'export * from "./text";\n',
    "lib/text.ts": """
        export const WIDTH = 4;
        export function cut() {}
        export type Id = string;
        export default function main() {}
        function spare() {}
        export { spare as extra };
        export const unused = 1;
        """,
    "a.ts": 'import { cut, type Id } from "./lib";\n',
    "b.tsx": 'import * as text from "./lib/text.js";\ntext.WIDTH;\n',
    "c.ts": 'import run, { extra } from "./lib/text";\n',
    "old.cjs": "exports.pad = () => 1;\nfunction trim() {}\nexports.trim = trim;\n",
    "d.cjs": "const { pad } = require('./old.cjs');\nrequire('./old.cjs').trim();\n",
}
IMPORTERS = "lib/index.ts:1, b.tsx:1, c.ts:1"


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    ("edit", "name", "lines"),
    [
        (Edit("delete", "lib/text.ts::cut"), "cut", "a.ts:1"),
        (Edit("replace", "lib/text.ts:2", "function cut() {}"), "cut", "a.ts:1"),
        (Edit("replace", "lib/text.ts:1", "export const SIZE = 4;"), "WIDTH", "b.tsx:2"),
        (Edit("delete", "lib/text.ts:3"), "Id", "a.ts:1"),
        (Edit("delete", "lib/text.ts:4"), "default", "c.ts:1"),
        (Edit("delete", "lib/text.ts:6"), "extra", "c.ts:1"),
        (Edit("delete", "old.cjs:1"), "pad", "d.cjs:1"),
        (Edit("delete", "old.cjs:2-3"), "trim", "d.cjs:2"),
        (Edit("remove", "lib/text.ts"), "lib/text.ts", IMPORTERS),
        (Edit("rename", "lib/text.ts", to="lib/words.ts"), "lib/text.ts", IMPORTERS),
        (Edit("rename", "lib", to="core"), "lib", "a.ts:1, b.tsx:1, c.ts:1"),
    ],
)
def test_the_lines_that_import_what_is_gone_are_named(w, edit, name, lines, preview):
    w.put(FILES)
    expected = f"{name} is gone, but these lines still import it: {lines}"
    assert warned(betools.batch([edit], preview=preview)) == [expected]


@pytest.mark.parametrize(
    "edit",
    [
        Edit("delete", "lib/text.ts:7"),
        Edit("replace", "lib/text.ts::cut", 'export { cut } from "lodash";'),
        Edit("replace", "lib/text.ts:4", "export default class Main {}"),
        Edit("rename", "lib/text.ts", to="lib/text.tsx"),
        Edit("remove", "a.ts"),
    ],
)
def test_an_edit_that_breaks_no_import_gets_no_warning(w, edit):
    w.put(FILES)
    assert warned(betools.batch([edit])) == []
