"""Several reads at once, ranges, huge files, folders, names in a project, and outlines of many files."""

import json
import re

import pytest

import betools
from betools import InvalidError, MemoryFileSystem, NotFoundError, OutOfRangeError, StaleError, TooLargeError
from betools.budget import FOR_MODEL
from betools.catalogue import tool_named
from betools.fs import real
from betools.navigate import huge_files
from betools.navigate.definitions import MOST_DEFINITIONS
from betools.navigate.outlining import OUTLINED_FILES
from betools.replies.rendering import Style, as_fields
from betools.session.session import Session
from betools.worker.questions import RemoteSyntax

CART = "LIMIT = 3\n\n\nclass Cart:\n    def add(self, item):\n        check(item)\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def rows(count, width=0):
    return "".join(f"row{number}{'x' * width}\n" for number in range(1, count + 1))


def numbers(result):
    return [int(number) for number in re.findall(r"^(-?\d+)\t", result.content, re.MULTILINE)]


def as_text(tool, result):
    return tool_named(tool).as_text(result, Style(FOR_MODEL))


def advice(result):
    return result.warnings[-1].split()[-1].removesuffix(".")


@pytest.fixture
def parsed(monkeypatch):
    """The files that the worker is asked about."""
    paths, ask = [], RemoteSyntax._ask
    monkeypatch.setattr(
        RemoteSyntax, "_ask", lambda self, *args: paths.append(self._text.path) or ask(self, *args)
    )
    return paths


def test_each_address_has_its_result_and_a_failure_spares_the_rest():
    fs = MemoryFileSystem({"cart.py": CART, "run.log": rows(100), "src/a.py": ""})
    result = betools.read(files=["cart.py::Cart.add", "gone.py", "run.log:-2", "src", "cart.py:99"], fs=fs)
    cart, gone, log, folder, beyond = as_fields(result)["results"]
    assert (cart["start"], cart["end"], log["content"], folder["total"]) == (
        5,
        6,
        "99\trow99\n100\trow100",
        1,
    )
    assert (gone["status"], gone["code"], beyond["code"]) == ("error", "not_found", "out_of_range")
    assert "\ngone.py not_found: " in as_text("read", result)


@pytest.mark.parametrize("width", [0, 200])
def test_long_files_share_a_reply_equally_and_short_ones_are_whole(width):
    fs = MemoryFileSystem({"a": rows(3000, width), "short": rows(20), "b": rows(3000, width)})
    result = betools.read(files=["a", "short", "b"], fs=fs)
    first, short, second = result.results
    text = as_text("read", result)
    assert short.end == 20
    assert abs(first.end - second.end) <= 3
    assert len(text) > 44_000 or text.count("\n") > 1950
    assert len(text) < 46_000
    assert text.count("\n") < 2005
    assert betools.read(advice(first), fs=fs).start == first.end + 1


def test_a_hundred_addresses_fit_one_reply_and_more_are_refused():
    fs = MemoryFileSystem({f"{number}": rows(50, 1500) for number in range(100)})
    result = betools.read(files=[str(number) for number in range(100)], fs=fs)
    assert len(as_text("read", result)) < 46_000
    assert all(each.warnings for each in result.results)
    with pytest.raises(InvalidError, match="100"):
        betools.read(files=["0"] * 101, fs=fs)


@pytest.mark.parametrize(
    ("suffix", "lines"),
    [
        ("1-2,50", [1, 2, 50]),
        ("50, 2-3,3-4", [2, 3, 4, 50]),
        ("-2", [59, 60]),
        ("1,-1", [1, 60]),
        ("59-70,99", [59, 60]),
    ],
)
def test_an_edit_takes_the_lines_of_the_ranges_and_no_others(suffix, lines):
    fs = MemoryFileSystem({"f": rows(60)})
    result = betools.read(f"f:{suffix}", fs=fs)
    assert (numbers(result), result.start, result.end) == (lines, lines[0], lines[-1])
    with pytest.raises(StaleError):
        betools.edit("f", result.viewed_code_id, [("30", "x")], fs=fs)
    betools.edit("f", result.viewed_code_id, [(str(line), "x") for line in lines], fs=fs)


@pytest.mark.parametrize(
    ("suffix", "error"),
    [("-0", InvalidError), ("1,5-3", InvalidError), ("1,,2", InvalidError), ("70,80", OutOfRangeError)],
)
def test_ranges_that_mean_nothing_are_refused(suffix, error):
    with pytest.raises(error):
        betools.read(f"f:{suffix}", fs=MemoryFileSystem({"f": rows(60)}))


