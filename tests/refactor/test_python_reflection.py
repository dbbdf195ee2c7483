"""Code that may reach a name without spelling it is listed, though it cannot be followed."""

import pytest

import betools

FILES = {
    "shop/__init__.py": "",
    "shop/nodes.py": "class Call:\n    def on_open(self): pass\nTABLE = {}\n",
}


@pytest.mark.parametrize(
    ("file", "line", "address", "arguments", "is_left"),
    [
        ("shop/nodes.py", "getattr(x, f'on_{kind}')", "::Call.on_open", {"name": "a"}, True),
        ("shop/nodes.py", "getattr(x, f'do_{kind}')", "::Call.on_open", {"name": "a"}, False),
        ("m.py", "def visit_Call(self): pass", "::Call", {"name": "A"}, True),
        ("m.py", "def show_call(s): getattr(s, 'show_' + k)", "::Call", {"name": "A"}, True),
        ("m.py", "def test_call(self): pass", "::Call", {"name": "A"}, False),
        ("m.py", "import shop.nodes as n; vars(n)", "::Call", {"name": "A"}, True),
        ("m.py", "from shop import nodes; getattr(nodes, k)", "::Call", {"to": "b.py"}, True),
        ("m.py", "from shop import nodes; getattr(nodes, 'TABLE')", "::Call", {"to": "b.py"}, False),
        ("shop/nodes.py", "globals()[kind]()", "::Call", {"name": "A"}, True),
        ("m.py", "import_module(f'shop.{name}')", "", {"to": "shop/a.py"}, True),
        ("shop/__init__.py", "iter_modules(__path__)", "", {"to": "shop/a.py"}, True),
    ],
)
def test_a_line_that_builds_the_name_is_left(w, file, line, address, arguments, is_left):
    w.put(FILES | {file: FILES.get(file, "") + line + "\n"})
    left = betools.refactor(f"shop/nodes.py{address}", **arguments).left
    assert [each.text for each in left] == [line] * is_left


@pytest.mark.parametrize("taken", ["*", "Int16"])
def test_a_package_that_builds_the_name_for_all_is_left(w, taken):
    line = '__all__ = ["Int%d" % bits for bits in (16,)]'
    w.put({"p/__init__.py": f"from .core import {taken}\n{line}\n", "p/core.py": "class Int16: pass\n"})
    assert [each.text for each in betools.refactor("p/core.py::Int16", name="Short").left] == [line]


def test_what_fills_a_moved_table_is_left_once_its_users_skip_the_origin(w):
    w.put({"a.py": "TABLE = {}\nTABLE['a'] = 1\nn = len(TABLE)\n", "m.py": "from a import TABLE\n"})
    assert [each.text for each in betools.refactor("a.py::TABLE", to="b.py").left] == ["TABLE['a'] = 1"]


def test_a_wrapper_of_what_a_star_brought_is_left(w):
    w.put({"a.py": "def load(): pass\n", "m.py": "from a import *\nload = wrap(load)\n"})
    w.check("a.py::load", {"a.py": "def get(): pass\n"}, ["m.py:2"], name="get")
