"""What a search says about the things that it does not show, and whether that advice works."""

import os
import sys

import pytest

import betools
from betools import Edit
from betools.catalogue import tool_named
from betools.session.privacy import Privacy, is_secret
from betools.session.session import Session

CART = "LIMIT = check(3)\n\n\nclass Cart:\n    def add(self, item):\n        check(item)\n\n\ncheck(0)\n"
TREE = ["a.py", "app/[id]/b.py", "docs/c.md", "src/d.py", "src/tests/e.py", "tests/f.py"]


def names(result):
    return [each.file for each in result.results]


@pytest.mark.parametrize(
    ("path", "exclude", "left_out"),
    [
        (".", "tests/**", "tests/f.py"),
        (".", "tests", "src/tests/e.py tests/f.py"),
        (".", "!tests/", "src/tests/e.py tests/f.py"),
        (".", "./tests", "tests/f.py"),
        (".", "*.md", "docs/c.md"),
        (".", "{docs,src}/**", "docs/c.md src/d.py src/tests/e.py"),
        (".", "docs/**, a.py", "a.py docs/c.md"),
        (".", "app/[id]/**", "app/[id]/b.py"),
        ("src", "tests/**", "src/tests/e.py"),
        ("src", "src/tests/**", "src/tests/e.py"),
        ("src/**/*.py", "{top}/src/d.py", "src/d.py"),
    ],
)
def test_exclude_leaves_files_out_of_a_search_and_a_replacement(make_fs, path, exclude, left_out):
    fs = make_fs(dict.fromkeys(TREE, "x\n"))
    exclude = exclude.replace("{top}", fs.resolve(".").rstrip("/"))
    expected = [name for name in names(betools.find("x", path, fs=fs)) if name not in left_out.split()]
    assert names(betools.find("x", path, exclude=exclude, fs=fs)) == expected
    assert names(betools.find(path=path, exclude=exclude, fs=fs)) == expected
    batch = betools.batch([Edit("replace-all", path, "y", "x", exclude=exclude)], preview=True, fs=fs)
    result = betools.replace_all("x", "y", path, exclude=exclude, fs=fs)
    assert names(result) == names(batch) == expected
    assert "Left out: excluded" in result.warnings[0]


def test_a_search_with_no_match_reads_again_only_what_came_close():
    reads = []

    class Counting(betools.MemoryFileSystem):
        def read(self, path):
            reads.append(os.path.basename(path))
            return super().read(path)

    fs = Counting({"a.txt": b"other\n", "b.txt": b"other\n", "c.txt": b"LOAD(x)\n"})
    assert "c.txt" in betools.find("load", fs=fs).warnings[-1]
    assert (reads.count("b.txt"), reads.count("c.txt")) == (1, 2)


def test_text_that_was_meant_literally_is_pointed_out_in_any_file():
    fs = betools.MemoryFileSystem({"a.txt": b"other\n", "b.txt": b"price\\.total[0]\n"})
    assert "b.txt" in betools.find(r"price\.total[0]", regex=True, fs=fs).warnings[-1]


def test_within_is_of_the_text_that_is_shown_when_a_file_changes_during_the_walk():
    class Changing(betools.MemoryFileSystem):
        def read(self, path):
            if path.endswith("b.py"):
                self["a.py"] = b"def after():\n    load()\n"
            return super().read(path)

    fs = Changing({"a.py": b"def before():\n    load()\n", "b.py": b"pass\n"})
    assert betools.find("load", fs=fs).results[0].matches[0].within == "after"


def test_a_line_of_a_minified_file_is_within_no_one_definition():
    code = "".join(f"function f{number}(){{load()}}" for number in range(5000))
    fs = betools.MemoryFileSystem({"bundle.js": code, "plain.js": code.replace("}", "}\n")})
    assert [each.matches[0].within for each in betools.find("load", fs=fs).results] == ["", "f0"]


