import pytest

from betools.structure.results import ByteEdit, EditCheck, GaveUp, Problem
from betools.structure.syntax import Syntax
from tests.structure.helpers import problems, ranges, syntax

WORKFLOW = """\
name: CI
jobs:
  test:
    name: ${{ matrix.os }}
    steps:
      - uses: a/b@v1
      - name: Test
        run: |
          docker inspect -f '{{range .Ports}}{{.}}{{end}}'
          make

  # About lint.
  "lint:all": &lint
    on: [a, b]
"""
PROJECT = """\
version = 1

[tool.ruff]
lint.select = [
  "E",
]
"a.b" = {version = 2}

[[bin]]
name = "x"

[[bin]]
name = "y"

[bin.extra]
text = '''
a
'''
"""
CHART = """\
{{- if .Values.enabled }}
metadata:
  name: {{ include "chart.name" . }}
  labels:
    {{- include "chart.labels" . | nindent 4 }}
{{- if .Values.a }}
kind: A
{{- else }}
kind: B
{{- end }}
{{- end }}
"""


def written(file, source):
    data = source.encode()
    _, check = Syntax(file, b"").after_edit(data, [ByteEdit(0, 0, len(data))])
    assert check.depth == "full"
    return [(each.kind, each.symbol, each.line) for each in check.problems]


@pytest.mark.parametrize(
    ("file", "path", "expected"),
    [
        ("a.yml", "name", [(1, 1)]),
        ("a.yml", "test.name", [(4, 4)]),
        ("a.yml", "jobs.test", [(3, 10)]),
        ("a.yml", "jobs.test.steps[1]", [(7, 10)]),
        ("a.yml", "steps.1.run", [(8, 10)]),
        ("a.yml", "jobs.test.steps.run", [(8, 10)]),
        ("a.yml", "jobs.lint:all", [(13, 14)]),
        ("a.yml", ".test", []),
        ("a.toml", "version", [(1, 1)]),
        ("a.toml", "tool.ruff", [(3, 7)]),
        ("a.toml", "tool.ruff.lint.select", [(4, 6)]),
        ("a.toml", 'tool.ruff."a.b"', [(7, 7)]),
        ("a.toml", "bin", [(9, 10), (12, 13)]),
        ("a.toml", "bin[1].name", [(13, 13)]),
        ("a.toml", "bin[1].extra.text", [(16, 18)]),
    ],
)
def test_a_key_is_found_by_its_path(file, path, expected):
    found = syntax(file, WORKFLOW if file == "a.yml" else PROJECT).find_functions(path)
    assert [(each.start, each.end, each.crowded) for each in found] == [(*each, False) for each in expected]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        *[
            ("a.yml", f"a: {value}\nb: 1\n")
            for value in ("|\n  x\n  # y", ">- # c\n  x\n  y", '"x\n  y\n  z"', "x\n  y\n  z")
        ],
        *[("a.toml", f"a = {mark}\nx\ny{mark} # c\nb = 1\n") for mark in ('"""', "'''")],
    ],
)
def test_a_key_reaches_to_the_end_of_its_string(file, source):
    assert ranges(file, source) == {"a": (1, 3), "b": (4, 4)}


def test_a_key_that_shares_its_line_says_so():
    assert syntax("a.yml", WORKFLOW).find_functions("uses")[0].crowded
    assert syntax("a.toml", PROJECT).find_functions("a.b.version")[0].crowded


def test_each_document_has_its_own_keys():
    source = "kind: A\n---\nkind: B\n"
    assert [each.start for each in syntax("a.yml", source).find_functions("kind")] == [1, 3]
    assert written("a.yml", source) == []


@pytest.mark.parametrize(
    ("file", "source", "problem"),
    [
        ("a.yml", "a: 1\n  d: 3\n", ("syntax", "", 2)),
        ("a.yml", "b:\n  c:\n    k: 1\n   j: 2\n", ("syntax", "", 4)),
        ("a.yml", "a:\n\tb: 1\n", ("syntax", "", 2)),
        ("a.yml", "a: 1\nb: c: d\n", ("syntax", "", 2)),
        ("a.yml", "a: [1, 2\nb: 3\n", ("unclosed", "[", 1)),
        ("a.yml", 'a: "x\nb: 3\n', ("quote", '"', 1)),
        ("a.yml", "a: &x 1\nb: *y\n", ("syntax", "", 2)),
        ("a.yml", "a:\r\n  c: 1\r\n  'c': 2\r\n", ("duplicate", "c", 3)),
        ("a.yml", "- {b: 1, b: 2}", ("duplicate", "b", 1)),
        ("a.yml", '- name: "{{ item }}"\n   when: a\n', ("syntax", "", 2)),
        ("a.toml", "[t]\na = 1\na = [\n  2,\n]\n", ("duplicate", "a", 3)),
        ("a.toml", "[t]\r\n[u]\r\n[t]\r\n", ("duplicate", "t", 3)),
        ("a.toml", 'a = {b = "中", b = 2}', ("duplicate", "b", 1)),
        ("a.toml", "a = [1\nb = 2\n", ("unclosed", "[", 1)),
        ("a.toml", 'a = 1\nb = "x\n', ("quote", '"', 2)),
        ("a.toml", "a = 1\nb = yes\n", ("syntax", "", 2)),
    ],
)
def test_a_fault_is_reported_with_its_line(file, source, problem):
    assert written(file, source) == [problem]


