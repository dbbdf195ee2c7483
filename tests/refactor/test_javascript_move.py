import pytest

import betools

UTIL = "export function load() {}\n\nexport function save() {}\n"
MOVED = {"util.ts": "export function save() {}\n", "io.ts": "export function load() {}\n"}


def test_a_definition_takes_its_comments_decorators_and_imports(w):
    w.put(
        {
            "base.ts": "export const BASE = 1;\nexport function tag() {}\nexport type Id = string;\n",
            "util.ts": """
                // Copyright the authors.

                import fs from "node:fs";
                import * as path from "node:path";
                import { BASE, tag } from "./base.js";
                import type { Id } from "./base.js";

                const WIDTH = 4;

                /** Holds things. */
                @tag
                export class Cart {
                  id: Id = path.join(`${WIDTH}`);
                } // Done.

                export const here = () => fs.statSync(`${BASE}`);
                """,
            "main.ts": 'import { Cart, here } from "./util.js";\n',
        }
    )
    changes = {
        "util.ts": """
            // Copyright the authors.

            import fs from "node:fs";
            import { BASE } from "./base.js";

            export const WIDTH = 4;

            export const here = () => fs.statSync(`${BASE}`);
            """,
        "shop/cart.ts": """
            import * as path from "node:path";
            import { tag } from "../base.js";
            import type { Id } from "../base.js";
            import { WIDTH } from "../util.js";

            /** Holds things. */
            @tag
            export class Cart {
              id: Id = path.join(`${WIDTH}`);
            } // Done.
            """,
        "main.ts": 'import { here } from "./util.js";\nimport { Cart } from "./shop/cart.js";\n',
    }
    w.check("util.ts::Cart", changes, to="shop/cart.ts")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import { load } from "./util"; // Why.\n', 'import { load } from "./io"; // Why.\n'),
        (
            "import {save, load as get} from './util.js'\n",
            "import {save} from './util.js'\nimport {load as get} from './io.js'\n",
        ),
        (
            'import {\n  load,\n  save,\n} from "./util";\n',
            'import {\n  save,\n} from "./util";\nimport { load } from "./io";\n',
        ),
        (
            'import type { load, save } from "./util";\n',
            'import type { save } from "./util";\nimport type { load } from "./io";\n',
        ),
        (
            'import { type load, save } from "./util";\n',
            'import { save } from "./util";\nimport type { load } from "./io";\n',
        ),
        (
            'export { load, save } from "./util";\n',
            'export { save } from "./util";\nexport { load } from "./io";\n',
        ),
        (
            "import {\n  save, // Stays.\n  load // Goes.\n} from './util'\n",
            "import {\n  save // Stays.\n} from './util'\nimport { load } from './io'\n",
        ),
        (
            'var a = 1,\n  load = require("./util").load,\n  save = require("./util").save;\n',
            'var a = 1,\n  load = require("./io").load,\n  save = require("./util").save;\n',
        ),
        ('export * from "./util";\n', 'export * from "./util";\nexport { load } from "./io";\n'),
        ('import * as util from "./util";\nutil.load();\n', 'import * as io from "./io";\nio.load();\n'),
        (
            'import * as util from "./util";\nutil.load(util.save);\n',
            'import * as util from "./util";\nimport * as io from "./io";\nio.load(util.save);\n',
        ),
        (
            'async function f() {\n  const { load, save } = await import("./util");\n}\n',
            'async function f() {\n  const { save } = await import("./util");\n'
            '  const { load } = await import("./io");\n}\n',
        ),
        ('(await import("./util")).load();\n', '(await import("./io")).load();\n'),
        ('type T = typeof import("./util").load;\n', 'type T = typeof import("./io").load;\n'),
        (
            'const { load, save } = require("./util");\n',
            'const { save } = require("./util");\nconst { load } = require("./io");\n',
        ),
        ('const get = require("./util").load;\n', 'const get = require("./io").load;\n'),
    ],
)
def test_each_importer_follows_in_its_own_style(w, before, after):
    w.put({"util.ts": UTIL, "main.ts": before})
    w.check("util.ts::load", MOVED | {"main.ts": after}, to="io.ts")


