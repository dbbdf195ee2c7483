"""Addresses by name, and the doc comment that goes with a definition."""

import pytest

import betools
from betools import AmbiguousError, Edit, InvalidError, NotFoundError, Target

CART = """LIMIT = 3


class Cart:
    size = 0

    def add(self):
        n = 1


def add():
    pass
"""


def shown(fs, address, **options):
    result = betools.read(address, fs=fs, **options)
    return "\n".join(row.partition("\t")[2] for row in result.content.split("\n"))


def text(fs, name):
    return fs[name].decode()


@pytest.mark.parametrize(
    ("file", "source", "name", "lines"),
    [
        ("a.py", CART, "LIMIT", (1, 1)),
        ("a.py", CART, "Cart.add", (7, 8)),
        ("a.py", CART, "Cart::add", (7, 8)),
        ("a.py", CART, "add", (11, 12)),
        ("a.py", CART, "size", (5, 5)),
        ("a.py", "\ufeffx = 1\r\n数: int = [\r\n  1,\r\n]", "数", (2, 4)),
        ("a.py", "x = 1\nif x:\n    a, (b, c) = f()\n", "c", (3, 3)),
        ("a.ts", "let a;\nexport const routes = {\n  a() {},\n};\n", "routes", (2, 4)),
        ("a.ts", "let a;\nconst { a: b, c = d } = e;\n", "b", (2, 2)),
        ("a.vue", "<template/>\n<script>\nconst n = 1\n</script>\n", "n", (3, 3)),
        ("a.go", "package a\nconst (\n\tA = iota\n\tB\n)\n", "B", (4, 4)),
        ("a.go", "package a\nvar x, y = 1, 2\n", "y", (2, 2)),
        ("a.rs", "use a;\n#[cfg(a)]\nconst A: u8 = 1;\n", "A", (2, 3)),
        ("a.rs", "impl A {}\nstruct A;\n", "A", (2, 2)),
        ("a.c", "int f(int);\n#define MAX 3\n", "MAX", (2, 2)),
        ("a.c", "int f(int);\nstatic char *names[] = {\n0};\n", "names", (2, 3)),
        ("a.java", "class A {\n  static final int N = 1;\n  A() {}\n}\n", "A.N", (2, 2)),
        ("a.java", "class A {\n  static final int N = 1;\n  A() {}\n}\n", "A", (1, 4)),
        ("a.cs", "namespace N {\nclass A {\n  A() {}\n}\n}\n", "A", (2, 4)),
        ("a.cs", "class A {\n  const int N = 1;\n}\n", "N", (2, 2)),
        ("a.rb", "module M\n  N = 1\nend\n", "M::N", (2, 2)),
        ("a.php", "<?php\nconst A = 1;\n$b = 2;\n", "b", (3, 3)),
        ("a.php", "<?php\nconst A = 1;\n$b = 2;\n", "A", (2, 2)),
        ("a.kt", "package a\nconst val A: Int = 1\n", "A", (2, 2)),
        ("a.swift", "import A\nlet b = 1\n", "b", (2, 2)),
        ("a.lua", "local M = {}\nM.limit = 1\n", "M.limit", (2, 2)),
        ("a.sh", "A=1 run\nexport A=2\n", "A", (2, 2)),
        ("a.json", '{\n"test": 0,\n"scripts": {\n"test": "x",\n"test:1": "y"}}', "scripts.test", (4, 4)),
        ("a.json", '{\n"test": 0,\n"scripts": {\n"test": "x",\n"test:1": "y"}}', "test:1", (5, 5)),
        ("a.json", '{"a": [\n1,\n{"@types/node": 2}\n]}', "a[1].@types/node", (3, 3)),
        ("a.yml", "a:\n  b: 1\n", "a.b", (2, 2)),
        ("a.md", "# A\n\n## Install it\nRun.\n\n## Use\n", "Install it", (3, 4)),
    ],
)
def test_a_name_means_its_definition(fs, file, source, name, lines):
    betools.write(file, source, exact=True, fs=fs)
    result = betools.read(f"{file}::{name}", fs=fs)
    assert (result.file, result.start, result.end, result.warnings) == (file, *lines, [])


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.py", "def f():\n    n = 1\nn[0] = 2\n"),
        ("a.js", "run(() => { const n = 1; });\nconst { n: m } = a;\n"),
        ("a.c", "int n(int);\nvoid f() { int n; }\n"),
    ],
)
def test_a_local_or_a_mention_is_no_definition(fs, file, source):
    betools.write(file, source, fs=fs)
    with pytest.raises(NotFoundError, match="No definition 'n'"):
        betools.read(f"{file}::n", fs=fs)


def test_every_edit_takes_a_name(fs):
    betools.write("a.py", CART, fs=fs)
    betools.replace("a.py::LIMIT", "LIMIT = 4", fs=fs)
    betools.insert("a.py::LIMIT", "LEAST = 1", fs=fs)
    betools.replace_all("n", "m", "a.py::Cart.add", word=True, fs=fs)
    betools.batch([Edit("move", "a.py::add", to="b.py:ALL"), Edit("delete", "a.py::Cart.size")], fs=fs)
    betools.insert_chip("file://a.py::LEAST", "b.py::add", fs=fs)
    assert (
        text(fs, "a.py") == "LIMIT = 4\nLEAST = 1\n\n\nclass Cart:\n\n    def add(self):\n        m = 1\n\n\n"
    )
    assert text(fs, "b.py") == "def add():\n    pass\nLEAST = 1\n"


