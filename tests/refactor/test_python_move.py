import ast
import random

import pytest

import betools

PACKAGE = {"shop/__init__.py": ""}
MAIN = "\n\nif __name__ == '__main__':\n    g()\n"


def test_a_definition_takes_its_comments_decorators_and_imports(w):
    w.put(
        PACKAGE
        | {
            "shop/base.py": "BASE = 1\n",
            "shop/text.py": '''
                """Text."""

                from __future__ import annotations

                import os
                import re
                from functools import cache, partial
                from typing import TYPE_CHECKING

                from .base import BASE

                if TYPE_CHECKING:
                    from pathlib import Path

                WIDTH = 4


                # Cuts.
                @cache
                def cut(s: Path):
                    return re.sub(" ", "", s)[: WIDTH + BASE]
                    # Done.


                def here():
                    return partial(os.getcwd)
                ''',
            "main.py": "from shop.text import cut, here\n\nprint(cut('a b c d e f'))\n",
        }
    )
    changes = {
        "shop/text.py": '''
            """Text."""

            from __future__ import annotations

            import os
            from functools import partial

            WIDTH = 4


            def here():
                return partial(os.getcwd)
            ''',
        "shop/cutting.py": """
            from __future__ import annotations

            import re
            from functools import cache
            from typing import TYPE_CHECKING

            from .base import BASE
            from .text import WIDTH

            if TYPE_CHECKING:
                from pathlib import Path


            # Cuts.
            @cache
            def cut(s: Path):
                return re.sub(" ", "", s)[: WIDTH + BASE]
                # Done.
            """,
        "main.py": "from shop.text import here\nfrom shop.cutting import cut\n\nprint(cut('a b c d e f'))\n",
    }
    w.check("shop/text.py::cut", changes, to="shop/cutting.py")
    assert w.python("main.py") == "abcde\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from shop.a import f", "from shop.b import f"),
        ("from .a import f as h  # why", "from .b import f as h  # why"),
        (
            "from .a import g, f  # noqa: F401",
            "from .a import g  # noqa: F401\nfrom .b import f  # noqa: F401",
        ),
        ("from .a import (\n\tf,  # one\n\tg,\n)", "from .a import (\n\tg,\n)\nfrom .b import f  # one"),
        ("from .a import g, \\\n    f", "from .a import g\nfrom .b import f"),
        ("from .a import f\nfrom .b import e, k", "from .b import e, f, k"),
        ("from .b import (\n    e,\n)\nfrom .a import f", "from .b import (\n    e,\n    f,\n)"),
        ("def h():\n\tfrom .a import f, g", "def h():\n\tfrom .a import g\n\tfrom .b import f"),
        ("if 1: from .a import f, g", "if 1: from .a import g; from .b import f"),
        ("import shop.a\nshop.a.f()", "import shop.b\nshop.b.f()"),
        ("import shop.a\nshop.a.f, shop.a.g", "import shop.a\nimport shop.b\nshop.b.f, shop.a.g"),
        ("from . import a\na.f, a.f", "from . import b\nb.f, b.f"),
        ("from . import a\nb = a.f", "from . import b as b_module\nb = b_module.f"),
        ("import shop.a as t\ngetattr(t, 'f')", "from shop import b\ngetattr(b, 'f')"),
        ("from .a import *\nf()", "from .a import *\nfrom .b import f\nf()"),
        ("from .a import *\ng()", "from .a import *\ng()"),
        ("patch('shop.a.f')  # shop/a.py::f", "patch('shop.b.f')  # shop/b.py::f"),
    ],
)
def test_an_importer_follows_in_its_own_style(w, before, after):
    origin = "def f(): pass\n\n\ndef g(): pass\n"
    w.put(PACKAGE | {"shop/a.py": origin, "shop/b.py": "e = k = 1\n", "shop/user.py": before + "\n"})
    changes = {
        "shop/a.py": "def g(): pass\n",
        "shop/b.py": "e = k = 1\n\n\ndef f(): pass\n",
        "shop/user.py": after + "\n",
    }
    w.check("shop/a.py::f", changes, to="shop/b.py")


