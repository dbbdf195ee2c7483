import pytest

import betools

TEXT = "from . import base\nfrom .base import N\ndef f(): return N\n"
SHOP = {"shop/__init__.py": "", "shop/base.py": "N = 1\n", "shop/text.py": TEXT}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from shop.text import f", "from shop.words import f"),
        ("from .text import *", "from .words import *"),
        ("from . import base, text\ntext.f()", "from . import base, words\nwords.f()"),
        ("from . import text as t\nt.f()", "from . import words as t\nt.f()"),
        ("from . import text\nwords = text.f()", "from . import words as text\nwords = text.f()"),
        ("import shop.text\nshop.text.f()", "import shop.words\nshop.words.f()"),
        ("import shop.text as t", "import shop.words as t"),
        ("def g(text): return text.text  # some text", "def g(text): return text.text  # some text"),
        ("print('shop.text.f', 'shop/text.py')", "print('shop.words.f', 'shop/words.py')"),
    ],
)
def test_a_module_gets_a_new_name(w, before, after):
    w.put(SHOP | {"shop/user.py": before + "\n"})
    changes = {"shop/text.py": None, "shop/words.py": TEXT, "shop/user.py": after + "\n"}
    w.check("shop/text.py", changes, to="shop/words.py")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from .text import f", "from lib.words import f"),
        ("def g():\n    import shop.text\n    shop.text", "def g():\n    import lib.words\n    lib.words"),
        ("from . import base, text\ntext.f()", "from . import base\nfrom lib import words\nwords.f()"),
        ("import shop.text\nshop.text.f()", "import lib.words\nlib.words.f()"),
        ("import shop.text\nshop.text.f(), shop", "import lib.words\nimport shop\nlib.words.f(), shop"),
        ("import shop\ndef g(): shop.text.f()", "import shop\nimport lib.words\ndef g(): lib.words.f()"),
    ],
)
def test_a_module_leaves_its_package(w, before, after):
    w.put(SHOP | {"shop/user.py": before + "\n"})
    changes = {
        "shop/text.py": None,
        "lib/__init__.py": "",
        "lib/words.py": "from shop import base\nfrom shop.base import N\ndef f(): return N\n",
        "shop/user.py": after + "\n",
    }
    w.check("shop/text.py", changes, to="lib/words.py")
    w.python("-c", "import shop.user")


def test_a_module_goes_deeper_with_its_stub(w):
    w.put(SHOP | {"shop/text.pyi": "from .base import N\n", "shop/__init__.py": "from .text import f\n"})
    changes = {
        "shop/text.py": None,
        "shop/text.pyi": None,
        "shop/__init__.py": "from .core.text import f\n",
        "shop/core/__init__.py": "",
        "shop/core/text.py": "from .. import base\nfrom ..base import N\ndef f(): return N\n",
        "shop/core/text.pyi": "from ..base import N\n",
    }
    w.check("shop/text.py", changes, to="shop/core/text.py")


def test_a_top_level_module_moves_into_a_folder(w):
    w.put(
        {
            "util.py": "def load(): pass\n",
            "a.py": "import util\nutil.load()\n",
            "b.py": "import util\nlib = util.load()\n",
            "README.md": "python -m util, [it](./util.py), util.load and `util`. A util.\n",
        }
    )
    changes = {
        "util.py": None,
        "lib/helpers.py": "def load(): pass\n",
        "a.py": "import lib.helpers\nlib.helpers.load()\n",
        "b.py": "import lib.helpers as util\nlib = util.load()\n",
        "README.md": "python -m lib.helpers, [it](./lib/helpers.py), lib.helpers.load and `util`. A util.\n",
    }
    w.check("util.py", changes, ["README.md:1"], to="lib/helpers.py")
    w.python("a.py"), w.python("b.py")


def test_a_module_becomes_a_package(w):
    w.put(SHOP | {"m.py": "from shop.text import f\n"})
    changes = {"shop/text.py": None, "shop/text/__init__.py": TEXT.replace("from .", "from ..")}
    w.check("shop/text.py", changes, to="shop/text/__init__.py")
    w.python("m.py")


