"""The parsers and the placing of hunks, on one file's bytes."""

import random

import pytest

import betools
from betools.patches.parsing import parse_patch

PIECES = ["a", "b", "", " ", "-- a", "++ b", "@@ x", "\\ y", "```", "é", "a\r", "\r", "\f", "\ufeffa", "- "]


def diff(body):
    return f"--- a/f\n+++ b/f\n{body}"


def envelope(body):
    return f"*** Begin Patch\n*** Update File: f\n{body}*** End Patch\n"


def block(old, new):
    return f"f\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def parsed(patch):
    return parse_patch(patch, lambda name: name == "f")


def attempt(text, patch, name="f"):
    """The text afterwards, and the failures of a refusal."""
    fs = betools.MemoryFileSystem({name: text})
    try:
        betools.patch(patch, fs=fs)
    except betools.EditError as error:
        return fs[name].decode(), error.failures or [error]
    return fs[name].decode() if name in fs else None, []


TWINS = "def f():\n    pass\n\ndef g():\n    pass\n"


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ("a\r\nb\r\nc\n", diff("@@ -7,9 +7,2 @@\n a\n-b\n+B\n+C\n c\n"), "a\r\nB\r\nC\r\nc\n"),
        ("a\nb\n", diff("@@ ... @@\n a\n-b\n+B\n").replace("\n", "\r\n"), "a\nB\n"),
        ("a\r\n", diff("@@ -1 +1 @@\n-a\r\n+a\n"), "a\n"),
        ("a\nb", diff("@@\n-b\n+B\n+C\n"), "a\nB\nC"),
        ("a\r\nb", diff("@@\n-b\n\\ No newline at end of file\n+B\n"), "a\r\nB\r\n"),
        ("\ufeffa\n", diff("@@\n-a\n+b\n"), "\ufeffb\n"),
        ("x\ny\nx\n", diff("@@ -3 +3 @@\n-x\n+X\n"), "x\ny\nX\n"),
        ("a\r\nb\r\n", diff("@@ -1,0 +2 @@\n+n\n"), "a\r\nn\r\nb\r\n"),
        ("a\nb\nc\n", diff("@@\n b\n-c\n+C\n\n@@\n-a\n+A\n b\n\n"), "A\nb\nC\n"),
        ("a\n\nb\n", "Here:\n```diff\n" + diff("@@\n a\n\n-b\n+B\n```\n- a remark\n"), "a\n\nB\n"),
        ("a\n", diff("@@ -1 +1 @@\n-a\n+b\n-- \n2.39.5\n"), "b\n"),
        ("*** Begin Patch\na\n", diff("@@\n *** Begin Patch\n-a\n"), "*** Begin Patch\n"),
        ("a  \nb \n", diff("@@\n a\n-b\n+B\n"), "a  \nB\n"),
        ("a \na\n", diff("@@\n-a\n+b\n"), "a \nb\n"),
        ("a\nb", envelope(" a\n-b\n+B\n"), "a\nB"),
        ("a\r\nb", envelope("@@\n+c\n"), "a\r\nb\r\nc"),
        ("x\ny\nx\n", envelope("@@\n-y\n+Y\n@@\n-x\n+X\n"), "x\nY\nX\n"),
        ("x\ny\nx\n", envelope("@@\n-x\n+X\n*** End of File\n"), "x\ny\nX\n"),
        ("x\n\nx\n", envelope("@@\n-x\n+X\n\n"), "X\n\nx\n"),
        ("x\ny\n", envelope("@@\n-x\n+X\n\n@@\n-y\n+Y\n\n"), "X\nY\n"),
        (TWINS, envelope("@@ def g():\n-    pass\n+    g\n"), "def f():\n    pass\n\ndef g():\n    g\n"),
        (TWINS, envelope("@@ def f():\n-    pass\n+    f\n"), "def f():\n    f\n\ndef g():\n    pass\n"),
        ("A\n f\n  x\nB\n f\n  x\n", envelope("@@ B\n@@ f\n-  x\n"), "A\n f\n  x\nB\n f\n"),
        ("a\n", "cat <<E\n *** Begin Patch \n  *** Update File: f\n-a\n+b\n *** End Patch\nE", "b\n"),
        ("*** End Patch\na\n", envelope("@@\n *** End Patch\n-a\n"), "*** End Patch\n"),
        ("a\n", block("a\n", "b\n") + block("b\n", "c\n").removeprefix("f\n"), "c\n"),
        ("a\nb \r\nc\n", block("a\nb\nc\n", "A\nb\nC\n"), "A\nb \r\nC\n"),
        ("a\n", block("", "b\n"), "a\nb\n"),
        ("Title\n=====\n", block("Title\n=====\n", "Heading\n========\n"), "Heading\n========\n"),
        ("=======\n", "f\n<<<<<<<< SEARCH\n=======\n========\nx\n>>>>>>>> REPLACE", "x\n"),
    ],
)  # fmt: skip
def test_a_hunk_lands(before, patch, after):
    assert attempt(before, patch) == (after, [])


