"""What holds for every refactoring: the edit path, `left`, limits and the project's bounds."""

import json

import pytest

import betools
from betools.refactoring import project as projects, steps
from tests.editor.programs import git

FILES = {
    "util.py": "def load(): pass\n",
    "main.py": "from util import load\n\n\ndef f(x):\n    load()\n    x.load()\n",
}
CALLS = [
    ("util.py::load", {"name": "fetch"}),
    ("util.py::load", {"to": "lib/io.py"}),
    ("util.py", {"to": "lib/io.py"}),
]


@pytest.mark.parametrize(("file", "arguments"), CALLS)
def test_a_preview_changes_nothing_and_a_rollback_undoes_all(w, file, arguments):
    w.put(FILES)
    before = w.files()
    preview = betools.refactor(file, preview=True, **arguments)
    assert (preview.event_id, w.files()) == (None, before)
    result = betools.refactor(file, **arguments)
    assert [each.file for each in result.results] == [each.file for each in preview.results]
    assert w.files() != before
    betools.trx("rollback")
    assert w.files() == before
    assert not (w.folder / "lib").exists()


@pytest.mark.parametrize("preview", [False, True])
def test_an_edit_takes_a_left_line_at_once(w, preview):
    w.put(FILES | {"main.py": "from util import g, load\nx.load()\n", "util.py": "load = 1\ng = 2\n"})
    (left,) = betools.refactor("util.py::load", to="b.py", preview=preview).left
    assert (left.file, left.line, left.text) == ("main.py", 2 if preview else 3, "x.load()")
    betools.edit(left.file, left.viewed_code_id, [(left.line, "y")])
    assert w.files()["main.py"].endswith(b"import g, load\ny\n" if preview else b"import load\ny\n")


def test_a_file_system_in_memory_serves_too():
    fs = betools.MemoryFileSystem(FILES)
    betools.refactor("util.py::load", name="fetch", fs=fs)
    betools.refactor("util.py", to="lib/io.py", fs=fs)
    assert "from lib.io import fetch" in betools.read("main.py", fs=fs).content


def test_a_notebook_follows_as_its_cells(w):
    def notebook(module, name):
        sources = {
            "markdown": [f"See `{name}`"],
            "code": [f"%time {name}()\n", f"from {module} import {name}"],
        }
        cells = [{"cell_type": kind, "metadata": {}, "source": source} for kind, source in sources.items()]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)

    w.put({"util.py": "def load(): pass\n", "a.ipynb": notebook("util", "load")})
    changes = {"util.py": "def fetch(): pass\n", "a.ipynb": notebook("util", "fetch")}
    w.check("util.py::load", changes, name="fetch")
    changes = {"util.py": "", "b.py": "def fetch(): pass\n", "a.ipynb": notebook("b", "fetch")}
    w.check("util.py::fetch", changes, to="b.py")


def test_a_notebook_follows_a_module_and_a_method(w):
    w.put({"util.py": "class Cart:\n    def add(self): pass\n"})
    listing = "# %%\nimport {0}\n# %%\n%run {0}.py\nclass Sub({0}.Cart):\n    def put(self): self.{1}()\n"
    betools.write("a.ipynb", listing.format("util", "add"))
    assert "a.ipynb:6" in w.refused(betools.ConflictError, "util.py::Cart.add", name="put")
    assert betools.refactor("util.py::Cart.add", name="push").left == []
    assert betools.refactor("util.py", to="carts.py").left == []
    cells = json.loads(w.files()["a.ipynb"])["cells"]
    assert "".join(f"# %%\n{''.join(each['source'])}\n" for each in cells) == listing.format("carts", "push")


def test_the_project_reaches_above_the_working_folder(w, monkeypatch):
    w.put(
        {"shop/__init__.py": "", "shop/util.py": "def load(): pass\n", "m.py": "from shop.util import load\n"}
    )
    monkeypatch.chdir("shop")
    betools.refactor("util.py::load", name="fetch")
    assert w.files()["m.py"] == b"from shop.util import fetch\n"
    betools.refactor("util.py::fetch", name="get", fs=betools.RootedFileSystem(w.folder / "shop"))
    assert w.files()["m.py"] == b"from shop.util import fetch\n"


def test_a_folder_that_its_repository_ignores_is_a_project_of_its_own(w, monkeypatch):
    git("init")
    w.put({".gitignore": "scratch/\n", **{f"scratch/{name}": text for name, text in FILES.items()}})
    monkeypatch.chdir("scratch")
    assert len(betools.refactor("util.py::load", name="fetch").results) == 2


