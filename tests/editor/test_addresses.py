import pytest
from hypothesis import given, settings, strategies as st

import betools
from betools import Target

LINES = b"a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        ("f:2-3", {}),
        ("f", {"start": 2, "end": 3}),
        ("f", {"start": "2", "end": "3", "preview": "false", "old": None}),
        ("f:2-3", {"start": 2, "end": 3}),
        ("f", {"target": Target("line", "2-3")}),
        ("f", {"target": {"kind": "marker", "value": "b\nc"}}),
        ("f", {"target": "line:2-3"}),
        ("f", {"target": '{"kind": "line", "value": "2-3"}'}),
        ("f", {"old_text": "b\nc"}),
    ],
)
def test_every_spelling_of_a_range_names_the_same_lines(fs, file, arguments):
    fs["f"] = LINES
    betools.replace(file, "x", fs=fs, **arguments)
    assert fs["f"] == b"a\nx\nd\n"


@pytest.mark.parametrize(
    ("file", "arguments", "code"),
    [
        ("f", {}, "invalid"),
        ("f", {"start": 2}, "invalid"),
        ("f:3-2", {}, "invalid"),
        ("f:2", {"start": 3, "end": 3}, "invalid"),
        ("f:ALL", {"start": 1, "end": 1}, "invalid"),
        ("f:1", {"target": "marker:b"}, "invalid"),
        ("f:1", {"old": "a", "old_text": "b"}, "invalid"),
        ("f:1", {"lines": 1}, "invalid"),
        ("f", {"start": "one", "end": 1}, "invalid"),
        ("f", {"start": True, "end": 1}, "invalid"),
        ("f", {"start": 1.5, "end": 2}, "invalid"),
        ("f", {"target": "class:A"}, "invalid"),
        ("", {"start": 1, "end": 1}, "invalid"),
        ("f:0", {}, "out_of_range"),
        ("f:4-5", {}, "out_of_range"),
        ("f", {"start": -1, "end": -1}, "out_of_range"),
        ("f", {"start": 1, "end": 10**30}, "out_of_range"),
        ("g:1", {}, "not_found"),
        ("f", {"target": "marker:z"}, "not_found"),
    ],
)
def test_a_range_is_never_assumed(fs, file, arguments, code):
    fs["f"] = LINES
    with pytest.raises(betools.EditError) as refusal:
        betools.delete(file, fs=fs, **arguments)
    assert (refusal.value.code, fs["f"]) == (code, LINES)


def test_a_file_that_really_has_such_a_name_wins(fs):
    fs["f"], fs["f:2"] = LINES, b"other\nfile\n"
    assert betools.read("f:2", fs=fs).content == "1\tother\n2\tfile"
    betools.delete("f:2:1", fs=fs)
    assert (fs["f"], fs["f:2"]) == (LINES, b"file\n")


def test_an_insertion_needs_one_line(fs):
    fs["f"] = LINES
    for file in ("f", "f:1-2", "f:ALL"):
        with pytest.raises(betools.InvalidError):
            betools.insert(file, "x", fs=fs)
    betools.insert("f", "x", after_line=4, fs=fs)
    assert fs["f"] == LINES + b"x\n"


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"f::--0125 /.\\\0\n٣²\udcff", "ALL", "all", "9" * 30, "file://"]), max_size=6)
)
def test_any_address_deletes_the_lines_it_spells_or_is_refused(pieces):
    fs, suffix = betools.MemoryFileSystem({"f": LINES}), "".join(pieces)
    try:
        betools.delete("f:" + suffix, fs=fs)
    except betools.EditError:
        assert fs["f"] == LINES
    else:
        numbers = [1, 4] if suffix == "ALL" else [int(each) for each in suffix.split("-")]
        lines = LINES.splitlines(keepends=True)
        assert suffix.isascii()
        assert fs["f"] == b"".join(lines[: numbers[0] - 1] + lines[numbers[-1] :])


@pytest.mark.parametrize("file", ["f:", "f:2,", "f:2:3", "f:2-", "f:--1", "f:all", "f#L2"])
def test_a_mistyped_range_is_not_taken_for_a_file(fs, file):
    fs["f"] = LINES
    for call in (lambda: betools.read(file, fs=fs), lambda: betools.write(file, "x", fs=fs)):
        with pytest.raises(betools.InvalidError):
            call()


def test_a_wrong_choice_is_answered_with_the_right_ones(fs):
    with pytest.raises(betools.InvalidError, match="rollback"):
        betools.trx("undo", fs=fs)


@pytest.mark.parametrize("file", ["f:2,3", "f:-1"])
def test_only_a_read_takes_several_ranges_or_the_last_lines(fs, file):
    fs["f"] = LINES
    for call in (lambda: betools.delete(file, fs=fs), lambda: betools.write(file, "x", fs=fs)):
        with pytest.raises(betools.InvalidError):
            call()
