import pytest

from betools.structure.results import NamedLines, Symbol
from tests.structure.helpers import ranges, syntax

TWO_CLASSES = """\
def run(): pass
class A:
    def run(self): pass
    def stop(self): pass
class B:
    def stop(self): pass
"""


@pytest.mark.parametrize(
    ("file", "source", "name"),
    [
        ("a.js", "exports.f = function () {\n};", "exports.f"),
        ("a.js", "A.prototype.f = function () {\n};", "A.f"),
        ("a.js", "x({ f: async () => {\n} });", "f"),
        ("a.js", "x(function f() {\n});", "f"),
        ("a.js", "export default () => {\n};", "default"),
        ("a.ts", "const f: F = (() => {\n}) as F;", "f"),
        ("a.go", "var f = func() {\n}\n", "f"),
        ("a.rs", "impl<T> fmt::Debug for &'a mut B<T> { fn f() {\n} }", "B.f"),
        ("a.cpp", "auto f = [](int a) {\n};", "f"),
        ("a.cpp", "bool A::operator==(A a) const {\n}", "A.operator=="),
        ("a.cpp", "A::~A() {\n}", "A.~A"),
        ("a.c", "int (*f(int a))(int) {\n}", "f"),
        ("a.java", "class A { Runnable f = () -> {\n}; }", "A.f"),
        ("a.cs", "class A { public static A operator +(A a, A b) {\n} }", "A.operator +"),
        ("a.rb", "private def f?\nend", "f?"),
        ("a.rb", "f = ->(x) {\n}", "f"),
        ("a.php", "<?php $f = function () {\n};", "$f"),
        ("a.kt", "private val f = { x: Int ->\n}\n", "f"),
        ("a.swift", "var f: Int {\n1 }", "f"),
        ("a.lua", "t = { f = function()\nend }", "f"),
        ("a.sh", "function git::log-all {\n:; }", "git::log-all"),
        ("a.py", "def 面积(é):\n    pass", "面积"),
    ],
)
def test_every_way_to_name_a_function_counts(file, source, name):
    found = syntax(file, source).function_at(2)
    assert (found.name, found.start, found.end) == (name, 1, 2)
    assert [each.name for each in syntax(file, source).find_functions(name)] == [name]


def test_a_function_in_a_class_is_a_method():
    assert [each.kind for each in syntax("a.py", TWO_CLASSES).outline()[:3]] == [
        "function",
        "class",
        "method",
    ]


def test_outside_any_function_the_class_is_given_but_not_as_a_function():
    code = syntax("A.java", "class A {\n  int a;\n  void f() {}\n}\n")
    assert code.enclosing(2) == Symbol("A", "class", 1, 4)
    assert code.function_at(2) is None


def test_outside_any_class_the_block_is_given():
    assert syntax("a.js", "x();\nit('a', () => {\n  y({});\n});\n").enclosing(3) == Symbol(
        "it('a', () =>", "block", 2, 4
    )


@pytest.mark.parametrize("line", [0, 1, 3, 4, 99])
def test_a_line_in_nothing_or_outside_the_file_gives_nothing(line):
    assert syntax("a.py", "x = 1\ndef f(): pass\n\n").enclosing(line) is None


def test_a_language_without_a_grammar_gets_its_braces_from_pygments():
    source = 'object A {\n  def f(): Unit =\n  {\n    g("}") // }\n  }\n}\n'
    assert syntax("A.scala", source).enclosing(4) == Symbol("def f(): Unit =", "block", 2, 5)


def test_only_lf_ends_a_line():
    assert ranges("a.py", "x = '\u2028\x0c'\ndef f():\n    pass\n") == {"f": (2, 3)}


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("stop", ["A.stop", "B.stop"]),
        ("B.stop", ["B.stop"]),
        ("B::stop", ["B.stop"]),
        ("B#stop", ["B.stop"]),
        ("run", ["run", "A.run"]),
        (".run", ["run"]),
        ("A", ["A"]),
        ("top", []),
    ],
)
def test_a_function_is_found_by_its_whole_name_or_the_end_of_it(name, found):
    assert [each.name for each in syntax("a.py", TWO_CLASSES).find_functions(name)] == found


