"""A notebook is read and edited as its cells, and every other byte stays."""

import json
import re

import pytest

import betools
from betools import Edit, MemoryFileSystem
from tests.editor.agents import Agent
from tests.notebooks.saving import IMAGE, PLOT, STYLES, cells_in, code, edit, jupyter, markdown, printed, raw

CELLS = [
    markdown("# Rainfall é"),
    code('X = load("rain.csv")\nplot(X)', PLOT),
    code("print(X)", printed("1\n2\n")),
]
LISTING = '# %% [markdown]\n# Rainfall é\n# %%\nX = load("rain.csv")\nplot(X)\n# %%\nprint(X)\n'
every_style = pytest.mark.parametrize("save", STYLES.values(), ids=STYLES)


def notebook(cells=CELLS, save=jupyter):
    return MemoryFileSystem({"n.ipynb": save(cells)})


def summary(fs):
    return [(cell["cell_type"], cell["source"], len(cell.get("outputs", ()))) for cell in cells_in(fs)]


@every_style
def test_a_read_lists_the_cells_and_sums_up_their_outputs(save):
    assert betools.read("n.ipynb", fs=notebook(save=save)).content.split("\n") == [
        "1\t# %% [markdown]",
        "2\t# Rainfall é",
        "3\t# %%",
        '4\tX = load("rain.csv")',
        "5\tplot(X)",
        "\tout: image/png, 3 kB",
        "6\t# %%",
        "7\tprint(X)",
        "\tout: 1",
        "\tout: 2",
    ]


def test_an_error_shows_its_last_line_and_long_text_its_start():
    error = {"output_type": "error", "ename": "KeyError", "evalue": "\x1b[31m'rain'", "traceback": ["..."]}
    fs = notebook([code("f()", printed("row\n" * 500), error)])
    rows = betools.read("n.ipynb", fs=fs).content.split("\n")[2:]
    assert rows == ["\tout: row", "\tout: row", "\tout: row …", "\tout: KeyError: 'rain'"]


@every_style
@pytest.mark.parametrize(
    ("edits", "cells"),
    [
        (
            [("4", 'X = load("雪.csv")')],
            [CELLS[0], CELLS[1] | {"source": 'X = load("雪.csv")\nplot(X)'}, CELLS[2]],
        ),
        ([("7+", "done()\n\n")], [*CELLS[:2], CELLS[2] | {"source": "print(X)\ndone()\n"}]),
        ([("7", "")], [*CELLS[:2], CELLS[2] | {"source": ""}]),
        ([("6-7", "")], CELLS[:2]),
        ([("$+", "# %% [raw]\nñ\nb")], [*CELLS, raw("ñ\nb")]),
        ([("$+", "# %%\nmore()")], [*CELLS, code("more()")]),
        ([("6", "# %% [markdown]")], [*CELLS[:2], markdown("print(X)")]),
        ([("1", "# %%")], [code("# Rainfall é"), *CELLS[1:]]),
        ([("1-7", "")], []),
    ],
)
def test_the_file_is_what_its_own_program_would_have_saved(save, edits, cells):
    fs = notebook(save=save)
    edit(fs, *edits)
    assert re.sub(r'("id": ")[0-9a-f]{8}', r"\1c3", fs["n.ipynb"].decode()) == save(cells)
    betools.trx("rollback", fs=fs)
    assert fs["n.ipynb"].decode() == save(CELLS)


@pytest.mark.parametrize(
    ("edits", "after"),
    [
        (
            [("4+", "# %%")],
            [("code", 'X = load("rain.csv")', 1), ("code", "plot(X)", 0), ("code", "print(X)", 1)],
        ),
        ([("6", "")], [("code", 'X = load("rain.csv")\nplot(X)\nprint(X)', 1)]),
        (
            [("6+", "first()\n# %%")],
            [("code", CELLS[1]["source"], 1), ("code", "first()", 0), ("code", "print(X)", 1)],
        ),
        ([("3-5", "# %%\nother()")], [("code", "other()", 1), ("code", "print(X)", 1)]),
    ],
)
def test_cells_are_split_joined_and_added_as_lines_are(edits, after):
    fs = notebook()
    edit(fs, *edits)
    assert summary(fs)[1:] == after


