import itertools
import subprocess
import sys

import pytest

import betools
from betools import Edit
from betools.refactoring import broken_imports, deadline

FILES = {
    "shop/__init__.py": "from .text import cut\n",
    "shop/text.py": "import os\nWIDTH = 4\ndef cut():\n    pass\ndef spare():\n    pass\n",
    "a.py": "from shop import cut\ncut()\n",
    "b.py": "import shop.text\nshop.text.WIDTH\n",
    "c.py": "from shop.text import *\ncut()\n",
    "d.py": "from shop import text\ndef cut(): pass\n",
}
USUAL_SECONDS = broken_imports.SECONDS
IMPORTERS = "shop/__init__.py:1, b.py:1, c.py:1, d.py:1"


@pytest.fixture(autouse=True)
def time_enough(monkeypatch):
    monkeypatch.setattr(broken_imports, "SECONDS", 60)


def warned(result):
    return [each.partition(". To")[0] for each in result.warnings if "import" in each]


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    ("edit", "name", "lines"),
    [
        (Edit("delete", "shop/text.py::cut"), "cut", "shop/__init__.py:1, a.py:1, c.py:2"),
        (Edit("replace", "shop/text.py:2", "SIZE = 4"), "WIDTH", "b.py:2"),
        (Edit("write", "shop/__init__.py", "\n"), "cut", "a.py:1"),
        (Edit("remove", "shop/text.py"), "shop/text.py", IMPORTERS),
        (Edit("rename", "shop/text.py", to="shop/words.py"), "shop/text.py", IMPORTERS),
        (Edit("remove", "shop"), "shop", "a.py:1, b.py:1, c.py:1, d.py:1"),
        (Edit("rename", "shop", to="store"), "shop", "a.py:1, b.py:1, c.py:1, d.py:1"),
    ],
)
def test_the_lines_that_import_what_is_gone_are_named(w, edit, name, lines, preview):
    w.put(FILES)
    expected = f"{name} is gone, but these lines still import it: {lines}"
    assert warned(betools.batch([edit], preview=preview)) == [expected]


@pytest.mark.parametrize("preview", [False, True])
@pytest.mark.parametrize(
    "edits",
    [
        [Edit("delete", "shop/text.py::spare")],
        [Edit("replace", "shop/text.py::cut", "from os import getcwd as cut")],
        [Edit("replace", "shop/text.py:2", "SIZE = 4"), Edit("replace", "b.py:2", "shop.text.SIZE")],
        [Edit("rename", "shop/text.py", to="shop/text/__init__.py")],
        [Edit("remove", "a.py")],
    ],
)
def test_an_edit_that_breaks_no_import_gets_no_warning(w, edits, preview):
    w.put(FILES)
    assert warned(betools.batch(edits, preview=preview)) == []


def test_a_search_that_runs_out_of_time_says_so(w, monkeypatch):
    w.put(FILES)
    monkeypatch.setattr(broken_imports, "SECONDS", -1)
    assert "no time" in warned(betools.delete("shop/text.py::cut"))[0]


def test_a_small_project_is_searched_whole_however_slow_the_machine(w, monkeypatch):
    w.put(FILES)
    monkeypatch.setattr(broken_imports, "SECONDS", USUAL_SECONDS)
    monkeypatch.setattr(deadline, "monotonic", itertools.count().__next__)
    assert warned(betools.delete("shop/text.py::cut")) == [
        "cut is gone, but these lines still import it: shop/__init__.py:1, a.py:1, c.py:2"
    ]


def test_an_ordinary_edit_loads_none_of_this(w):
    w.put(FILES)
    script = """if True:
        import sys, betools
        betools.replace("shop/text.py:2-4", content="WIDTH = 5\\ndef cut(x):\\n    return x")
        betools.delete("shop/text.py:1")
        print([name for name in sys.modules if name.startswith("betools.refactoring")])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_scripts_and_notebooks_are_named_too(w):
    code = "from shop.text import spare\n"
    w.put(FILES | {"bin/tool": f"#!/usr/bin/env python3\n{code}", "NOTES": code})
    betools.write("a.ipynb", f"# %%\n{code}")
    assert warned(betools.delete("shop/text.py::spare"))[0].endswith(": a.ipynb:2, bin/tool:2")


def test_files_that_name_the_module_come_first_and_a_full_list_ends_the_search(w):
    w.put(FILES | {"a.py": "from z0 import spare\n"})
    w.put({f"z{each}.py": "from shop.text import spare\n" for each in range(11)})
    (warning,) = warned(betools.delete("shop/text.py::spare"))
    assert warning.endswith("z8.py:1, …")
    assert "a.py" not in warning
