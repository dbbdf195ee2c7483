"""Names that meet only through a star import, or through a package and its modules."""

import pytest

import betools

SIBLINGS = {
    "p/__init__.py": "from .a import *\nfrom .b import *\n",
    "p/a.py": "def f(): pass\n",
    "p/b.py": "def g(): pass\n",
}


@pytest.mark.parametrize(
    ("file", "arguments"), [("p/a.py::f", {"name": "g"}), ("other.py::g", {"to": "p/a.py"})]
)
def test_a_name_that_another_star_brings_into_a_package_is_taken(w, file, arguments):
    w.put(SIBLINGS | {"other.py": "def g(): pass\n"})
    assert "g is taken at p/__init__.py" in w.refused(betools.ConflictError, file, **arguments)


def test_a_name_that_all_keeps_from_the_star_is_free(w):
    w.put(SIBLINGS | {"p/b.py": "__all__ = []\ndef g(): pass\n"})
    w.check("p/a.py::f", {"p/a.py": "def g(): pass\n"}, name="g")


def test_a_module_of_the_package_that_stars_the_definition_has_the_name(w):
    w.put(SIBLINGS)
    assert "b is taken at p/__init__.py" in w.refused(betools.ConflictError, "p/a.py::f", name="b")


DATED = {"a.py": "from datetime import datetime\n\n\ndef f():\n    return datetime.max\n", "b.py": ""}


def test_an_import_that_moves_along_must_not_hide_another_through_a_star(w):
    w.put(DATED | {"user.py": "import datetime\nfrom b import *\ndatetime.date\n"})
    assert "datetime is taken at user.py:3" in w.refused(betools.ConflictError, "a.py::f", to="b.py")


@pytest.mark.parametrize(
    "user",
    [
        "from b import *\nimport datetime\ndatetime.date\n",
        "from datetime import datetime\nfrom b import *\ndatetime.max\n",
        "import datetime\nfrom b import *\n",
    ],
)
def test_a_star_that_hides_nothing_in_use_allows_the_move(w, user):
    w.put(DATED | {"user.py": user})
    w.check("a.py::f", {"a.py": "", "b.py": DATED["a.py"]}, to="b.py")


def test_a_moved_definition_must_not_hide_a_built_in_name_through_a_star(w):
    w.put({"a.py": "def max(): pass\n", "b.py": "", "user.py": "from b import *\nmax(1, 2)\n"})
    assert "user.py:2" in w.refused(betools.ConflictError, "a.py::max", to="b.py")


def test_a_star_of_a_package_brings_its_new_module(w):
    w.put({"p/__init__.py": "", "p/a.py": "", "user.py": "import json\nfrom p import *\njson.dumps(1)\n"})
    assert "json is taken at user.py:3" in w.refused(betools.ConflictError, "p/a.py", to="p/json.py")


def test_a_module_may_take_the_name_of_its_starred_function(w):
    w.put(SIBLINGS | {"user.py": "from p import f\n"})
    changes = {"p/a.py": None, "p/f.py": "def f(): pass\n"}
    w.check("p/a.py", changes | {"p/__init__.py": "from .f import *\nfrom .b import *\n"}, to="p/f.py")


@pytest.mark.parametrize(
    ("file", "user"),
    [("p/a.py::f", "from p import a\na.f()\n"), ("p/a.py", "import p.a as module\nmodule.f()\n")],
)
def test_a_module_that_is_wanted_whole_cannot_share_a_name_in_its_package(w, file, user):
    w.put({"p/__init__.py": "from .a import f\n", "p/a.py": "def f(): pass\n", "user.py": user})
    assert "f is taken at p/__init__.py" in w.refused(betools.ConflictError, file, to="p/f.py")


def test_a_new_import_avoids_a_name_that_a_star_brings(w):
    w.put({"a.py": "def f(): pass\n", "c.py": "b = 1\n", "user.py": "import a\nfrom c import *\na.f()\n"})
    user = "import b as b_module\nfrom c import *\nb_module.f()\n"
    w.check("a.py::f", {"a.py": "", "b.py": "def f(): pass\n", "user.py": user}, to="b.py")


def test_a_star_of_a_module_that_is_still_loading_is_a_cycle(w):
    a = "def f(): pass\n\n\ndef g():\n    return f()\n"
    b = "from .a import *\n\n\ndef h():\n    return g()\n"
    w.put({"p/__init__.py": "from . import a\n", "p/a.py": a, "p/b.py": b})
    assert "would need g from p/a.py" in w.refused(betools.ConflictError, "p/a.py::f", to="p/b.py")


def test_an_import_in_a_function_that_runs_on_load_closes_a_cycle(w):
    a = "def f(): pass\n\n\ndef g():\n    return f()\n"
    w.put({"a.py": a, "b.py": "def h():\n    from a import g\n\n\nh()\n"})
    assert "cycle" in w.refused(betools.ConflictError, "a.py::f", to="b.py")


def test_many_modules_that_each_star_all_the_others_are_followed(w):
    stars = [f"from m{number} import *\n" for number in range(40)]
    w.put({f"m{number}.py": "".join(stars[:number]) for number in range(1, 40)})
    w.put({"m0.py": "def f(): pass\n", "user.py": "from m39 import *\nf()\n"})
    w.check("m0.py::f", {"m0.py": "def g(): pass\n", "user.py": "from m39 import *\ng()\n"}, name="g")