@pytest.mark.parametrize(
    ("file", "source", "crowded"),
    [
        ("a.js", "x(); function f() {}\n", True),
        ("a.js", "function f() {} x();\n", True),
        ("a.js", "function f() {} /* a */ x();\n", True),
        ("a.js", "function f() {}; // done\r\n", False),
        ("a.js", "const a = 1, f = () => {};\n", True),
        ("a.html", "<script>function f() {}</script>\n", True),
    ],
)
def test_a_function_that_shares_a_line_with_other_code_is_crowded(file, source, crowded):
    assert syntax(file, source).find_functions("f") == [NamedLines("f", 1, 1, crowded)]


@pytest.mark.parametrize(
    ("file", "source", "expected"),
    [
        ("a.py", "def f():\n    x = g(1,\n    return x\n\ndef h():\n    pass\n", {"f": (1, 3), "h": (5, 6)}),
        ("a.py", "def f(:\n    pass\n\ndef h():\n    pass\n", {"f": (1, 2), "h": (4, 5)}),
        ("a.py", "def f()\n    x = 1\n\ndef h():\n    pass\n", {"f": (1, 2), "h": (4, 5)}),
        ("a.py", "def f():\n    x = = 1\n\ndef h():\n    pass\n", {"f": (1, 2), "h": (4, 5)}),
        (
            "a.js",
            "function f() {\n  if (a) {\n    b();\n}\n\nfunction h() {\n}\n",
            {"f": (1, 4), "h": (6, 7)},
        ),
        ("a.js", "function f() {\n  b();\n\nfunction h() {\n}\n", {"f": (1, 2), "h": (4, 5)}),
        ("a.js", "function f() {\n  const = ;\n}\nfunction h() {\n}\n", {"f": (1, 3), "h": (4, 5)}),
        ("a.go", 'package a\nfunc f() {\n\tg("a)\n}\nfunc h() {\n\tg("b")\n}\n', {"f": (2, 4), "h": (5, 7)}),
        ("a.c", "int f() {\n  a();\n  }\n  b();\n}\nint h() {\n}\n", {"f": (1, 5), "h": (6, 7)}),
        ("a.rb", "def f\n  if a\n    b\nend\n\ndef h\n  c\nend\n", {"f": (1, 4), "h": (6, 8)}),
        (
            "a.lua",
            "function f()\n  if a then\n    b()\nend\n\nfunction h()\nend\n",
            {"f": (1, 4), "h": (6, 7)},
        ),
    ],
)
def test_functions_are_found_in_and_after_a_syntax_error(file, source, expected):
    assert ranges(file, source) == expected
    for name, (_, end) in expected.items():
        assert syntax(file, source).function_at(end).name == name


def test_a_function_whose_branches_each_open_a_brace_has_its_whole_range():
    source = (
        "int f(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    g();\n  }\n}\nint h(void) {\n}\n"
    )
    assert ranges("a.c", source) == {"f": (1, 9), "h": (10, 11)}


@pytest.mark.parametrize(
    "start",
    [
        "const Card = React.memo((props) => {",
        "export const Card = memo(function Inner(props) {",
        "const Card = React.forwardRef<HTMLElement, Props>((props, ref) => {",
        "export default forwardRef(function Card(props, ref) {",
        "const Card = memo(/* why */ (props) => {",
    ],
)
def test_a_wrapped_react_component_is_a_function(start):
    source = start + "\n  return <b />;\n});\nconst total = useMemo(() => 1);\nconst Alias = memo(Card);\n"
    assert syntax("a.tsx", source).outline() == [Symbol("Card", "function", 1, 3)]


def test_react_wrappers_nest():
    source = "const Card = memo(\n  forwardRef((props, ref) => <b />),\n  areEqual,\n);\n"
    assert syntax("a.jsx", source).find_functions("Card") == [NamedLines("Card", 1, 4, False)]


def test_a_binding_with_neither_name_nor_value_is_passed_over():
    assert ranges("a.rs", "fn f() {\n    let _;\n    let _ = 1;\n}\n") == {"f": (1, 4)}