@pytest.mark.parametrize(
    "user",
    [
        'import * as util from "./util";\nObject.keys(util);\n',
        'export * as util from "./util";\n',
        'import("./util").then((util) => util.load());\n',
    ],
)
def test_the_origin_passes_a_name_on_if_code_holds_the_whole_module(w, user):
    w.put({"util.ts": UTIL, "main.ts": user})
    util = 'export { load } from "./io";\n\nexport function save() {}\n'
    w.check("util.ts::load", MOVED | {"util.ts": util}, to="io.ts")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{ a }", "{ a, load }"),
        ("{\n  a,\n}", "{\n  a,\n  load,\n}"),
        ("{\n  a // Why.\n}", "{\n  a, // Why.\n  load\n}"),
    ],
)
def test_an_import_joins_one_from_the_destination(w, before, after):
    w.put({"util.ts": UTIL, "io.ts": 'import { load as get } from "./util";\n\nexport const a = get;\n'})
    w.put({"main.ts": f'import {before} from "./io";\nimport {{ load }} from "./util";\n'})
    changes = {
        "io.ts": "export const a = load;\n\nexport function load() {}\n",
        "main.ts": f'import {after} from "./io";\n',
    }
    w.check("util.ts::load", MOVED | changes, to="io.ts")


def test_the_origin_imports_what_it_still_uses(w):
    w.put({"util.ts": "type Id = 1\nconst load = 1\n\nexport const a: Id = load\n"})
    w.put({"tsconfig.json": '{"compilerOptions": {"verbatimModuleSyntax": true, "module": "nodenext"}}'})
    changes = {
        "util.ts": 'import { load } from "./io.js"\nimport type { Id } from "./io.js"\n'
        "\nexport const a: Id = load\n",
        "io.ts": "export type Id = 1\nexport const load = 1\n",
    }
    w.check("util.ts::Id,load", changes, to="io.ts")


def test_a_default_export_moves(w):
    w.put({"util.ts": "export default function load() {}\n\nexport function save() {}\n"})
    w.put({"main.ts": 'import get, { save } from "./util";\n'})
    changes = {
        "io.ts": "export default function load() {}\n",
        "main.ts": 'import { save } from "./util";\nimport get from "./io";\n',
    }
    w.check("util.ts::load", MOVED | changes, to="io.ts")


def test_a_default_export_gets_a_name_where_there_is_one_already(w):
    w.put({"util.ts": "export default function load() {}\n\nexport function save() {}\n"})
    w.put({"io.ts": "export default 1;\n", "main.ts": 'import get from "./util";\n'})
    changes = {
        "io.ts": "export default 1;\n\nexport function load() {}\n",
        "main.ts": 'import { load as get } from "./io";\n',
    }
    w.check("util.ts::load", MOVED | changes, to="io.ts")


def test_a_listed_export_moves_with_its_definition(w):
    w.put({"util.js": "const a = 1;\nconst b = 2;\nexport { a, b as c };\n"})
    changes = {"util.js": "const a = 1;\nexport { a };\n", "io.js": "const b = 2;\n\nexport { b as c };\n"}
    w.check("util.js::b", changes, to="io.js")


def test_commonjs_stays_commonjs(w):
    w.put(
        {
            "util.js": """
                'use strict';

                const fs = require('fs');

                const WIDTH = 4;

                function load() {
                  return fs.x(WIDTH);
                }

                function save() {}

                module.exports = { load, save };
                """,
            "main.js": "const util = require('./util');\nutil.load(util.save);\n",
        }
    )
    changes = {
        "util.js": """
            'use strict';

            const WIDTH = 4;

            function save() {}

            module.exports = { save, WIDTH };
            """,
        "io.js": """
            'use strict';

            const fs = require('fs');
            const { WIDTH } = require('./util');

            function load() {
              return fs.x(WIDTH);
            }

            module.exports = { load };
            """,
        "main.js": "const util = require('./util');\nconst io = require('./io');\nio.load(util.save);\n",
    }
    w.check("util.js::load", changes, to="io.js")


def test_a_component_takes_its_directive_and_the_import_that_jsx_needs(w):
    page = '"use client";\n\nimport React from "react";\n\n%sexport const Page = () => <Card />;\n'
    w.put({"page.tsx": page % "const Card = () => <p />;\n\n"})
    changes = {
        "page.tsx": (page % "").replace('"react";\n', '"react";\nimport { Card } from "./card";\n'),
        "card.tsx": '"use client";\n\nimport React from "react";\n\nexport const Card = () => <p />;\n',
    }
    w.check("page.tsx::Card", changes, to="card.tsx")


