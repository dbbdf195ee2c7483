"""In these samples `@@` marks the name where it must change. Spelled out, it must stay."""

import pytest

import betools
from betools.structure.results import GaveUp
from betools.worker.questions import RemoteSyntax


def renamed(w, files, address, left=(), new="fetch"):
    old = address.replace("::", ".").rpartition(".")[2]
    w.put({name: text.replace("@@", old) for name, text in files.items()})
    return w.check(address, {name: text.replace("@@", new) for name, text in files.items()}, left, name=new)


UTIL = {"util.py": "def @@():\n    pass\n"}


def test_scopes_decide_what_a_name_means(w):
    text = """
        def @@():
            return @@

        def parameter(load, other=@@): return load
        def local():
            load = 1
            def inner():
                nonlocal load
                return load
        def declared():
            global @@
            @@ = None
        def looped():
            for load in (): print(load)
        def caught():
            try: pass
            except OSError as load: print(load)
        def opened():
            with open("x") as (load, _): print(load)
        def walrus(xs):
            return [(load := x) for x in xs], load
        def matched(x):
            match x:
                case [load, *_]: return load
        def generic[load](x: load): pass
        first = [load for load in @@()]
        short = lambda load: load
        print(f"{@@()!r:{@@()}}", dict(load=@@))

        class Holder:
            load = @@
            twice = load
            def method(self):
                return @@(), self.load
        """
    renamed(w, {"util.py": text}, "util.py::load")


def test_every_form_of_import_is_followed(w):
    files = {
        "shop/__init__.py": "from .util import @@\nfrom .util import @@ as get\n__all__ = ['@@'] + ['get']\n",
        "shop/util.py": "def @@(): pass\n",
        "shop/deep/__init__.py": "from ..util import *\n",
        "shop/deep/user.py": "from . import @@\nfrom .. import util\n@@(util.@@)\n",
        "main.py": """
            import importlib, json, shop.util, shop.util as u
            from shop import (
                get,
                @@ as @@,
            )
            shop.@@(shop.util.@@, u.@@, json.load, get, @@)
            importlib.import_module("shop.util").@@
            getattr(u, "@@")
            def later():
                from shop.deep import @@
                return @@()
            """,
        "other.py": "from json import load\nload()\n",
    }
    renamed(w, files, "shop/util.py::load")


def test_a_name_that_is_also_bound_otherwise_gets_an_alias(w):
    w.put(
        {
            "util.py": "try:\n    from _fast import load\nexcept ImportError:\n    def load(): pass\n",
            "user.py": "try:\n    from util import load\nexcept ImportError:\n    load = None\nload()\n",
        }
    )
    changes = {
        "util.py": "try:\n    from _fast import load as fetch\nexcept ImportError:\n    def fetch(): pass\n",
        "user.py": "try:\n    from util import fetch as load\nexcept ImportError:\n    load = None\nload()\n",
    }
    w.check("util.py::load", changes, name="fetch")


def test_a_star_import_brings_only_what_all_lists(w):
    files = {
        "util.py": "__all__ = ['other']\ndef @@(): pass\nother = 1\n",
        "more.py": "def load(): pass\n",
        "user.py": "from more import *\nfrom util import *\nload()\n",
    }
    renamed(w, files, "util.py::load")


def test_stubs_and_annotations_in_strings(w):
    files = {
        "cart.py": """
            from typing import Literal, Optional, TypeVar, cast
            class @@:
                def copy(self, other: "list[@@] | None") -> Optional["@@"]:
                    return cast("@@", other)
            T = TypeVar("T", bound="@@")
            kind: Literal["Cart"]
            """,
        "cart.pyi": "class @@:\n    def copy(self) -> @@: ...\n",
        "stubs/cart.pyi": "class @@: ...\n",
        "user.py": "import cart\nx: 'cart.@@'\n",
    }
    renamed(w, files, "cart.py::Cart", ["cart.py:6"], new="Basket")


def test_src_layouts_namespaces_and_monorepos(w):
    files = {
        "one/pyproject.toml": "[project.scripts]\nrun = 'acme.one.util:@@'\n",
        "one/src/acme/one/util.py": "def @@(): pass\n",
        "one/tests/test_it.py": "from acme.one.util import @@\n",
        "two/pyproject.toml": "",
        "two/src/acme/two/util.py": "import acme.one.util\ndef load(): acme.one.util.@@()\n",
        "two/tests/test_it.py": "from acme.two.util import load\n",
    }
    renamed(w, files, "one/src/acme/one/util.py::load")