def test_a_file_that_changes_before_the_lock_is_not_edited_by_old_offsets(w, monkeypatch):
    w.put(FILES)
    steps_for = steps.steps_for

    def after_a_change(edits):
        w.put({"main.py": "# New.\n" + FILES["main.py"]})
        return steps_for(edits)

    monkeypatch.setattr(steps, "steps_for", after_a_change)
    with pytest.raises(betools.StaleError, match=r"main\.py"):
        betools.refactor("util.py::load", name="fetch")
    assert b"fetch" not in b"".join(w.files().values())


@pytest.mark.parametrize(("file", "arguments"), CALLS)
def test_a_file_that_cannot_be_parsed_or_edited_is_left(w, file, arguments):
    line = "from util import load\n"
    w.put({"util.py": FILES["util.py"], "wide.py": f"\n{line}".encode("utf-16"), "bad.py": f"{line}def (\n"})
    left = betools.refactor(file, **arguments).left
    assert [(each.file, each.line, f"{each.text}\n") for each in left] == [
        ("bad.py", 1, line),
        ("wide.py", 2, line),
    ]


def test_a_name_that_another_encoding_cannot_take_is_refused(w):
    w.put(FILES | {"old.py": b"# coding: latin-1\nfrom util import load  # caf\xe9\n"})
    with pytest.raises(betools.EditError, match=r"old\.py"):
        betools.refactor("util.py::load", name="größe")
    assert w.files()["util.py"] == b"def load(): pass\n"


def test_a_root_that_is_a_package_knows_its_own_name(w):
    w.put({"shop/__init__.py": "", "shop/a.py": "def f(): pass\n", "shop/m.py": "from shop.a import f\n"})
    fs = betools.RootedFileSystem(w.folder / "shop")
    betools.refactor("a.py::f", name="g", fs=fs)
    betools.refactor("a.py::g", to="b.py", fs=fs)
    betools.refactor("b.py", to="c.py", fs=fs)
    assert w.files()["shop/m.py"] == b"from shop.c import g\n"


def test_a_file_that_cannot_be_written_refuses_the_call(w):
    w.put(FILES)
    (w.folder / "main.py").chmod(0o444)
    assert "main.py" in w.refused(betools.PermissionDeniedError, "util.py::load", name="fetch")


def test_a_very_common_name_is_refused(w):
    fs = betools.MemoryFileSystem(FILES | {f"{each}.txt": "load" for each in range(projects.MOST_FILES)})
    with pytest.raises(betools.TooLargeError, match="1,000"):
        betools.refactor("util.py::load", name="fetch", fs=fs)


@pytest.mark.parametrize(
    ("file", "arguments", "error", "words"),
    [
        ("util.py::load", {}, betools.InvalidError, "path::old"),
        ("util.py", {"name": "a"}, betools.InvalidError, "path::old"),
        ("util.py::load", {"name": "a", "to": "b.py"}, betools.InvalidError, "path::old"),
        ("util.py::load", {"name": "class"}, betools.InvalidError, "'class'"),
        ("util.py::load", {"name": "load"}, betools.InvalidError, "already"),
        ("util.py::lod", {"name": "a"}, betools.NotFoundError, "It has: load"),
        ("main.py::load", {"name": "a"}, betools.NotFoundError, "util.py::load"),
        ("two.py::f", {"name": "a"}, betools.AmbiguousError, "A.f, B.f"),
        ("two.py::B.n", {"name": "a"}, betools.InvalidError, "field"),
        ("none.py::f", {"name": "a"}, betools.NotFoundError, "none.py"),
        ("a.go::f", {"name": "a"}, betools.InvalidError, "replace-all"),
        ("a.go", {"to": "b.go"}, betools.InvalidError, "replace-all"),
        ("util.py::load", {"to": "util.py"}, betools.InvalidError, "already"),
        ("util.py::load", {"to": "b.txt"}, betools.InvalidError, "b.txt"),
        ("util.py", {"to": "helpers"}, betools.InvalidError, "suffix"),
        ("util.py", {"to": "../b.py"}, betools.InvalidError, "outside"),
        ("bad.py::f", {"name": "a"}, betools.InvalidError, "parsed"),
    ],
)
def test_a_wrong_call_says_why(w, file, arguments, error, words):
    two = "class A:\n def f(s): pass\nclass B:\n n = 1\n def f(s): pass\n"
    w.put(FILES | {"two.py": two, "a.go": "package a\nfunc f() {}\n", "bad.py": "def f(:\n"})
    assert words in w.refused(error, file, **arguments)