def test_an_alias_stays_an_alias(w):
    w.put({"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}', "util.ts": UTIL})
    w.put({"app/main.ts": 'import { load } from "@/util";\n'})
    w.check("util.ts::load", MOVED | {"app/main.ts": 'import { load } from "@/io";\n'}, to="io.ts")


def test_an_index_file_goes_on_offering_what_moved(w):
    w.put({"lib/index.ts": UTIL})
    changes = {
        "lib/index.ts": 'export { load } from "./io";\n\nexport function save() {}\n',
        "lib/io.ts": MOVED["io.ts"],
    }
    w.check("lib/index.ts::load", changes, to="lib/io.ts")


def test_a_new_export_is_left_where_the_compiler_infers_no_types_for_exports(w):
    w.put({"tsconfig.json": '{"compilerOptions": {"isolatedDeclarations": true}}'})
    w.put({"util.ts": "const seen = new Set();\n\nexport const size: number = seen.size;\n"})
    changes = {
        "util.ts": 'import { seen } from "./io";\n\nexport const size: number = seen.size;\n',
        "io.ts": "export const seen = new Set();\n",
    }
    w.check("util.ts::seen", changes, ["io.ts:1"], to="io.ts")


def test_a_doc_comment_moves_across_a_blank_line_and_a_licence_stays(w):
    head = "/**\n * @license MIT\n */\n"
    load = "// Why.\n/** Loads. */\n\nexport function load() {}\n"
    w.put({"util.ts": f"{head}export function save() {{}}\n\n{load}"})
    w.check("util.ts::load", {"util.ts": head + MOVED["util.ts"], "io.ts": load}, to="io.ts")
    w.check("util.ts::save", {"util.ts": head, "more.ts": MOVED["util.ts"]}, to="more.ts")


def test_a_semicolon_that_guards_the_next_line_stays_there(w):
    w.put({"util.ts": "export const save = 1\nexport const load = 2\n;[save].map(f)\n"})
    w.put({"main.ts": "import { load, save } from './util'\n\n// Go.\n;(load)(save)\n"})
    changes = {
        "util.ts": "export const save = 1\n;[save].map(f)\n",
        "io.ts": "export const load = 2\n",
        "main.ts": "import { save } from './util'\nimport { load } from './io'\n\n// Go.\n;(load)(save)\n",
    }
    w.check("util.ts::load", changes, to="io.ts")


def test_a_declared_global_is_declared_again_and_not_imported(w):
    head = "declare const DEV: boolean;\nexport const save = DEV;\n"
    w.put({"util.ts": head + "export const load = DEV;\n"})
    changes = {"util.ts": head, "io.ts": "export const load = DEV;\n\ndeclare const DEV: boolean;\n"}
    w.check("util.ts::load", changes, to="io.ts")


def test_an_assigned_export_reaches_the_others_through_the_origin(w):
    w.put({"package.json": "{}", "util.js": "exports.load = () => exports.save()\nexports.save = () => 1\n"})
    changes = {
        "util.js": "exports.save = () => 1\n",
        "io.js": 'const util = require("./util")\n\nexports.load = () => util.save()\n',
    }
    w.check("util.js::load", changes, to="io.js")


@pytest.mark.parametrize(
    ("util", "user", "left"),
    [
        ("const load = listen();\nexport const a = 1;\n", "", "io.js:1"),
        ("export const load = [];\nload.push(1);\n", 'import { load } from "./util.js";\n', "util.js:3"),
        ("function load() { this.a(); }\nfunction a() {}\nmodule.exports = { load, a };\n", "", "io.js:1"),
        ("exports.a = 1;\nexports.load = () => require.main === module;\n", "", "io.js:1"),
        (UTIL, 'import { load } from "./util.js";\nvi.mock("./util.js");\n', "main.js:2"),
    ],
)
def test_code_that_may_work_otherwise_after_the_move_is_left(w, util, user, left):
    w.put({"util.js": util, "main.js": user})
    result = betools.refactor("util.js::load", to="io.js")
    assert [f"{each.file}:{each.line}" for each in result.left] == [left]


def test_a_new_file_may_not_take_the_place_of_an_index_file(w):
    w.put({"util.ts": UTIL, "io/index.ts": "export {};\n", "main.ts": 'import "./io";\n'})
    assert "io/index.ts" in w.refused(betools.ConflictError, "util.ts::load", to="io.ts")
    assert betools.refactor("util.ts::load", to="io/index.ts").left == []


def test_only_an_es_import_sees_a_later_assignment(w):
    code = "let n = 0;\nconst count = () => n++;\nconst load = () => n;\n"
    w.put({"util.cjs": code + "exports.count = count;\n", "util.mjs": code + "export { count };\n"})
    assert "assigns n" in w.refused(betools.ConflictError, "util.cjs::load", to="io.cjs")
    w.put({"util.cjs": ""})
    changes = {
        "util.mjs": "export let n = 0;\nconst count = () => n++;\nexport { count };\n",
        "io.mjs": 'import { n } from "./util.mjs";\n\nexport const load = () => n;\n',
    }
    w.check("util.mjs::load", changes, to="io.mjs")


def test_an_importer_in_another_part_of_the_project_is_no_example(w):
    w.put({"src/util.ts": "export const load = 1;\nexport const save = load;\n"})
    w.put({"deno/a.ts": 'import { save } from "../src/util.ts";\n'})
    changes = {
        "src/util.ts": 'import { load } from "./io";\n\nexport const save = load;\n',
        "src/io.ts": "export const load = 1;\n",
    }
    w.check("src/util.ts::load", changes, to="src/io.ts")


def test_a_package_that_is_required_by_its_folder_is_followed(w):
    w.put({"shop/package.json": '{"name": "x", "main": "util.ts"}', "shop/util.ts": UTIL})
    w.put({"main.ts": 'import { load } from "./shop";\n'})
    changes = {
        "shop/util.ts": 'export { load } from "./io";\n\nexport function save() {}\n',
        "shop/io.ts": MOVED["io.ts"],
        "main.ts": 'import { load } from "./shop/io";\n',
    }
    w.check("shop/util.ts::load", changes, to="shop/io.ts")


def test_a_name_that_a_barrel_over_the_destination_has_is_a_conflict(w):
    w.put({"util.ts": UTIL, "io.ts": "export {};\n", "other.ts": UTIL})
    w.put({"index.ts": 'export * from "./io";\nexport * from "./other";\n'})
    assert "index.ts" in w.refused(betools.ConflictError, "util.ts::load", to="io.ts")


def test_a_bom_crlf_and_a_missing_last_newline_are_kept(w):
    w.put(
        {
            "util.ts": b"\xef\xbb\xbf// Loads.\r\nexport const load = 'a'\r\n\r\nexport const save = load",
            "main.ts": b"\xef\xbb\xbfimport {load, save} from './util'\r\nload(save)",
        }
    )
    changes = {
        "util.ts": b"\xef\xbb\xbfimport {load} from './io'\r\n\r\nexport const save = load",
        "io.ts": b"// Loads.\r\nexport const load = 'a'\r\n",
        "main.ts": b"\xef\xbb\xbfimport {save} from './util'\r\nimport {load} from './io'\r\nload(save)",
    }
    w.check("util.ts::load", changes, to="io.ts")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("util.mjs", "const A = 1;\nexport const b = A;\nexport const c = b;\n"),
        ("util.cjs", "function A() {}\nfunction b() { A(); }\nexports.c = () => b();\n"),
    ],
)
def test_a_cycle_that_would_fail_is_refused_with_advice_that_works(w, file, text):
    w.put({file: text})
    to = file.replace("util", "io")
    assert f"{file}::b,A" in w.refused(betools.ConflictError, f"{file}::b", to=to)
    assert betools.refactor(f"{file}::b,A", to=to).left == []