def test_the_origin_imports_what_it_still_uses(w):
    w.put({"a.py": "import os\n\n\ndef f(): pass\n\n\ndef g():\n    f(os)\n"})
    changes = {"a.py": "import os\n\nfrom b import f\n\n\ndef g():\n    f(os)\n", "b.py": "def f(): pass\n"}
    w.check("a.py::f", changes, to="b.py")


def test_the_destination_stops_importing_what_it_gets(w):
    w.put(
        {
            "a.py": "import os\n\n\ndef f():\n    return os\n",
            "b.py": "import a\nfrom a import f\n\n\ndef g():\n    f(a.f)\n" + MAIN,
        }
    )
    after = "import os\n\n\ndef g():\n    f(f)\n\n\ndef f():\n    return os\n" + MAIN
    w.check("a.py::f", {"a.py": "", "b.py": after}, to="b.py")


def test_a_reexport_keeps_its_users_as_they_are(w):
    w.put(
        {
            "shop/__init__.py": "from .a import *\n",
            "shop/a.py": "def f(): pass\n",
            "m.py": "from shop import f\n",
        }
    )
    changes = {
        "shop/__init__.py": "from .a import *\nfrom .core.b import f\n",
        "shop/a.py": "",
        "shop/core/__init__.py": "",
        "shop/core/b.py": "def f(): pass\n",
    }
    w.check("shop/a.py::f", changes, to="shop/core/b.py")
    w.python("m.py")


def test_an_entry_of_all_goes_where_keeping_it_would_close_a_cycle(w):
    w.put({"a.py": "__all__ = ('N', 'f')\nN = 1\ndef f(): return N\n", "m.py": "from a import *\nf()\n"})
    changes = {
        "a.py": "__all__ = ('N',)\nN = 1\n",
        "b.py": "from a import N\n\n\ndef f(): return N\n",
        "m.py": "from a import *\nfrom b import f\nf()\n",
    }
    w.check("a.py::f", changes, to="b.py")


def test_an_import_that_others_take_from_the_origin_stays(w):
    w.put(
        {
            "a.py": "import re\nimport time\ndef f(): return re, time\n",
            "m.py": "from a import re\npatch('a.time.sleep')\n",
        }
    )
    changes = {
        "a.py": "import re\nimport time\n",
        "b.py": "import re\nimport time\n\n\ndef f(): return re, time\n",
    }
    w.check("a.py::f", changes, ["m.py:2"], to="b.py")


def test_what_depends_on_its_module_is_left_at_its_new_place(w):
    w.put({"a.py": "from web import app\n\n\n@app.route\ndef f():\n    return __file__\n"})
    changes = {"a.py": "", "b.py": "from web import app\n\n\n@app.route\ndef f():\n    return __file__\n"}
    w.check("a.py::f", changes, ["b.py:4", "b.py:6"], to="b.py")


def test_relative_imports_inside_the_moved_code_follow(w):
    w.put(PACKAGE | {"shop/c.py": "C = 1\n", "shop/a.py": "def f():\n    from .c import C\n"})
    changes = {"shop/a.py": "", "shop/x/__init__.py": "", "shop/x/b.py": "def f():\n    from ..c import C\n"}
    w.check("shop/a.py::f", changes, to="shop/x/b.py")


def test_a_future_import_comes_before_all_other_code(w):
    w.put({"a.py": "from __future__ import annotations\ndef f(x: A): pass\n", "b.py": "N = 1\nimport os\n"})
    betools.refactor("a.py::f", to="b.py")
    assert w.files()["b.py"].startswith(b"from __future__ import annotations\n\nN = 1\n")


def test_a_stub_moves_too(w):
    w.put(
        {
            "a.py": "def f(): pass\nN = 1\n",
            "a.pyi": "from os import PathLike\ndef f() -> PathLike: ...\nN: int\n",
        }
    )
    changes = {
        "a.py": "N = 1\n",
        "a.pyi": "N: int\n",
        "b.py": "def f(): pass\n",
        "b.pyi": "from os import PathLike\n\n\ndef f() -> PathLike: ...\n",
    }
    w.check("a.py::f", changes, to="b.py")


