"""A base class that the project does not define may call a renamed method by its old name."""

import pytest

import betools


@pytest.mark.parametrize(
    ("imports", "base", "method", "is_left"),
    [
        ("import json", "json.JSONEncoder", "default", True),
        ("from torch import nn", "nn.Module", "forward", True),
        ("from lib import make", "make()", "run", True),
        ("from collections.abc import MutableSet", "MutableSet", "remove", True),
        ("from collections.abc import MutableSet", "set, MutableSet", "discard", True),
        ("from typing import MutableSet; import lib", "lib.Mixin, MutableSet", "discard", True),
        ("from collections.abc import MutableSet", "MutableSet", "register", False),
        ("from collections import abc", "abc.MutableSet", "load", False),
        ("from typing import MutableSet as S", "S[int]", "remove", True),
        ("from typing import MutableSet as S", "S[int]", "load", False),
        ("from keras.utils import Sequence", "Sequence", "on_epoch_end", True),
        ("from enum import Enum", "Enum", "_missing_", True),
        ("from typing import NamedTuple", "NamedTuple", "load", False),
        ("", "dict", "get", True),
        ("", "ValueError", "load", False),
        ("import unittest", "unittest.TestCase", "setUp", True),
        ("import unittest", "unittest.TestCase", "test_load", False),
        ("import threading", "threading.Thread", "__load", False),
    ],
)
def test_a_method_that_the_base_may_call_is_listed_though_the_project_calls_it_too(
    w, imports, base, method, is_left
):
    text = f"{imports}\nclass A({base}):\n    def @@(self): self.@@()\n"
    w.put({"a.py": text.replace("@@", method).encode()})
    changes = {"a.py": text.replace("@@", "other").encode()}
    result = w.check(f"a.py::A.{method}", changes, ["a.py:3"] * is_left, name="other")
    assert [("a.py:3" in each and method in each) for each in result.warnings] == [True] * is_left


def test_a_mixin_is_listed_where_a_subclass_joins_it_to_such_a_base(w):
    mixin = "class Work:\n    def run(self): pass\n"
    w.put({"a.py": mixin, "b.py": "from a import Work\nclass Chore(Work): pass\n"})
    assert betools.refactor("a.py::Work.run", name="go", preview=True).left == []
    w.put({"c.py": "from threading import Thread\nfrom b import Chore\nclass Job(Chore, Thread): pass\n"})
    w.check("a.py::Work.run", {"a.py": mixin.replace("run", "go")}, ["a.py:2"], name="go")


def test_a_base_that_is_imported_from_one_of_two_places_is_not_known(w):
    imports = (
        "try:\n    from fast import UserDict\nexcept ImportError:\n    from collections import UserDict\n"
    )
    text = imports + "class A(UserDict):\n    def load(self): pass\n"
    w.put({"a.py": text})
    w.check("a.py::A.load", {"a.py": text.replace("load", "go")}, ["a.py:6"], name="go")


@pytest.mark.parametrize(
    ("imports", "base"),
    [
        ("from collections.abc import MutableSet", "MutableSet"),
        ("from typing import MutableSet as S", "S[int]"),
    ],
)
def test_a_method_that_a_standard_base_requires_keeps_its_name_until_the_base_goes(w, imports, base):
    text = f"{imports}\nclass A({base}):\n    def discard(self, item): pass\n"
    w.put({"a.py": text})
    assert "MutableSet requires" in w.refused(betools.ConflictError, "a.py::A.discard", name="drop")
    text = text.replace(f"({base})", "")
    w.put({"a.py": text})
    w.check("a.py::A.discard", {"a.py": text.replace("discard", "drop")}, name="drop")


def test_a_name_that_a_standard_base_has_is_taken(w):
    w.put({"a.py": "class Cart(list):\n    def empty(self): pass\n"})
    assert "base class list" in w.refused(betools.ConflictError, "a.py::Cart.empty", name="clear")
    assert betools.refactor("a.py::Cart.empty", name="wipe").left == []