def test_what_may_name_the_module_is_left(w):
    w.put(SHOP | {"shop/user.py": "import_module('.text', __package__)\nNAMES = ['text']\n"})
    w.put({"shop/text.py": "HERE = __file__\n"})
    changes = {"shop/text.py": None, "shop/a/__init__.py": "", "shop/a/words.py": "HERE = __file__\n"}
    left = ["shop/a/words.py:1", "shop/user.py:1", "shop/user.py:2"]
    w.check("shop/text.py", changes, left, to="shop/a/words.py")


def test_a_word_that_only_happens_to_be_the_modules_name_is_not_listed(w):
    others = {
        "CHANGELOG": "Long text is wrapped.\n",
        "docs/about.rst.inc": "It handles text.\n",
        "uv.lock": 'name = "text"\n',
        "page.py": "PAGE = '<svg><text x=1>a</text></svg>'  # See https://example.com/text.html\n",
    }
    w.put(SHOP | others | {"Procfile": "web: python -m text\n"})
    assert [each.file for each in betools.refactor("shop/text.py", to="shop/words.py").left] == ["Procfile"]


def test_a_string_that_may_find_the_module_is_left_though_the_name_stays(w):
    w.put(SHOP | {"shop/user.py": "import_module('.text', __package__)\n# See `text`.\n"})
    assert [each.line for each in betools.refactor("shop/text.py", to="shop/a/text.py").left] == [1]


def test_a_name_that_cannot_be_imported_is_refused(w):
    w.put(SHOP | {"m.py": "import shop.text\n"})
    assert "my-text" in w.refused(betools.InvalidError, "shop/text.py", to="shop/my-text.py")


def test_an_existing_destination_is_a_conflict_with_advice(w):
    w.put(SHOP | {"lib/x.py": ""})
    assert "base.py" in w.refused(betools.ConflictError, "shop/text.py", to="shop/base.py")
    whole = w.refused(betools.ConflictError, "shop/text.py", to="lib").rpartition(" ")[2]
    assert betools.refactor("shop/text.py", to=whole).results[0].file == "lib/text.py"


def test_a_package_moves_with_all_that_it_holds(w):
    inner = "from . import text\nfrom ..base import N\nimport shop.sub.text\n"
    w.put(
        {
            "shop/__init__.py": "from .sub.text import f\n__all__ = ['sub']\n",
            "shop/base.py": "N = 1\n",
            "shop/sub/__init__.py": inner,
            "shop/sub/text.py": "def f(): pass\n",
            "shop/sub/a.json": "{}",
            "m.py": "from shop import sub\nimport shop.sub.text as t\nsub.text, 'shop/sub/a.json'\n",
        }
    )
    changes = dict.fromkeys(["shop/sub/__init__.py", "shop/sub/text.py", "shop/sub/a.json"]) | {
        "shop/__init__.py": "from .a.part.text import f\n__all__ = ['sub']\n",
        "shop/a/__init__.py": "",
        "shop/a/part/__init__.py": "from . import text\nfrom ...base import N\nimport shop.a.part.text\n",
        "shop/a/part/text.py": "def f(): pass\n",
        "shop/a/part/a.json": "{}",
        "m.py": "from shop.a import part\nimport shop.a.part.text as t\npart.text, 'shop/a/part/a.json'\n",
    }
    w.check("shop/sub", changes, ["shop/__init__.py:2"], to="shop/a/part")
    w.python("m.py")


@pytest.mark.parametrize(
    ("to", "name"), [("store", "store"), ("lib/store", "lib.store"), ("src/shop", "shop")]
)
def test_a_top_level_package_moves(w, to, name):
    main = "import {0}.text\nfrom {0} import base\n{0}.text.f(), {0}\n"
    w.put(SHOP | {"m.py": main.format("shop")})
    moved = {to + path.removeprefix("shop"): text for path, text in SHOP.items()}
    w.check("shop/", dict.fromkeys(SHOP) | moved | {"m.py": main.format(name)}, to=to)


def test_a_folder_of_scripts_keeps_its_imports(w):
    files = {"bin/a.py": "import util\n", "bin/util.py": ""}
    w.put(files)
    moved = {path.replace("bin", "tools/run"): text for path, text in files.items()}
    w.check("bin", dict.fromkeys(files) | moved, to="tools/run")


