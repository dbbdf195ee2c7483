import re

import pytest

import betools
from tests.editor.programs import cli_json, converse, tool_call

TEN = "".join(f"line {number}\n" for number in range(1, 11))


def view_of(fs, address="f"):
    return betools.read(address, fs=fs).viewed_code_id[:6]


def test_lines_are_replaced_deleted_and_inserted_as_one_edit(fs):
    fs["f"] = "a\r\nb\r\nc\r\nd\r\n"
    view = view_of(fs)
    assert view.isdecimal()
    result = betools.edit("f", view, [("4+", "end"), ("2-3", "X"), (1, ""), ("0+", "top")], fs=fs)
    assert (fs["f"], result.total) == (b"top\r\nX\r\nd\r\nend\r\n", 4)
    betools.trx("rollback", fs=fs)
    assert fs["f"] == b"a\r\nb\r\nc\r\nd\r\n"


def test_either_argument_takes_either_form(fs):
    fs["f"] = TEN
    long = betools.read("f", fs=fs).viewed_code_id
    betools.edit("f", long, [("1", "")], fs=fs)
    betools.delete("f:2", viewed_code_id=long[:6], fs=fs)
    assert fs["f"].startswith(b"line 3\n")


@pytest.mark.parametrize(("lines", "is_seen"), [("3", True), ("3-8", True), ("5", False), ("2-3", False)])
def test_only_numbers_that_were_shown_are_taken(fs, lines, is_seen):
    fs["f"] = TEN
    view_of(fs, "f:8-9")
    try:
        betools.edit("f", view_of(fs, "f:3-4"), [(lines, "X")], fs=fs)
    except betools.StaleError as refusal:
        fresh = re.search(r"view=(\d{6})", refusal.message)[1]
        assert (is_seen, fs["f"]) == (False, TEN.encode())
        betools.edit("f", fresh, [(lines, "X")], fs=fs)
    else:
        assert is_seen
    assert b"X" in fs["f"]


def test_the_newest_id_with_an_older_number_is_stale_where_the_line_moved(fs):
    fs["f"] = TEN
    newest = betools.edit("f", view_of(fs), [("3+", "new")], fs=fs).viewed_code_id
    with pytest.raises(betools.StaleError):
        betools.edit("f", newest, [("8", "X")], fs=fs)
    betools.edit("f", newest, [("2", "unmoved"), ("4", "just shown")], fs=fs)
    assert fs["f"].startswith(b"line 1\nunmoved\nline 3\njust shown\nline 4\n")


def test_an_edit_lands_on_lines_that_a_formatter_laid_out_anew(fs):
    fs["m.py"] = "x = call('a',\n         'b')\ny = 2\n"
    view = view_of(fs, "m.py")
    fs["m.py"] = 'x = call("a", "b")\ny = 2\n'
    assert "reformatted" in betools.edit("m.py", view, [("1-2", "x = 1")], fs=fs).warnings[0]
    assert fs["m.py"] == b"x = 1\ny = 2\n"


@pytest.mark.parametrize("lines", ["", "x", "3-2", "-1", "1-", "1.5", "ALL", "1-2+"])
def test_lines_that_cannot_be_read_fail_the_whole_call(fs, lines):
    fs["f"] = TEN
    with pytest.raises(betools.InvalidError) as refusal:
        betools.edit("f", view_of(fs), [("1", "good"), (lines, "bad")], fs=fs)
    assert ([each.edit for each in refusal.value.failures], fs["f"]) == ([2], TEN.encode())


def test_a_model_gets_the_short_view_and_no_echo_of_its_text(project):
    (project / "f").write_text(TEN)
    (read,) = converse([tool_call(1, "be-read", file="f")])
    view = re.search(r"view=(\d{6})\n", read["result"]["content"][0]["text"])[1]
    (reply,) = converse([tool_call(1, "be-edit", file="f", view=int(view), edits=[[5, "typed\ntext"]])])
    text = reply["result"]["content"][0]["text"]
    assert ("5-6" in text, "typed" in text, "viewed_code_id" in text) == (True, False, False)
    assert cli_json("edit", "f", "--view", view, "--edits", '[["10", ""]]')["total"] == 10


def test_a_preview_shows_the_lines_that_would_go_and_no_others(fs):
    fs["f"] = TEN
    view = view_of(fs, "f:1")
    betools.replace("f:5", "a\nb", preview=True, fs=fs)
    with pytest.raises(betools.StaleError) as refusal:
        betools.edit("f", view, [("5", "X"), ("6", "Y")], fs=fs)
    assert [each.edit for each in refusal.value.failures] == [2]


def test_every_line_of_a_long_diff_is_seen(fs):
    fs["f"] = "a\nb\n" * 30
    view = betools.replace_all("a", "c", "f", fs=fs).results[0].viewed_code_id
    assert betools.edit("f", view, [("59", "X")], fs=fs).diff == "-59\tc"


def test_seen_numbers_outlast_a_rename(fs):
    fs["f"] = TEN
    view_of(fs)
    view = betools.batch([betools.Edit("rename", "f", to="g")], fs=fs).results[0].viewed_code_id
    assert betools.edit("g", view, [("5", "X")], fs=fs).diff == "-5\tline 5"
