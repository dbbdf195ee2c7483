import pytest

from betools.structure.results import Matched, QuoteWarning, Unbalanced
from tests.structure.helpers import faults, syntax


@pytest.mark.parametrize(
    ("file", "source"),
    [
        (
            "a.h",
            '#ifdef __cplusplus\nextern "C" {\n#endif\nAPI(int) f;\n#ifdef __cplusplus\n}\n#endif\n',
        ),
        ("a.c", "void f() {\n#if A\n  if (a) {\n#elif B\n  if (b) {\n#else\n  {\n#endif\n  }\n}\n"),
        ("a.c", "#if 0\nit's (not code\n#endif\n#define OPEN(a) \\\r\n  do {\nBEGIN_DECLS int f(;);\n"),
        ("a.cs", "class A {\n#if X\n  void F(int a) {\n#else\n  void F() {\n#endif\n  }\n}\n"),
        ("a.ts", "const a = <T,>(b: Map<string, T[]>) => b < c && d > /\\)/.test('(');\n"),
        ("a.jsx", 'x = <label class="a" for="b">:) it\'s</label>;\n'),
        ("a.sh", "case $a in\n  -!(-*)x | y) b ;;\n  (z) c ;;\nesac\n"),
        ("a.sh", "[[ $a == *@(b|c)* ]] || return 1\n"),
        ("a.html", "<p>a<div>b</div></p><input></input><dl><dt>a<dd>b</dl><![if x]>"),
        ("a.html", '<script type="text/template"><a>(</script>'),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><?p <b> ?><a b="(">&b;</a>'),
        ("a.sql", "select ')' -- (\nfrom t;\n"),
        ("a.el", '(setq a \'(b "(")) ; )\n'),
        ("a.pl", "use strict;\nmy $a = '(';\n"),
        ("a.scss", "a {\n  b: c; // it's `d`\n}\n"),
        ("a.py", ""),
    ],
)
def test_valid_code_raises_no_alarm(file, source):
    assert faults(file, source) == []


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        ("a.js", "function f() {\n  if (a) {\n    b();\n}\n", [("{", 2)]),
        ("a.js", "function f() {\n  if (a)\n    b();\n  }\n}\n", [("}", 4)]),
        ("a.js", "function f() {\n  if (a &&\n      b) {\n  }\n  g(() => {\n}\n", [("(", 5), ("{", 5)]),
        ("a.js", "x = (1];\n", [("(", 1), ("]", 1)]),
        ("a.js", 'function f() {\n  return "}";\n', [("{", 1)]),
        ("a.c", "#if A\nint f(void);\n#else\nint f(int a;\n#endif\n", [("(", 4)]),
        ("a.rs", "#[derive(Debug)\nstruct A;\n", [("[", 1)]),
        ("a.kt", "class A val b: Int)\n\nfun f() {}\n", [(")", 1)]),
        ("a.sh", "f() {\n  a\n}\n}\n", [("}", 4)]),
        ("a.py", 'a = "x\nb = "y"\n', [('"', 1)]),
        ("a.py", 'a = 1\nb = """x\ny\n', [('"""', 2)]),
        ("a.js", "a = 'x;\nb = 'y';\n", [("'", 1)]),
        ("a.js", "a = 1;\nb = `x;\n", [("`", 2)]),
        ("a.rs", 'fn f() {\n  g("x);\n  g("y");\n}\n', [('"', 2)]),
        ("a.sh", 'a="x\nb="y"\n', [('"', 1)]),
        ("a.c", 'char *a = "x;\nchar *b = "y";\n', [('"', 1)]),
        ("a.jsx", "x = <a>\n</b>;\n", [("<a>", 1), ("</b>", 2)]),
        ("a.jsx", "x = (\n  <a />\n  </b>\n);\n", [("</b>", 3)]),
        ("a.html", "<div>\n  <div>\n    a\n</div>\n", [("<div>", 2)]),
        ("a.html", "<div>\n</span>\n</div>\n", [("</span>", 2)]),
        ("a.html", "<b></b>\n<!-- a\n<b></b>\n", [("<!--", 2)]),
        ("a.html", "<div\n<br>\n</div>\n", [("<", 1)]),
        ("a.html", '<br a="x>\n<br b="y">\n', [('"', 1)]),
        ("a.html", "<p>\n<script>\nf(;\n</script>\n<style>\na {\n</style>", [("(", 3), ("{", 6)]),
        ("a.vue", '<style lang="scss">\n// {\na { b {}\n</style>\n', [("{", 3)]),
        ("a.svelte", "{#if a}\n<b></b>\n", [("{#if}", 1)]),
        ("a.xml", "<a>\n<p>\n</a>\n", [("<p>", 2)]),
        ("a.md", "# A\n```\ncode\n", [("```", 2)]),
        ("a.scala", 'object A {\n  f("(", [1)\n}\n', [("[", 2)]),
        ("a.toml", 'a = 1\nb = "x\n', [('"', 2)]),
        ("a.sh", "f() {\n  echo 'x\n}\n", [("'", 2)]),
        ("a.go", "package a\nvar a = `x\n", [("`", 2)]),
        ("a.txt", "it's (open\n", [("(", 1)]),
    ],
)
def test_the_opener_or_closer_at_fault_is_named(file, source, expected):
    assert faults(file, source) == expected


def test_a_fault_has_its_column_in_characters_and_the_missing_partner():
    assert syntax("a.py", "é = '中' + (1\n").balance(False).unbalanced == [Unbalanced("(", 1, 11, ")")]
    assert syntax("a.html", "中</b>").balance(False).unbalanced == [Unbalanced("</b>", 1, 2, "<b>")]
    assert syntax("a.py", "é = f'x\n").balance(False).quote_warnings == [QuoteWarning("'", 1, 6)]


def test_matched_pairs_are_listed_only_when_asked_for():
    code = syntax("a.js", "if (a) {\n  b['('];\n}\n")
    assert code.balance(False).matched is None
    assert code.balance(True).matched == [
        Matched("()", 1, 1, 1),
        Matched("{}", 1, 3, 1),
        Matched("[]", 2, 2, 2),
    ]


@pytest.mark.parametrize(
    ("file", "checked"), [("a.py", True), ("a.scala", True), ("a.txt", False), ("a.unknown", False)]
)
def test_balance_says_whether_it_knows_the_syntax(file, checked):
    assert syntax(file, "f(1)\n").balance().checked is checked
