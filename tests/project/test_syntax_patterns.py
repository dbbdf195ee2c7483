"""Syntax patterns. ast-grep judges what they match and what a simple rewrite gives."""

import json
import shutil
import subprocess
import sysconfig

import pytest

import betools
from betools import Edit
from betools.search import replacing
from tests.project.syntax_samples import SAMPLES

AST_GREP = shutil.which("ast-grep", path=sysconfig.get_path("scripts"))
needs_ast_grep = pytest.mark.skipif(not AST_GREP, reason="needs ast-grep")


def rewritten(name, code, old, content):
    fs = betools.MemoryFileSystem({name: code})
    betools.replace_all(old, content, name, syntax=True, fs=fs)
    return fs[name].decode()


def ast_grep(language, code, pattern, *words):
    command = [AST_GREP, "run", "--stdin", "--lang", language, f"--pattern={pattern}", "--json", *words]
    return json.loads(subprocess.run(command, input=code, capture_output=True, text=True).stdout)


@needs_ast_grep
@pytest.mark.parametrize("language", SAMPLES)
def test_the_matches_and_their_variables_are_those_of_ast_grep(language):
    from betools.search.syntax.matching import find_matches
    from betools.structure.base.clock import time_limit

    suffix, code, patterns = SAMPLES[language]
    for pattern in patterns:
        judged = ast_grep(language, code, pattern)
        with time_limit(10):
            ours = find_matches(f"a{suffix}", code.encode(), pattern).matches
        assert len(ours) == len(judged) > 0, pattern
        for match, theirs in zip(ours, judged, strict=True):
            # ast-grep gives the whole node, where we leave out what lies beyond the pattern's ends.
            node = theirs["range"]["byteOffset"]
            assert node["start"] <= match.start < match.end <= node["end"], pattern
            expected = {
                name: each["text"] for name, each in theirs.get("metaVariables", {}).get("single", {}).items()
            }
            captured = {name: code[slice(*each.code)] for name, each in match.captures.items()}
            assert expected.items() <= captured.items(), pattern


@needs_ast_grep
@pytest.mark.parametrize(
    ("language", "old", "content"),
    [
        ("python", "$O.append($V)", "push($O, $V)"),
        ("python", "$A = $A + 1", "if ready:\n    $A += 1"),
        ("javascript", "$X && $X()", "$X?.()"),
        ("javascript", "log($A, $B)", "log($B, $A)"),
        ("typescript", "$X as $T", "<$T>$X"),
        ("go", "read($$$A)", "read(ctx, $$$A)"),
        ("rust", "$X.unwrap()", "$X?"),
        ("java", "$A == null", "Objects.isNull($A)"),
        ("c", "memcpy($A, $B, $C);", "memmove($A, $B, $C);"),
        ("ruby", "$X.nil?", "!$X"),
    ],
)
def test_a_rewrite_gives_what_ast_grep_does(language, old, content):
    suffix, code, _ = SAMPLES[language]
    expected = code
    for each in reversed(ast_grep(language, code, old, f"--rewrite={content}")):
        place = each["replacementOffsets"]
        expected = expected[: place["start"]] + each["replacement"] + expected[place["end"] :]
    assert rewritten(f"a{suffix}", code, old, content) == expected != code


