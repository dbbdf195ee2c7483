"""The command line takes the bare words and short flags that grep's users type."""

import json

import pytest

FILES = {"src/a.txt": "one\nLoad\nreload\n", "b.txt": "load\n"}


def test_find_takes_text_then_path_and_the_flags_of_grep(put, run):
    put(FILES)
    for words in (["load", "src"], ["--text", "load", "src"], ["load", "--path", "src"]):
        rows = run("find", *words, "-iw", "-C1").stdout.splitlines()
        assert rows[1:] == ["1-\tone", "2\tLoad", "3-\treload", "total=1"]
    refused = run("find", "load", "src", "b.txt")
    assert (refused.returncode, "'b.txt'" in refused.stderr) == (2, True)
    assert "find [TEXT] [PATH] [OPTIONS]" in run("find", "--help").stdout


def test_read_takes_one_address_or_several(put, run):
    put(FILES)
    assert json.loads(run("read", "b.txt", "-o", "json").stdout)["content"] == "1\tload"
    several = json.loads(run("read", "b.txt", "src/a.txt:2", "-o", "json").stdout)
    assert [each["content"] for each in several["results"]] == ["1\tload", "2\tLoad"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["2-3", "--content-file", "-"], 'one\n"a\\n"\nb\n'),
        (["0+", "-c", "-x"], "-x\none\nLoad\nreload\n"),
        (["2", "--content", ""], "one\nreload\n"),
        (["2"], None),
        (["--content", "x"], None),
        (["2", "--content", "x", "--content-file", "-"], None),
        (["2", "--content", "x", "--edits", '[["1", "y"]]'], None),
    ],
)
def test_edit_takes_lines_and_content_without_json(put, run, project, words, expected):
    put(FILES)
    view = json.loads(run("read", "src/a.txt", "-o", "json").stdout)["viewed_code_id"]
    done = run("edit", "src/a.txt", *words, "--view", view, stdin='"a\\n"\nb\n')
    assert done.returncode == (0 if expected else 2)
    assert (project / "src/a.txt").read_text() == (expected or FILES["src/a.txt"])