def test_each_file_keeps_its_newlines_and_its_bom(w):
    w.put(
        {
            "a.py": b"\xef\xbb\xbfimport os\r\n\r\nN = 1\r\n\r\ndef f():\r\n\treturn os, '\xc3\xa9'",
            "b.py": b"\xef\xbb\xbfK = 2",
            "c.py": b"K = 2\n",
            "m.py": b"from a import N, f\r\nf()",
        }
    )
    changes = {
        "a.py": b"\xef\xbb\xbfN = 1\r\n",
        "c.py": b"import os\n\nK = 2\n\n\ndef f():\n\treturn os, '\xc3\xa9'\n",
        "m.py": b"from a import N\r\nfrom c import f\r\nf()",
    }
    w.check("a.py::f", changes, to="c.py")
    changes = {"a.py": b"\xef\xbb\xbf", "b.py": b"\xef\xbb\xbfK = 2\r\n\r\n\r\nN = 1\r\n"}
    w.check("a.py::N", changes | {"m.py": b"from b import N\r\nfrom c import f\r\nf()"}, to="b.py")


@pytest.mark.parametrize(
    ("ending", "names"), [("", "f,g"), ("i = g\nj = g\n", "f,h,N"), ("assert g()\n", "f,h,N")]
)
def test_a_cycle_is_refused_with_the_smallest_move_that_works(w, ending, names):
    w.put({"a.py": "N = 1\ndef h(): return N\ndef f(): return h()\ndef g(): return f()\n" + ending})
    w.put({"main.py": "from a import g\nprint(g())\n"})
    address = w.refused(betools.ConflictError, "a.py::f", to="b.py").rpartition(" ")[2]
    assert address == f"a.py::{names}"
    betools.refactor(address, to="b.py")
    assert w.python("main.py") == w.python("-c", "import b, main") == "1\n"


def test_a_name_that_only_annotations_need_closes_no_cycle(w):
    future = "from __future__ import annotations\n"
    w.put({"a.py": f"{future}class A:\n    def g(self): return f(self)\ndef f(a: A): return 1\n"})
    betools.refactor("a.py::f", to="b.py")
    assert b"if TYPE_CHECKING:\n    from a import A\n" in w.files()["b.py"]
    assert w.python("-c", "import b, a; print(a.A().g())") == "1\n"


def test_a_definition_that_only_type_checkers_see_is_imported_for_them(w):
    w.put({"a.py": "import typing\nif typing.TYPE_CHECKING:\n    class A: pass\ndef f(a: 'A'): pass\n"})
    betools.refactor("a.py::f", to="b.py")
    assert b"if TYPE_CHECKING:\n    from a import A\n" in w.files()["b.py"]


@pytest.mark.parametrize("own", ["from .a import S\n", "from .a import *\n"])
def test_the_destination_no_longer_takes_the_name_from_its_package(w, own):
    w.put(
        {"p/__init__.py": own, "p/a.py": "class S: pass\n", "p/b.py": "from p import S\ndef m(): return S\n"}
    )
    assert betools.refactor("p/a.py::S", to="p/b.py").left == []
    assert w.files()["p/b.py"] == b"def m(): return S\n\n\nclass S: pass\n"
    assert w.python("-c", "import p.b; print(p.b.m() is p.S)") == "True\n"


def test_a_cycle_through_a_third_module_is_refused(w):
    w.put(
        {
            "a.py": "def f(): pass\ndef g(): f()\n",
            "b.py": "from c import h\n",
            "c.py": "from a import g\nh = g\n",
        }
    )
    assert "cycle" in w.refused(betools.ConflictError, "a.py::f", to="b.py")


def test_a_cycle_that_does_not_fail_is_allowed(w):
    w.put({"a.py": "def f(): pass\ndef g(): f()\n", "b.py": "def h():\n    from a import g\n"})
    betools.refactor("a.py::f", to="b.py")
    w.python("-c", "import b, a; b.h()")