@pytest.mark.parametrize(
    ("file", "text", "warns"),
    [
        ("pyproject.toml", "[project.scripts]\nrun = 'util:load'\n", True),
        ("setup.cfg", "[options.entry_points]\nconsole_scripts =\n    run = util:load\n", True),
        ("pyproject.toml", "[project.scripts]\nrun = 'util:main'\n", False),
        ("pyproject.toml", "[tool.lint]\nskip = 'util.load'\n", False),
    ],
)
def test_a_changed_entry_point_calls_for_a_new_install(w, file, text, warns):
    w.put({"util.py": "def load(): pass\n", file: text})
    changes = {"util.py": "def get(): pass\n", file: text.replace("load", "get")}
    warnings = w.check("util.py::load", changes, name="get").warnings
    assert [each.startswith(file) and "install it again" in each for each in warnings] == [True] * warns


def test_each_script_folder_has_its_own_neighbours(w):
    files = {
        "a/util.py": "def @@(): pass\n",
        "a/run.py": "from util import @@\n",
        "b/util.py": "def load(): pass\n",
        "b/run.py": "from util import load\n",
        "c/run.py": "from util import load\n",
    }
    renamed(w, files, "a/util.py::load", ["c/run.py:1"])


def test_a_module_in_a_package_does_not_hide_the_standard_library(w):
    files = {"pkg/__init__.py": "", "pkg/json.py": "import json\ndef @@(): json.load()\n"}
    renamed(w, files, "pkg/json.py::load")


def test_a_method_goes_with_its_overrides_and_typed_receivers(w):
    files = {
        "cart.py": """
            class Base:
                def @@(self): pass
            class Cart(Base):
                def @@(self): super().@@()
                alias = @@
                @classmethod
                def make(cls) -> "Cart": cls.@@(cls())
            class Bag:
                def __init__(self): self.cart, self.seen = None, None
                def add(self): self.add()
            """,
        "user.py": """
            from cart import Bag, Base, Cart
            class Sibling(Base):
                def @@(self): pass
            class Shop:
                def __init__(self):
                    self.cart = Cart()
                    self.seen = set()
                def run(self, typed: Cart | None, unknown):
                    class Local(Cart):
                        def @@(self): pass
                    made = Cart.make()
                    self.cart.@@(typed.@@, made.@@, Local().@@, Bag().add, self.seen.add)
                    unknown.add()
                    made(1).add()
            """,
    }
    renamed(w, files, "cart.py::Cart.add", ["user.py:13", "user.py:14"], new="put")


def test_a_protocol_and_an_unknown_base_are_left(w):
    text = """
        from typing import Protocol
        class Cart:
            def @@(self): pass
        class Adds(Protocol):
            def add(self): pass
        class Made(wrap(Cart)):
            def add(self): pass
        """
    renamed(w, {"a.py": text}, "a.py::Cart.add", ["a.py:5", "a.py:7"], new="put")


def test_paths_and_code_marks_in_prose(w):
    files = {
        "shop/__init__.py": "",
        "shop/util.py": 'def @@():\n    """See `@@()`.\n\n    >>> @@()\n    """\n    # We load it.\n',
        "README.md": "`shop.util.@@`, shop/util.py::@@, json.dump\n\n from shop.util import @@\n\nA load.\n",
        "test_it.py": "patch('shop.util.@@')\n",
    }
    renamed(w, files, "shop/util.py::load", ["README.md:5", "shop/util.py:6"])


def test_code_marks_are_left_if_something_else_has_the_name(w):
    renamed(w, UTIL | {"b.py": "from json import load\n", "a.md": "`load`\n"}, "util.py::load", ["a.md:1"])


DISTINCTIVE = {
    "util.py": "def @@(): pass\n",
    "user.py": "def f(x):\n    x.##()  # ## reads it\n",
    "a.yaml": "hook: ##\n",
    "zh.md": "调用##即可\n",
}


def test_a_distinctive_name_is_changed_everywhere(w):
    files = {name: text.replace("##", "@@") for name, text in DISTINCTIVE.items()}
    renamed(w, files | {"b.md": "See docs/load_config.md\n"}, "util.py::load_config", ["b.md:1"])


