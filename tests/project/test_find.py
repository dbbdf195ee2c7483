import json
import sys

import pytest

import betools
from betools.fs import real
from betools.search import walk

PROJECT = {
    ".gitignore": "build/\n",
    ".github/ci.yml": "run: load\n",
    ".git/HEAD": "load\n",
    "build/out.py": "load()\n",
    "logo.bin": b"\0load",
    "src/a.py": "\ufeffdef load():\r\n    pass\r\n",
    "src/b.py": "x = load() + load()\nreload()\nLOAD",
}
NUMBERED = "".join(f"v{number} = {number}\n" for number in range(1, 401))


def lines_of(result):
    return [(each.file, hit.line, hit.text) for each in result.results for hit in each.matches]


def test_lines_come_in_path_order_with_a_view_that_edit_takes(make_fs):
    fs = make_fs(PROJECT)
    found = betools.find("load", word=True, fs=fs)
    assert lines_of(found) == [
        (".github/ci.yml", 1, "run: load"),
        ("src/a.py", 1, "def load():"),
        ("src/b.py", 1, "x = load() + load()"),
    ]
    assert (found.total, found.truncated, found.warnings) == (3, False, [])
    view = found.results[2].viewed_code_id
    betools.edit("src/b.py", view[:6], [("1", "x = 0")], fs=fs)
    assert fs.read(fs.resolve("src/b.py")) == b"x = 0\nreload()\nLOAD"
    with pytest.raises(betools.StaleError):
        betools.edit("src/a.py", found.results[1].viewed_code_id, [("2", "")], fs=fs)


@pytest.mark.parametrize(
    ("path", "files"),
    [
        (None, [".github/ci.yml", ".gitignore", "logo.bin", "src/a.py", "src/b.py"]),
        ("src/", ["src/a.py", "src/b.py"]),
        ("*.{yml,bin}", [".github/ci.yml", "logo.bin"]),
        ("./src/[b]*", ["src/b.py"]),
        ("build", ["build/out.py"]),
        ("build/out.py", ["build/out.py"]),
    ],
)
def test_without_text_the_files_are_listed(make_fs, path, files):
    found = betools.find(path=path, fs=make_fs(PROJECT))
    assert ([each.file for each in found.results], found.total) == (files, len(files))
    assert not any(each.viewed_code_id for each in found.results)


def test_a_range_limits_the_search_and_context_is_marked_and_editable():
    fs = betools.MemoryFileSystem({"a.py": NUMBERED})
    found = betools.find("0 =", "a.py:15-35", context=1, fs=fs)
    [file] = found.results
    assert [(hit.line, hit.context) for hit in file.matches] == [
        *((19, True), (20, False), (21, True)),
        *((29, True), (30, False), (31, True)),
    ]
    assert found.total == 2
    assert betools.edit("a.py", file.viewed_code_id, [("19-21", "")], fs=fs).removed == 3


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"path": "missing"}, betools.NotFoundError),
        ({"path": "missing/*.py"}, betools.NotFoundError),
        ({"path": "logo.bin"}, betools.BinaryFileError),
        ({"path": "src/a.py:9"}, betools.OutOfRangeError),
        ({"path": "src:1-2"}, betools.InvalidError),
        ({"path": "a\0"}, betools.InvalidError),
        ({"context": -1}, betools.InvalidError),
        ({"encoding": "nonsense"}, betools.InvalidError),
    ],
)
def test_refusals(make_fs, arguments, error):
    with pytest.raises(error):
        betools.find("load", fs=make_fs(PROJECT), **arguments)


@pytest.mark.parametrize("path", ["..", "../*.txt", "../outside.txt", "../**/*"])
def test_a_path_is_held_to_the_roots(project, path):
    (project.parent / "outside.txt").write_text("needle\n")
    with pytest.raises(betools.OutsideRootError):
        betools.find("needle", path, fs=betools.RootedFileSystem(project))


def test_names_that_look_like_globs_ranges_or_the_home_folder_are_names(put):
    put({"[id]/page.ts": "x\n", "[id].ts": "x\n", "i.ts": "x\n", "~/a": "x\n"})
    assert [each.file for each in betools.find("x", "[id]").results] == ["[id]/page.ts"]
    assert [each.file for each in betools.find("x", "[id].ts:1").results] == ["[id].ts"]
    for each in betools.find("x").results:
        assert betools.read(each.file).content == "1\tx"