@pytest.mark.parametrize(
    ("name", "code", "old", "content", "expected"),
    [
        ("a.py", "f()\nf(f(1), ')')\n", "f($$$A)", "f($$$A, x=1)", "f(x=1)\nf(f(1, x=1), ')', x=1)\n"),
        ("a.py", "f()\nf(1,)\n", "f($$$A)", "g(0, $$$A)", "g(0)\ng(0, 1)\n"),
        ("a.py", "f(1)\nf(1, 2, 3)\n", "f($A, $$$R)", "g($$$R, $A)", "g(1)\ng(2, 3, 1)\n"),
        ("a.py", "f(1)\nf(1, 2, 3)\n", "f($$$R, $Z)", "g($Z, $$$R)", "g(1)\ng(3, 1, 2)\n"),
        ("a.py", "f(1, 2, 1, 2)\nf(1, 2)\n", "f($$$A, $$$A)", "g($$$A)", "g(1, 2)\nf(1, 2)\n"),
        ("a.py", "f(a . b, a.b)\nf('a', 'a ')\n", "f($A, $A)", "g($A)", "g(a . b)\nf('a', 'a ')\n"),
        ("a.py", "f(x for x in y)\n", "f($$$A)", "f($$$A, z)", "f((x for x in y), z)\n"),
        ("a.py", "f(x for x in y)\n", "f($A)", "g($A)", "g(x for x in y)\n"),
        ("a.py", "f(x for x in y), f()\n", "f()", "g()", "f(x for x in y), g()\n"),
        ("a.py", "a.b().b().b()\n", "$X.b()", "c($X)", "c(c(c(a)))\n"),
        ("a.py", "x = (1,)\n", "x = ($$$A,)", "y = ($$$A)", "y = (1,)\n"),
        ("a.py", "\ufeffé = f('中')\r\n", "f($A)", "g(\n    $A\n)", "\ufeffé = g(\r\n    '中'\r\n)\r\n"),
        (
            "a.py",
            "async def f(a):\n    b\n    c\n",
            "def f($$$P): $$$B",
            "def g($$$P): $$$B",
            "async def g(a):\n    b\n    c\n",
        ),
        ("a.py", "@old\ndef f(): pass\n", "@old", "@new", "@new\ndef f(): pass\n"),
        ("a.js", "if (a) b(); else c();\n", "if ($C) $B", "if (!$C) $B", "if (!a) b(); else c();\n"),
        ("a.js", "var a = 1;\n", "var $N = $V", "let $N = $V;", "let a = 1;\n"),
        ("a.tsx", "const a = <B on={f(1)} />;\n", "f($X)", "g($X)", "const a = <B on={g(1)} />;\n"),
        (
            "a.go",
            "package a\nfunc f() { fmt.Println(x) }\n",
            "fmt.Println($X)",
            "say($X)",
            "package a\nfunc f() { say(x) }\n",
        ),
        ("a.c", "int f() { return g(a) + a * b; }\n", "g($X)", "h($X)", "int f() { return h(a) + a * b; }\n"),
        ("a.c", "int f() { return a * b; }\n", "$A * $B", "m($A, $B)", "int f() { return m(a, b); }\n"),
        ("a.cpp", "void f() { v.push(x); }\n", "$V.push($X)", "$V.add($X)", "void f() { v.add(x); }\n"),
        (
            "A.java",
            "class A { void f(int a) { b(); } }\n",
            "void f($$$P) { $$$B }",
            "void g($$$P, int c) { $$$B }",
            "class A { void g(int a, int c) { b(); } }\n",
        ),
        ("a.cs", "class A { int x = F(1); }\n", "F($$$A)", "G($$$A, 2)", "class A { int x = G(1, 2); }\n"),
        (
            "a.php",
            "<?php $a = f($_GET['x'], $b[1]);\n",
            "$_GET[$K]",
            "get($K)",
            "<?php $a = f(get('x'), $b[1]);\n",
        ),
        (
            "a.php",
            "<?php function f($a) { g($a); }\n",
            "function $F($$$P) { $$$B }",
            "function $F($$$P, $b) { $$$B }",
            "<?php function f($a, $b) { g($a); }\n",
        ),
        ("a.kt", "fun a() { f(1, 2) }\n", "f($$$A)", "f($$$A, 3)", "fun a() { f(1, 2, 3) }\n"),
        ("a.swift", "let a = f(x: 1)\n", "f($$$A)", "f($$$A, y: 3)", "let a = f(x: 1, y: 3)\n"),
        ("a.lua", "local a = f(1) .. b\n", "f($$$A)", "f($$$A, 2)", "local a = f(1, 2) .. b\n"),
        ("a.sh", "rm -rf a b\n# rm -rf c\n", "rm -rf $$$A", "trash $$$A", "trash a b\n# rm -rf c\n"),
        ("a.css", "a { color: red; top: 0 }\n", "color: $C;", "fill: $C;", "a { fill: red; top: 0 }\n"),
        ("a.json", '{"a": [1], "b": {"a": 2}}\n', '"a": $V', '"c": $V', '{"c": [1], "b": {"c": 2}}\n'),
        ("a.yaml", "a:\n  image: x\n", "image: $V", "from: $V", "a:\n  from: x\n"),
        ("a.toml", "[a]\nport = 80\n", "port = $V", "ports = [$V]", "[a]\nports = [80]\n"),
        ("a.md", "## One\n\ntext\n", "## $T", "### $T", "### One\n\ntext\n"),
        ("a.svelte", "<p><b>one</b></p>\n", "<b>$X</b>", "<i>$X</i>", "<p><i>one</i></p>\n"),
    ],
)
def test_rewrites(name, code, old, content, expected):
    assert rewritten(name, code, old, content) == expected


SHAPES = """\
a.py | flag($$$A) | flag($$$A, log=True)
def f():
    flag(  # first
        a,
        [b,
         c],  # last
    )
--
def f():
    flag(  # first
        a,
        [b,
         c], log=True,  # last
    )
==
a.py | with lock: $$$B | if ready:\\n    with lock:\\n        $$$B
def f():
    with lock:
        # first
        a = '''x
y
        z'''

        if a:
            b()  # last
--
def f():
    if ready:
        with lock:
            # first
            a = '''x
y
        z'''

            if a:
                b()  # last
==
a.js | if (true) { $$$B } | $$$B
function f() {
\tif (true) {
\t\ta({
\t\t\tb: 1,
\t\t});
\t\tif (true) {
\t\t\tc(); // last
\t\t}
\t}
}
--
function f() {
\ta({
\t\tb: 1,
\t});
\tc(); // last
}
==
a.js | function $F($$$P) { $$$B } | const $F = ($$$P) => { $$$B };
  function f(a) {
    b();
    c(); // last
  }
--
  const f = (a) => {
    b();
    c(); // last
  };
"""