@pytest.mark.parametrize(
    ("origin", "destination", "error", "words"),
    [
        ("def f(): pass", "f = 1", betools.ConflictError, "b.py:1"),
        ("import re\ndef f(): re", "re = 1", betools.ConflictError, "name re"),
        ("from x import y\ndef f(): y", "from z import y", betools.ConflictError, "name y"),
        ("def f(): open()", "def open(): pass", betools.ConflictError, "name open"),
        ("def f(): pass", "from a import f\nx = f()", betools.ConflictError, "before"),
        ("n = 0\ndef f():\n global n\n n += 1", "", betools.ConflictError, "a.py:4"),
        ("f = 0\ndef g():\n global f\n f = 1", "", betools.ConflictError, "a.py:4"),
        ("if x:\n def f(): pass", "", betools.InvalidError, "a.py:2"),
        ("f = 1; g = 2", "", betools.InvalidError, "a.py:1"),
        ("f, g = 1, 2", "", betools.InvalidError, "defines g"),
        ("class A:\n def f(self): pass", "", betools.InvalidError, "A.f"),
        ("def f(): pass", "def broken(", betools.InvalidError, "b.py"),
    ],
)
def test_a_move_that_would_change_the_meaning_is_refused(w, origin, destination, error, words):
    w.put({"a.py": origin + "\n", "b.py": destination + "\n"})
    assert words in w.refused(error, "a.py::f", to="b.py")


@pytest.mark.parametrize("pattern", [r"util\.load", r"util\.(save|load)", "util.{save,load}", "util[.]load"])
def test_a_pattern_that_spells_the_old_path_is_left(w, pattern):
    w.put({"util.py": "def load(): pass\n", "t.py": f"EXPECTED = r'<{pattern} at'\n"})
    w.check("util.py::load", {"util.py": "", "b.py": "def load(): pass\n"}, ["t.py:1"], to="b.py")


@pytest.mark.parametrize("body", ["numpy.pi", "PI"])
@pytest.mark.parametrize(("core", "is_new"), [("", True), ("import numpy\n", False)])
def test_a_library_that_the_whole_package_would_need_is_pointed_out(w, body, core, is_new):
    extra = f"import numpy\nPI = numpy.pi\ndef f(): return {body}\n"
    w.put({"shop/__init__.py": "from . import core\n", "shop/core.py": core, "shop/extra.py": extra})
    result = betools.refactor("shop/extra.py::f", to="shop/core.py")
    assert [each.text for each in result.left] == [f"def f(): return {body}"] * is_new
    assert [each[:32] for each in result.warnings] == ["shop/__init__.py now needs numpy"] * is_new


def test_an_import_in_a_function_follows_and_leaves_nothing(w):
    user = "def f():\n    from {} import load\n    return load()\n"
    w.put({"util.py": "def load(): pass\n", "m.py": user.format("util")})
    w.check(
        "util.py::load", {"util.py": "", "b.py": "def load(): pass\n", "m.py": user.format("b")}, to="b.py"
    )


@pytest.mark.parametrize(
    ("names", "after"),
    [
        ("A", "from util import (\n    B,\n    C,\n)\nfrom b import A  # noqa: F401\n"),
        ("A,B", "from util import (\n    C,\n)\nfrom b import (\n    A,  # noqa: F401\n    B,\n)\n"),
    ],
)
def test_an_imported_name_keeps_its_comment(w, names, after):
    w.put({"util.py": "A = 1\nB = 2\nC = 3\n"})
    w.put({"m.py": "from util import (\n    A,  # noqa: F401\n    B,\n    C,\n)\n"})
    betools.refactor(f"util.py::{names}", to="b.py")
    assert w.files()["m.py"].decode() == after


def test_a_library_that_the_destination_brings_to_the_package_is_pointed_out(w):
    w.put({"shop/__init__.py": "from .core import N\n", "shop/core.py": "N = 1\n"})
    w.put({"shop/extra.py": "import numpy\n"})
    result = betools.refactor("shop/core.py::N", to="shop/extra.py")
    assert [each.text for each in result.left] == ["N = 1"]
    assert "needs numpy" in result.warnings[0]


