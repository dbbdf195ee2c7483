import pytest

import betools

UTIL = "export const load = 1;\n"


@pytest.mark.parametrize(
    "user",
    [
        'import { load } from "%s";\n',
        "import type { load } from '%s.js'\r\n",
        '\ufeffimport "%s.ts";',
        'export * from "%s";\n',
        'import x = require("%s");\n',
        'const { load } = require("%s");\n',
        "await import(`%s`);\n",
        'type T = typeof import("%s");\n',
        '/** @type {import("%s").load} */\n',
        'vi.mock("%s");\n',
        'import text from "%s.ts?raw";\n',
        'new Worker(new URL("%s.ts", import.meta.url));\n',
        'declare module "%s" {}\n',
        '/// <reference path="%s.ts" />\n',
    ],
)
def test_each_kind_of_specifier_follows_a_module(w, user):
    w.put({"util.ts": UTIL, "app/main.ts": (user % "../util").encode()})
    changes = {"util.ts": None, "lib/io.ts": UTIL, "app/main.ts": (user % "../lib/io").encode()}
    w.check("util.ts", changes, to="lib/io.ts")


def test_a_modules_own_imports_follow(w):
    own = 'import a from "%sbase";\nimport "%sstyle.css";\nimport "%sbuilt/b.js";\nimport "util";\n'
    w.put({"util.ts": own % (("./",) * 3), "base.ts": "export default 1;\n", "style.css": ""})
    w.check("util.ts", {"util.ts": None, "lib/io.ts": own % (("../",) * 3)}, to="lib/io.ts")


def test_a_folder_moves_and_its_inner_imports_stay(w):
    index = 'export * from "./util";\nimport "%s/base";\n'
    main = 'import "./%s";\nimport "./%s/index.js";\nimport "./%s/util";\n'
    w.put({"lib/index.ts": index % "..", "lib/util.ts": 'import ".";\n', "base.ts": UTIL})
    w.put({"main.ts": main % (("lib",) * 3)})
    changes = dict.fromkeys(["lib/index.ts", "lib/util.ts"]) | {
        "src/core/index.ts": index % "../..",
        "src/core/util.ts": 'import ".";\n',
        "main.ts": main % (("src/core",) * 3),
    }
    w.check("lib", changes, to="src/core")


def test_an_index_file_that_gets_a_name_is_spelled_out(w):
    w.put({"lib/index.ts": UTIL, "lib/a.ts": 'import ".";\n', "main.ts": 'import "./lib";\n'})
    changes = {"lib/index.ts": None, "lib/io.ts": UTIL}
    changes |= {"lib/a.ts": 'import "./io";\n', "main.ts": 'import "./lib/io";\n'}
    w.check("lib/index.ts", changes, to="lib/io.ts")


def test_a_module_that_becomes_an_index_file_keeps_its_specifier(w):
    w.put({"util.ts": UTIL, "a.ts": 'import "./util";\n', "b.ts": 'import "./util.js";\n'})
    changes = {"util.ts": None, "util/index.ts": UTIL, "b.ts": 'import "./util/index.js";\n'}
    w.check("util.ts", changes, to="util/index.ts")


def test_aliases_and_the_paths_in_config_files_follow(w):
    config = '{"compilerOptions": {"paths": {"@/*": ["./src/*"], "tools": ["./src/%s.ts"]}}}\n'
    manifest = '{"name": "shop", "main": "./src/%s.ts"}\n'
    main = 'import "@/%s";\nimport "tools";\n'
    texts = {"tsconfig.json": config, "package.json": manifest, "src/main.ts": main}
    w.put({name: text % "util" for name, text in texts.items()} | {"src/util.ts": UTIL})
    changes = {name: text % "lib/io" for name, text in texts.items()}
    w.check("src/util.ts", changes | {"src/util.ts": None, "src/lib/io.ts": UTIL}, to="src/lib/io.ts")


def test_a_module_that_leaves_an_alias_gets_a_relative_path(w):
    w.put({"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'})
    w.put({"src/util.ts": UTIL, "src/main.ts": 'import "@/util";\n'})
    changes = {"src/util.ts": None, "lib/io.ts": UTIL, "src/main.ts": 'import "../lib/io";\n'}
    w.check("src/util.ts", changes, to="lib/io.ts")


def test_a_declaration_file_moves_along(w):
    w.put({"util.js": UTIL, "util.d.ts": "export const load: 1;\n", "a.ts": 'import "./util.js";\n'})
    changes = dict.fromkeys(["util.js", "util.d.ts"])
    changes |= {"io.js": UTIL, "io.d.ts": "export const load: 1;\n", "a.ts": 'import "./io.js";\n'}
    w.check("util.js", changes, to="io.js")


def test_code_that_depends_on_its_folder_is_left(w):
    code = "read(__dirname);\nrequire('./plugins/' + name);\n"
    w.put({"util.js": code})
    changes = {"util.js": None, "lib/io.js": code.replace("./", "../")}
    w.check("util.js", changes, ["lib/io.js:1", "lib/io.js:2"], to="lib/io.js")


def test_a_module_that_does_not_parse_is_not_moved(w):
    w.put({"util.ts": 'import "./a";\n(('})
    w.refused(betools.InvalidError, "util.ts", to="lib/io.ts")


def test_an_index_file_is_spelled_out_once_a_module_takes_its_place(w):
    w.put({"util.ts": UTIL, "io/index.ts": "export {};\n", "main.ts": 'import "./io";\n'})
    w.check("util.ts", {"util.ts": None, "io.ts": UTIL, "main.ts": 'import "./io/index";\n'}, to="io.ts")


@pytest.mark.parametrize(("to", "specifier"), [("util.mjs", "./util.mjs"), ("util.ts", "./util")])
def test_an_ending_that_is_never_implied_is_spelled(w, to, specifier):
    w.put({"util.js": UTIL, "main.ts": 'import "./util";\n'})
    w.check("util.js", {"util.js": None, to: UTIL, "main.ts": f'import "{specifier}";\n'}, to=to)


def test_a_modules_mock_is_left(w):
    w.put({"util.ts": UTIL, "__mocks__/util.ts": UTIL})
    w.check("util.ts", {"util.ts": None, "io.ts": UTIL}, ["__mocks__/util.ts:1"], to="io.ts")


@pytest.mark.parametrize("file", ["util.ts", "util.ts::load"])
def test_a_path_that_would_end_its_string_is_refused(w, file):
    w.put({"util.ts": UTIL, "main.ts": "import { load } from './util';\n"})
    assert "where ' has" in w.refused(betools.InvalidError, file, to="it's/io.ts")


def test_a_word_that_is_no_path_does_not_name_a_module(w):
    w.put({"text.ts": UTIL, "README.md": "Call `reply.text()` for the `text`.\n"})
    w.check("text.ts", {"text.ts": None, "words.ts": UTIL}, to="words.ts")


def test_a_package_that_is_required_by_its_folder_keeps_its_specifier(w):
    w.put({"shop/package.json": '{"main": "util.js"}', "shop/util.js": UTIL, "a.js": 'require("./shop");\n'})
    changes = {"shop/package.json": '{"main": "lib/io.js"}', "shop/util.js": None, "shop/lib/io.js": UTIL}
    w.check("shop/util.js", changes, to="shop/lib/io.js")
