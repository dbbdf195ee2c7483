"""Undo, patches and checkpoints on a notebook that Jupyter keeps saving."""

import json
from pathlib import Path

import pytest

import betools
from betools.fs.state_files import state_folder
from tests.editor.programs import git
from tests.notebooks.saving import PLOT, STYLES, cells_in, code, edit, jupyter, markdown, printed

CELLS = [markdown("# Rain"), code("x = load()\nplot(x)", PLOT), code("print(x)", printed("1\n"))]
LARGE = markdown("# Rain", attachments={"map.png": {"image/png": "AAAA" * 1_100_000}})


def run(fs, **style):
    """Run the last cell, and save as another program would."""
    notebook = json.loads(fs["n.ipynb"])
    last = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"][-1]
    last.update(execution_count=9, outputs=[printed("new\n")])
    fs["n.ipynb"] = json.dumps(notebook, **style)


@pytest.mark.parametrize("style", [{"indent": 1}, {}], ids=["indented", "one line"])
@pytest.mark.parametrize(
    "edits",
    [
        [("7", "print(x, x)")],
        [("3-5", "")],
        [("3", "# %% [markdown]")],
        [("2+", "# %%\nimport os")],
        [("4+", "# %%")],
        [("3", "")],
    ],
)
@pytest.mark.parametrize("first", [CELLS[0], LARGE], ids=["small", "large"])
def test_an_undo_after_a_run_keeps_the_new_outputs_and_brings_back_the_lost(edits, style, first):
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter([first, *CELLS[1:]])})
    before = cells_in(fs)
    edit(fs, *edits)
    run(fs, **style)
    edited = cells_in(fs)
    betools.trx("rollback", fs=fs)
    assert cells_in(fs) == [*before[:2], before[2] | {"execution_count": 9, "outputs": [printed("new\n")]}]
    betools.trx("redo", fs=fs)
    assert cells_in(fs) == edited


def test_the_history_keeps_no_copy_of_a_large_notebook_and_forgets_its_cells(project):
    def state():
        return b"".join(path.read_bytes() for path in Path(state_folder()).glob("*.sqlite3*"))

    (project / "n.ipynb").write_text(jupyter([LARGE, *CELLS[1:]]))
    betools.replace("n.ipynb:5", "plot(y)")
    betools.trx("rollback")
    betools.replace_all("Rain", "Snow", "n.ipynb")
    betools.delete("n.ipynb:3-5")
    assert len(state()) < 2_000_000
    assert b"a+X/" in state()
    betools.trx("commit")
    assert b"a+X/" not in state()


def test_an_undo_keeps_what_a_person_typed_elsewhere_and_never_destroys_it():
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    edit(fs, ("5", "plot(x, 2)"))
    fs["n.ipynb"] = fs["n.ipynb"].replace(b"# Rain", b"# Snow")
    betools.trx("rollback", fs=fs)
    assert fs["n.ipynb"].decode() == jupyter(CELLS).replace("# Rain", "# Snow")
    betools.trx("redo", fs=fs)
    fs["n.ipynb"] = fs["n.ipynb"].replace(b"x, 2", b"x, 3")
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback", fs=fs)


def test_an_edit_of_the_json_is_undone_as_json():
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    betools.replace("n.ipynb", '"display_name": "Py"', old='"display_name": "python"', raw=True, fs=fs)
    run(fs, indent=1)
    betools.trx("rollback", fs=fs)
    assert json.loads(fs["n.ipynb"])["metadata"]["kernelspec"]["display_name"] == "python"


@pytest.mark.parametrize(
    "patch",
    [
        "n.ipynb\n<<<<<<< SEARCH\nplot(x)\n=======\nplot(x, 2)\n>>>>>>> REPLACE\n",
        "n.ipynb\n<<<<<<< SEARCH\nplot(x)\n=======\nplot(y)\n>>>>>>> REPLACE\n"
        "n.ipynb\n<<<<<<< SEARCH\nplot(y)\n=======\nplot(x, 2)\n>>>>>>> REPLACE\n",
        "*** Begin Patch\n*** Update File: n.ipynb\n@@\n x = load()\n-plot(x)\n+plot(x, 2)\n*** End Patch\n",
    ],
)
def test_blocks_and_codex_patches_mean_the_listing(patch):
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter(CELLS)})
    betools.patch(patch, fs=fs)
    assert fs["n.ipynb"].decode() == jupyter(CELLS).replace("plot(x)", "plot(x, 2)")


def test_a_codex_patch_adds_a_notebook_from_its_listing():
    fs = betools.MemoryFileSystem()
    betools.patch("*** Begin Patch\n*** Add File: n.ipynb\n+# %%\n+x = 1\n*** End Patch\n", fs=fs)
    assert [cell["source"] for cell in cells_in(fs)] == ["x = 1"]


@pytest.mark.parametrize("style", ["jupyter", "kaggle"])
def test_diffs_for_and_from_git_are_of_the_json(project, style):
    git("init", "-q")
    path, before = project / "n.ipynb", STYLES[style](CELLS).encode()
    path.write_bytes(before)
    git("add", ".")
    shown = betools.replace("n.ipynb:5", "plot(x, 2)", format="diff").diff
    after, ours, theirs = path.read_bytes(), betools.trx("diff").diff, git("diff").decode()
    for diff in (ours, theirs, shown):
        path.write_bytes(before)
        betools.patch(diff)
        assert path.read_bytes() == after
    path.write_bytes(before)
    git("apply", stdin=ours.encode())
    assert path.read_bytes() == after


def test_a_restore_and_a_copy_keep_every_byte(project):
    before = jupyter(CELLS).encode()
    (project / "n.ipynb").write_bytes(before)
    betools.trx("checkpoint")
    betools.delete("n.ipynb:3-5")
    betools.trx("restore")
    betools.batch([betools.Edit("copy", "n.ipynb", to="twin.ipynb")])
    assert (project / "n.ipynb").read_bytes() == (project / "twin.ipynb").read_bytes() == before


def test_a_renamed_notebook_gets_a_view_of_its_cells():
    fs = betools.MemoryFileSystem({"a.ipynb": jupyter(CELLS)})
    view = betools.batch([betools.Edit("rename", "a.ipynb", to="n.ipynb")], fs=fs).results[0].viewed_code_id
    betools.replace("n.ipynb:7", "print(1)", view=view, fs=fs)
    assert cells_in(fs)[2]["source"] == "print(1)"