@pytest.mark.parametrize(
    ("address", "to", "gainer"),
    [("plugin.py::f", "cache.py", "shop/cache.py"), ("cache.py::N", "plugin.py", "main.py")],
)
@pytest.mark.parametrize("user", ["", "import mypy.nodes\n", "from shop import (\n    plugin,\n)\n"])
def test_a_library_that_only_an_unused_module_needed_is_pointed_out(w, address, to, gainer, user):
    w.put({"shop/__init__.py": "", "shop/cache.py": "N = 1\n", "main.py": "from shop.cache import N\n"})
    w.put({"shop/plugin.py": "import mypy\ndef f(): return mypy\n", "shop/user.py": user})
    result = betools.refactor(f"shop/{address}", to=f"shop/{to}")
    assert [each.partition(" in order")[0] for each in result.warnings] == [f"{gainer} now needs mypy"] * (
        not user
    )
    assert len(result.left) == (not user)


def test_names_leave_an_import_of_any_layout():
    chance = random.Random(1)
    for _ in range(150):
        brackets = chance.random() < 0.5
        gaps = (
            [", ", ",", ",\n    ", ",  # why\n    "] if brackets else [", ", ",", ", \\\n    ", " \\\n    , "]
        )
        listing = "".join(name + chance.choice(gaps) for name in "ABC") + "D"
        listing = f"({listing}{chance.choice(['', *gaps])})" if brackets else listing
        moved = chance.sample("ABCD", chance.randint(1, 3))
        files = {"u.py": "A = 1\nB = 2\nC = 3\nD = 4\n", "m.py": f"from u import {listing}\nx = 1\n"}
        fs = betools.MemoryFileSystem(files)
        betools.refactor(f"u.py::{','.join(moved)}", to="b.py", fs=fs)
        *imports, last = ast.parse(fs["m.py"]).body
        sources = {alias.name: each.module for each in imports for alias in each.names}
        assert sources == {name: "b" if name in moved else "u" for name in "ABCD"}, listing
        assert ast.unparse(last) == "x = 1"


@pytest.mark.parametrize(("file", "to"), [("core.py::N", "windows.py"), ("windows.py::W", "core.py")])
def test_a_module_that_loads_only_under_a_condition_is_pointed_out(w, file, to):
    package = "import os\nfrom .core import N\nif os.name == 'nt':\n    from . import windows\n"
    w.put({"shop/__init__.py": package, "shop/core.py": "N = 1\n", "shop/windows.py": "W = 1\n"})
    result = betools.refactor(f"shop/{file}", to=f"shop/{to}")
    assert [each.text for each in result.left] == [f"{file[-1]} = 1"]
    assert "shop/windows.py is imported only under a condition" in result.warnings[0]


@pytest.mark.parametrize(
    "template",
    [
        '"{word}{{word}}".format(**globals())',
        '(r"{word!s}"  # Twice.\n    "{{word}}").format_map(vars())',
        '"%(word)s{word}" % locals()',
        '(lambda word=0: "{word}{{word}}".format(**globals()))()',
    ],
)
def test_the_fields_of_a_template_that_the_modules_names_fill_are_uses(w, template):
    w.put({"a.py": f'word = "x"\nline = {template}\n', "main.py": "from a import line\nprint(line)\n"})
    assert betools.refactor("a.py::word", to="b.py").left == []
    assert betools.refactor("a.py::line", to="c.py").left == []
    betools.refactor("b.py::word", name="letter")
    assert w.python("main.py") == "x{word}\n"


@pytest.mark.parametrize(
    ("use", "left"),
    [
        ("line = TEXT.format(**globals())", [1]),
        ('line = f"{{word}}".format(**locals())', [1]),
        ('def f(word): return "{word}".format(**locals())', []),
    ],
)
def test_any_other_use_of_all_the_modules_names_is_left(w, use, left):
    w.put({"a.py": f'word = "x"\n{use}\n'})
    assert [each.line for each in betools.refactor("a.py::word", to="b.py").left] == left


def test_a_built_in_name_that_is_read_before_the_module_has_its_own_needs_no_import(w):
    w.put({"a.py": "plain = abs\n\n\ndef abs(x):\n    return plain(x) + 1\n"})
    assert betools.refactor("a.py::plain", to="b.py").left == []
    assert w.files()["b.py"] == b"plain = abs\n"
    assert w.python("-c", "import a; print(a.abs(-1))") == "2\n"