@pytest.mark.parametrize(
    ("before", "patch", "code", "words"),
    [
        ("x\ny\nx\n", diff("@@ -2 +2 @@\n-x\n+X\n"), "ambiguous", "1\tx\n3\tx"),
        ("a\n", diff("@@\n+b\n"), "ambiguous", "does not say where"),
        ("f\n x\n x\n", envelope("@@ f\n- x\n"), "ambiguous", "2\t x\n3\t x"),
        ("x\nx\n", block("x\n", "y\n"), "ambiguous", "several places"),
        ("a\n", diff("@@ -5,0 +6 @@\n+b\n"), "out_of_range", "has 1 lines"),
        ("z\nif a:\n\tb\n", block("if a:\n    b\n", "c\n"), "mismatch", "the file has '\\tb'"),
        ("z\nz\nz\ntotal = 10\n", block("total = 1\n", "c\n"), "mismatch", "4\ttotal = 10"),
        ("a\n", envelope("@@ nowhere\n-a\n"), "mismatch", "no line 'nowhere'"),
        ("a\nb\n", envelope("@@\n-a\n*** End of File\n"), "mismatch", "more lines follow"),
        ("a\nb\n", envelope("@@\n-b\n@@\n-a\n"), "mismatch", "before an earlier hunk"),
        ("a\n", diff("@@\n-a\n+b\n@@\n-a\n+c\n"), "conflict", "overlap"),
    ],
)
def test_a_hunk_is_refused(before, patch, code, words):
    _, [error] = attempt(before, patch)
    assert error.code == code
    assert words in error.message


@pytest.mark.parametrize(
    ("before", "patch"),
    [
        ("a\nb\nc\n", diff("@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n")),
        ("a\nb\nc\n", diff("@@\n a\n-b\n c\n")),
        ("a\nb\n", diff("@@ -1,2 +1 @@\n a\n-b\n")),
        ("a\n", diff("@@ -1 +1,2 @@\n a\n+b\n")),
        ("a\n", diff("@@ -1 +1,2 @@\n+b\n a\n")),
        ("a\nc\n", diff("@@ -1,0 +2 @@\n+b\n")),
        ("x\ny\nx\n", diff("@@ -3 +3 @@\n-x\n+X\n")),
        ("a", diff("@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n")),
        ("a\n", envelope("@@\n+b\n")),
        ("import a\n", block("import a\n", "import a\nimport b\n")),
    ],
)
def test_a_second_application_says_so_and_changes_nothing(before, patch):
    after, errors = attempt(before, patch)
    assert after != before
    assert not errors
    again, [error] = attempt(after, patch)
    assert again == after
    assert "already applied" in error.message


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ("", "not a patch"),
        ("@@ -1 +1 @@\n-a\n+b\n", "not a patch"),
        (diff(""), "no hunk"),
        (diff("@@\n-a\nb\n+c\n"), "Line 6 of the patch, '+c'"),
        (diff("@@\n-a\n```\n@@ -3 +3 @@\n-b\n"), "follows neither"),
        ("diff --cc f\n", "--first-parent"),
        ("*** Begin Patch\n*** End Patch", "empty"),
        (envelope(""), "update is empty"),
        (envelope("@@\n"), "no lines"),
        (envelope("@@\n-a\nb\n"), "Line 5"),
        ("*** Begin Patch\n*** Add File: f\n+a\nb\n*** End Patch", "with +"),
        ("*** Begin Patch\n*** Frobnicate File: f\n*** End Patch", "expected *** Add"),
        ("*** Begin Patch\n*** Add File: f\n+a\n", "cut short"),
        ("*** Add File: f\n+a\n", "put *** Begin Patch"),
        (block("a\n", "b\n").removeprefix("f\n"), "name alone"),
        (block("a\n", "b\n") + "Now in other.py, do this:" + block("a\n", "b\n")[1:], "name alone"),
        (block("a\n", "b\n=======\n"), "exactly one"),
        ("f\n<<<<<<< SEARCH\na\n=======\nb", "cut short"),
    ],
)
def test_a_malformed_patch_names_its_fault(patch, words):
    with pytest.raises(betools.InvalidError) as refused:
        parsed(patch)
    assert words in refused.value.message


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("--- f\n+++ f", ("f", "f")),
        ("--- a/f\n+++ a/f", ("f", "f")),
        ("--- f.orig\t2020-01-01 10:00:00\n+++ f\t2020-01-02 10:00:00", ("f", "f")),
        ("--- f 2020-01-01 10:00:00\n+++ f.new 2020-01-02 10:00:00", ("f", "f")),
        ("--- before/f\n+++ after/f", ("f", "f")),
        ("--- a/f\n+++ b/f.new", ("f", "f")),
        ("--- f\t(revision 1)\n+++ f\t(nonexistent)", ("f", None)),
        ("--- /dev/null\n+++ b/n/g", (None, "n/g")),
        ("--- a/f\n+++ /dev/null", ("f", None)),
        ("diff --git a/x y a/x y\n--- a/x y\t\n+++ a/x y\t", ("a/x y", "a/x y")),
        ("diff --git i/x w/x\n--- i/x\n+++ w/x", ("x", "x")),
        ('diff --git "a/\\346\\226\\207\\t" "b/\\346\\226\\207\\t"', ("文\t", "文\t")),
        ('diff --git a/x b/y "b/\\"z"\nrename from x b/y\nrename to "\\"z"', ("x b/y", '"z')),
    ],
)
def test_the_names_of_a_diff(header, names):
    [file] = parsed(header + "\n@@ -1 +1 @@\n-a\n+b\n")
    assert (file.old_name, file.new_name) == names