def test_the_reading_tools_take_a_name(fs):
    betools.write("a.py", CART, fs=fs)
    assert [each.name for each in betools.outline("a.py::Cart", fs=fs).symbols] == ["Cart", "Cart.add"]
    assert betools.func_range("a.py::Cart.add", fs=fs).end == 8
    assert betools.find("add", "a.py::Cart", fs=fs).total == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda fs: betools.write("a.py::add", "x", fs=fs),
        lambda fs: betools.write("new.py::add", "x", fs=fs),
        lambda fs: betools.batch([Edit("remove", "a.py::add")], fs=fs),
        lambda fs: betools.batch([Edit("rename", "a.py", to="b.py::add")], fs=fs),
        lambda fs: betools.delete("::add", fs=fs),
        lambda fs: betools.delete("a.py::", fs=fs),
        lambda fs: betools.delete("a.py::add", target=Target("function", "LIMIT"), fs=fs),
    ],
)
def test_a_name_where_none_fits_changes_nothing(fs, call):
    betools.write("a.py", CART, fs=fs)
    with pytest.raises(InvalidError):
        call(fs)
    assert (text(fs, "a.py"), list(fs.list_folder(fs.resolve(".")))) == (CART, ["a.py"])


def test_a_name_that_fits_twice_is_not_edited(fs):
    betools.write("a.py", "class A:\n    def f(): pass\nclass B:\n    def f(): pass\n", fs=fs)
    with pytest.raises(AmbiguousError, match=r"B\.f"):
        betools.delete("a.py::f", fs=fs)


@pytest.mark.parametrize("source", ["a, b = 1, 2\n", "a = b = 1\n", "a = 1; b = 2\n"])
def test_a_variable_that_shares_its_statement_is_not_deleted(fs, source):
    betools.write("a.py", source, fs=fs)
    with pytest.raises(AmbiguousError, match="shares its lines"):
        betools.delete("a.py::a", fs=fs)


def test_a_file_with_two_colons_in_its_name_wins(fs):
    betools.write("File::Spec.3", "one\ntwo\n", fs=fs)
    betools.write("File", "other\n", fs=fs)
    assert shown(fs, "File::Spec.3:2") == "two"


@pytest.mark.parametrize(
    ("file", "stays", "doc", "code"),
    [
        ("a.rs", "//! The crate.\n", "/// Does.\n/// More.\n", "#[inline]\nfn f() {}\n"),
        ("a.rs", "// Helpers\n", "/// Does.\n", "fn f() {}\n"),
        ("a.ts", "/** Old. */\n", "/**\n * Does.\n */\n// @ts-ignore\n", "export function f() {}\n"),
        ("a.ts", "/** Far. */\n\n", "", "function f() {}\n"),
        ("a.ts", "run(); // Why.\n", "", "function f() {}\n"),
        ("a.ts", "const s = `\n// Text`\n", "", "function f() {}\n"),
        ("a.ts", "/** @license MIT */\n", "", "function f() {}\n"),
        ("a.ts", "// Copyright 2020 A\n// All rights reserved.\n", "", "function f() {}\n"),
        ("a.ts", "// -----\n// Helpers\n// -----\n", "", "function f() {}\n"),
        ("a.go", "package a\n\n", "// f does.\n//\n// More.\n", "func f() {}\n"),
        ("a.go", "package a\n\n", "// f holds.\n", "type f struct{}\n"),
        ("a.sh", "#!/bin/sh\n", "# Does.\n", "f() { :; }\n"),
        ("a.py", "def g():\n    pass\n    # Of g.\n", "", "def f(): pass\n"),
        ("a.py", "import a\n", "# Seconds.\n", "f = 1\n"),
        ("a.lua", "", "--- Does.\n", "function f() end\n"),
        ("a.vue", "<script>\n", "/** Does. */\n", "function f() {}\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_doc_comment_is_shown_and_deleted_with_its_definition(fs, file, stays, doc, code, newline):
    end = "</script>\n" if file == "a.vue" else ""
    betools.write(file, (stays + doc + code + end).replace("\n", newline), fs=fs)
    assert shown(fs, f"{file}::f") + "\n" == doc + code
    betools.delete(file, target=Target("function", "f"), fs=fs)
    assert text(fs, file) == (stays + end).replace("\n", newline)


def test_a_comment_over_a_group_of_constants_stays(fs):
    betools.write("a.py", "# Colours\nRED = 1\nBLUE = 2\n", fs=fs)
    betools.delete("a.py::RED", fs=fs)
    assert text(fs, "a.py") == "# Colours\nBLUE = 2\n"


@pytest.mark.parametrize(
    ("content", "options", "keeps"),
    [
        ("fn g() {}\n", {}, True),
        ("#[inline]\nfn g() {}\n", {}, True),
        ("// TODO\nfn g() {}\n", {}, True),
        ("/// New.\nfn g() {}\n", {}, False),
        ("#[inline]\n/// New.\nfn g() {}\n", {}, False),
        ("fn g() {}\n", {"old": "fn f() {}"}, True),
        ("fn g() {}\n", {"old": "/// Old.\nfn f() {}"}, False),
        ("fn g() {}\n", {"start": 2, "end": 2}, True),
        ("fn g() {}\n", {"start": 1, "end": 2}, False),
    ],
)
def test_a_replacement_keeps_the_doc_comment_unless_it_brings_one(fs, content, options, keeps):
    betools.write("a.rs", "/// Old.\nfn f() {}\n", fs=fs)
    betools.replace("a.rs::f", content, fs=fs, **options)
    assert text(fs, "a.rs") == ("/// Old.\n" if keeps else "") + content


def test_a_doc_comment_moves_with_its_definition(fs):
    betools.write("a.rs", "/// Of f.\nfn f() {}\n/// Of g.\nfn g() {}\n", fs=fs)
    betools.batch([Edit("move", "a.rs::f", to="a.rs::g")], fs=fs)
    assert text(fs, "a.rs") == "/// Of g.\nfn g() {}\n/// Of f.\nfn f() {}\n"