def test_text_above_the_first_marker_gets_a_cell_and_the_view_follows():
    fs = notebook()
    view = betools.read("n.ipynb", fs=fs).viewed_code_id
    assert betools.edit("n.ipynb", view, [("0+", "import os")], fs=fs).affected == "1-2"
    betools.edit("n.ipynb", view, [("7", "print(X, X)")], fs=fs)
    assert [source for _, source, _ in summary(fs)] == [
        "import os",
        "# Rainfall é",
        CELLS[1]["source"],
        "print(X, X)",
    ]


@pytest.mark.parametrize("edits", [[("3-5", "")], [("3", "# %% [markdown]")], [("4-6", "")]])
def test_a_reply_says_which_outputs_went(edits):
    assert re.search(r"n\.ipynb:3-5 .*image/png, 3 kB", " ".join(edit(notebook(), *edits).warnings))


def test_a_moved_cell_and_a_rewritten_listing_keep_the_right_outputs():
    fs = notebook()
    betools.batch([Edit("move", "n.ipynb:6-7", to="n.ipynb:0")], fs=fs)
    assert [cell["id"] for cell in cells_in(fs)] == ["c2", "c0", "c1"]
    betools.write("n.ipynb", "# %%\nsetup()\n" + LISTING.replace("plot(X)", "plot(X, log=True)"), fs=fs)
    assert [cell.get("outputs") for cell in cells_in(fs)] == [[], None, [PLOT], CELLS[2]["outputs"]]


def test_a_cells_own_line_that_looks_like_a_marker_stays_text():
    fs = notebook([code("a = 1\n# %%\nb = 2"), code("c = 3")])
    edit(fs, ("4", "b = 3"))
    edit(fs, ("2-4", "a = 2\n# %%\nb = 4"))
    betools.write("n.ipynb", "# %%\na = 5\n# %%\nb = 4\n# %%\nc = 3\n", fs=fs)
    assert summary(fs) == [("code", "a = 5\n# %%\nb = 4", 0), ("code", "c = 3", 0)]


def test_an_attachment_follows_its_line():
    fs = notebook([markdown("Intro\n![](attachment:map.png)", attachments=IMAGE)])
    edit(fs, ("2+", "# %% [markdown]"))
    assert cells_in(fs)[1]["attachments"] == IMAGE
    assert "map.png" in edit(fs, ("1-4", "# %%\nx = 1")).warnings[0]


def test_a_source_with_crlf_and_odd_escapes_keeps_them():
    fs = notebook([code("a = '<'\r\nb = 2\r\nc = 3")])
    fs["n.ipynb"] = before = fs["n.ipynb"].replace(b"<", b"\\u003c")
    edit(fs, ("4", "c = 4\nd = 5"))
    assert fs["n.ipynb"] == before.replace(b'"c = 3"', b'"c = 4\\r\\n",\n    "d = 5"')


def test_searches_and_replacements_reach_sources_alone():
    fs = notebook([*CELLS, raw("raw"), code("raw = 1")])
    (found,) = betools.find('("rain.csv")', fs=fs).results
    assert [match.line for match in found.matches] == [4]
    assert betools.find("Figure", fs=fs).total == 0
    assert betools.replace_all("X", "rain", ".", word=True, fs=fs).replaced == 3
    assert betools.replace_all("raw", "data", ".", word=True, fs=fs).replaced == 2
    assert cells_in(fs)[1]["outputs"] == [PLOT]
    assert summary(fs)[3:] == [("raw", "data", 0), ("code", "data = 1", 0)]


