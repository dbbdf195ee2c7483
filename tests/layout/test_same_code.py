"""What counts as layout, and what as a change."""

import ast
from itertools import product

import pytest

from betools.structure.layout import relaid

LAID_OUT = [
    ("a.py", "x = g( 'a',1 )", 'x = g(\n    "a",\n    1,\n)'),
    ("a.py", "x = a + \\\n  b", "x = (\n    a\n    + b\n)"),
    ("a.py", "x = 'it\\'s'", 'x = "it\'s"'),
    ("a.py", "x = '''a\n b'''", 'x = """a\n b"""'),
    ("a.py", "x = '' '''''' 'a'", 'x = "" """""" "a"'),
    ("a.py", "x = f'{a+b!r:>3} {c[\"k\"]}'", "x = f\"{a + b!r:>3} {c['k']}\""),
    ("a.py", "for (a, b) in (c): del (a, b);", "for a, b in c:\n    del a, b"),
    ("a.py", "x = 1,", "x = (1,)"),
    ("a.py", "x = a[1, 2]", "x = a[\n    1,\n    2,\n]"),
    ("a.py", "from a import b, c", "from a import (\n    b,\n    c,\n)"),
    ("a.py", "with a as b, c as d: pass", "with (\n    a as b,\n    c as d,\n):\n    pass"),
    ("a.py", "class A(): pass", "class A:\n    pass"),
    ("a.py", "x=1 # 说明  ", "x = 1  # 说明"),
    ("a.py", "def f(a) -> A | None: pass", "def f(\n    a,\n) -> (\n    A | None\n):\n    pass"),
    ("a.js", "f(x=>x, {'a':'b'}, new A) // c", 'f(\n  (x) => x,\n  { a: "b" },\n  new A(),\n); // c'),
    ("a.js", "x = a && b || `${c+1}`", "x = (a && b) || `${c + 1}`;"),
    ("a.jsx", "x = <a b='c'>one two {d}</a>", 'x = (\n  <a b="c">\n    one\n    two {d}\n  </a>\n);'),
    ("a.ts", "type T = 'a' | 'b' | 'c'", 'type T =\n  | "a"\n  | "b"\n  | "c";'),
    ("a.ts", "interface I { a: 1, b(): void }", "interface I {\n  a: 1;\n  b(): void;\n}"),
    ("a.go", "func f() (int) { if (a) { g(1);h() } }", "func f() int {\n\tif a {\n\t\tg(1)\n\t\th()\n\t}\n}"),
    ("a.rs", "fn f<T>() where T: A { return }", "fn f<T>()\nwhere\n    T: A,\n{\n    return;\n}"),
    ("a.rs", "fn f() { m!(g(a), (b, c)) }", "fn f() {\n    m!(\n        g(a,),\n        (b, c,),\n    )\n}"),
    ("a.c", "int f(){int a[]={1};return (a);}", "int f() {\n  int a[] = {1,};\n  return a;\n}"),
    ("a.cpp", "int f(){return a<b;}", "int f() {\n  return a < b;\n}"),
    ("a.java", "class A{int a=(1);}", "class A {\n  int a = 1;\n}"),
    ("a.cs", "class A{int a=1;}", "class A\n{\n    int a = 1;\n}"),
    ("a.php", "<?php f([1,'a']);", "<?php\nf([\n    1,\n    'a',\n]);"),
    ("a.rb", "x=[1,2];y=3", "x = [\n  1,\n  2,\n]\ny = 3"),
    ("a.kt", "val x=f(1,2);", "val x = f(\n    1,\n    2,\n)"),
    ("a.swift", "let x = [1,2];", "let x = [\n    1,\n    2,\n]"),
    ("a.lua", "x={'a'};", 'x = {\n\t"a",\n}'),
    ("a.sh", "if a;then b  c;fi", "if a; then\n\tb c\nfi"),
    ("a.css", "a>b{content:'c'}", 'a > b {\n  content: "c";\n}'),
    ("a.json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}'),
    ("a.yaml", "a:   {b: 'c'}\nd:\n  -  e", 'a: { b: "c" }\nd:\n  - e'),
    ("a.toml", "a=['b',1]", 'a = [\n  "b",\n  1,\n]'),
]
CHANGED = [
    ("a.py", "x = g('a', 1)", 'x = g("a", 2)'),
    ("a.py", "x = 0XFF", "x = 0xFF"),
    ("a.py", "x = 'a b'", "x = 'a  b'"),
    ("a.py", "x = ' '", "x = ''"),
    ("a.py", "x = 'a'", "x = b'a'"),
    ("a.py", "x = 'a' 'b'", "x = 'ab'"),
    ("a.py", "x = r'\\''", 'x = r"\'"'),
    ("a.py", "x = '\\\\' '\"'", "x = '\\\\\"'"),
    ("a.py", "x = f'{a=}'", "x = f'{a = }'"),
    ("a.py", "x = f'{a:3}'", "x = f'{a: 3}'"),
    ("a.py", "x = {'a': 1}", "x = {a: 1}"),
    ("a.py", "x = 1  # a", "x = 1  # b"),
    ("a.py", "x = 1  #a", "x = 1  # a"),
    ("a.py", "x = 1", "x = 1  # a"),
    ("a.py", "x = (1,)", "x = (1)"),
    ("a.py", "x = 1,", "x = 1"),
    ("a.py", "x, = a", "x = a"),
    ("a.py", "x = a[1,]", "x = a[1]"),
    ("a.py", "x: A[b,]", "x: A[b]"),
    ("a.py", "f((a, b))", "f(a, b)"),
    ("a.py", "f(())", "f()"),
    ("a.py", "assert (a, b)", "assert a, b"),
    ("a.py", "with ((a, b)): pass", "with (a, b): pass"),
    ("a.py", "match a:\n case (b,): pass", "match a:\n case (b): pass"),
    ("a.py", "match a:\n case b,: pass", "match a:\n case b: pass"),
    ("a.py", "if a:\n    b\n    c", "if a:\n    b\nc"),
    ("a.py", "if a:\n  b", "if a:\n    b"),
    ("a.py", "x = f(1", "x = f(1)"),
    ("a.js", "x = [1,,]", "x = [1,]"),
    ("a.js", "x = [,]", "x = []"),
    ("a.js", "x = (a?.b).c", "x = a?.b.c"),
    ("a.js", "x = (a?.b.c)()", "x = a?.b.c()"),
    ("a.js", "x = new (a())", "x = new a()"),
    ("a.js", "x = (new A).b", "x = new A.b"),
    ("a.js", "f((a, b))", "f(a, b)"),
    ("a.js", "x = () => ({})", "x = () => {}"),
    ("a.js", "('use strict')", "'use strict'"),
    ("a.js", "a;\n[b].c()", "a\n[b].c()"),
    ("a.js", "function f() { return a }", "function f() { return\n a }"),
    ("a.js", "if (a); b", "if (a) b"),
    ("a.js", "for (a;;) {}", "for (;a;) {}"),
    ("a.js", "x = 'a'", "x = `a`"),
    ("a.js", "x = `a b`", "x = `a\nb`"),
    ("a.js", "x = /a b/", "x = /a  b/"),
    ("a.js", "x = {'1_0': a}", "x = {1_0: a}"),
    ("a.jsx", "x = <a><b/> <c/></a>", "x = <a><b/>\n<c/></a>"),
    ("a.jsx", "x = <a>b {c}</a>", "x = <a>b\n{c}</a>"),
    ("a.jsx", "x = <a>b c</a>", "x = <a>bc</a>"),
    ("a.ts", "type T = (A | B)[]", "type T = A | B[]"),
    ("a.go", "var x = 'a'", 'var x = "a"'),
    ("a.go", 'var x = "a"', "var x = `a`"),
    ("a.rs", "fn f() { a; }", "fn f() { a }"),
    ("a.rs", "fn f() { (a,) }", "fn f() { (a) }"),
    ("a.rs", "fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
    ("a.rs", "fn f() { (a.b)() }", "fn f() { a.b() }"),
    ("a.rs", "fn f((a,): (u8,)) {}", "fn f((a,): (u8)) {}"),
    ("a.rs", "/* a */ fn f() {}", "/* b */ fn f() {}"),
    ("a.c", "int x = 'a';", 'int x = "a";'),
    ("a.c", "#define F(a) a", "#define F (a) a"),
    ("a.cs", "class A { int[,] a; }", "class A { int[] a; }"),
    ("a.rb", "x = 'a'", 'x = "a"'),
    ("a.rb", "x = %w[a b]", "x = %w[ab]"),
    ("a.rb", "x = <<A\n b\nA", "x = <<A\n  b\nA"),
    ("a.rb", "f -1", "f - 1"),
    ("a.php", "<?php f('a');", '<?php f("a");'),
    ("a.lua", "x = [[a b]]", "x = [[a  b]]"),
    ("a.lua", "return (f())", "return f()"),
    ("a.sh", "echo 'a'", 'echo "a"'),
    ("a.sh", "a=b", "a= b"),
    ("a.sh", "echo a; b", "echo a b"),
    ("a.sh", "echo 2>a", "echo 2 >a"),
    ("a.sh", "cat <<A\n b\nA", "cat <<A\n  b\nA"),
    ("a.css", "a .b {}", "a.b {}"),
    ("a.css", "a :hover {}", "a:hover {}"),
    ("a.css", "a [b] {}", "a[b] {}"),
    ("a.css", "a { b: 1px }", "a { b: 1 px }"),
    ("a.ts", "x = (a + b)!", "x = a + b!"),
    ("a.ts", "x = (a || b) as C", "x = a || b as C"),
    ("a.ts", "x = a < (b < c)", "x = a < b < c"),
    ("a.ts", "x = a || (b = c)", "x = a || b = c"),
    ("a.ts", "type T = readonly (A[] | B[])", "type T = readonly A[] | B[]"),
    ("a.ts", "x = (a + b)<T>(c)", "x = a + b<T>(c)"),
    ("a.ts", "type T = [(A | B)?]", "type T = [A | B?]"),
    ("a.py", "x = [(a := b) if c else d]", "x = [a := b if c else d]"),
    ("a.go", "var x = (<-chan a)(b)", "var x = <-chan a(b)"),
    ("a.rs", "fn f() { (a..)[i] }", "fn f() { a..[i] }"),
    ("a.yaml", "a: '1'", "a: 1"),
    ("a.yaml", "a: 'b\\n'", 'a: "b\\n"'),
    ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("a.yaml", "a: |\n  b\n  c", "a: |\n  b\n   c"),
    ("a.yaml", "a: b c", "a: b  c"),
    ("a.toml", "a = 'b\\n'", 'a = "b\\n"'),
    ("a.txt", "a b", "a  b"),
    ("a.md", "a b", "a  b"),
]


def place_of_all(name, old, new):
    return relaid(name, f"{old}\n".encode(), f"{new}\n".encode(), [(1, old.count("\n") + 1)])[0]


@pytest.mark.parametrize(("name", "one", "other"), LAID_OUT)
def test_layout_is_followed_both_ways(name, one, other):
    assert place_of_all(name, one, other) == (1, other.count("\n") + 1)
    assert place_of_all(name, other, one) == (1, one.count("\n") + 1)


@pytest.mark.parametrize(("name", "one", "other"), CHANGED)
def test_a_change_is_refused_both_ways(name, one, other):
    assert place_of_all(name, one, other) is None
    assert place_of_all(name, other, one) is None


def test_parentheses_are_optional_only_where_python_says_so():
    binary = ["or", "and", "<", "not in", "is", "|", "^", "&", "<<", "+", "-", "*", "@", "**", "if c else"]
    unary = ["not", "-", "~", "await", "lambda:", "*"]
    forms = [
        *(f"(a {one} b) {other} d" for one, other in product(binary, binary)),
        *(f"a {one} (b {other} d)" for one, other in product(binary, binary)),
        *(f"({one} a) {other} b" for one, other in product(unary, [*binary, "."])),
        *(f"{one} (a {other} b)" for one, other in product(unary, [*binary, "."])),
    ]
    landed = []
    for form in forms:
        old, new = f"x = [{form}]", f"x = [{form.replace('(', '').replace(')', '')}]"
        try:
            is_same = ast.dump(ast.parse(old)) == ast.dump(ast.parse(new))
        except SyntaxError:
            continue
        if place_of_all("a.py", old, new):
            landed.append((form, is_same))
    # Python's tree keeps these two apart from the flat forms, which mean the same.
    assert [form for form, is_same in landed if not is_same] == ["(a or b) or d", "(a and b) and d"]
    assert len(landed) > len(forms) / 3