def test_an_import_that_would_hide_such_a_built_in_name_is_pointed_out(w):
    w.put({"a.py": "plain = abs\ndef abs(x): return 1\ndef f(): return abs(2)\n"})
    assert [each.text for each in betools.refactor("a.py::abs", to="b.py").left] == ["plain = abs"]


@pytest.mark.parametrize(("name", "left"), [("Leaf", ["Node.__init_subclass__ = None"]), ("f", [])])
def test_a_change_to_a_class_that_now_comes_before_the_moved_code_is_left(w, name, left):
    classes = "class Node: pass\nclass Leaf(Node): pass\n"
    w.put({"a.py": classes + "def f(): return Node\nNode.__init_subclass__ = None\n"})
    assert [each.text for each in betools.refactor(f"a.py::{name}", to="b.py").left] == left


def test_an_import_of_the_destination_is_not_used_where_a_local_hides_it(w):
    user = "import a\nimport b\ndef plain(): return a.f()\ndef hiding(b): return a.f()\n"
    w.put({"a.py": "def f(): return 1\n", "b.py": "", "main.py": user + "print(plain(), hiding(0))\n"})
    assert betools.refactor("a.py::f", to="b.py").left == []
    assert b"def plain(): return b.f()" in w.files()["main.py"]
    assert w.python("main.py") == "1 1\n"


@pytest.mark.parametrize("user", ["import a\nprint(a.f())\nimport b\n", "import a, b\nb = 0\nprint(a.f())\n"])
def test_nor_is_one_that_comes_too_late_or_is_overwritten(w, user):
    w.put({"a.py": "def f(): return 1\n", "b.py": "", "main.py": user})
    assert betools.refactor("a.py::f", to="b.py").left == []
    assert w.python("main.py") == "1\n"


@pytest.mark.parametrize(
    "reader", ["from p import a as T\nclass C: kind = T.KIND\n", "import p.a\nX = p.a.KIND\n"]
)
def test_a_cycle_in_which_a_third_module_reads_another_member_is_refused(w, reader):
    w.put({"p/__init__.py": "from p import a\n", "p/a.py": "class Kind: pass\nKIND = Kind()\n"})
    w.put({"p/b.py": "from p import c\n", "p/c.py": reader})
    assert "KIND from p/a.py" in w.refused(betools.ConflictError, "p/a.py::Kind", to="p/b.py")


@pytest.mark.parametrize(
    ("code", "is_too_late"),
    [
        ("def g(): return h()\ndef main(): g()\nmain()", True),
        ("def mark(f): return h()\n@mark\ndef g(): pass", True),
        ("class C:\n    def __init__(self): self.run()\n    def run(self): h()\nC()", True),
        ("class C:\n    def run(self): h()\nC()", False),
        ("def g(): return h()\nlater = g", False),
        ("def g(x: 'h'): pass\ng(1)", False),
        ("def main(): h()\nif __name__ == '__main__':\n    main()", False),
    ],
)
def test_a_definition_cannot_arrive_after_a_call_that_needs_it(w, code, is_too_late):
    w.put({"a.py": "def h(): return 1\n", "b.py": f"from a import h\n{code}\n"})
    if is_too_late:
        assert "b.py would use h while it loads" in w.refused(betools.ConflictError, "a.py::h", to="b.py")
    else:
        assert betools.refactor("a.py::h", to="b.py").left == []
    w.python("b.py")


def test_nor_where_a_built_in_name_would_stand_in_for_it(w):
    w.put({"a.py": "def max(): return 1\n", "b.py": "from a import max\nX = max\n"})
    assert "b.py would use max while it loads" in w.refused(betools.ConflictError, "a.py::max", to="b.py")


@pytest.mark.parametrize(("statement", "module"), [("import p.b", "p.b"), ("from . import b as c", "c")])
def test_moved_code_names_the_destinations_own_definitions_plainly(w, statement, module):
    w.put({"p/__init__.py": "", "p/a.py": f"{statement}\n\nX = {module}.N + 1\n", "p/b.py": "N = 1\n"})
    w.check("p/a.py::X", {"p/a.py": "", "p/b.py": "N = 1\n\n\nX = N + 1\n"}, to="p/b.py")
