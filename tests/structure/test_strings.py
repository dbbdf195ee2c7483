import pytest

from tests.structure.helpers import syntax

# In each, line 3 lies inside a string, and the first and last lines are clear of it.
SOURCES = {
    "a.py": 'a = "1"\nb = """\n  x\n"""\nc = 1\n',
    "a.js": "a();\nb = `\n  x ${1}\n`;\nc();\n",
    "a.go": "package a\nvar b = `\n  x\n`\nvar c = 1\n",
    "a.rs": 'fn f() {\n  g(r"\n  x\n");\n}\n',
    "A.java": 'class A {\n  String b = """\n  x\n  """;\n}\n',
    "a.cpp": 'int a;\nauto b = R"(\n  x\n)";\nint c;\n',
    "a.cs": 'class A {\n  string b = @"\n  x\n";\n}\n',
    "a.rb": "a = 1\nb = <<END\n  x\nEND\nc = 1\n",
    "a.php": "<?php\n$b = <<<END\n  x\nEND;\n$c = 1;\n",
    "a.kt": 'val a = 1\nval b = """\n  x\n"""\nval c = 1\n',
    "a.swift": 'let a = 1\nlet b = """\n  x\n"""\nlet c = 1\n',
    "a.lua": "a = 1\nb = [[\n  x\n]]\nc = 1\n",
    "a.sh": "a=1\ncat <<END\n  x\nEND\nc=1\n",
    "a.ps1": '$a = 1\n$b = @"\n  x\n"@\n$c = 1\n',
    "a.tf": "a = 1\nb = <<END\n  x\nEND\nc = 1\n",
    "a.vue": "<script>\nb = `\n  x\n`;\n</script>\n",
    "a.scala": 'val a = 1\nval b = """\n  x\n"""\nval c = 1\n',
    "a.ex": 'a = 1\nb = """\n  x\n"""\nc = 1\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("file", SOURCES)
def test_the_lines_that_start_inside_a_string_are_rigid(file, newline):
    ask = syntax(file, SOURCES[file].replace("\n", newline)).rigid_lines
    # Java and Swift strip the margin that all the lines share.
    whole = [] if file in ("A.java", "a.swift") else [3, 4]
    assert [ask(1, 2), ask(3, 3), ask(1, 5), ask(5, 5)] == [[], [3], whole, []]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.py", 'a = (\n  "x"\n  "y"\n)\n'),
        ("a.c", 'char *a =\n  "x"\n  "y"\n;\n'),
        ("a.txt", 'a "\nx\n"\nb\n'),
    ],
)
def test_strings_side_by_side_and_quotes_in_prose_do_not_count(file, source):
    assert syntax(file, source).rigid_lines(1, 4) == []