def test_an_exclude_that_fits_nothing_is_pointed_out():
    fs = betools.MemoryFileSystem({"tests/a.py": "x\n"})
    assert "left out no file" in betools.replace_all("x", "y", ".", exclude="test/**", fs=fs).warnings[0]


def test_each_line_names_its_definition(put, run):
    put({"cart.py": CART, "notes.txt": "check\n"})
    cart, notes = betools.find("check").results
    assert [(each.line, each.within) for each in cart.matches][1:] == [(6, "Cart.add"), (9, "")]
    assert notes.matches[0].within == ""
    assert run("find", "check", "--path", "cart.py:2-9").stdout.splitlines()[1:] == [
        *("in Cart.add:", "6\t        check(item)"),
        *("at the top level:", "9\tcheck(0)"),
        "total=2",
    ]
    assert [each.line for each in betools.find("check", "cart.py::Cart.add").results[0].matches] == [6]


@pytest.mark.parametrize(("rows", "width"), [(5000, 1), (150, 1500)])
def test_a_data_file_does_not_fill_the_reply_and_the_rest_of_it_can_be_had(rows, width):
    fs = betools.MemoryFileSystem(
        {"a.csv": ("hit" + "," * width + "\n") * rows, "b.py": "hit\n", "c.py": "hit\n"}
    )
    found = betools.find("hit", fs=fs)
    data = found.results[0]
    assert (names(found), found.total, found.truncated) == (["a.csv", "b.py", "c.py"], rows + 2, True)
    assert len(data.matches) <= 50
    assert sum(len(each.text) for each in data.matches) < 12_000
    assert len(data.matches) + data.unshown == rows
    rest = betools.find("hit", data.rest, fs=fs)
    assert (rest.total, rest.results[0].matches[0].line) == (data.unshown, len(data.matches) + 1)


def test_a_file_shows_all_of_its_matches_where_everything_fits():
    found = betools.find("hit", fs=betools.MemoryFileSystem({"a": "hit\n" * 190, "b": "hit\n"}))
    assert ([len(each.matches) for each in found.results], found.truncated, found.more) == (
        [190, 1],
        False,
        [],
    )


@pytest.mark.parametrize(("text", "shown"), [("x\n" * 40, 40), ("x\n-\n" * 150, 10)])
def test_short_files_leave_the_room_for_their_context_to_a_file_that_it_can_hold(text, shown):
    fs = betools.MemoryFileSystem({"a": text, **{f"b{number}": "x\n" for number in range(40)}})
    assert [len(each.matches) for each in betools.find("x", context=3, fs=fs).results] == [shown, *[1] * 40]


def test_the_files_without_room_are_named_with_their_counts():
    fs = betools.MemoryFileSystem({f"{number:03}.txt": "hit\n" * 3 for number in range(300)})
    found = betools.find("hit", fs=fs)
    named = names(found) + [each.file for each in found.more]
    assert named == [f"{number:03}.txt" for number in range(len(named))]
    assert {each.count for each in found.more} == {3}
    assert f"here: {300 - len(named)}. They come after {named[-1]}" in found.warnings[0]
    assert found.total == 900