@pytest.mark.parametrize(
    ("rival", "is_listed"),
    [
        ("def load_config(): pass", False),
        ("from yaml import load_config", False),
        ("f(load_config=1)", False),
        ("os.environ['load_config']", True),
        ("import keras; keras.Model().load_config()", True),
        ("def broken(: load_config", True),
    ],
)
def test_a_distinctive_name_that_something_else_has_is_left(w, rival, is_listed):
    files = {name: text.replace("##", "load_config") for name, text in DISTINCTIVE.items()}
    left = ["a.yaml:1", *["rival.py:1"] * is_listed, "user.py:2", "zh.md:1"]
    renamed(w, files | {"rival.py": rival}, "util.py::load_config", left)


@pytest.mark.parametrize(("name", "more"), [("read_text", ""), ("dry_run", "  # For --dry-run.")])
def test_a_distinctive_name_that_outside_objects_have_is_left(w, name, more):
    renamed(w, UTIL | {"m.py": f"def f(x): x.{name}{more}\n"}, f"util.py::{name}", ["m.py:1"])


def test_a_module_that_only_a_changed_path_could_reach_is_doubted_for_its_own_names(w):
    files = {"pkg/__init__.py": "", "pkg/yaml.py": "def @@(): pass\n", "m.py": "import yaml\nyaml.load\n"}
    renamed(w, files, "pkg/yaml.py::load", ["m.py:2"])
    renamed(w, UTIL, "util.py::load")


def test_the_parameters_that_take_a_fixture_are_left(w):
    files = {"conftest.py": "@pytest.fixture\ndef @@(): pass\n", "test_a.py": "def test(load):\n    pass\n"}
    renamed(w, files, "conftest.py::load", ["test_a.py:1"])


@pytest.mark.parametrize(
    "files",
    [
        {"util.py": "def load(): pass\nfetch = 1\n"},
        {"user.py": "from util import load\nfrom os import fetch\n"},
        {"user.py": "from util import load\ndef f(fetch):\n    load()\n"},
        {"user.py": "def f():\n    from util import load\n    fetch()\n"},
        {"user.py": "from os import fetch\nfrom util import *\n"},
        {"user.py": "from util import load\nfrom more import *\n", "more.py": "fetch = 1\n"},
        {"pkg/__init__.py": "from util import load\n", "pkg/fetch.py": ""},
    ],
)
def test_a_taken_name_is_a_conflict(w, files):
    w.put({"util.py": "def load(): pass\n"} | files)
    assert "fetch" in w.refused(betools.ConflictError, "util.py::load", name="fetch")


def test_a_built_in_that_the_file_uses_is_taken(w):
    w.put({"util.py": "def load():\n    return open('x')\n"})
    assert "util.py:2" in w.refused(betools.ConflictError, "util.py::load", name="open")


def test_the_same_name_in_a_scope_apart_is_no_conflict(w):
    text = "from util import @@\ndef f(fetch): pass\nclass A:\n    def fetch(self): @@()\n"
    renamed(w, UTIL | {"user.py": text, "b.py": "import util\nfetch = util.@@\n"}, "util.py::load")


@pytest.mark.parametrize(
    "text", ["class Sub(Cart):\n    def put(self): pass", "class Sub(Cart):\n    def f(self): self.put = 1"]
)
def test_a_method_name_that_a_subclass_has_is_taken(w, text):
    w.put({"a.py": "class Cart:\n    def add(self): pass\n", "b.py": f"from a import Cart\n{text}\n"})
    assert "b.py:3" in w.refused(betools.ConflictError, "a.py::Cart.add", name="put")


def test_a_private_name_that_a_star_would_not_bring_is_a_conflict(w):
    w.put({"util.py": "def load(): pass\n", "user.py": "from util import *\nload()\n"})
    assert "user.py" in w.refused(betools.ConflictError, "util.py::load", name="_load")


def test_no_other_byte_changes(w):
    def spelled(name):
        return {
            "util.py": b"\xef\xbb\xbfdef %b():\r\n\treturn '\xe4\xb8\xad', %b" % (name, name),
            "old.py": b"# coding: latin-1\nfrom util import %b  # caf\xe9 \r\n%b()\n" % (name, name),
        }

    w.put(spelled(b"load"))
    w.check("util.py::load", spelled(b"get"), name="get")