def test_the_advice_after_several_ranges_or_a_long_tail_gives_the_rest():
    fs = MemoryFileSystem({"f": rows(5000)})
    result = betools.read("f:1-2100,4000-4001", fs=fs)
    assert numbers(betools.read(advice(result), fs=fs)) == [*range(2001, 2101), 4000, 4001]
    result = betools.read("f:-2100", fs=fs)
    assert (result.start, result.end, advice(result)) == (3001, 5000, "f:2901-3000")


@pytest.fixture
def huge(tmp_path, monkeypatch):
    """Writes a log that is past the size limit, which is lowered for that."""
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(tmp_path / "state"))
    monkeypatch.setattr(real, "FILE_BYTES", 1000)
    monkeypatch.setattr(huge_files, "_BLOCK_BYTES", 512)

    def write(data):
        (tmp_path / "run.log").write_bytes(data)
        return betools.RealFileSystem(tmp_path)

    return write


@pytest.mark.parametrize("suffix", ["1-3", "-15", "1,70-90,999-1200", "500", "2,-2"])
@pytest.mark.parametrize(
    "data", [rows(1000), "\ufeff" + rows(1000).replace("\n", "é\r\n").rstrip()], ids=["lf", "bom"]
)
def test_a_file_past_the_limit_gives_the_same_lines_with_no_view(huge, suffix, data):
    small = betools.read(f"run.log:{suffix}", fs=MemoryFileSystem({"run.log": data}))
    result = betools.read(f"run.log:{suffix}", fs=huge(data.encode()))
    assert (result.content, result.total, result.viewed_code_id) == (small.content, 1000, "")


def test_a_huge_file_says_how_to_read_it_and_how_to_go_on(huge):
    fs = huge(b"\0" * 2000 + rows(1000).encode())
    with pytest.raises(TooLargeError, match=r"run\.log:-100"):
        betools.read("run.log", fs=fs)
    result = betools.read("run.log:-100", fs=fs)
    assert (result.end, f"run.log:901-{result.start - 1}" in result.warnings[0]) == (1000, True)
    with pytest.raises(betools.BinaryFileError):
        betools.read("run.log:1", fs=fs)


def test_the_last_lines_of_a_file_too_long_to_count_are_numbered_from_its_end(huge, monkeypatch):
    monkeypatch.setattr(huge_files, "COUNTED_BYTES", 2048)
    fs = huge(rows(1000).encode())
    assert betools.read("run.log:-2", fs=fs).content == "-2\trow999\n-1\trow1000"
    assert betools.read("run.log:100", fs=fs).content == "100\trow100"
    with pytest.raises(TooLargeError):
        betools.read("run.log:900", fs=fs)


def test_a_folder_is_a_tree_with_counts():
    names = ["README.md", "a, b.txt", "src/main/java/App.java", "src/main/java/util/Io.java", "docs/a.md"]
    result = betools.read(".", fs=MemoryFileSystem(dict.fromkeys(names, "")))
    assert result.content.split("\n") == [
        "./ (files: 5)",
        "  docs/ (1)",
        "    a.md",
        "  src/main/java/ (2)",
        "    util/ (1)",
        "      Io.java",
        "    App.java",
        '  README.md, "a, b.txt"',
    ]
    assert (result.total, result.viewed_code_id, result.warnings) == (5, "", [])


@pytest.mark.parametrize("tool", [betools.read, betools.outline])
@pytest.mark.parametrize(("name", "error"), [("gone/", NotFoundError), ("a.py/", InvalidError)])
def test_a_slash_after_what_is_no_folder_is_refused(tool, name, error):
    with pytest.raises(error):
        tool(name, fs=MemoryFileSystem({"a.py": CART}))


def test_a_tree_shows_every_top_folder_before_it_goes_deeper():
    names = [f"top{a:02}/mid{b}/low{c}/f" for a in range(40) for b in range(4) for c in range(2)]
    fs = MemoryFileSystem(dict.fromkeys([*names, *(f"file{n}.c" for n in range(600))], ""))
    result = betools.read(".", fs=fs)
    assert all(f"top{a:02}/ (8)" in result.content for a in range(40))
    assert "low" not in result.content
    assert len(as_text("read", result).split("\n")) <= 150
    assert "low0" in betools.read(advice(result), fs=fs).content


def test_the_folder_with_most_of_the_files_gets_the_lines_that_are_left():
    names = ["docs/a.md", *(f"packages/plugin{number:03}/src/index.js" for number in range(200))]
    result = betools.read(".", fs=MemoryFileSystem(dict.fromkeys(names, "")))
    assert re.findall(r"plugin(\d+)", result.content) == [f"{number:03}" for number in range(200)]
    assert "a.md" in result.content