def test_a_long_listing_counts_the_rest_by_folder():
    files = {f"{folder}/{number:03}.svg": "" for folder in ("a", "b/c") for number in range(250)}
    found = betools.find(fs=betools.MemoryFileSystem(files | {"z": ""}))
    assert (len(found.results), found.total, found.truncated) == (200, 501, True)
    assert [(each.file, each.count) for each in found.more] == [("a/", 50), ("b/", 250), ("z", 1)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks")
def test_what_was_left_out_is_said_in_one_line_and_can_be_named(put, project):
    put(
        {
            ".gitignore": "build/\n*.log\n",
            "build/a.py": "x\n",
            "run.log": "x\n",
            "logo.png": b"\0x",
            "a.py": "y\n",
        }
    )
    (project / "link.py").symlink_to("run.log")
    expected = "Left out: ignored by git (build/, run.log); binary (logo.png); links (link.py)."
    assert betools.find("x").warnings[0].startswith(expected)
    assert betools.replace_all("y", "z", ".").warnings[0].startswith(expected)
    assert betools.find("z").warnings == []
    assert [betools.find("x", path).total for path in ("build/", "run.log", "link.py")] == [1, 1, 1]
    assert [each.file for each in betools.find().results if each.link] == ["link.py"]


def test_a_source_file_with_a_nul_is_searched_and_a_film_of_that_suffix_is_not():
    fs = betools.MemoryFileSystem({"key.ts": "const key = '\0';\n", "film.ts": b"G@\0\x10\xff\xfe key "})
    assert betools.replace_all("key", "name", ".", fs=fs).replaced == 1
    assert fs["key.ts"] == b"const name = '\0';\n"


class Rules(Privacy):
    def hides(self, path, *, is_folder=False):
        return os.path.basename(path).startswith("private")

    def hides_lines(self, path):
        return is_secret(path)


def test_private_files_are_never_named_and_secrets_show_no_line():
    files = {".gitignore": "*.log", ".env": "KEY=hunter2\n", "a.py": "KEY\n"}
    fs = betools.MemoryFileSystem(files | {"private/a": "KEY\n", "private.log": "KEY\n"})
    session = Session(fs, "library")
    session.privacy = Rules()
    found = tool_named("find").call(session, {"text": "KEY"})
    assert [(each.file, len(each.matches)) for each in found.results] == [(".env", 0), ("a.py", 1)]
    replaced = tool_named("replace-all").call(session, {"old": "KEY", "content": "ID", "path": "."})
    assert "secrets that hold a match (.env)" in replaced.warnings[0]
    with pytest.raises(betools.NotFoundError) as missed:
        tool_named("replace-all").call(session, {"old": "KEY = hunter", "content": "", "path": "."})
    said = f"{found} {replaced} {missed.value}"
    assert "hunter2" not in said
    assert "private" not in said
    assert fs[".env"] == b"KEY=hunter2\n"


@pytest.mark.parametrize(
    ("arguments", "cause", "mended"),
    [
        ({"text": r"load\|save"}, "grep's", {"text": "load|save", "regex": True}),
        ({"text": r"load\|save", "regex": True}, "grep's", {"text": "load|save"}),
        ({"text": r"\<Total\>", "regex": True}, "grep's", {"text": r"\bTotal\b"}),
        ({"text": "load|save"}, "set regex", {"regex": True}),
        ({"text": "reload(x)", "regex": True}, "Without regex", {"regex": False}),
        ({"text": "load", "word": True}, "Without word", {"word": False}),
        ({"text": "total"}, "With ignore_case", {"ignore_case": True}),
        ({"text": "Total", "path": "a.py:1"}, "outside those lines", {"path": "a.py"}),
    ],
)
def test_a_search_with_no_match_names_the_cause(arguments, cause, mended):
    fs = betools.MemoryFileSystem({"a.py": "reload(x)\nTotal = 1\n"})
    missed = betools.find(**arguments, fs=fs)
    assert missed.total == 0
    assert cause in missed.warnings[0]
    assert betools.find(**arguments | mended, fs=fs).total == 1
    assert betools.find("absent", fs=fs).warnings == []


@pytest.mark.parametrize("old", ["total = add(a,b)", "if ready:\n\ttotal = add(a, b)", "total = add(a, c)"])
def test_a_replacement_with_no_match_shows_the_nearest_lines(old):
    fs = betools.MemoryFileSystem({"a.py": "x = 1\n", "b.py": "if ready:\n    total = add(a, b)\n"})
    with pytest.raises(betools.NotFoundError) as refused:
        betools.replace_all(old, "", ".", fs=fs)
    assert "b.py comes close" in refused.value.message
    assert "2\t    total = add(a, b)" in refused.value.message