def test_a_view_outlasts_a_run_and_the_new_outputs_stay():
    fs = notebook()
    agent = Agent(fs)
    view = agent("read", file="n.ipynb").viewed_code_id
    run = [CELLS[0], CELLS[1] | {"outputs": [printed("new\n")], "execution_count": 7}, CELLS[2]]
    fs["n.ipynb"] = STYLES["colab"](run)
    assert agent("edit", file="n.ipynb", view=view, edits=[["5", "plot(X, 2)"]]).warnings == []
    assert fs["n.ipynb"].decode() == STYLES["colab"](run).replace("plot(X)", "plot(X, 2)")


def test_a_view_follows_a_cell_that_a_person_added():
    fs = notebook([*CELLS, code("def f():\n    return 1")])
    view = betools.read("n.ipynb", fs=fs).viewed_code_id
    fs["n.ipynb"] = jupyter([code("import os"), *CELLS, code("def f():\n    return 1")])
    betools.edit("n.ipynb", view, [("7", "print(X, 2)")], fs=fs)
    betools.replace("n.ipynb::f", "def f():\n    return 2", view=view, fs=fs)
    assert [source for _, source, _ in summary(fs)[3:]] == ["print(X, 2)", "def f():\n    return 2"]


def test_write_takes_a_listing_or_json():
    fs = MemoryFileSystem()
    betools.write("n.ipynb", LISTING, fs=fs)
    assert summary(fs) == [(cell["cell_type"], cell["source"], 0) for cell in CELLS]
    result = betools.write("n.ipynb", jupyter(CELLS), fs=fs)
    assert (fs["n.ipynb"].decode(), result.results[0].lines) == (jupyter(CELLS), 7)
    betools.trx("rollback", step=2, fs=fs)
    assert "n.ipynb" not in fs


def test_raw_gives_the_json_with_views_of_its_own():
    fs = notebook()
    read = betools.read("n.ipynb", raw=True, fs=fs)
    assert read.content.startswith('1\t{\n2\t "cells"')
    with pytest.raises(betools.StaleError, match="raw"):
        betools.edit("n.ipynb", read.viewed_code_id, [("2", "x")], fs=fs)
    betools.replace("n.ipynb", '"display_name": "Py"', old='"display_name": "python"', raw=True, fs=fs)
    assert json.loads(fs["n.ipynb"])["metadata"]["kernelspec"]["display_name"] == "Py"


@pytest.mark.parametrize(
    "text",
    ["<<<<<<< HEAD\n" + jupyter(CELLS), jupyter(CELLS)[:-9], '{"nbformat": 3, "worksheets": []}\n', "[]\n"],
)
def test_what_is_no_notebook_of_version_4_is_plain_text(text):
    fs = MemoryFileSystem({"n.ipynb": text})
    first, rest = text.split("\n", 1)
    assert betools.read("n.ipynb:1", fs=fs).content == f"1\t{first}"
    edit(fs, ("1", ""))
    assert fs["n.ipynb"].decode() == rest


@pytest.mark.parametrize("value", ["NaN", "[-Infinity]", r'"\ud800 NaN"', '{"a": 1, "a": 2}'])
def test_odd_json_in_an_output_is_kept(value):
    before = jupyter([code("NaN = 1", PLOT | {"data": {"application/json": "ODD"}})]).replace('"ODD"', value)
    fs = betools.MemoryFileSystem({"n.ipynb": before})
    assert betools.read("n.ipynb", fs=fs).content.rstrip().endswith("NaN = 1\n\tout: application/json, 1 kB")
    edit(fs, ("2", "NaN = 2"))
    assert fs["n.ipynb"].decode() == before.replace("NaN = 1", "NaN = 2")


@pytest.mark.parametrize("twin", ['"source": "a", ', '"source": ["a much longer one"], '])
def test_a_cell_with_two_sources_leaves_the_file_plain_text(twin):
    before = jupyter([code("b")]).replace('"cell_type"', twin + '"cell_type"')
    assert betools.read("n.ipynb", fs=betools.MemoryFileSystem({"n.ipynb": before})).content.startswith(
        "1\t{"
    )


