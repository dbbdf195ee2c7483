import os
import random
import shutil
import sys
from contextlib import nullcontext

import pytest

import betools
from betools.search.globs import Glob
from betools.search.walk import Walk

NAMES = ["a", "b", "ab", "a.py", "b.log", "x1", "é", "a b", "#c", "!d", "[e]", ".f"]
PARTS = [*NAMES, "*", "**", "*.py", "*.log", "a*", "?", "??", "[ab]", "[!a]*", "x[[:digit:]]", r"\#c", r"\!d"]
PARTS += [r"\[e]", r"a\ b"]


def walked(folder=".", glob=None, fs=None):
    fs = fs or betools.RealFileSystem()
    base = fs.resolve(".")
    walk = Walk(fs, fs.resolve(folder), base, glob, on_error=lambda path, error: pytest.fail(path))
    return [os.path.relpath(path, base).replace(os.sep, "/") for path, _ in walk.entries()]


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
    inner = next(name.rpartition("/")[0] for name in expected if name.count("/") > 1 and ".git" not in name)
    assert walked(inner) == [name for name in expected if name.startswith(inner + "/")]


def seen_by_git(git, folder=""):
    """Lists the tracked and the untracked files, and those of each submodule and nested clone."""
    listed = git("-C", folder or ".", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    files = set()
    for name in listed.decode().split("\0")[:-1]:
        path = folder + name.removesuffix("/")
        if os.path.isfile(path):
            files.add(path)
        elif os.path.exists(f"{path}/.git") and "worktree" not in name:
            files.update(seen_by_git(git, f"{path}/"))
    return sorted(files)


def track_some(git, rng, folder, files):
    chosen = [name.removeprefix(folder) for name in files if rng.random() < 0.3]
    git("-C", folder or ".", "--literal-pathspecs", "add", "-f", "--", *chosen)
    git("-C", folder or ".", "commit", "-qm", "some")


INDEX_FORMS = [
    ("sha1", ["--index-version", "2"]),
    ("sha1", ["--index-version", "4"]),
    ("sha256", ["--index-version", "2"]),
    ("sha1", ["--split-index"]),
    ("sha256", ["--split-index", "--index-version", "4"]),
]


@pytest.mark.parametrize(("seed", "form"), list(enumerate(INDEX_FORMS)))
def test_a_generated_repository_is_walked_as_git_sees_it(git, put, project, home, monkeypatch, seed, form):
    rng = random.Random(seed)
    object_format, index_options = form
    shutil.rmtree(project / ".git")
    for name in ("include", "gitdir", "branch"):
        (home / f"{name}.ignore").write_text(random_rules(rng), encoding="utf-8")
        (home / f"{name}.config").write_text(f"[core]\nexcludesFile = ~/{name}.ignore\n")
    (home / ".gitconfig").write_text(
        "[include]\npath = include.config\n"
        '[includeIf "gitdir:clone/"]\npath = ~/gitdir.config\n'
        '[includeIf "onbranch:topic/"]\npath = branch.config\n'
        "[splitIndex]\nmaxPercentChange = 100\n"
    )
    for folder, branch in (("", "main"), ("clone/", "main"), ("module/", "topic/a")):
        files = {}
        for number in range(3 if folder else 10):
            files |= random_tree(rng, f"{folder}{number}/")
        put(files)
        git("init", "-q", "-b", branch, f"--object-format={object_format}", folder or ".")
        track_some(git, rng, folder, files)
    git("submodule", "add", "-f", "./module", "module")
    git("submodule", "absorbgitdirs")
    git("worktree", "add", "-q", "a-worktree")
    put({".git/info/exclude": "module\n!clone\n!a-worktree\nlater\n", "later": ""})
    git("update-index", *index_options)
    # These give a split index its deletions, and an index its extended flags.
    tracked = git("ls-files", "-z", "[0-9]*").decode().split("\0")[:-1]
    git("--literal-pathspecs", "rm", "-q", "--cached", "--", *rng.sample(tracked, len(tracked) // 3))
    git("add", "-f", "--intent-to-add", "later")

    expected = seen_by_git(git)
    assert git("ls-files", "--cached", "--ignored", "--exclude-standard").count(b"\n") > 5
    assert {"clone", "module", "later"} <= {name.partition("/")[0] for name in expected}
    stored = {
        str(path): path.read_bytes() for path in [*project.rglob("*"), *home.glob("*")] if path.is_file()
    }
    monkeypatch.setenv("PATH", "")
    assert walked() == expected
    assert walked(fs=betools.RootedFileSystem(project)) == expected
    if sys.platform != "win32":
        in_memory = Walk(betools.MemoryFileSystem(stored), str(project), str(project)).entries()
        assert [os.path.relpath(path, project) for path, _ in in_memory] == expected


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("gitdir:{project}/", True),
        ("gitdir:{project}/other/", False),
        ("gitdir/i:{upper}/.GIT", True),
        ("gitdir:{upper}/", False),
        ("onbranch:topic/*", True),
        ("onbranch:topic", False),
        ("hasconfig:remote.*.url:https://example.com/**", True),
        ("hasconfig:remote.*.url:https://example.com/*", False),
    ],
)
def test_a_conditional_include_holds_where_git_says(git, put, project, home, condition, holds):
    put({"a.log": ""})
    git("checkout", "-qb", "topic/a")
    git("remote", "add", "origin", "https://example.com/team/app")
    condition = condition.format(project=project.as_posix(), upper=project.name.upper())
    (home / "rules").write_text("*.log\n")
    (home / "more").write_text("[core]\n\texcludesfile = ~/rules\n")
    (home / ".gitconfig").write_text(f'[includeIf "{condition}"]\n\tpath = more\n')
    assert walked() == untracked(git) == ([] if holds else ["a.log"])


def test_the_environment_may_name_the_config(git, put, home, monkeypatch):
    put({"a": "", "b": ""})
    for name in "ab":
        (home / name).write_text(f"{name}\n")
    (home / "config").write_text("[core]\nexcludesFile = ~/a\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "config"))
    assert walked() == untracked(git) == ["b"]
    for name, value in {"COUNT": "1", "KEY_0": "core.excludesFile", "VALUE_0": "~/b"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert walked() == untracked(git) == ["a"]


def test_a_config_runs_no_program_and_a_broken_one_stops_nothing(git, put, project):
    put({".gitignore": "*.log\n", "a.log": ""})
    git("add", "-f", "a.log")
    git("config", "core.fsmonitor", "touch ran")
    assert walked() == [".gitignore", "a.log"]
    put({".git/config": "[include]\npath = config\n[core\nignorecase"})
    assert walked() == [".gitignore", "a.log"]
    assert not (project / "ran").exists()


def test_a_damaged_index_is_reported(git, put, project):
    put({".gitignore": "*.log\n", "a.log": "", "b.txt": ""})
    git("add", "-f", ".")
    index = (project / ".git/index").read_bytes()
    for damaged in (index[:30], index[:100], b"DIRC\0\0\0\x09" + index[8:], b"junk"):
        put({".git/index": damaged})
        found = betools.find()
        assert found.total == 2
        assert "index is damaged" in found.warnings[0]


def test_a_worktree_is_passed_over_until_it_is_named(git, put, project):
    put({"a.py": ""})
    git("add", ".")
    git("commit", "-m", "first")
    git("worktree", "add", "trees/other")
    put({"trees/lost/.git": "gitdir: /moved/away/.git/worktrees/lost\n", "trees/lost/a.py": ""})
    assert walked() == ["a.py"]
    assert walked("trees") == []
    assert walked("trees/other") == ["trees/other/a.py"]


def test_the_stores_of_version_control_and_our_state_are_never_entered(put, project, monkeypatch):
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(project / "state"))
    put({f"{store}/data/a": "x" for store in (".git", ".hg", "sub/.svn", ".jj", "state")} | {"a": "x"})
    assert [each.file for each in betools.find().results] == ["a"]
    for path in (".hg", ".hg/data", "sub/.svn/**", "sub"):
        assert betools.find(path=path).total == 0
    monkeypatch.setenv("BETTER_EDIT_SNAPSHOT_DIR", str(project.parent))
    assert "a" in [each.file for each in betools.find().results]


@pytest.mark.parametrize(
    ("files", "folder", "expected"),
    [
        ({".venv/.gitignore": "*", ".venv/lib/a.py": ""}, ".venv/lib", [".venv/lib/a.py"]),
        ({".venv/.gitignore": "*", ".venv/lib/a.py": ""}, ".venv", [".venv/.gitignore", ".venv/lib/a.py"]),
        ({".gitignore": "j/*\n!.keep", "j/.keep": "", "j/a.py": ""}, "j", ["j/.keep", "j/a.py"]),
        ({".gitignore": "*.log", "logs/a.log": ""}, "logs", ["logs/a.log"]),
        (
            {".gitignore": "deps/", "deps/.gitignore": "a", "deps/a": ""},
            "deps",
            ["deps/.gitignore", "deps/a"],
        ),
        ({".gitignore": "*.log", "src/a.log": "", "src/a.py": ""}, "src", ["src/a.py"]),
        ({".gitignore": "*\n!*/\n!*.py", "src/a.o": "", "src/a.py": ""}, "src", ["src/a.py"]),
        ({".gitignore": "*", "a.log": ""}, ".", []),
    ],
)
def test_a_named_folder_is_searched_whole_only_if_its_files_would_be_ignored(
    make_fs, files, folder, expected
):
    assert walked(folder, fs=make_fs(files)) == expected


def test_a_project_in_an_ignored_folder_keeps_its_own_rules(git, put, project):
    put({".gitignore": "*\n", "app/.gitignore": "*.o\n", "app/a.c": "", "app/a.o": ""})
    assert walked(fs=betools.RealFileSystem(project / "app")) == [".gitignore", "a.c"]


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


def test_ignore_files_count_without_a_repository_and_a_named_folder_is_searched_whole():
    fs = betools.MemoryFileSystem(
        {".gitignore": "build/\n*.o\n", "build/a.c": "", "build/a.o": "", "b.c": ""}
    )
    assert walked(fs=fs) == [".gitignore", "b.c"]
    assert walked("build", fs=fs) == ["build/a.c", "build/a.o"]


def test_a_line_with_many_stars_is_no_trouble():
    fs = betools.MemoryFileSystem({".gitignore": "*a" * 30 + "b\n", "a" * 200: ""})
    assert walked(fs=fs) == [".gitignore", "a" * 200]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symlinks and pipes")
def test_links_are_not_followed_and_pipes_are_passed_over(put, project):
    put({"d/a": ""})
    (project / "link").symlink_to("d/a")
    (project / "d/loop").symlink_to("..")
    os.mkfifo(project / "pipe")
    assert walked() == ["d/a", "d/loop", "link"]


@pytest.mark.parametrize("limit", [63, 64, 65, 130, 200])
def test_the_limit_counts_each_file_of_a_long_folder(monkeypatch, limit):
    monkeypatch.setattr("betools.search.walk.WALK_ENTRIES", limit)
    fs, paths = betools.MemoryFileSystem({f"{number:03}": "" for number in range(200)}), []
    with pytest.raises(betools.TooLargeError) if limit < 200 else nullcontext():
        for path, _ in Walk(fs, fs.resolve("."), fs.resolve(".")).entries():
            paths.append(path)
    assert paths == [fs.resolve(f"{number:03}") for number in range(limit)]


def test_a_folder_that_vanishes_is_reported(put, project):
    put({"a": "", "b/x": "", "c": ""})
    failed = []
    walk = Walk(
        betools.RealFileSystem(), str(project), str(project), on_error=lambda path, _: failed.append(path)
    )
    paths = (path for path, _ in walk.entries())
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
