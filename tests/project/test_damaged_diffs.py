"""Diffs that git made, then cut, garbled or aimed at a shifted file. Each is applied exactly or refused."""

import random
import subprocess
from collections import Counter

import pytest

import betools

FILES = 30


def some_lines(rng, count):
    common = ["", "}", "    return None", "-- a", "++ b", "@@ x"]
    return [
        f"{rng.choice(common) if rng.random() < 0.4 else f'v = {rng.random():.6}'}\n" for _ in range(count)
    ]


def edited(rng, lines):
    lines = [*lines, f"v = {rng.random()}\n"] if rng.random() < 0.3 else list(lines)
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(lines))
        lines[start : start + rng.randint(0, 3)] = some_lines(rng, rng.randint(0, 3))
    return "".join(lines).removesuffix(rng.choice(["", "", "\n"]))


@pytest.fixture(params=[0, 1, 3])
def changes(request, git, put):
    """Each changed file's name, its text before (None if it is new) and after, and git's diff of it."""
    rng = random.Random(request.param)
    lines = {f"{number:02}": some_lines(rng, rng.randint(5, 60)) for number in range(FILES)}
    before = {name: "".join(each) for name, each in lines.items() if rng.random() < 0.9}
    after = {name: edited(rng, each) for name, each in lines.items()}
    put(before)
    git("add", ".")
    put(after)
    git("add", "--intent-to-add", ".")
    diffs = git("diff", f"-U{request.param}").decode().split("diff --git ")[1:]
    return [(each[2:4], before.get(each[2:4]), after[each[2:4]], "diff --git " + each) for each in diffs]


def outcome(name, text, patch):
    """The file after the patch, or None if that was refused."""
    fs = betools.MemoryFileSystem({} if text is None else {name: text})
    try:
        results = betools.patch(patch, fs=fs).results
    except betools.EditError:
        assert (fs[name].decode() if name in fs else None) == text
        return None
    assert [each.file for each in results] == [name], patch
    return fs[name].decode()


def test_a_cut_diff_is_refused_unless_only_context_is_lost(changes):
    rng, refused = random.Random(0), Counter()
    for name, before, after, patch in changes:
        assert outcome(name, before, patch) == after
        # Without its index line, the header of a new file is a whole diff of an empty one.
        start = patch.index("\nindex ") + len("\nindex 1234567..1234")
        line_ends = [index + 1 for index in range(start, len(patch) - 1) if patch[index] == "\n"]
        for end in rng.choices(line_ends, k=4) + rng.choices(range(start, len(patch)), k=2):
            result = outcome(name, before, patch[:end])
            assert result in (None, after), patch[:end]
            refused[result is None] += 1
    assert refused[True] > 2 * refused[False]


def test_a_diff_with_a_garbled_hunk_is_refused_unless_the_result_is_the_same(changes):
    rng, refused = random.Random(0), Counter()
    for name, before, after, patch in changes * 6:
        lines = patch.splitlines(True)
        index = rng.randrange(next(at for at, line in enumerate(lines) if line.startswith("@@")), len(lines))
        line = lines[index]
        garbled = ["", line * 2, line[1:], rng.choice("+- ") + line[1:], line[:-2] + "\n", line + "words\n"]
        lines[index] = rng.choice([*garbled, line.replace("1", "2", 1)])
        result = outcome(name, before, "".join(lines))
        assert result in (None, after), "".join(lines)
        refused[result is None] += 1
    assert refused[True] > refused[False] > 0


def test_a_diff_for_a_shifted_file_lands_where_git_merges_it(changes, tmp_path):
    rng, applied = random.Random(0), 0
    for name, before, after, patch in changes:
        if before is None:
            continue
        # The lines go in the middle too, so that hunks shift by different amounts.
        lines = before.splitlines(True)
        at = rng.choice([0, len(lines) // 2])
        shifted = "".join([*lines[:at], *(f"new {n}\n" for n in range(rng.randint(1, 9))), *lines[at:]])
        if (result := outcome(name, shifted, patch)) is None:
            continue
        for file, text in {"ours": shifted, "base": before, "theirs": after}.items():
            (tmp_path / file).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", "ours", "base", "theirs"]
        merged = subprocess.run(command, cwd=tmp_path, capture_output=True)
        if merged.returncode == 0:
            assert result == merged.stdout.decode(), patch
            applied += 1
    has_context = any("\n " in patch for *_, patch in changes)
    assert applied > FILES // 4 if has_context else applied == 0
