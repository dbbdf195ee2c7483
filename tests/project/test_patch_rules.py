"""A patch is applied as it was meant, or refused: no line of it is dropped in silence."""

import json
import os
import random

import pytest

import betools
from betools.text.git_diff import CUT_MARK, blob_id


def diff(body, name="f"):
    return f"--- a/{name}\n+++ b/{name}\n{body}"


def git_diff(before, after, body):
    blobs = "..".join(blob_id(each.encode())[:7] for each in (before, after))
    return f"diff --git a/f b/f\nindex {blobs} 100644\n" + diff(body)


def envelope(body, name="f"):
    return f"*** Begin Patch\n*** Update File: {name}\n{body}*** End Patch\n"


def block(old, new, head="f"):
    return f"{head}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def contents(fs):
    return {each.file: fs[each.file].decode() for each in betools.find(fs=fs).results}


def patched(files, patch):
    fs = betools.MemoryFileSystem(files)
    betools.patch(patch, fs=fs)
    return contents(fs)


def refusal(fs, patch, **arguments):
    before = contents(fs)
    with pytest.raises(betools.EditError) as refused:
        betools.patch(patch, fs=fs, **arguments)
    assert contents(fs) == before
    return refused.value


ABC = "a\nb\nc\n"
EDIT = "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
NEW_FILE = "--- /dev/null\n+++ b/n\n"
RENAME = "diff --git a/f b/long\nsimilarity index 100%\nrename from f\nrename to long\n"


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        (diff("@@ -1,3 +1,3 @@\n a\n-b\n"), "cut short"),
        ("```diff\n" + diff("@@ -1,3 +1,4 @@\n a\n-b\n+B\n```\nDone."), "cut short"),
        (NEW_FILE + "@@ -0,0 +1,3 @@\n+x\n\n\n", "cut short"),
        (diff(EDIT) + "diff --gi", "cut short"),
        (RENAME.replace("100%", "90%"), "no hunk"),
        (RENAME.removesuffix("ng\n"), "different files"),
        ("diff --git a/f b/f\nold mode 100644\n", "no hunk"),
        ("diff --git a/n b/n\nnew file mode 100644\nindex 0000000..587be6b\n", "index line"),
        (git_diff(ABC, "a\nB\nc\n", EDIT.replace("+B", "+X")), "index line"),
        (git_diff(ABC, "A\nb\nC\n", "@@ -1,2 +1,2 @@\n-a\n+A\n b\n"), "index line"),
        (git_diff("b\nc\n", "b\nx\nc\n", "@@ -1,0 +2 @@\n+x\n"), "no context"),
        (git_diff("b\nc\n", "B\nc\n", "@@ -1 +1 @@\n-b\n+B\n"), "no context"),
        (diff(EDIT) + CUT_MARK + "\n", "to fit a reply"),
        ("diff --git a/f b/f\n" + CUT_MARK, "to fit a reply"),
        (envelope("-b\n") + CUT_MARK, "to fit a reply"),
        (block("b\n", "B\n") + CUT_MARK, "to fit a reply"),
        (diff(EDIT) + envelope("-c\n"), "Line 8"),
        (diff(EDIT) + "\n" + block("c\n", ""), "Line 10"),
        (envelope("-c\n") + diff(EDIT), "Line 6"),
        (envelope("-c\n") + "+d\n", "Line 5"),
        (envelope("-c\n") + "  " + block("a\n", ""), "Line 6"),
        (block("c\n", "") + diff(EDIT), "Line 7"),
        (block("c\n", "") + "f\n------- SEARCH\na\n=======\n+++++++ REPLACE\n", "Line 7"),
        (block("b\n", ":start_line:2\n-------\nB\n"), "no line numbers"),
        (diff(EDIT) + "Binary files a/x.png and b/x.png differ\n", "Line 8"),
        ("Only in b: new.txt\n" + diff(EDIT), "Line 1"),
        (diff(EDIT) + "Submodule lib 1234567..89abcde:\n", "Line 8"),
        (diff(EDIT) + "\nProperty changes on: f\n", "Line 9"),
        (diff(EDIT) + "diff a/g b/g\n2c2\n< x\n", "Line 9"),
        (diff(EDIT + EDIT), "same hunk"),
        (NEW_FILE + "@@ -0,0 +1,3 @@\n+x\n+\ny\n", "Line 6 of the patch, 'y'"),
        (NEW_FILE + "@@\n+x\ny\n", "Line 5"),
        (NEW_FILE + "@@ -0,0 +1 @@\n+x\n\ndef g():\n    y\n", "Line 7"),
        ("```\n" + NEW_FILE + "@@\n+x\n\ny\n```", "Line 7"),
        ("```\n" + diff(EDIT) + "```\nAnd:\n```\n+d\n```", "Line 12"),
        ("--- a/f\n+++ b/g\n" + EDIT, "different files"),
        ("diff --git a/f b/f\n" + diff(EDIT, "g"), "different files"),
        ("--- a/f\n+++ /dev/null\n@@\n-a\n-b\n-c\n+d\n", "must start with -"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_would_be_applied_in_part_is_refused(patch, words, newline):
    assert words in refusal(betools.MemoryFileSystem({"f": ABC}), patch.replace("\n", newline)).message


@pytest.mark.parametrize(
    "patch",
    [
        diff("@@ -1,9 +1,9 @@\n a\n-b\n+B\n c\n") + "That is all.\n",
        diff("@@ -1 +1 @@\n a\n-b\n+B\n"),
        diff("@@ -2,5 +2,5 @@\n-b\n+B\n@@ -3 +3 @@\n c\n"),
        diff("@@ -2 +2 @@\n-b\n+B\n") + "That is all.\n",
        "```sh\ngit apply <<EOF\n" + diff("@@\n-b\n+B\nEOF\n```\n+ a remark\n"),
        git_diff(ABC, "a\nB\nc\n", "@@ -2 +2 @@\n-b\n+B\n"),
        git_diff("other", "content", EDIT),
    ],
)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\n")])
def test_wrong_counts_and_prose_are_forgiven(patch, bom, newline):
    if bom and "index" in patch:
        patch = git_diff(bom + ABC, bom + "a\nB\nc\n", "@@ -2 +2 @@\n-b\n+B\n")
    before, after = (bom + text.replace("\n", newline) for text in (ABC, "a\nB\nc\n"))
    assert patched({"f": before}, patch) == {"f": after}


def test_the_cut_mark_may_be_a_line_of_a_file():
    for patch in (diff(f"@@\n a\n+{CUT_MARK}\n"), block("a\n", f"a\n{CUT_MARK}\n")):
        assert patched({"f": "a\n"}, patch) == {"f": f"a\n{CUT_MARK}\n"}


def test_no_hunk_of_a_damaged_git_diff_is_kept_and_the_advice_works():
    fs = betools.MemoryFileSystem({"f": ABC})
    patch = git_diff(ABC, "A\nb\nC\n", "@@ -1 +1 @@\n-a\n+A\n@@ -3 +3 @@\n-c\n+X\n")
    error = refusal(fs, patch)
    assert ([each.edit for each in error.failures], error.kept) == ([1, 2], b"")
    betools.patch("".join(line for line in patch.splitlines(True) if not line.startswith("index")), fs=fs)
    assert fs["f"] == b"A\nb\nX\n"


def test_kept_and_mended_hunks_together_meet_the_new_blob():
    fs = betools.MemoryFileSystem({"f": ABC})
    error = refusal(fs, git_diff(ABC, "A\nb\nC\n", "@@ -1 +1 @@\n-x\n+A\n@@ -3 +3 @@\n-c\n+C\n"))
    betools.patch(git_diff(ABC, "A\nb\nC\n", "@@ -1 +1 @@\n-a\n+A\n"), source=error.chip, fs=fs)
    assert fs["f"] == b"A\nb\nC\n"


def test_git_names_start_at_the_top_and_other_names_here(git, put, project):
    put({"f": ABC, "pkg/f": ABC})
    os.chdir(project / "pkg")
    patch = git_diff(ABC, "a\nB\nc\n", EDIT)
    with pytest.raises(betools.OutsideRootError, match="top of the repository"):
        betools.patch(patch, fs=betools.RootedFileSystem(project / "pkg"))
    assert [each.file for each in betools.patch(patch).results] == ["../f"]
    betools.patch(diff(EDIT.replace("+B", "+X")))
    assert ((project / "f").read_text(), (project / "pkg/f").read_text()) == ("a\nB\nc\n", "a\nX\nc\n")


PYTHON = "class A:\n    @slow\n    def f(self):\n        return 2\n\n"
PYTHON += "class B:\n    def g(self):\n        return 1\n"


@pytest.mark.parametrize(
    ("name", "text", "chunk"),
    [
        ("m.py", PYTHON, "@@ def f(self):\n-        return 1\n"),
        ("m.py", PYTHON, "@@ class A:\n-        return 1\n"),
        ("m.py", PYTHON, "@@ class A:\n@@ def g(self):\n-        return 1\n"),
        ("m.py", PYTHON, "@@     def f(self):\n-        return 1\n*** End of File\n"),
        (
            "m.js",
            "function f() {\nreturn 2\n}\nfunction g() {\nreturn 1\n}\n",
            "@@ function f() {\n-return 1\n",
        ),
        ("m.go", "package m\nfunc (a A) F() {\n}\nfunc G() {\n\tx()\n}\n", "@@ func (a A) F() {\n-\tx()\n"),
    ],
)
def test_a_chunk_keeps_to_its_definition(name, text, chunk):
    assert refusal(betools.MemoryFileSystem({name: text}), envelope(chunk, name)).code == "mismatch"
    if chunk.count("@@") == 1 and "***" not in chunk:
        assert refusal(betools.MemoryFileSystem({name: text}), diff(chunk, name)).code == "mismatch"


@pytest.mark.parametrize(
    ("chunks", "old", "new"),
    [
        ("@@ def f(self):\n+        x()\n\n", "f(self):\n", "f(self):\n        x()\n"),
        ("@@ def f(self):\n-    @slow\n     def f(self):\n", "    @slow\n", ""),
        ("@@ def f(self):\n         return 2\n \n+x = 1\n class B:\n", "class B", "x = 1\nclass B"),
        ("@@         return 2\n-        return 1\n+        return 3\n", "1", "3"),
        (
            "@@ class A:\n-    @slow\n@@ class A:\n-    def f(self):\n+    def h(self):\n",
            "@slow\n    def f",
            "def h",
        ),
        ("@@ -1,0 +2 @@\n+    x = 1\n", "A:\n", "A:\n    x = 1\n"),
    ],
)
def test_a_chunk_lands_under_its_heading(chunks, old, new):
    assert patched({"m.py": PYTHON}, envelope(chunks, "m.py")) == {"m.py": PYTHON.replace(old, new)}


def test_new_lines_under_a_heading_that_occurs_twice_are_ambiguous():
    assert refusal(betools.MemoryFileSystem({"f": "a\nb\na\n"}), envelope("@@ a\n+x\n")).code == "ambiguous"


@pytest.mark.parametrize(
    "head",
    [
        "2. **tide.py** (new file)",
        "File: tide.py",
        "**File:** `tide.py`",
        "<path>tide.py</path>",
        '- "tide.py":',
        "文件：tide.py",
    ],
)
def test_a_name_loses_its_decoration(head):
    assert patched({}, block("", "x\n", head)) == {"tide.py": "x\n"}


@pytest.mark.parametrize(
    "name", ["Makefile", ".gitignore", "bin/run", "app/[id]/+page.svelte", "__init__.py", "文.md"]
)
def test_an_odd_name_stays_whole(name):
    assert patched({}, block("", "x\n", name)) == {name: "x\n"}


@pytest.mark.parametrize(
    "head",
    [
        "Then",
        "python",
        "Next:",
        "Create tide.py",
        "// tide.py",
        "[tide.py](tide.py)",
        "tide.py.",
        "_a/tide.py_",
        "Now add the new file:",
        "```python title=tide.py",
    ],
)
def test_prose_never_names_a_new_file_and_the_advice_works(head):
    fs = betools.MemoryFileSystem({"f": ABC})
    assert "./" in refusal(fs, block("a\n", "A\n") + block("", "x\n", head)).message
    assert patched({}, block("", "x\n", "./my notes")) == {"my notes": "x\n"}


def test_a_series_copies_a_file_as_the_commit_before_left_it(git, put, project):
    lines = "".join(f"line {number}\n" for number in range(30))
    for files in ({"a": lines}, {"a": lines + "x\n"}, {"a": lines + "y\n", "b": lines + "x\n"}):
        put(files)
        git("add", ".")
        git("commit", "-m", "Change\n\n*** Begin Patch\n@@ -1 +1 @@\ncopy from a")
    series = git("format-patch", "--stdout", "-C", "-C", "HEAD~2").decode()
    assert "copy to b" in series
    assert patched({"a": lines}, series) == files


@pytest.mark.parametrize(
    ("encoding", "endings"),
    [("utf-8", ["\n"]), ("utf-8-sig", ["\n", "\r\n"]), ("utf-16", ["\r\n"]), ("cp932", ["\n"])],
)
@pytest.mark.parametrize("seed", [0])
def test_blocks_in_one_patch_do_what_they_do_one_by_one(encoding, endings, seed):
    rng = random.Random(f"{encoding} {seed}")
    for size in (3, 12, 80, 80):
        words = ["same", "", *(f"上 {number}" for number in range(rng.choice([20, 300])))]
        text = "".join(word + rng.choice(endings) for word in rng.choices(words, k=size))
        before = (text + rng.choice(["", "unterminated"])).encode(encoding)
        fs, blocks = betools.MemoryFileSystem({"f": before}), ""
        for _ in range(40):
            lines = [f"{line}\n" for line in fs["f"].decode(encoding).splitlines()]
            start = rng.randint(0, len(lines))
            old = lines[start : start + rng.randint(1, 3)]
            new = [
                *old[: rng.randint(0, 2)],
                *(f"{word}\n" for word in rng.choices(words, k=rng.randint(0, 2))),
            ]
            one = block("".join(old), "".join(new))
            codes = []
            try:
                betools.patch(one, encoding=encoding, fs=fs)
                blocks += one
            except betools.EditError as error:
                codes = [error.code]
            if codes and rng.random() < 0.2:
                with pytest.raises(betools.EditError) as refused:
                    betools.patch(blocks + one, encoding=encoding, fs=betools.MemoryFileSystem({"f": before}))
                assert [each.code for each in refused.value.failures] == codes
        together = betools.MemoryFileSystem({"f": before})
        betools.patch(blocks, encoding=encoding, fs=together)
        assert together["f"] == fs["f"]


def test_a_chained_block_is_checked_against_the_whole_file():
    lines = "".join(f"line {number}\n" for number in range(1, 31))
    chain = block("line 20\n", "x\n") + block("x\n", "y\n")
    fs = betools.MemoryFileSystem({"f": lines})
    assert refusal(fs, chain + block("y\n", "z\n21\tline 21\n")).code == "suspect"
    assert refusal(fs, chain + block("y\n", "line 1\n") + block("line 1\n", "")).code == "ambiguous"
    with pytest.raises(betools.EncodingError):
        betools.patch(
            chain + block("y\n", "é\n"), fs=betools.MemoryFileSystem({"f": b"\xe9\n" + lines.encode()})
        )
    new_file = block("", lines, "n.txt") + chain.replace("f\n<", "<") + block("line  3\n", "", "n.txt")
    assert "3\tline 3" in refusal(fs, new_file).message


def test_a_mended_block_builds_on_the_kept_ones():
    fs = betools.MemoryFileSystem({"f": ABC})
    error = refusal(fs, block("a\n", "x\n") + block("x\n", "y\n") + block("z\n", "Z\n"))
    assert [each.edit for each in error.failures] == [3]
    betools.patch(block("y\nb\n", "Y\n"), source=error.chip, fs=fs)
    assert fs["f"] == b"Y\nc\n"


def test_a_kept_copy_takes_its_mended_hunk():
    fs = betools.MemoryFileSystem({"f": ABC})
    header = "diff --git a/f b/g\ncopy from f\ncopy to g\n--- a/f\n+++ b/g\n"
    error = refusal(fs, header + "@@\n-x\n+A\n@@\n-c\n+C\n")
    betools.patch(header + "@@\n-a\n+A\n", source=error.chip, fs=fs)
    assert contents(fs) == {"f": ABC, "g": "A\nb\nC\n"}


OMISSION = "# ... rest unchanged\n"


@pytest.mark.parametrize("builds", [False, True])
@pytest.mark.parametrize("way", ["from", "as the patch", "repeated"])
def test_a_caller_insists_on_a_suspect_patch(way, builds):
    fs = betools.MemoryFileSystem({"f": ABC})
    patch = block("a\n", "x\n") + block("x\n" if builds else "c\n", OMISSION)
    error = refusal(fs, patch)
    assert error.code == "suspect"
    assert f"from=chip://{error.chip} alone" in error.message
    if way == "as the patch":
        betools.patch(f"chip://{error.chip}", fs=fs)
    else:
        betools.patch(patch if way == "repeated" else "", source=error.chip, fs=fs)
    assert fs["f"].decode() == (OMISSION + "b\nc\n" if builds else "x\nb\n" + OMISSION)


def test_insisting_on_a_mended_patch_keeps_the_hunks_of_the_first():
    fs = betools.MemoryFileSystem({"f": ABC})
    first = refusal(fs, block("a\n", "A\n") + block("z\n", ""))
    second = refusal(fs, block("c\n", OMISSION), source=first.chip)
    betools.patch(block("c\n", OMISSION), source=second.chip, fs=fs)
    assert fs["f"].decode() == "A\nb\n" + OMISSION


def test_a_hunk_that_is_merged_with_a_suspect_one_is_listed_with_it():
    error = refusal(
        betools.MemoryFileSystem({"f": ABC}), block("a\n", OMISSION + "x\n") + block("x\n", "y\n")
    )
    assert [(each.edit, each.code) for each in error.failures] == [(1, "suspect"), (2, "suspect")]


@pytest.mark.parametrize("body", ["*** Add File: f\n+x\n", "*** Update File: g\n*** Move to: f\n-g\n+x\n"])
def test_a_server_overwrites_only_what_it_has_shown(put, project, run, body):
    put({"f": ABC, "g": "g\n"})
    call = {"name": "be-patch", "arguments": {"patch": f"*** Begin Patch\n{body}*** End Patch"}}
    requests = [{"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call} for number in (1, 2)]
    replies = run("--output", "json", stdin="".join(json.dumps(each) + "\n" for each in requests)).stdout
    first, second = (
        json.loads(json.loads(row)["result"]["content"][0]["text"]) for row in replies.splitlines()
    )
    assert (first["code"], second["status"]) == ("stale", "ok")
    assert (project / "f").read_text() == "x\n"


def test_every_failing_hunk_is_listed_but_only_so_many_are_explained(monkeypatch):
    monkeypatch.setattr("betools.locate.near_misses.MISSES_EXPLAINED", 2)
    error = refusal(betools.MemoryFileSystem({"f": "\tvalue = 1\n"}), block("    value = 1\n", "x\n") * 3)
    assert ["tabs against spaces" in each.message for each in error.failures] == [True, True, False]


@pytest.mark.parametrize(
    ("head", "name"),
    [
        *((name, name) for name in ("Gemfile", "notes", "NOTICE", "configure", "pre-commit", "ChangeLog")),
        ("docs/my notes.md", "docs/my notes.md"),
        ("`my notes.md`", "my notes.md"),
        ("**NOTICE**", "NOTICE"),
        ("File: Notes", "Notes"),
        ("新建文件：src/潮.py", "src/潮.py"),
    ],
)
def test_a_block_creates_a_file_with_a_bare_or_spaced_name(head, name):
    assert patched({}, block("", "x\n", head)) == {name: "x\n"}


@pytest.mark.parametrize(
    "head", ["then", "NOTE", "notes:", "## usage", "and/or", "创建src/a.py", "#src/a.py"]
)
def test_prose_that_resembles_a_name_creates_nothing(head):
    assert refusal(betools.MemoryFileSystem({}), block("", "x\n", head)).code == "invalid"


def test_a_codex_name_loses_its_code_marks():
    assert patched({}, "*** Begin Patch\n*** Add File: `n.py`\n+x\n*** End Patch") == {"n.py": "x\n"}


@pytest.mark.parametrize("new", ["e69de29", "1234567", "abc1234", "89abcde", "a1b2c3d", "1111111", "0000000"])
def test_an_index_line_that_a_model_made_up_is_passed_over(new):
    added = f"diff --git a/n b/n\nnew file mode 100644\nindex 0000000..{new}\n--- /dev/null\n+++ b/n\n"
    changed = f"diff --git a/f b/f\nindex 83db48f..{new} 100644\n" + diff("@@ -1 +1 @@\n-a\n+b\n")
    assert patched({"f": "a\n"}, f"{added}@@ -0,0 +1 @@\n+x\n{changed}") == {"f": "b\n", "n": "x\n"}


def test_only_an_index_line_that_fits_the_file_vouches_for_odd_text():
    body, after = "@@ -1,2 +1,2 @@\n a\n-b\n+# ... rest unchanged\n", "a\n# ... rest unchanged\n"
    assert patched({"f": "a\nb\n"}, git_diff("a\nb\n", after, body)) == {"f": after}
    fs = betools.MemoryFileSystem({"f": "a\nb\n"})
    assert refusal(fs, git_diff("made", "up", body)).code == "suspect"


@pytest.mark.parametrize(
    ("patch", "line"),
    [
        (envelope("-a\n+A\n") + "-b\n", "-b"),
        (block("a\n", "A\n") + "-    b\n+    B\n", "-    b"),
        (block("a\n", "A\n") + "f\n<<<<<<< SEA", "<<<<<<< SEA"),
        (block("a\n", "A\n") + "<<<<<<< ORIGINAL\nb\n=======\nB\n>>>>>>> UPDATED\n", "<<<<<<< ORIGINAL"),
        (block("a\n", "A\n") + "\nnew.py\n```python\nx = 1\n```\n", "new.py"),
        ("+import os\n" + diff("@@ -1 +1 @@\n-a\n+A\n"), "+import os"),
        (diff("@@ -1 +1 @@\n-a\n+A\n\n+ makes it a capital\n"), "+ makes it a capital"),
    ],
)
def test_a_change_outside_the_hunks_is_refused_by_its_line(patch, line):
    assert repr(line) in refusal(betools.MemoryFileSystem({"f": "a\n\nb\n"}), patch).message


def test_bullets_and_a_command_after_blocks_are_prose():
    prose = "\n- a is a capital now\n+ nothing else\n\n```sh\n./run.sh\n```\n"
    assert patched({"f": "a\n"}, block("a\n", "A\n") + prose) == {"f": "A\n"}


def test_a_decorator_opens_its_definition_and_a_recursive_call_does_not():
    files = {"m.py": "@cache\ndef f():\n    return f()\n\ndef g():\n    return 2\n"}
    chunk = "-    return 2\n+    return 5\n"
    assert (
        refusal(betools.MemoryFileSystem(files), envelope(f"@@ @cache\n{chunk}", "m.py")).code == "mismatch"
    )
    assert patched(files, envelope(f"@@     return f()\n{chunk}", "m.py"))["m.py"].endswith("return 5\n")


def test_a_chips_name_is_not_written_by_a_hunk():
    assert refusal(betools.MemoryFileSystem({"f": "a\n"}), block("a\n", "chip://50cbff\n")).code == "suspect"