@pytest.mark.parametrize("case", SHAPES.split("==\n"))
def test_text_that_spans_lines_keeps_its_shape_and_its_comments(case):
    call, _, texts = case.partition("\n")
    name, old, content = call.replace("\\n", "\n").split(" | ")
    code, expected = texts.split("--\n")
    assert rewritten(name, code, old, content) == expected


def test_a_project_is_searched_in_each_language_and_the_rest_is_named(make_fs):
    files = {"a.py": "def g():\n    flag(1,\n         2)\n", "b.ts": "flag(flag());\n", "c.txt": "flag(1)\n"}
    fs = make_fs(files | {"d.py": "# flag()\n", "e.md": "flag(1)\n"})
    found = betools.find("flag($$$A)", syntax=True, fs=fs)
    assert [(each.file, [line.line for line in each.matches]) for each in found.results] == [
        ("a.py", [2, 3]),
        ("b.ts", [1]),
    ]
    assert betools.find("flag($$$A)", "a.py:1-2", syntax=True, fs=fs).total == 0
    result = betools.replace_all("flag($$$A)", "set($$$A)", ".", syntax=True, count=3, fs=fs)
    assert "the pattern does not fit (c.txt, e.md)" in result.warnings[0]
    betools.trx("rollback", fs=fs)
    betools.batch([Edit("replace-all", "b.ts:1", "1", "flag()", syntax=True)], fs=fs)
    assert [fs.read(fs.resolve(name)).decode() for name in files] == [
        files["a.py"],
        "flag(1);\n",
        "flag(1)\n",
    ]


def test_only_the_code_cells_of_a_notebook_match():
    cells = [{"cell_type": kind, "metadata": {}, "source": ["f(1)"]} for kind in ("markdown", "code")]
    cells[1] |= {"outputs": [], "execution_count": None}
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    after = json.loads(rewritten("n.ipynb", notebook, "f($A)", "g($A)"))
    assert [each["source"] for each in after["cells"]] == [["f(1)"], ["g(1)"]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"text": "flag($A"}, "does not parse as markdown, python"),
        ({"text": "absent((("}, "does not parse as markdown, python"),
        ({"text": "flag(1); flag(2)", "path": "a.py"}, "one whole expression"),
        ({"text": "flag('cost $USD')", "path": "a.py"}, "whole nodes"),
        ({"text": "flag($A)", "path": "b.txt"}, "no file in a language with a grammar"),
        ({"text": "$X"}, "only variables"),
        ({"text": "flag($A)", "regex": True}, "cannot be combined"),
    ],
)
def test_a_pattern_that_cannot_work_says_so(arguments, words):
    fs = betools.MemoryFileSystem({"a.py": "flag(1); flag(2)\n", "b.txt": "flag(1)\n", "c.md": "flag\n"})
    with pytest.raises(betools.InvalidError, match=words):
        betools.find(**arguments, syntax=True, fs=fs)


def test_a_single_variable_where_several_nodes_stand_gets_advice_that_works():
    fs = betools.MemoryFileSystem({"a.py": "f(1, 2)\n"})
    assert "Write $$$A" in betools.find("f($A)", syntax=True, fs=fs).warnings[0]
    assert betools.find("f($$$A)", syntax=True, fs=fs).total == 1


def test_a_variable_that_old_lacks_is_doubted_and_can_be_insisted_on():
    fs = betools.MemoryFileSystem({"a.sh": "cd a\n"})
    with pytest.raises(betools.SuspectError, match=r"\$HOME") as doubted:
        betools.replace_all("cd $D", "cd $HOME/$D", ".", syntax=True, fs=fs)
    betools.replace_all("cd $D", f"chip://{doubted.value.chip}", ".", syntax=True, fs=fs)
    assert fs["a.sh"] == b"cd $HOME/a\n"


def test_a_comment_with_no_place_in_the_content_is_reported():
    fs = betools.MemoryFileSystem({"a.py": "x = 1\nf(a,  # why\n  b)\n"})
    [warning] = betools.replace_all("f($A, $B)", "f($B, $A)", ".", syntax=True, fs=fs).warnings
    assert "line before the change: 2." in warning


def test_nested_matches_cannot_multiply_without_end(monkeypatch):
    monkeypatch.setattr(replacing, "FILE_BYTES", 100_000)
    with pytest.raises(betools.TooLargeError):
        rewritten("a.py", "f(" * 60 + "1" + ")" * 60, "f($A)", "g($A, $A)")


def test_a_call_in_code_that_does_not_parse_is_named_in_a_warning():
    code = "flag(1)\nflag(2 3 +)\n# flag(\n"
    fs = betools.MemoryFileSystem({"a.py": code, "b.py": "flag(1)\nother(2 3 +)\n"})
    found = betools.find("flag($A)", syntax=True, fs=fs)
    replaced = betools.replace_all("flag($A)", "mark($A)", ".", syntax=True, fs=fs)
    for result in (found, replaced):
        (warning,) = [each for each in result.warnings if "does not parse" in each]
        assert "parse at a.py:2, so" in warning