def test_a_module_that_only_its_barrel_can_load_is_not_tried_as_the_first(w):
    w.put(
        {
            "all.js": 'export * from "./util.js";\nexport * from "./child.js";\n',
            "util.js": 'import { f } from "./all.js";\nexport class Base { a() { f(); } }\nnew Base();\n',
            "child.js": 'import { Base } from "./all.js";\nexport class f extends Base {}\n',
        }
    )
    betools.refactor("util.js::Base", to="io.js")
    barrel = 'export * from "./util.js";\nexport { Base } from "./io.js";\nexport * from "./child.js";\n'
    assert w.files()["all.js"].decode() == barrel


@pytest.mark.parametrize(
    ("files", "specifier"),
    [
        ({}, "./io"),
        ({"near.ts": 'import "./util.js";\n'}, "./io.js"),
        ({"package.json": '{"type": "module"}'}, "./io.js"),
        ({"package.json": '{"type": "module"}', "near.ts": 'import "./util";\n'}, "./io"),
    ],
)
def test_a_first_import_gets_its_ending_though_the_settings_are_in_a_package(w, files, specifier):
    w.put(
        {"tsconfig.json": '{"extends": "@shared/tsconfig"}', "util.ts": "const a = 1;\nexport const b = a;\n"}
    )
    w.put(files)
    betools.refactor("util.ts::a", to="io.ts")
    assert w.files()["util.ts"].decode().startswith(f'import {{ a }} from "{specifier}";')