@pytest.mark.parametrize(
    ("file", "source", "checked"),
    [
        ("a.yml", WORKFLOW, True),
        ("a.toml", PROJECT, True),
        ("a.yml", "a: !Ref x\nb: 5\" (disk\n1: a\n'1': b\n<<: {}\n<<: {}\n", True),
        ("a.yml", "a: {{ b }}-x\n{{ c }}: 1\n{{ d }}: @project.version@\ne: [${A}, <%= b %>]\n", True),
        ("a.yml", CHART, False),
        ("a.yml", "{% for a in b %}\n- {{ a }}\n{% endfor %}\n", False),
        ("a.yml", "<% if a %>\nb: 1\n<% else %>\nb: 2\n<% end %>\n", False),
        ("a.toml", '{% if a %}\nb = "{{ c }}"\n{% else %}\nb = 2\n{% endif %}\n', False),
    ],
)
def test_valid_files_and_templates_raise_no_alarm(file, source, checked):
    balance = syntax(file, source).balance()
    assert written(file, source) + balance.unbalanced + balance.quote_warnings + balance.errors == []
    assert balance.checked is checked


@pytest.mark.parametrize("warm", [False, True])
@pytest.mark.parametrize(
    ("file", "source", "old", "new", "expected"),
    [
        ("a.yml", WORKFLOW, "    steps:", "     steps:", [("syntax", "", 5)]),
        ("a.yml", WORKFLOW, "      - name: Test", "        uses: c", [("duplicate", "uses", 7)]),
        ("a.yml", "a:\n  x: 1\nb:\n  x: 2\n", "b:\n", "", [("duplicate", "x", 3)]),
        ("a.yml", "a: 1\na: 2\n", "a: 1\n", "b: 0\na: 1\n", []),
        ("a.yml", "a: 1\nb: c: d\n", "a: 1\n", "a: 1\ne: 2\n", []),
        ("a.yml", "a: b: c\nd: 1\ne: f: g\n", "a: b: c", "a: b", []),
        ("a.yml", "a: 1\nb: 2\nc: 3\nd: e: f\n", "a: 1", "a: 1: 2", [("syntax", "", 1)]),
        ("a.yml", "a: 1\n", "a: 1\n", "{{- if .b }}\na: 1\n{{- else }}\na: 2\n{{- end }}\n", []),
        ("a.yml", CHART, "kind: B\n", "kind: B\nextra: {{ .a }}\n", []),
        ("a.toml", PROJECT, '"y"\n', '"y"\nname = "z"\n', [("duplicate", "name", 14)]),
        ("a.toml", "a = 1\na = 2\n", "a = 1\n", "b = 0\na = 1\n", []),
        ("a.toml", "a = 1\na = 2\nb = 1\nb = 2\n", "a = 2\n", "", []),
        ("a.toml", "a = ?\nb = 1\nb = 2\n", "?", "1", []),
    ],
)
def test_only_what_the_edit_broke_is_reported(file, source, old, new, expected, warm):
    assert problems(file, source, old, new, warm=warm) == expected


def test_balance_reports_errors_that_are_no_matter_of_brackets():
    assert syntax("a.yml", "a: 1\n  b: 2\n").balance().errors == [Problem("syntax", "", 2)]
    assert syntax("a.toml", "a = 1\na = 2\n").balance().errors == [Problem("duplicate", "a", 2)]


def test_a_broken_section_is_one_range_and_the_others_keep_their_keys():
    source = "x: 1\nb:\n  c:\n    k: 1\n   j: 2\n  e: 1\n\n# About z.\nz:\n  y:\n  - q: 1\n"
    assert ranges("a.yml", source) == {"x": (1, 1), "b": (2, 6), "z": (9, 11), "z.y": (10, 11)}
    assert ranges("a.toml", "[a]\nb = [1,\nc = 2\n\n[d]\ne = [1]\n") == {
        "a": (1, 3),
        "d": (5, 6),
        "d.e": (6, 6),
    }


def test_a_template_has_keys_too():
    assert ranges("a.yml", CHART)["metadata"] == (2, 5)
    assert [(each.start, each.end) for each in syntax("a.yml", CHART).find_functions("labels")] == [(4, 5)]


def test_a_block_scalar_may_be_shifted_only_as_a_whole():
    ask = syntax("a.yml", WORKFLOW).rigid_lines
    assert [ask(3, 10), ask(8, 10), ask(1, 7), ask(9, 10), ask(8, 9)] == [[], [], [], [9, 10], [9]]
    assert syntax("a.toml", PROJECT).rigid_lines(17, 17) == [17]


def test_yaml_with_more_lines_than_its_grammar_counts_is_not_called_broken():
    data = b"- a\n" * 32_768
    after, check = Syntax("a.yml", b"").after_edit(data, [ByteEdit(0, 0, len(data))])
    assert check == EditCheck([], "skipped")
    with pytest.raises(GaveUp):
        after.outline()
    assert written("a.yml", "- a\n" * 32_767) == []