@pytest.mark.parametrize("file", ["util.py", "util.py::load"])
@pytest.mark.parametrize(
    ("more", "to", "words"),
    [
        ({"lib.py": ""}, "lib/helpers.py", "lib is taken at lib.py"),
        ({"lib/a.py": ""}, "lib.py", "lib is taken"),
        ({"lib/__init__.py": "def words(): pass\n"}, "lib/words.py", "taken at lib/__init__.py"),
        ({"lib/__init__.py": "import logging\n"}, "lib/logging.py", "taken at lib/__init__.py"),
        ({}, "io.py", "standard library"),
        ({}, "os/helpers.py", "standard library"),
        ({"other.py": "import json.decoder\n"}, "json.py", "standard library"),
    ],
)
def test_a_module_name_that_means_something_else_is_a_conflict(w, file, more, to, words):
    w.put({"util.py": "def load(): pass\n", "m.py": "from util import load\n"} | more)
    assert words in w.refused(betools.ConflictError, file, to=to)


@pytest.mark.parametrize("file", ["shop/util.py", "shop/util.py::load"])
@pytest.mark.parametrize("to", ["shop/io.py", "shop/load.py", "calendar.py", "lib/io.py"])
def test_a_module_name_that_hides_nothing_in_use_is_allowed(w, file, to):
    w.put(
        {
            "shop/__init__.py": "from shop.util import load\n",
            "shop/util.py": "def load(): return 7\n",
            "m.py": "import io, shop\nprint(shop.load())\n",
        }
    )
    betools.refactor(file, to=to)
    assert w.python("m.py") == "7\n"


def test_a_module_that_is_taken_from_its_package_cannot_share_a_name_there(w):
    w.put(
        {
            "shop/__init__.py": "from .util import load\n",
            "shop/util.py": "def load(): pass\n",
            "m.py": "from shop import util\nutil.load()\n",
        }
    )
    assert "shop/__init__.py" in w.refused(betools.ConflictError, "shop/util.py", to="shop/load.py")


def test_a_module_whose_new_package_closes_a_cycle_is_refused(w):
    w.put({"a/__init__.py": "from c import X\n", "b.py": "Y = 1\n", "c.py": "from b import Y\nX = Y\n"})
    assert "a/__init__.py would need X from c.py" in w.refused(betools.ConflictError, "b.py", to="a/b.py")


def test_a_cycle_that_a_moved_module_was_in_already_is_no_conflict(w):
    w.put(
        {
            "a/__init__.py": "import d\n",
            "b.py": "from c import X\nY = 1\n",
            "c.py": "X = 1\nfrom b import Y\n",
            "d.py": "",
        }
    )
    betools.refactor("b.py", to="a/b.py")
    assert w.python("-c", "import c; print(c.Y)") == "1\n"


def test_a_keyword_is_no_name_for_a_module(w):
    w.put({"util.py": "", "m.py": "import util\n"})
    assert "'class'" in w.refused(betools.InvalidError, "util.py", to="class.py")


def test_a_dotted_name_in_a_regular_expression_follows(w):
    w.put(SHOP | {"m.py": r"EXPECTED = r'<shop\.text\.(f|g) at'"})
    betools.refactor("shop/text.py", to="shop/a/text.py")
    assert w.files()["m.py"] == rb"EXPECTED = r'<shop\.a\.text\.(f|g) at'"


def test_a_hyphenated_name_that_holds_the_modules_is_not_listed(w):
    w.put({"parser2.py": "a = 1\n", "pyproject.toml": 'needs = ["myst-parser2"]\nplugin = "parser2"\n'})
    w.check(
        "parser2.py", {"parser2.py": None, "options.py": "a = 1\n"}, ["pyproject.toml:2"], to="options.py"
    )


def test_the_new_package_is_not_named_where_a_local_hides_it(w):
    user = "import lib.other\nimport text\ndef f(lib): return text.N\nprint(f(0))\n"
    w.put({"text.py": "N = 1\n", "lib/__init__.py": "", "lib/other.py": "", "main.py": user})
    assert betools.refactor("text.py", to="lib/text.py").left == []
    assert w.python("main.py") == "1\n"


def test_a_module_keeps_its_old_name_where_a_library_has_the_new_one(w):
    user = "import json\nfrom shop import text\nprint(json.dumps(text.N))\n"
    w.put({"shop/__init__.py": "", "shop/text.py": "N = 1\n", "main.py": user})
    assert betools.refactor("shop/text.py", to="shop/json.py").left == []
    assert b"from shop import json as text\n" in w.files()["main.py"]
    assert w.python("main.py") == "1\n"
