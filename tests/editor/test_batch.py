import pytest

import betools
from betools import Edit, FileContent


def test_numbers_mean_the_files_before_the_batch_and_it_is_one_undo_step(fs):
    fs["f"], fs["g"] = b"a\nb\nc\nd", b"g\r\n"
    edits = [
        Edit("replace", "f:4", "D"),
        Edit("insert", "f:0", "first"),
        Edit("insert", "./f:0", "second"),
        Edit("move", "f:2", to="g:1"),
        Edit("delete", "f", old="c\n"),
        Edit("write", "new/h", "h"),
    ]
    result = betools.batch(edits, fs=fs)
    assert (fs["f"], fs["g"], fs["new/h"]) == (b"first\nsecond\na\nD", b"g\r\nb\r\n", b"h")
    assert [(each.file, each.removed, each.added) for each in result.results] == [
        ("f", 3, 3),
        ("g", 0, 1),
        ("new/h", 0, 1),
    ]
    betools.trx("rollback", fs=fs)
    assert (fs["f"], fs["g"], "new/h" in fs) == (b"a\nb\nc\nd", b"g\r\n", False)


@pytest.mark.parametrize(
    ("to", "after"), [("f:0", b"c\na\nb"), ("f:1", b"a\nc\nb"), ("f:1-1", b"c\nb"), ("f:2", b"a\nb\nc")]
)
def test_lines_move_within_a_file(fs, to, after):
    fs["f"] = b"a\nb\nc"
    betools.batch([Edit("move", "f:3", to=to)], fs=fs)
    assert fs["f"] == after


@pytest.mark.parametrize(
    ("second", "code"),
    [
        (Edit("delete", "f:3-4"), "conflict"),
        (Edit("insert", "f:2", "x"), "conflict"),
        (Edit("write", "f", "x"), "conflict"),
        (Edit("move", "g:1", to="f:2"), "conflict"),
        (Edit("delete", "g:2"), "out_of_range"),
        (Edit("delete", "missing:1"), "not_found"),
        (Edit("write", "g/below", "x"), "invalid"),
        (Edit("delete", "g:1", "content"), "invalid"),
        (Edit("replace", "g:1"), "invalid"),
        (Edit("move", "g:1"), "invalid"),
        ({"op": "rename", "file": "g"}, "invalid"),
        ({"op": "insert", "file": "g:1", "contents": "x"}, "invalid"),
    ],
)
def test_one_bad_edit_stops_them_all(fs, second, code):
    fs["f"], fs["g"] = b"a\nb\nc\nd\n", b"g\n"
    with pytest.raises(betools.EditError) as refusal:
        betools.batch([Edit("replace", "f:2-3", "X"), second], fs=fs)
    assert (refusal.value.code, fs["f"], fs["g"]) == (code, b"a\nb\nc\nd\n", b"g\n")


def test_one_view_serves_all_edits_of_its_file(fs):
    fs["f"], fs["g"] = "a\nb\n", "g\n"
    view = betools.read("f", fs=fs).viewed_code_id
    fs["f"] = "top\na\nb\n"
    edits = [Edit("replace", "f:1", "A"), Edit("move", "g:1", to="f:2")]
    betools.batch(edits, viewed_code_id=view, fs=fs)
    assert (fs["f"], fs["g"]) == (b"top\nA\nb\ng\n", b"")


def test_a_write_of_several_files_is_all_or_nothing(project):
    with pytest.raises(betools.InvalidError):
        betools.write(files=[FileContent("d/a", "1"), FileContent("d/a/b", "2")])
    assert list(project.iterdir()) == []
    result = betools.write(files=[FileContent("d/a", "1"), FileContent("b", "2\n3\n")])
    assert (result.files, [each.lines for each in result.results]) == (2, [1, 2])
    assert betools.trx("rollback").rolled_back == 1
    assert list(project.iterdir()) == []


def test_a_preview_of_a_batch_writes_nothing(fs):
    fs["f"] = "a\n"
    result = betools.batch([Edit("move", "f:1", to="g:ALL")], preview=True, fs=fs)
    assert [each.diff for each in result.results] == ["-1\ta", "+1\ta"]
    assert (fs["f"], "g" in fs) == (b"a\n", False)


def test_a_file_written_in_a_batch_cannot_be_edited_in_it(fs):
    with pytest.raises(betools.ConflictError):
        betools.batch([Edit("write", "f", "a\n"), Edit("insert", "f:1", "b")], fs=fs)


def test_every_miss_is_listed_but_only_so_many_are_explained(fs, monkeypatch):
    monkeypatch.setattr("betools.locate.near_misses.MISSES_EXPLAINED", 2)
    fs["f"] = "value = compute(1)\n"
    with pytest.raises(betools.NotFoundError) as refusal:
        betools.batch([betools.Edit("delete", "f", old="value = compute(2)")] * 4, fs=fs)
    assert ["nearest" in each.message for each in refusal.value.failures] == [True, True, False, False]