def test_a_private_method_has_no_overrides_and_its_mangled_name_is_left(w):
    text = """
        class A:
            def @@(self): return self.@@()
        class B(A):
            def __go(self): return self.__go()
        A()._A__go()
    """
    w.put({"a.py": text.replace("@@", "__go")})
    w.check("a.py::A.__go", {"a.py": text.replace("@@", "go")}, ["a.py:5"], name="go")
    betools.trx("rollback")
    assert [each.line for each in betools.refactor("a.py::A", name="C").left] == [5]


def test_a_special_method_is_refused_but_not_such_a_variable(w):
    w.put({"a.py": "__version__ = 1\nclass A:\n    def __len__(self): return 1\n"})
    assert "special method" in w.refused(betools.InvalidError, "a.py::A.__len__", name="size")
    betools.refactor("a.py::__version__", name="VERSION")
    assert w.files()["a.py"].startswith(b"VERSION = 1")


def test_a_method_on_a_member_of_an_enumeration_follows(w):
    text = "import enum\nclass Size(enum.Enum):\n    BIG = 1\n    def @@(self): pass\nSize.BIG.@@()\n"
    w.put({"a.py": text.replace("@@", "load")})
    w.check("a.py::Size.load", {"a.py": text.replace("@@", "fetch")}, name="fetch")


def test_a_method_on_a_class_attribute_that_starts_as_a_literal_is_left(w):
    text = """
        class Cart:
            def @@(self): pass
        class Shop:
            cart = ()
            def open(self): self.cart.load()
        Shop.cart = Cart()
        """
    w.put({"a.py": text.replace("@@", "load")})
    w.check("a.py::Cart.load", {"a.py": text.replace("@@", "fetch")}, ["a.py:5"], name="fetch")


def test_a_file_that_the_parser_gave_up_on_is_not_called_broken(w, monkeypatch):
    def give_up(*arguments, **keywords):
        raise GaveUp("time")

    w.put({"a.py": "def load(): pass\n"})
    with monkeypatch.context() as patch:
        patch.setattr(RemoteSyntax, "run", give_up)
        assert "try again" in w.refused(betools.TooLargeError, "a.py::load", name="fetch")
    w.check("a.py::load", {"a.py": "def fetch(): pass\n"}, name="fetch")


def test_a_method_on_what_a_descriptor_yields_is_left(w):
    text = """
        class Value:
            def @@(self): pass
        class Field:
            def __get__(self, owner, kind): return Value()
            def load(self): pass
        class Model:
            field = Field()
        Model().field.load()
    """
    w.put({"a.py": text.replace("@@", "load")})
    w.check("a.py::Value.load", {"a.py": text.replace("@@", "fetch")}, ["a.py:8"], name="fetch")


@pytest.mark.parametrize("binding", ["@@ = filter\nlast = @@", "if (@@ := filter): last = @@"])
def test_a_built_in_name_that_is_read_before_the_module_has_its_own_stays(w, binding):
    text = f"first = filter\n{binding}\ndef f(): return @@\n"
    w.put({"a.py": text.replace("@@", "filter")})
    w.check("a.py::filter", {"a.py": text.replace("@@", "sieve")}, name="sieve")


def test_a_visitors_method_that_is_assigned_is_left(w):
    w.put({"a.py": "class Sub: pass\n", "b.py": "class Compiler:\n    visit_Sub = make('-')\n"})
    w.check("a.py::Sub", {"a.py": "class Minus: pass\n"}, ["b.py:2"], name="Minus")


@pytest.mark.parametrize("depth", [2, 25])
def test_a_method_name_is_taken_in_a_distant_subclass(w, depth):
    chain = {
        f"m{n + 1}.py": f"from m{n} import C{n}_ as Base\nclass C{n + 1}_(Base): pass\n" for n in range(depth)
    }
    last = f"from m{depth} import C{depth}_\nclass Last(C{depth}_):\n    def put(self): pass\n"
    w.put(chain | {"m0.py": "class C0_:\n    def add(self): pass\n", "last.py": last})
    assert "last.py:3" in w.refused(betools.ConflictError, "m0.py::C0_.add", name="put")