@pytest.mark.parametrize("pattern", ["d/name{:04}.txt", "d/name{:04}/f"])
def test_a_glob_shows_what_a_crowded_folder_left_out(pattern):
    fs = MemoryFileSystem({pattern.format(number): "" for number in range(3000)})
    result = betools.read("d", fs=fs)
    last = int(re.findall(r"name(\d+)", result.content)[-1])
    assert f"… {2999 - last} more" in result.content
    assert f"name{last + 1:04}" in betools.read(advice(result), fs=fs).content


def test_a_name_is_found_anywhere_and_its_users_are_not_parsed(parsed):
    users = {f"use{n}.py": "from shop.cart import Cart\n\nCart().add(1)\nprint(LIMIT)\n" for n in range(50)}
    fs = MemoryFileSystem({"shop/cart.py": CART, "README.md": "# LIMIT\n", **users})
    for name, lines in (("LIMIT", [1]), ("Cart.add", [5, 6]), ("Cart", [4, 5, 6])):
        result = betools.read(f"::{name}", fs=fs)
        assert (result.file, numbers(result)) == ("shop/cart.py", lines)
    assert set(parsed) == {fs.resolve("shop/cart.py")}
    betools.edit("shop/cart.py", result.viewed_code_id, [("6", "        pass")], fs=fs)


def test_several_definitions_each_have_a_result():
    files = {
        "a.py": CART,
        "b/c.ts": "/** Adds. */\nexport function add() {}\n",
        "d.js": "const add = require('c');\n",
    }
    fs = MemoryFileSystem({**files, "README.md": "# Install\n"})
    assert [(each.file, each.start) for each in betools.read("::add", fs=fs).results] == [
        ("b/c.ts", 1),
        ("a.py", 5),
    ]
    assert betools.read("b::add", fs=fs).file == betools.read("*.ts::add", fs=fs).file == "b/c.ts"
    assert betools.read("::Install", fs=fs).file == "README.md"
    with pytest.raises(NotFoundError, match=r"No definition of 'check' .* a\.py"):
        betools.read("::check", fs=fs)


def test_a_common_name_stops_parsing_and_says_how_to_go_on(parsed):
    fs = MemoryFileSystem({f"m{n:03}.py": "def main(): pass\n" for n in range(100)})
    result = betools.read("::main", fs=fs)
    assert len(result.results) == len(parsed) == MOST_DEFINITIONS
    assert betools.read(advice(result), fs=fs).file == f"m{MOST_DEFINITIONS:03}.py"


BUNDLE = "".join(f"function f{number}(a,b){{}}" for number in range(5000))


def test_a_minified_file_is_parsed_only_when_it_is_named(parsed):
    fs = MemoryFileSystem({"bundle.js": BUNDLE, "own.js": "function f1() {}\n"})
    found = betools.read("::f1", fs=fs)
    assert (found.file, parsed) == ("own.js", ["/own.js"])
    assert found.warnings[0].endswith("read bundle.js::f1")
    with pytest.raises(NotFoundError) as missed:
        betools.read("::f2", fs=fs)
    assert betools.read(re.search(r"read (\S+::f2)", str(missed.value))[1], fs=fs).file == "bundle.js"


def test_a_folders_outline_names_a_minified_file_without_its_definitions():
    outline = betools.outline(".", fs=MemoryFileSystem({"bundle.js": BUNDLE, "own.js": "function f1() {}\n"}))
    assert [each.file for each in outline.results] == ["own.js"]
    assert "bundle.js" in outline.warnings[0]


def test_a_file_with_one_huge_string_is_not_taken_for_minified():
    fs = MemoryFileSystem({"logo.py": f"LOGO = '{'A' * 200_000}'\n\ndef draw():\n    pass\n"})
    assert betools.read("::draw", fs=fs).file == "logo.py"


def test_only_a_server_gets_images_and_never_in_its_fields():
    fs = MemoryFileSystem({"logo.jpg": PNG, "big.png": PNG + bytes(5 * 2**20), "text.png": "words\n"})
    result = tool_named("read").call(Session(fs, "server"), {"files": ["logo.jpg", "big.png", "text.png"]})
    assert [(each.media_type, each.data) for each in result.images] == [("image/png", PNG)]
    logo, big, text = as_fields(result)["results"]
    assert (logo["content"], big["code"], text["content"]) == (
        "logo.jpg image/png, 1 kB",
        "too_large",
        "1\twords",
    )
    assert "images" not in as_fields(result)
    with pytest.raises(betools.BinaryFileError):
        betools.read("logo.jpg", fs=fs)


