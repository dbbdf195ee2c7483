"""Patches whose parts build on each other, or that could mean a notebook's JSON."""

import pytest

import betools
from tests.notebooks.saving import PLOT, cells_in, code, jupyter
from tests.project.test_patch_rules import block, diff, envelope, refusal

BEFORE = jupyter([code("x = load()\nplot(x)", PLOT)])
AFTER = BEFORE.replace("plot(x)", "plot(y)")
CHUNK = "@@\n-plot(x)\n+plot(y)\n"
ADDED = "".join(f"+{line}" for line in BEFORE.splitlines(True))


@pytest.mark.parametrize(
    "patch",
    [
        block("", BEFORE, "m.ipynb") + block("plot(x)\n", "plot(y)\n", "m.ipynb"),
        f"*** Begin Patch\n*** Add File: m.ipynb\n{ADDED}*** Update File: m.ipynb\n{CHUNK}*** End Patch",
        envelope(f"*** Move to: m.ipynb\n{CHUNK}*** Add File: n.ipynb\n+# %%\n", "n.ipynb"),
        "diff --git a/n.ipynb b/m.ipynb\ncopy from n.ipynb\ncopy to m.ipynb\n"
        f"--- a/n.ipynb\n+++ b/m.ipynb\n{CHUNK}",
    ],
    ids=["blocks", "added", "moved", "copied"],
)
def test_a_notebook_that_a_patch_brings_and_edits_keeps_its_json(patch):
    fs = betools.MemoryFileSystem({"n.ipynb": BEFORE})
    betools.patch(patch, fs=fs)
    assert fs["m.ipynb"].decode() == AFTER


def test_a_listing_that_is_added_and_moved_becomes_a_notebook():
    fs = betools.MemoryFileSystem()
    added = "*** Begin Patch\n*** Add File: m.ipynb\n+# %%\n+plot(x)\n*** End Patch\n"
    betools.patch(added + envelope(f"*** Move to: n.ipynb\n{CHUNK}", "m.ipynb"), fs=fs)
    assert [cell["source"] for cell in cells_in(fs)] == ["plot(y)"]


def test_a_later_chunk_keeps_to_its_definition():
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter([code("def f():\n    a\ndef g():\n    b")])})
    patch = envelope("-    a\n+    c\n", "n.ipynb") + envelope("@@ def f():\n-    b\n+    d\n", "n.ipynb")
    assert refusal(fs, patch).code == "mismatch"


def test_a_typed_diff_deletes_a_notebook_by_its_listing():
    fs = betools.MemoryFileSystem({"n.ipynb": BEFORE})
    betools.patch("--- a/n.ipynb\n+++ /dev/null\n@@\n-# %%\n-x = load()\n-plot(x)\n", fs=fs)
    assert betools.find(fs=fs).results == []


def test_the_file_tells_whether_a_diff_that_looks_like_json_is_of_code():
    fs = betools.MemoryFileSystem({"n.ipynb": jupyter([code('d = {\n    "a": 1,\n}')])})
    assert refusal(fs, diff('@@ -3,0 +4 @@\n+    "b": 2,\n', "n.ipynb")).code == "ambiguous"
    betools.patch(diff('@@ -3 +3,2 @@\n     "a": 1,\n+    "b": 2,\n', "n.ipynb"), fs=fs)
    betools.patch(diff('@@\n-   "id": "c0",\n+   "id": "c1",\n', "n.ipynb"), fs=fs)
    betools.patch(diff("@@ -1,0 +2 @@\n+\n", "n.ipynb"), raw=True, fs=fs)
    [cell] = cells_in(fs)
    assert (cell["id"], cell["source"]) == ("c1", 'd = {\n    "a": 1,\n    "b": 2,\n}')