def test_the_outline_has_cells_headings_and_definitions():
    fs = notebook(
        [markdown("# Rain\n```\n# no heading\n```"), code("%time 1\ndef f():\n    pass"), markdown("# Snow")]
    )
    assert [
        (each.name, each.kind, each.start, each.end) for each in betools.outline("n.ipynb", fs=fs).symbols
    ] == [
        ("cell 1", "markdown", 1, 5),
        ("Rain", "heading", 2, 9),
        ("cell 2", "code", 6, 9),
        ("f", "function", 8, 9),
        ("cell 3", "markdown", 10, 11),
        ("Snow", "heading", 11, 11),
    ]
    assert betools.read("n.ipynb::cell 2", fs=fs).start == 6


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline\n!ls (",
        "if ready:\n    !echo 'it\nfiles = !ls *.csv",
        "%%bash\nfor f in *; do (echo; done",
        "%%time\nx = (1\n  %y)",
        "len?\n?len\npip install numpy\ncd ..",
        "!pip install a \\\n  b (",
        "%time x = f(1,\n  2)",
    ],
)
def test_the_check_lets_magics_be(source):
    assert edit(notebook(), ("7", source)).balance == ""


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (" plot(X)", ""),
        ("\n    if X:\n        !ls\n    else:\n        plot(X)\n    X", ""),
        ("  if X:\n  plot(X)", "line 7: syntax error"),
    ],
)
def test_a_whole_cell_may_be_indented_as_in_ipython(source, problem):
    assert edit(notebook(), ("7", source)).balance == problem


def test_the_check_takes_each_changed_code_cell_by_itself():
    fs = notebook([code("old = ("), *CELLS])
    assert edit(fs, ("4", "# Rain ("), ("9", "print(X)\nok = 1")).balance == ""
    assert (
        edit(fs, ("7", "plot(X"), ("9", "X)")).balance == "line 7: ( is not closed; line 9: ) closes nothing"
    )


def test_a_rename_reaches_timed_code():
    source = "f = 1\n%time f()\n%timeit -n 3 -r1 -q f()"
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter([code(source)])})
    betools.refactor("n.ipynb::f", name="g", fs=fs)
    assert cells_in(fs)[0]["source"] == source.replace("f", "g")


def test_another_kernels_code_is_read_in_its_language():
    fs = MemoryFileSystem({"n.ipynb": jupyter([code("function f() {\n}")], "javascript")})
    assert "f" in [each.name for each in betools.outline("n.ipynb", fs=fs).symbols]
    assert edit(fs, ("3+", "const g = () => 1;")).balance == ""


def test_slips_are_refused_before_they_reach_a_cell():
    fs = notebook()
    with pytest.raises(betools.SuspectError, match="out:"):
        edit(fs, ("5", "plot(X, 2)\n\tout: image/png, 3 kB"))
    with pytest.raises(betools.InvalidError, match="markdown"):
        edit(fs, ("3", "# %% [python]"))
    assert fs["n.ipynb"].decode() == jupyter(CELLS)


def test_a_line_that_is_spread_over_several_items_stays_so():
    fs = notebook([code("a = 1\nb = 2\n")])
    before = (
        fs["n.ipynb"].replace(b'"a = 1\\n",', b'"a = 1",\n    "\\n",').replace(b'2\\n"', b'2\\n",\n    ""')
    )
    fs["n.ipynb"] = before
    edit(fs, ("3", "b = 3"))
    assert fs["n.ipynb"] == before.replace(b"b = 2", b"b = 3")


def test_a_source_with_all_its_lines_in_one_item_stays_so():
    fs = notebook([code("a = 1")])
    fs["n.ipynb"] = before = fs["n.ipynb"].replace(b"a = 1", b"a = 1\\nb = 2")
    edit(fs, ("3", "b = 3"))
    assert fs["n.ipynb"] == before.replace(b"b = 2", b"b = 3")


def test_an_empty_file_becomes_a_notebook_at_its_first_edit():
    fs = MemoryFileSystem({"n.ipynb": ""})
    edit(fs, ("$+", "# %%\nx = 1"))
    assert [cell["source"] for cell in cells_in(fs)] == ["x = 1"]