@pytest.mark.parametrize("barrel", ['export { S } from "./a";\n', 'export * from "./a";\n'])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import { S } from "./";\nexport const m = () => S;\n', "export const m = () => S;\n\n"),
        ('import { S as T } from "./index";\nexport const m = () => T;\n', "export const m = () => S;\n\n"),
        ('export { S } from "./index";\n', ""),
    ],
)
def test_the_destination_no_longer_takes_the_name_from_a_barrel(w, barrel, before, after):
    w.put({"index.ts": barrel, "a.ts": "export class S {}\n", "b.ts": before})
    assert betools.refactor("a.ts::S", to="b.ts").left == []
    assert w.files()["b.ts"].decode() == after + "export class S {}\n"


AROUND_A_BARREL = {
    "all.js": 'export * from "./base.js";\nexport * from "./util.js";\n',
    "base.js": 'import { b } from "./all.js";\nexport const later = () => b;\n',
    "util.js": 'import { later } from "./all.js";\nexport const a = () => later;\nexport const b = [a];\n',
    "main.js": 'import { b } from "./all.js";\nconsole.log(b.length);\n',
}
"""After `a` moves to base.js, all is well unless that file is the first to load."""


def test_a_failure_that_no_way_into_an_old_cycle_reaches_is_a_warning(w):
    w.put(AROUND_A_BARREL)
    result = betools.refactor("util.js::a", to="base.js")
    assert "base.js cannot be the first" in result.warnings[0]
    assert [(each.file, each.line) for each in result.left] == [("base.js", 1)]


@pytest.mark.parametrize(
    "files",
    [
        {"base.test.js": 'import { later } from "./base.js";\n'},
        {"package.json": '{"name": "shop", "exports": "./base.js"}'},
        {"base.js": "#!/usr/bin/env node\n" + AROUND_A_BARREL["base.js"]},
        {"main.js": ""},
    ],
)
def test_it_is_refused_if_a_program_may_start_there(w, files):
    w.put(AROUND_A_BARREL | files)
    assert "cycle" in w.refused(betools.ConflictError, "util.js::a", to="base.js")


def test_a_cycle_of_calls_made_later_is_allowed(w):
    w.put({"util.ts": "export const a = 1;\nexport const b = () => a;\nexport const c = () => b();\n"})
    changes = {
        "util.ts": 'import { b } from "./io";\n\nexport const a = 1;\nexport const c = () => b();\n',
        "io.ts": 'import { a } from "./util";\n\nexport const b = () => a;\n',
    }
    w.check("util.ts::b", changes, to="io.ts")


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"util.ts": UTIL, "io.ts": "const load = 1;\nexport {};\n"}, betools.ConflictError),
        ({"util.ts": "let n = 0;\nexport const load = () => n++;\n"}, betools.ConflictError),
        ({"util.ts": "export const load = 1, save = 2;\n"}, betools.InvalidError),
        ({"util.ts": UTIL, "io.js": "export {};\n"}, betools.InvalidError),
        ({"util.mjs": UTIL, "io.cjs": "exports.a = 1;\n"}, betools.InvalidError),
        ({"util.tsx": "export const load = () => <p />;\n", "io.ts": "export {};\n"}, betools.InvalidError),
    ],
)
def test_a_move_that_cannot_work_is_refused(w, files, error):
    w.put(files)
    origin, destination, *_ = *files, "io.ts"
    w.refused(error, f"{origin}::load", to=destination)