@pytest.mark.parametrize(
    "head", ["d/f.py\n```python", "```python\nd/f.py", "**d/f.py**:\n\n```", "## `d/f.py`", "```d/f.py"]
)
def test_the_name_above_a_block(head):
    [file] = parsed(f"I will change it.\n\n{head}" + block("a\n", "b\n")[1:] + "```\n")
    assert file.old_name == "d/f.py"


def random_text(rng):
    ending = rng.choice(["\n", "\n", "\r\n"])
    return ending.join(rng.choices(PIECES[: rng.choice([3, 99])], k=rng.randint(0, 20))) + rng.choice(
        ["", ending]
    )


def changed(rng, text):
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(lines))
        lines[start : start + rng.randint(0, 2)] = rng.choices(PIECES, k=rng.randint(0, 2))
    return "\n".join(lines)


@pytest.mark.parametrize("context", [0, 1, 3])
def test_what_git_writes_for_awkward_text_applies_exactly(git, put, context):
    rng = random.Random(context)
    before = {f"{number:04}": random_text(rng) for number in range(300)}
    after = {name: changed(rng, text) for name, text in before.items()}
    put(before)
    git("add", ".")
    put(after)
    for name, patch in zip(
        [name for name in before if before[name] != after[name]],
        git("diff", f"-U{context}").decode().split("diff --git ")[1:],
        strict=True,
    ):
        assert attempt(before[name], "diff --git " + patch, name) == (after[name], []), (before[name], patch)


def test_a_garbled_patch_is_applied_or_refused_but_never_crashes():
    rng = random.Random(1)
    samples = [
        "diff --git a/f b/g\nold mode 100644\nnew mode 100755\nrename from f\nrename to g\nindex 12..34\n"
        + diff("@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+c\n@@ -0,0 +1 @@\n+\ufeffd\n"),
        'diff --git "a/\\303" "b/\\303"\nnew file mode 100644\nBinary files /dev/null and b/f differ\n',
        envelope(
            "*** Move to: g\n@@ a\n-b\n+c\n\n*** End of File\n*** Add File: h\n+a\n*** Delete File: i\n"
        ),
        "```\n" + block("a\n", "b\n") + "```\n" + block("", "c\n"),
    ]
    spare = [line for sample in samples for line in sample.split("\n")] + PIECES
    outcomes = set()
    for _ in range(1500):
        lines = rng.choice(samples).split("\n")
        for _ in range(rng.randint(1, 3)):
            index = rng.randrange(len(lines))
            cut = lines[index][: rng.randint(0, 20)]
            lines[index : index + 1] = rng.choice([[], [cut], [rng.choice(spare)], [lines[index]] * 2])
        _, errors = attempt(rng.choice(["a\nb", "", "\ufeff", random_text(rng)]), "\n".join(lines))
        outcomes |= {error.code for error in errors} or {"applied"}
    assert outcomes >= {"applied", "invalid", "mismatch", "ambiguous", "conflict"}


@pytest.mark.parametrize(("ending", "after"), [("\n", "   \n"), ("\n", " \n\n"), ("\r", "")])
def test_blank_lines_after_a_diff_and_cr_endings_change_nothing(ending, after):
    fs = betools.MemoryFileSystem({"f": "a\nb\n"})
    betools.patch(ending.join(["--- a/f", "+++ b/f", "@@ -1 +1 @@", "-a", "+A", after]), fs=fs)
    assert fs["f"] == b"A\nb\n"
