"""Generated histories, commit by commit from `git show`: every file must match, and again after rollback."""

import os
import random
import shutil
import sys

import pytest

import betools

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs modes, links and any file name")

NAMES = ["a", "b.py", "d", "d/a", "d/e/f", "with space", "文.md", 'q"\t', "back\\slash ", "b/a", "x:1", "~/y"]
LINES = [
    "",
    "same",
    "same",
    "}",
    " ",
    "-- a",
    "++ b",
    "@@ x",
    "\\ y",
    "```",
    "é",
    "a\r",
    "\f",
    "*** End Patch",
]
COMMITS = 25


def tree(top):
    """Each file's bytes and whether it may be run, and each link's target."""
    paths = (path for path in top.rglob("*") if ".git" not in path.parts)
    return {
        str(path.relative_to(top)): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), os.access(path, os.X_OK))
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def some_lines(rng, most):
    return [rng.choice([*LINES, *[f"line {rng.random()}"] * 9]) for _ in range(rng.randint(0, most))]


def cleared(top, name):
    """The path, with whatever was in its way removed."""
    path = top / name
    for each in (*reversed(path.parents), path):
        if top in each.parents and (each.is_symlink() or each.is_file()):
            each.unlink()
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def change(rng, top, names=NAMES):
    files = sorted(name for name, held in tree(top).items() if isinstance(held, tuple))
    action = rng.choice(["edit"] * 4 + ["new", "new", "rename", "rename", "copy", "delete", "mode", "link"])
    if action == "link":
        cleared(top, rng.choice(NAMES[5:9] + NAMES[:2])).symlink_to(rng.choice(["nowhere", "d", "../out"]))
        return
    if action == "new" or not files:
        ending = rng.choice(["\n", "\n", "\r\n"])
        text = rng.choice(["", "", "\ufeff"]) + ending.join(some_lines(rng, 30)) + rng.choice(["", ending])
        cleared(top, rng.choice(names)).write_bytes(text.encode())
        return
    path = top / rng.choice(files)
    data, mode = path.read_bytes(), path.stat().st_mode
    if action in ("rename", "delete"):
        path.unlink()
    if action in ("rename", "copy"):
        path = cleared(top, rng.choice(names))
    lines = data.decode().split("\n")
    for _ in range(rng.randint(1, 3) if action == "edit" else rng.randint(0, 1)):
        start = rng.choice([0, len(lines), len(lines) - 1, *range(len(lines))])
        lines[start : start + rng.randint(0, 2)] = some_lines(rng, 2)
    if action != "delete":
        path.write_bytes("\n".join(lines).encode())
        path.chmod(mode ^ 0o111 if action == "mode" else mode)


@pytest.mark.parametrize(
    ("seed", "options"), list(enumerate([["-M"], ["-M"], ["-C", "--find-copies-harder"], ["-M", "-U1"]]))
)
def test_every_commit_applies_exactly_and_rolls_back(git, project, tmp_path, seed, options):
    rng, copy = random.Random(seed), tmp_path.resolve() / "copy"
    copy.mkdir()
    fs, trees = betools.RootedFileSystem(copy), [{}]
    while len(trees) <= COMMITS:
        for _ in range(rng.randint(1, 5)):
            change(rng, project)
        if tree(project) == trees[-1]:
            continue
        trees.append(tree(project))
        git("add", "--all")
        git("commit", "-qm", "Change things\n\n--- a/not\n+++ b/a patch\n@@ -1 +1 @@\n*** Begin Patch")
        patch = git("show", *options).decode()
        betools.patch(patch, fs=fs)
        assert tree(copy) == trees[-1], patch
    for expected in reversed(trees[:-1]):
        betools.trx("rollback", fs=fs)
        assert tree(copy) == expected


@pytest.mark.parametrize("seed", [0, 9])
def test_a_series_of_commits_applies_as_one_patch(git, project, tmp_path, seed):
    rng, copy = random.Random(seed), tmp_path.resolve() / "copy"
    # Names are resolved before the patch runs, so none may be a folder in only some commits.
    names = [name for name in NAMES if name != "d"]
    for number in range(12):
        for _ in range(rng.randint(1, 4) if number else 12):
            change(rng, project, names)
        git("add", "--all")
        git("commit", "--allow-empty", "-qm", "Change things\n\n*** Begin Patch")
        if not number:
            shutil.copytree(project, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    fs, before = betools.RootedFileSystem(copy), tree(copy)
    patch = git("log", "--reverse", "--patch", "-C", "--find-copies-harder", "HEAD~11..").decode()
    betools.patch(patch, fs=fs)
    assert tree(copy) == tree(project), patch
    betools.trx("rollback", fs=fs)
    assert tree(copy) == before