def classes(count, methods):
    body = "".join(f"    def method{number}(self): pass\n" for number in range(methods))
    return "".join(f"class C{number}:\n{body}" for number in range(count))


def test_a_folder_or_a_glob_is_outlined_file_by_file():
    fs = MemoryFileSystem({"shop/cart.py": CART, "shop/pay.ts": "function pay() {}\n", "shop/a.png": PNG})
    result = betools.outline("shop", fs=fs)
    assert as_text("outline", result).split("\n") == [
        "shop/cart.py",
        "4-6 class Cart",
        "5-6 method Cart.add",
        "shop/pay.ts",
        "1-1 function pay",
    ]
    assert [each.file for each in betools.outline("*.ts", fs=fs).results] == ["shop/pay.ts"]


def test_code_is_outlined_before_documents_where_not_all_files_fit():
    notes = {f".changes/{number}.md": "# Note\n" for number in range(OUTLINED_FILES)}
    result = betools.outline(".", fs=MemoryFileSystem({**notes, "src/cart.py": CART}))
    assert result.results[-1].file == "src/cart.py"


def test_a_definition_is_found_in_a_notebook():
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["def load():\n", "    pass"]}
    fs = MemoryFileSystem({"a.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4})})
    fs["b.py"] = "def load(): pass\n"
    assert [(each.file, each.start) for each in betools.read("::load", fs=fs).results] == [
        ("a.ipynb", 2),
        ("b.py", 1),
    ]


@pytest.mark.parametrize("ending", ["", "def broken(:\n"])
@pytest.mark.parametrize(
    ("file", "text", "end"),
    [
        ("a.py", "class Cart:\n" + "\n    def f(self): pass\n" * 4, 9),
        ("a.py", 'Cart = """\n\none\n\ntwo\n\nthree"""\n', 7),
        ("a.rb", "class Cart\n\none\n\ntwo\n\nthree\nend\n", 8),
    ],
)
def test_a_definition_that_a_search_finds_is_whole(file, text, end, ending):
    fs = MemoryFileSystem({file: f"{text}\nx = 1\n\ny = 2\n\nz = 3\n{ending}"})
    found = betools.read("::Cart", fs=fs)
    assert (found.start, found.end) == (1, end)


def test_top_level_names_come_first_in_a_folder_and_in_a_file():
    fs = MemoryFileSystem({"a.py": classes(30, 100), "z.py": classes(2, 1)})
    result = betools.outline(".", fs=fs)
    big, small = ([symbol.name for symbol in each.symbols] for each in result.results)
    assert ("C29" in big, "C29.method0" in big, len(small)) == (True, False, 4)
    result = betools.outline(advice(result), fs=fs)
    names = {each.name for each in result.symbols}
    assert "C29" in names
    assert len(names | {each.name for each in betools.outline(advice(result), fs=fs).symbols}) == 3030


def test_nested_names_that_a_page_passes_over_can_be_asked_for():
    fs = MemoryFileSystem({"a.py": classes(2100, 1)})
    result = betools.outline("a.py", fs=fs)
    assert {each.kind for each in result.symbols} == {"class"}
    assert [each.name for each in betools.outline(advice(result), fs=fs).symbols] == ["C0", "C0.method0"]


@pytest.mark.parametrize(("count", "most"), [(0, OUTLINED_FILES), (90, 25)])
def test_an_outline_parses_no_more_files_than_it_shows(parsed, count, most):
    fs = MemoryFileSystem({f"d{n // 100}/m{n:03}.py": classes(count, 0) for n in range(300)})
    result = betools.outline(".", fs=fs)
    assert len(parsed) == len(result.results) <= most
    assert f"{300 - len(parsed)} more files" in result.warnings[0]
    assert "d2/" in result.warnings[0]


def test_trees_and_bulk_outlines_copy_nothing_into_the_state(tmp_path, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(tmp_path / "state"))
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.py").write_text(CART)
    session = Session(betools.RealFileSystem(tmp_path / "src"), "library")
    for tool in ("read", "outline"):
        tool_named(tool).call(session, {"file": "."})
    assert session.store.database.run("SELECT count(*) FROM versions").fetchone() == (0,)
    tool_named("read").call(session, {"file": "a.py"})
    assert session.store.database.run("SELECT count(*) FROM versions").fetchone() == (1,)