def test_json_in_place_of_all_the_lines_is_the_new_notebook():
    fs, other = MemoryFileSystem({"n.ipynb": jupyter(CELLS)}), jupyter([code("y = 2")])
    betools.replace("n.ipynb:ALL", other, fs=fs)
    assert [cell["source"] for cell in cells_in(fs)] == ["y = 2"]


def test_broken_json_replaces_a_notebook_only_if_the_caller_insists():
    fs = MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    with pytest.raises(betools.SuspectError) as refusal:
        betools.write("n.ipynb", '{"cells": [', fs=fs)
    assert len(cells_in(fs)) == 3
    assert betools.write("n.ipynb", f"chip://{refusal.value.chip}", fs=fs).results[0].bytes == 11


def test_a_marker_with_a_title_stays_text_and_the_reply_says_so():
    fs = MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    (warning,) = edit(fs, ("$+", "# %% Plots\ny = 2")).warnings
    assert warning.startswith("n.ipynb:8 is '# %% Plots'")
    assert edit(fs, ("9", "y = 3")).warnings == []


def test_a_diff_that_was_typed_from_a_read_means_the_listing():
    fs = MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    betools.patch("--- a/n.ipynb\n+++ b/n.ipynb\n@@ -6,2 +6,2 @@\n # %%\n-print(X)\n+print(X, 2)\n", fs=fs)
    assert (cells_in(fs)[2]["source"], cells_in(fs)[2]["outputs"]) == ("print(X, 2)", [printed("1\n2\n")])


def test_raw_leaves_another_encoding_in_force():
    fs = MemoryFileSystem({"f": "é\n".encode("cp1252")})
    assert betools.read("f", raw=True, encoding="cp1252", fs=fs).content.strip() == "1\té"


def test_one_edit_of_a_batch_may_be_raw():
    fs = MemoryFileSystem({"n.ipynb": jupyter(CELLS), "m.ipynb": jupyter(CELLS)})
    in_json = Edit("replace", "n.ipynb", '"print(\\"X\\")"', old='"print(X)"', raw=True)
    betools.batch([in_json, Edit("replace", "m.ipynb:7", 'print("X")')], fs=fs)
    assert fs["n.ipynb"] == fs["m.ipynb"] != jupyter(CELLS).encode()


def test_a_notebook_is_removed_by_the_view_of_its_cells():
    fs = MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    betools.batch([Edit("remove", "n.ipynb", view=betools.read("n.ipynb", fs=fs).viewed_code_id)], fs=fs)
    assert not fs.exists(fs.resolve("n.ipynb"))
    betools.trx("rollback", fs=fs)
    assert fs["n.ipynb"] == jupyter(CELLS).encode()


@pytest.mark.parametrize(
    ("listing", "lines"),
    [
        ("# %%\nx = (1,\n# %%\n2)\n", [2, 4]),
        ("# %%\nif a:\n# %%\n    b\n", [2]),
        ("# %% [markdown]\n(\n# %%\n!ls (\n", []),
        ("# %% [markdown]\n(\n", []),
    ],
)
def test_balance_checks_each_cell_as_an_edit_does(listing, lines):
    fs = MemoryFileSystem()
    (written,) = betools.write("n.ipynb", listing, fs=fs).results
    assert [each.line for each in betools.balance("n.ipynb", fs=fs).errors] == lines
    assert list(map(int, re.findall(r"line (\d+)", written.balance))) == lines


@pytest.mark.parametrize("more", [[], [Edit("insert", "n.ipynb:3", "x = 1")]])
def test_an_import_that_an_edit_breaks_is_found_in_a_notebook(more):
    cells = [code("%matplotlib inline\nfrom util import load")]
    fs = MemoryFileSystem({"n.ipynb": jupyter(cells), "util.py": "def load():\n    pass\n"})
    warnings = betools.batch([Edit("delete", "util.py::load"), *more], fs=fs).warnings
    assert any("n.ipynb:3" in each for each in warnings)
