import pytest

import betools

UTIL = "export function load() {}\n"
RENAMED = "export function read() {}\n"


def fill(template):
    """In a template, `@@` stands where the name must change. Give the texts before and after."""
    return template.replace("@@", "load"), template.replace("@@", "read")


def check(w, templates, file="util.ts::load", left=()):
    texts = {name: fill(template) for name, template in templates.items()}
    w.put({name: before for name, (before, _) in texts.items()})
    w.check(file, {name: after for name, (_, after) in texts.items()}, left, name="read")


@pytest.mark.parametrize(
    "user",
    [
        'import { @@ } from "./util";\n@@();\n',
        "import {@@} from './util.js'\n@@()\n",
        'import { @@ } from "./util.ts";\nlet x: typeof @@;\n',
        'import { @@ as get } from "./util";\nconst load = get;\n',
        'import * as util from "./util";\nutil.@@();\nutil?.@@();\nutil["@@"](util[`@@`]);\n',
        'import * as util from "./util";\nconst { @@: get } = util;\nlet x: typeof util.@@;\n',
        'import type { @@ } from "./util";\ntype T = ReturnType<typeof @@>;\n',
        'import { type @@ } from "./util";\ntype T = typeof @@;\n',
        'type T = typeof import("./util").@@;\n',
        'type T = (typeof import("./util"))["@@"];\n',
        'import util = require("./util");\nutil.@@();\n',
        'const { @@ } = await import("./util");\n@@();\n',
        'async function f() {\n  const util = await import("./util");\n  util.@@();\n}\n',
        '(await import("./util")).@@();\n',
        'import("./util").then((util) => util.@@());\nimport(`./util`).then(util => util.@@());\n',
        'import("./util").then(({ @@: get }) => get());\n',
        'const { @@ } = require("./util");\n@@();\n',
        'const get = require("./util").@@;\n',
        'export { @@ as get } from "./util";\n',
        'import { @@ } from "./util";\nexport default @@;\n`${@@()}`;\n',
        'jest.mock("./util", () => ({ @@: jest.fn() }));\n',
        'import * as util from "./util";\nvi.spyOn(util, "@@");\n',
    ],
)
def test_each_way_to_import_is_followed(w, user):
    check(w, {"util.ts": "export function @@() {}\n", "main.ts": user})


@pytest.mark.parametrize(
    "code",
    [
        "function f(load) { return load; }",
        "function f({ a: load }) { return load; }",
        "function f() { load; if (1) { var load; } }",
        "{ let load; load; }",
        "for (const load of []) load;",
        "try {} catch (load) { load; }",
        "const f = load => load;",
        "const f = function load() { load(); };",
        "const o = { load: 1 };\no.load;",
        "class A { load() { this.load(); } }",
        "load: for (;;) break load;",
        "type T<load> = load[];",
        "interface I { load(load: number): void }",
        "const load$ = 1, $load = 2;",
    ],
)
def test_what_is_bound_to_something_else_is_not_changed_or_listed(w, code):
    check(w, {"util.ts": f"export function @@() {{}}\n{code}\n@@();\n"})


def test_the_same_name_from_another_module_stays(w):
    other = 'import { load } from "js-yaml";\nimport * as b from "./b";\nload(b.load);\n'
    check(w, {"util.ts": "export const @@ = 1;\n", "a.ts": other, "b.ts": UTIL})


@pytest.mark.parametrize(
    "definition",
    [
        "export async function* @@() {}\n",
        "export function @@(a: string): void;\nexport function @@(a: any) {}\n",
        "export abstract class @@<T> { next?: @@<T> }\n",
        "export interface @@ {}\nexport const @@: @@ = {};\n",
        "export type @@ = @@[];\n",
        "export enum @@ { A }\nlet a: @@.A = @@.A;\n",
        "export namespace @@ { export type A = 1 }\nlet a: @@.A;\n",
        "export let a = 1, @@ = 2;\n@@++;\n",
        "export const [@@] = [1];\n",
        "export declare function @@(): void;\n",
        "function @@() {}\nexport { @@ };\n",
    ],
)
def test_each_kind_of_definition_is_renamed(w, definition):
    check(w, {"util.ts": definition, "main.ts": 'import { @@ } from "./util";\n'})


def test_barrels_and_index_files_pass_the_name_on(w):
    check(
        w,
        {
            "lib/util.ts": "export const @@ = 1;\n",
            "lib/index.ts": 'export { @@ } from "./util";\n',
            "lib/deep/a.ts": 'import { @@ } from "..";\n',
            "index.ts": 'export * from "./lib";\nexport * as lib from "./lib/index.js";\n',
            "main.ts": 'import { @@, lib } from ".";\n@@ + lib.@@;\n',
        },
        "lib/util.ts::load",
    )


@pytest.mark.parametrize(
    "util",
    [
        "export default function @@() {}\n",
        "const @@ = 1;\nexport default @@;\n",
        "const @@ = 1;\nexport { @@ as default };\n",
    ],
)
def test_a_default_import_follows_only_if_it_has_the_same_name(w, util):
    users = {"a.ts": 'import @@ from "./util";\n@@();\n', "b.ts": 'import get from "./util";\nget();\n'}
    check(w, {"util.ts": util} | users)


