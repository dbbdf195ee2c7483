import os
import random
import shutil
import sys

import pytest

import betools
from betools.search import walk as walking
from betools.search.globs import Glob

NAMES = ["a", "b", "ab", "a.py", "b.log", "x1", "é", "a b", "#c", "!d", "[e]", ".f"]
PARTS = [*NAMES, "*", "**", "*.py", "*.log", "a*", "?", "??", "[ab]", "[!a]*", "x[[:digit:]]", r"\#c", r"\!d"]
PARTS += [r"\[e]", r"a\ b"]


def walked(folder=".", glob=None, fs=None):
    fs = fs or betools.RealFileSystem()
    base = fs.resolve(".")
    paths = walking.walk(fs, fs.resolve(folder), base, glob, lambda path, error: pytest.fail(path))
    return [os.path.relpath(path, base).replace(os.sep, "/") for path in paths]


def untracked(git, *words):
    return sorted(git("ls-files", "-z", "--others", "--exclude-standard", *words).decode().split("\0")[:-1])


def random_rules(rng):
    lines = [
        rng.choice(["", "", "!"])
        + rng.choice(["", "", "/"])
        + "/".join(rng.choices(PARTS, k=rng.choice([1, 1, 1, 2, 2, 3])))
        + rng.choice(["", "", "", "/", "  "])
        for _ in range(rng.randint(1, 6))
    ]
    lines.append(rng.choice(["# a", "", "[a", "a\\", "!", "/"]))
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)


def random_tree(rng, folder, depth=0):
    files = {f"{folder}.gitignore": random_rules(rng)} if rng.random() < 0.6 else {}
    for name in rng.sample(NAMES, 5):
        is_folder = depth < 3 and rng.random() < 0.4
        files |= random_tree(rng, f"{folder}{name}/", depth + 1) if is_folder else {folder + name: ""}
    return files


@pytest.mark.parametrize("seed", range(4))
def test_generated_ignore_files_mean_what_they_do_to_git(git, put, project, seed):
    rng = random.Random(seed)
    for number in range(15):
        put(random_tree(rng, f"{number}/"))
    expected = untracked(git)
    assert 50 < len(expected) < sum(1 for _ in project.glob("[0-9]*/**/*"))
    assert walked() == expected
    inner = next(name.rpartition("/")[0] for name in expected if name.count("/") > 1)
    assert walked(inner) == [name for name in expected if name.startswith(inner + "/")]


def test_exclude_and_the_global_file_yield_to_gitignore(git, put, home):
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("*.a\n*.b\n")
    put({".git/info/exclude": "!*.b\n*.c\n*.d\n", ".gitignore": "!*.d\n", **{f"x.{e}": "" for e in "abcd"}})
    assert walked() == untracked(git) == [".gitignore", "x.b", "x.d"]
    (home / "mine").write_text(".gitignore\n")
    (home / ".gitconfig").write_text("[user]\n\tname = x\n[core]\n\texcludesFile = ~/mine ; why\n")
    assert walked() == untracked(git) == ["x.a", "x.b", "x.d"]


def test_a_repository_may_ignore_case(git, put):
    put({".gitignore": "*.LOG\n", "a.log": ""})
    git("config", "core.ignorecase", "true")
    assert walked() == untracked(git) == [".gitignore"]


def test_a_root_below_the_top_of_the_repository_inherits_its_rules(git, put, project):
    put({".gitignore": "node_modules/\n/app/dist\n", "app/node_modules/x": "", "app/dist": "", "app/a": ""})
    assert walked(fs=betools.RootedFileSystem(project / "app")) == ["a"]


def test_a_linked_worktree_shares_the_excludes(git, put, project):
    git("commit", "--allow-empty", "-m", "first")
    git("worktree", "add", "../linked")
    put({".git/info/exclude": "*.log\n", "../linked/a.log": "", "../linked/a.py": ""})
    assert walked(fs=betools.RealFileSystem(project.parent / "linked")) == ["a.py"]


def test_an_inner_repository_has_its_own_rules(git, put):
    put({".gitignore": "*.log\n", "a.log": "", "inner/.git/HEAD": "", "inner/a.log": ""})
    assert walked() == [".gitignore", "inner/a.log"]


def test_ignore_files_count_without_a_repository_and_a_named_folder_is_entered():
    fs = betools.MemoryFileSystem(
        {".gitignore": "build/\n*.o\n", "build/a.c": "", "build/a.o": "", "b.c": ""}
    )
    assert walked(fs=fs) == [".gitignore", "b.c"]
    assert walked("build", fs=fs) == ["build/a.c"]


def test_a_line_with_many_stars_is_no_trouble():
    fs = betools.MemoryFileSystem({".gitignore": "*a" * 30 + "b\n", "a" * 200: ""})
    assert walked(fs=fs) == [".gitignore", "a" * 200]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and pipes")
def test_links_and_pipes_are_passed_over(put, project):
    put({"d/a": ""})
    (project / "link").symlink_to("d/a")
    (project / "d/loop").symlink_to("..")
    os.mkfifo(project / "pipe")
    assert walked() == ["d/a"]


def test_a_folder_that_vanishes_is_reported(put, project):
    put({"a": "", "b/x": "", "c": ""})
    failed = []
    paths = walking.walk(
        betools.RealFileSystem(), str(project), str(project), None, lambda path, _: failed.append(path)
    )
    assert next(paths) == str(project / "a")
    shutil.rmtree(project / "b")
    assert (list(paths), failed) == ([str(project / "c")], [str(project / "b")])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*.py", "a.py app/[id]/p.py app/i/p.py src/b.py src/x/c.py"),
        ("./*.py", "a.py"),
        ("src/*", "src/b.py src/b.ts"),
        ("src/**", "src/b.py src/b.ts src/x/c.py"),
        ("src/**/*.py", "src/b.py src/x/c.py"),
        ("*/b.{py,ts}", "src/b.py src/b.ts"),
        ("{src/x,app/i}/*.py", "app/i/p.py src/x/c.py"),
        ("*/x", "src/x/c.py"),
        ("**/x/", "src/x/c.py"),
        ("app/[id]/*.py", "app/[id]/p.py"),
        ("app/[hi]/*.py", "app/i/p.py"),
        ("?.md", "文.md"),
        ("[文字].md", "文.md"),
    ],
)
def test_globs(put, text, expected):
    put(
        dict.fromkeys(
            ["a.py", "src/b.py", "src/b.ts", "src/x/c.py", "app/[id]/p.py", "app/i/p.py", "文.md"], ""
        )
    )
    glob = Glob(text, os.path.isdir)
    assert walked(glob.folder, glob) == expected.split()


def test_braces_cannot_multiply_without_end():
    with pytest.raises(betools.InvalidError, match="100 alternatives"):
        Glob("{a,b}" * 40, os.path.isdir)