def test_a_full_reply_counts_the_rest_and_stores_no_view_of_it(monkeypatch):
    fs = betools.MemoryFileSystem({f"{number}.py": NUMBERED for number in range(30)})
    locked = []
    monkeypatch.setattr(fs, "lock", lambda paths, lock=fs.lock: locked.extend(paths) or lock(paths))
    found = betools.find("=", fs=fs)
    assert (len(lines_of(found)), found.total, found.truncated) == (200, 12_000, True)
    assert locked == [f"/{each.file}" for each in found.results]
    assert len(locked) + len(found.more) == 30
    assert not betools.find("=", "0.py:201-400", fs=fs).truncated


@pytest.mark.parametrize("line", ['"\\' * 900 + "x", "字" * 1500 + "x", "字" * 90_000 + "x" + "y" * 90_000])
@pytest.mark.parametrize("context", ["0", "5000"])
def test_long_lines_keep_a_reply_small_and_their_match_in_sight(put, run, line, context):
    put({"a.txt": f"{line}\n" * 60, "b.txt": f"{line}\n" * 60})
    printed = run("find", "x", "--context", context, "--output", "json").stdout
    assert len(printed.encode()) < 50_000
    found = json.loads(printed)
    assert found["total"] == 120
    assert all("x" in hit["text"] for each in found["results"] for hit in each["matches"])


def test_files_that_cannot_be_searched_are_counted_and_the_advice_works(put, monkeypatch):
    put({"big.txt": "名" * 50, "gbk.txt": "名\n".encode("gbk"), "wide.txt": "名\n".encode("utf-16")})
    put({"other.txt": "x".encode("utf-16"), "film.mp4": b"\0" * 200})
    monkeypatch.setattr(real, "FILE_BYTES", 100)
    found = betools.find("名")
    warning, left_out = found.warnings
    assert "binary (film.mp4)" in left_out
    assert found.total == 0
    assert "searched: 3" in warning
    assert all(name in warning for name in ("big.txt", "gbk.txt", "wide.txt"))
    assert lines_of(betools.find("名", "gbk.txt", encoding="gbk")) == [("gbk.txt", 1, "名")]
    assert lines_of(betools.find("名", "wide.txt", encoding="utf-16")) == [("wide.txt", 1, "名")]


def test_a_huge_tree_stops_the_walk_which_says_so(monkeypatch):
    monkeypatch.setattr(walk, "WALK_ENTRIES", 3)
    fs = betools.MemoryFileSystem({f"{number}.txt": "x\n" for number in range(5)})
    found = betools.find("x", fs=fs)
    assert (found.total, found.truncated) == (3, True)
    assert "limit of 3" in found.warnings[0]
    with pytest.raises(betools.TooLargeError):
        betools.replace_all("x", "y", ".", fs=fs)


def test_a_file_system_that_cannot_list_searches_single_files():
    class Unlisted(betools.MemoryFileSystem):
        list_folder = betools.FileSystem.list_folder

    fs = Unlisted({"src/a.txt": "x\n"})
    with pytest.raises(betools.InvalidError, match="single file"):
        betools.find("x", fs=fs)
    assert betools.find("x", "src/a.txt", fs=fs).total == 1


def test_the_command_prints_short_views(put, run):
    put(PROJECT)
    rows = run("find", "-iw", "load", "--path", "src/b.py", "--context", "1").stdout.splitlines()
    name, view = rows[0].split(" view=")
    assert (name, rows[1:]) == ("src/b.py", ["1\tx = load() + load()", "2-\treload()", "3\tLOAD", "total=2"])
    assert run("edit", name, "--view", view, "--edits", '[["2", ""]]').returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs a name that is not UTF-8")
def test_a_name_that_is_not_unicode_is_no_trouble(put, run):
    put({"\udcff.txt": "x\n"})
    assert json.loads(run("find", "x", "--output", "json").stdout)["total"] == 1
    assert run("replace-all", "x", "-c", "y", "--path", ".").returncode == 0
