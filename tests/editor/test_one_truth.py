"""The check after an edit and `balance` agree, and neither objects to valid files."""

import pytest

import betools


def verdicts(fs, file, source):
    """What the check says when the file is written, and what `balance` then lists."""
    (written,) = betools.write(file, source, fs=fs).results
    balance = betools.balance(file, fs=fs)
    assert balance.balanced == (not balance.errors) == (not written.balance)
    return [(each.kind, each.line) for each in balance.errors]


@pytest.mark.parametrize(
    ("file", "source", "kind", "line"),
    [
        ("a.py", "def f()\n    return 1\n", "syntax", 1),
        ("a.py", "def f():\n    a\n      b\n", "syntax", 3),
        ("a.py", "f(\n", "unclosed", 1),
        ("a.ts", "export type * from 'a';\nlet b = ;\n", "syntax", 2),
        ("a.go", "package a\nfunc f() { x := }\n", "syntax", 2),
        ("a.java", "class A {\n  int x = 1\n}\n", "syntax", 2),
        ("a.c", "int f() {\n  return 1\n}\n", "syntax", 2),
        ("a.vue", "<script>\nlet a = ;\n</script>\n", "syntax", 2),
        ("a.yml", "a: 1\na: 2\n", "duplicate", 2),
        ("package.json", '{\n  // No.\n  "a": 1\n}\n', "comment", 2),
        ("data/a.json", '{"a": {\n"b": 1,\n"b": 2}}\n', "duplicate", 3),
        ("a.json", '{"a": 1,}\n', "syntax", 1),
        ("tsconfig.json", '{"a": 1, "b": ,}\n', "syntax", 1),
    ],
)
def test_both_report_a_fault(fs, file, source, kind, line):
    assert verdicts(fs, file, source) == [(kind, line)]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("tsconfig.build.json", '{\n  // Why.\n  "a": ["//,]", 1,], /* b */\n}\n'),
        (".vscode/mcp.json", '{\n  // Why.\n  "a": 1, "a": 2\n}\n'),
        ("a.jsonc", "// Why.\n{}\n"),
        ("package.json", '{"//": "one", "//": "two", "url": "a://b", "n": 1e+5}\n'),
        ("a.jsonl", '{"a": 1}\n{"a": 2}\n'),
        ("a.py", "from __future__ import *\n"),
        ("a.ts", "const u = using.bind(null, false);\n"),
        ("a.ts", "export type * from 'a'\ninterface F {\n  <T>(a: T): T\n  <U>(b: U): U\n}\n"),
        ("a.d.ts", "export default function (): void;\n"),
        ("a.js", "const interface = f();\ninterface.on('a');\n"),
        ("a.css", "a { background: url(../a.gif); --b: ; top: 0 ! important }\n"),
        ("a.css", "@import 'a';\n@source './a';\n.a { &-b { top: 0 } }\n"),
        ("a.cc", "void f() {\n  A** a = new A*[n];\n}\n"),
        ("a.bash", 'A="${B?}/c"\nD=${E:$f:$g}\n'),
        ("a.swift", "func f() -> R { return .success(()) }\n"),
        ("a.kt", "fun f() { G().apply { open(a) } }\n"),
        ("a.sh", "if test '' = \"$a\"\nthen\n\texit\nfi\n"),
        ("a.c", "#include <a.h>\nint f(int a UNUSED) {\n  each(a, b) {\n    va_arg(a, int *);\n  }\n}\n"),
    ],
)
def test_neither_objects_to_a_valid_file(fs, file, source):
    assert verdicts(fs, file, source) == []


@pytest.mark.parametrize("new", ["int a = 1", "int a = ;"])
def test_both_report_a_broken_statement_among_macros(fs, new):
    betools.write("a.c", "#include <a.h>\n\nint f(void)\n{\n  int a = 1;\n  return a;\n}\n", fs=fs)
    assert betools.replace("a.c:5", f"  {new}", fs=fs).balance == "line 5: syntax error"
    assert [each.line for each in betools.balance("a.c", fs=fs).errors] == [5]


def test_an_edit_of_strict_json_reports_what_it_adds(fs):
    betools.write("package.json", '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}\n', fs=fs)
    assert betools.replace("package.json:4", '  "a": 3', fs=fs).balance == "line 4: the key a appears twice"
    assert betools.replace("package.json:3", '  "b": 5,', fs=fs).balance == ""
    assert "no comments" in betools.insert("package.json:1", "  /* Why. */", fs=fs).balance


def test_a_key_is_found_beside_a_trailing_comma(fs):
    betools.write("tsconfig.json", '{\n"options": {\n"strict": true,\n},\n}\n', fs=fs)
    assert betools.read("tsconfig.json::options.strict", fs=fs).start == 3


CONFLICT = "<<<<<<< HEAD\nebb\n=======\nflow\n>>>>>>> topic\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("file", "source", "lines"),
    [
        ("a.md", CONFLICT, [1, 3, 5]),
        ("a.txt", "flow\n>>>>>>> topic", [2]),
        ("a.md", "ebb\n=======\nflow\n>>>>>>> topic\n", [2, 4]),
        ("a.md", "<<<<<<< HEAD\na\n||||||| base\nb\n=======\n\nTitle\n=======\n", [1, 3, 5]),
        ("a.md", "```\nflow\n>>>>>>> topic\n```\n", [3]),
        ("a.md", "```\na\n```\n" + CONFLICT + "```\nb\n```\n", [4, 6, 8]),
        (".gitignore", "node_modules\n=======\ndist\n", [2]),
        ("a.py", f'"""\n{CONFLICT}"""\n', [2, 4, 6]),
        ("a.md", "Installing\n=======\n", []),
        ("a.md", f"Like this:\n\n```diff\n{CONFLICT}```\n", []),
        ("a.adoc", f"Title\n-----\n\n----\nText\n{CONFLICT}----\n", []),
        ("a.rst", "Title\n<<<<<<<\n\n  >>>>>>> topic\n<<<<<<< and >>>>>>> mark it.\n", []),
        ("a.py", '"""\nReturns\n=======\n\n=======\nTitle\n=======\n"""\n', []),
        ("a.txt", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n", []),
    ],
)
def test_both_report_conflict_markers(fs, file, source, lines, newline):
    fs[file] = ("x = 1\n" + source).replace("\n", newline)
    said = betools.delete(f"{file}:1", fs=fs).balance
    assert [int(part.split()[1][:-1]) for part in said.split("; ") if "conflict marker" in part] == lines
    assert [each.line for each in betools.balance(file, fs=fs).errors if each.kind == "conflict"] == lines