@pytest.mark.parametrize(
    "util",
    [
        "function @@() {}\nmodule.exports = { @@ };\n",
        "function @@() {}\nmodule.exports = { @@: @@ };\n",
        "function @@() {}\nexports.@@ = @@;\n",
        "const @@ = (module.exports.@@ = () => 1);\n",
        "exports.@@ = function () {};\nexports.@@();\n",
        "module.exports = {\n  @@() {},\n  again() { this.@@(); },\n};\n",
    ],
)
def test_commonjs_exports_are_followed(w, util):
    user = "const util = require('./util');\nconst { @@ } = require('./util.js');\nutil.@@(@@);\n"
    esm = "import util, { @@ } from './util.js';\nutil.@@(@@);\n"
    check(w, {"util.js": util, "a.cjs": user, "b.mjs": esm}, "util.js::load")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("export const load = 1;\nf({ load });\n", "export const read = 1;\nf({ load: read });\n"),
        ("export const { load } = f();\n", "export const { load: read } = f();\n"),
        ("export const { load = 1 } = f();\n", "export const { load: read = 1 } = f();\n"),
        ("export let load;\n({ load } = f());\n", "export let read;\n({ load: read } = f());\n"),
    ],
)
def test_a_shorthand_property_keeps_its_key(w, before, after):
    w.put({"util.ts": before})
    left = [] if "f({" in before else [f"util.ts:{before.count(chr(10))}"]
    w.check("util.ts::load", {"util.ts": after}, left, name="read")


def test_a_local_that_a_pattern_takes_from_a_module_keeps_its_name(w):
    w.put({"util.ts": UTIL, "a.ts": 'import("./util").then(({ load }) => load());\n'})
    changes = {"util.ts": RENAMED, "a.ts": 'import("./util").then(({ read: load }) => load());\n'}
    w.check("util.ts::load", changes, name="read")


@pytest.mark.parametrize("suffix", ["tsx", "jsx", "js"])
def test_jsx_tags_are_renamed_and_attributes_and_elements_are_not(w, suffix):
    page = """
        import { %s } from "./card";
        import * as ui from "./card";
        export const page = <%s Card={%s}><ui.%s /><%s.Title /><card /></%s>;
        """
    w.put({f"card.{suffix}": "export const Card = () => <p />;\n", f"page.{suffix}": page % (("Card",) * 6)})
    assert "capital" in w.refused(betools.InvalidError, f"card.{suffix}::Card", name="tile")
    changes = {
        f"card.{suffix}": "export const Tile = () => <p />;\n",
        f"page.{suffix}": page % (("Tile",) * 6),
    }
    w.check(f"card.{suffix}::Card", changes, name="Tile")


@pytest.mark.parametrize(
    ("config", "specifier"),
    [
        ({"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'}, "@/util"),
        ({"tsconfig.json": '{"compilerOptions": {"paths": {"tools": ["src/util.ts"]}}}'}, "tools"),
        ({"jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}'}, "util"),
        (
            {
                "tsconfig.json": '\ufeff{\r\n  // Shared.\r\n  "extends": "./config/base",\r\n}\r\n',
                "config/base.json": '{"compilerOptions": {"baseUrl": "..", "paths": {"~/*": ["src/*",],}}}',
            },
            "~/util.js",
        ),
        ({"package.json": '{"imports": {"#lib/*": "./src/*.js"}}'}, "#lib/util"),
        ({"package.json": '{"name": "shop", "exports": {"./util": "./dist/util.js"}}'}, "shop/util"),
        (
            {
                "package.json": '{"workspaces": ["src"]}',
                "src/package.json": '{"name": "@a/b", "main": "util.ts"}',
            },
            "@a/b",
        ),
    ],
)
def test_aliases_in_config_files_are_followed(w, config, specifier):
    user = f'import {{ @@ }} from "{specifier}";\n'
    check(w, config | {"src/util.ts": "export const @@ = 1;\n", "app/main.ts": user}, "src/util.ts::load")


def test_an_alias_that_no_config_explains_is_left(w):
    files = {"src/util.ts": "export const @@ = 1;\n", "a.ts": 'import { load } from "@/util";\n'}
    check(w, files, "src/util.ts::load", ["a.ts:1"])


def test_a_declaration_file_and_jsdoc_types_follow(w):
    files = {
        "util.js": "export class @@ {}\n/** @param {@@} a */\nexport function f(a) {}\n",
        "util.d.ts": "export declare class @@ {}\n",
        "a.js": '/** @type {import("./util").@@} */\nlet a;\n',
        "README.md": '```js\nimport { @@ } from "./util.js";\n```\n',
    }
    check(w, files, "util.js::load")


def test_a_method_is_renamed_with_its_overrides_and_typed_uses(w):
    files = {
        "util.ts": """
            export interface Loader { @@(): void }
            export class Base implements Loader {
              @@() { this.@@(); }
            }
            """,
        "a.ts": """
            import { Base, type Loader } from "./util";
            class Child extends Base {
              override @@() { super.@@(); }
            }
            function f(a: Loader, b: Child | null, c: any) {
              a.@@(), b?.@@(), new Base().@@();
              c.load();
            }
            """,
    }
    check(w, files, "util.ts::Base.load", ["a.ts:7"])


def test_a_method_that_a_base_from_outside_may_call_is_listed(w):
    code = 'import { Readable } from "stream";\nexport class Feed extends Readable {\n  @@() {}\n}\n'
    check(w, {"feed.ts": code}, "feed.ts::Feed.load", ["feed.ts:3"])


def test_a_method_that_serves_an_outside_interface_of_a_subclass_is_listed(w):
    heir = 'import { Feed } from "./feed";\nimport { P } from "vite";\nclass A extends Feed implements P {}\n'
    check(
        w,
        {"feed.ts": "export class Feed {\n  @@() {}\n}\n", "a.ts": heir},
        "feed.ts::Feed.load",
        ["feed.ts:2"],
    )


def test_a_member_of_an_unknown_object_is_a_top_level_name_only_if_the_module_is_passed_around(w):
    util, user = "export const %s = 1;\n", "f((a) => a.%s, ({ %s: b }) => b);\nexport {};\n"
    w.put({"util.ts": util % "pageSize", "a.ts": user % ("pageSize", "pageSize")})
    w.check("util.ts::pageSize", {"util.ts": util % "size"}, ["a.ts:1"], name="size")
    w.put({"util.ts": util % "pageSize", "b.ts": 'import * as util from "./util";\nf(util);\n'})
    w.check("util.ts::pageSize", {"util.ts": util % "size", "a.ts": user % ("size", "size")}, name="size")


@pytest.mark.parametrize(
    ("name", "call", "left"), [("loadAll", "read", []), ("forEach", "forEach", ["a.ts:2"])]
)
def test_a_distinctive_method_follows_on_unknown_objects_unless_built_in_ones_have_it(w, name, call, left):
    code = "export class A { %s() {} }\nf((x) => x.%s());\n"
    w.put({"a.ts": code % (name, name)})
    w.check(f"a.ts::A.{name}", {"a.ts": code % ("read", call)}, left, name="read")


def test_a_modules_mock_follows(w):
    check(w, dict.fromkeys(["util.ts", "__mocks__/util.ts"], "export const @@ = 1;\n"))


@pytest.mark.parametrize(
    "code",
    [
        'declare module "m" {\n  global {\n    interface A {}\n  }\n}',
        "type A = (any) => void;",
        "type A<T> = { [K in keyof T]? : 1 };",
        'import type A = require("m");',
        "class A { static accessor a = 1; }",
        'import a from "./a.json" with { type: "json" };',
    ],
)
def test_valid_code_that_the_grammar_rejects_is_read(w, code):
    check(w, {"util.ts": f"{code}\nexport const @@ = 1;\n"})


def test_a_method_on_a_prototype_is_renamed(w):
    code = "function Cart() {}\nCart.prototype.@@ = function () { this.@@(); };\nnew Cart().@@();\n"
    check(w, {"cart.js": code}, "cart.js::Cart.load")


def test_the_script_of_a_component_is_changed_and_its_template_is_left(w):
    vue = '<script setup lang="ts">\nimport { @@ } from "./util"\n</script>\n<p>{{ load() }}</p>\n'
    check(w, {"util.ts": "export const @@ = 1\n", "a.vue": vue}, left=["a.vue:4"])


def test_a_file_that_does_not_parse_is_left(w):
    check(
        w,
        {"util.ts": "export const @@ = 1;\n", "a.ts": 'import { load } from "./util";\n(('},
        left=["a.ts:1"],
    )


@pytest.mark.parametrize(
    "files",
    [
        {"util.ts": UTIL + "const read = 1;\n"},
        {"util.ts": UTIL + "function f(read) { load(); }\n"},
        {"util.ts": UTIL + "read();\n"},
        {"util.ts": UTIL, "a.ts": 'import { load } from "./util";\nimport read from "x";\n'},
        {"util.ts": UTIL, "b.ts": RENAMED, "index.ts": 'export * from "./util";\nexport * from "./b";\n'},
    ],
)
def test_a_name_that_is_taken_is_a_conflict(w, files):
    w.put(files)
    assert "read" in w.refused(betools.ConflictError, "util.ts::load", name="read")


@pytest.mark.parametrize("name", ["class", "a-b", "1a", "#a"])
def test_a_word_that_is_no_name_is_refused(w, name):
    w.put({"util.ts": UTIL})
    w.refused(betools.InvalidError, "util.ts::load", name=name)


def test_a_bom_crlf_and_other_alphabets_stay(w):
    user = "\ufeff// 读取\r\nimport { @@ } from './util'\r\n@@('é')"
    w.put({"util.ts": b"\xef\xbb\xbfexport const load = 1\r\n", "a.ts": fill(user)[0].encode()})
    changes = {"util.ts": b"\xef\xbb\xbfexport const read = 1\r\n", "a.ts": fill(user)[1].encode()}
    w.check("util.ts::load", changes, name="read")
