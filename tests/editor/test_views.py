import itertools
import os
import re
import time

import pytest

import betools


def lines(text):
    return "".join(f"{line}\n" for line in text.split()).encode()


def view_of(fs, text):
    fs["f"] = lines(text)
    return betools.read("f", fs=fs).viewed_code_id


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_our_own_edits_map_exactly_among_identical_lines_in_any_order(fs, order):
    view = view_of(fs, "x x x x x x")
    edits = [
        lambda: betools.insert("f:1", "x\nnew", viewed_code_id=view, fs=fs),
        lambda: betools.delete("f:2", viewed_code_id=view, fs=fs),
        lambda: betools.replace("f:4", "four\nx", viewed_code_id=view, fs=fs),
        lambda: betools.replace("f:6", "six", viewed_code_id=view, fs=fs),
    ]
    for index in order:
        edits[index]()
    assert fs["f"] == lines("x x new x four x x six")


@pytest.mark.parametrize(
    ("before", "outside", "line", "after"),
    [
        ("a b c", "n n a b c", 2, "n n a X c"),
        ("a b c d", "c d", 3, "X d"),
        ("a b c", "A b C", 2, "A X C"),
        ("f1 x end1 f2 x end2", "f2 x end2 f1 x end1", 2, "f2 x end2 f1 X end1"),
        ("top x x x bottom", "new top x x x bottom", 3, "new top x X x bottom"),
    ],
)
def test_lines_are_followed_through_another_programs_change(fs, before, outside, line, after):
    view = view_of(fs, before)
    fs["f"] = lines(outside)
    result = betools.replace(f"f:{line}", "X", viewed_code_id=view, fs=fs)
    assert (fs["f"], result.affected) == (lines(after), str(after.split().index("X") + 1))


@pytest.mark.parametrize(
    ("before", "outside", "address"),
    [
        ("a b c", "a B c", "2"),
        ("a b c", "a c", "2"),
        ("a b c", "a b new c", "2-3"),
        ("a x x b", "a x b", "2"),
        ("a x b", "a x x b", "2"),
        ("f1 x end1 f2 x end2", "f2 x end2", "2"),
        ("a b", "a b c", "ALL"),
        ("a b c d e f g", "a B C d e f b c g", "2"),
        ("a x b c x d e f", "a x d e b c f", "5"),
    ],
)
def test_changed_or_doubtful_lines_are_refused_with_what_a_retry_needs(fs, before, outside, address):
    view = view_of(fs, before)
    fs["f"] = lines(outside)
    with pytest.raises(betools.StaleError) as refusal:
        betools.replace(f"f:{address}", "X", viewed_code_id=view, fs=fs)
    assert fs["f"] == lines(outside)
    shown = re.findall(r"(\d+)\t(\w+)", refusal.value.message)
    assert shown
    assert all(outside.split()[int(number) - 1] == text for number, text in shown)
    assert f"view={refusal.value.viewed_code_id[:6]}" in refusal.value.message
    betools.delete("f:1", viewed_code_id=refusal.value.viewed_code_id, fs=fs)
    assert fs["f"] == lines(outside.partition(" ")[2])


def test_a_line_that_we_replaced_is_stale_in_the_old_view(fs):
    view = view_of(fs, "a b c")
    betools.replace("f:2", "B", viewed_code_id=view, fs=fs)
    with pytest.raises(betools.StaleError):
        betools.replace("f:2", "again", viewed_code_id=view, fs=fs)


def test_an_edits_own_id_goes_with_the_numbers_of_its_diff(fs):
    result = betools.replace("f:1", "p\nq\nr", viewed_code_id=view_of(fs, "a b"), fs=fs)
    assert "+2\tq" in result.diff
    fs["f"] = b"top\n" + fs["f"]
    betools.delete("f:2", viewed_code_id=result.viewed_code_id, fs=fs)
    assert fs["f"] == lines("top p r b")


def test_a_view_follows_moved_lines_and_outlives_a_rollback(fs):
    view = view_of(fs, "a x x b")
    betools.batch([{"op": "move", "file": "f:2", "to": "f:4"}], fs=fs)
    betools.replace("f:2", "moved", viewed_code_id=view, fs=fs)
    assert fs["f"] == lines("a x b moved")
    betools.trx("rollback", step=2, fs=fs)
    betools.replace("f:2", "back", viewed_code_id=view, fs=fs)
    assert fs["f"] == lines("a back x b")


def test_unknown_expired_and_foreign_ids_are_refused(fs, monkeypatch):
    fs["g"] = b"a\n"
    own, foreign = view_of(fs, "a"), betools.read("g", fs=fs).viewed_code_id
    for view in ("nonsense", "\ud800", foreign):
        with pytest.raises(betools.StaleError):
            betools.delete("f:1", viewed_code_id=view, fs=fs)
    tomorrow = time.time() + 24 * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    with pytest.raises(betools.StaleError):
        betools.delete("f:1", viewed_code_id=own, fs=fs)


def test_a_change_that_keeps_the_size_and_the_time_is_seen(project):
    file = project / "f"
    file.write_bytes(b"a\nb\n")
    view, status = betools.read("f").viewed_code_id, file.stat()
    file.write_bytes(b"a\nZ\n")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(betools.StaleError):
        betools.delete("f:2", viewed_code_id=view)


def test_a_view_survives_a_conversion_to_crlf(fs):
    view = view_of(fs, "a b c")
    fs["f"] = b"n\r\na\r\nb\r\nc\r\n"
    betools.replace("f:2", "X", viewed_code_id=view, fs=fs)
    assert fs["f"] == b"n\r\na\r\nX\r\nc\r\n"


def test_a_hundred_thousand_identical_lines_are_followed_or_refused(fs):
    view = view_of(fs, "x " * 100_000)
    fs["f"] = b"top\n" + fs["f"]
    assert betools.replace("f:50000", "X", viewed_code_id=view, fs=fs).affected == "50001"
    view = view_of(fs, "x " * 100_000)
    fs["f"] += b"x\n"
    with pytest.raises(betools.StaleError):
        betools.replace("f:50000", "X", viewed_code_id=view, fs=fs)


def test_a_view_of_a_large_file_survives_many_changes_by_turns(fs):
    view = view_of(fs, " ".join(map(str, range(1, 50_001))))
    for turn in range(6):
        fs["f"] = f"theirs{turn}\n".encode() + fs["f"]
        betools.insert("f:0", f"ours{turn}", fs=fs)
    assert betools.replace("f:40000", "X", viewed_code_id=view, fs=fs).diff == "-40012\t40000\n+40012\tX"


def test_a_range_that_we_split_is_stale_even_if_the_new_line_completes_it(fs):
    view = view_of(fs, "a x b")
    betools.insert("f:2", "x", viewed_code_id=view, fs=fs)
    with pytest.raises(betools.StaleError):
        betools.delete("f:2-3", viewed_code_id=view, fs=fs)


def test_lines_that_a_write_of_ours_left_alone_are_followed(fs):
    view = view_of(fs, "a b c")
    betools.write("f", "top\na\nb\nC\n", fs=fs)
    assert betools.replace("f:1-2", "X", viewed_code_id=view, fs=fs).affected == "2"


def test_a_view_is_good_again_once_another_program_puts_its_lines_back(fs):
    view = view_of(fs, "a b c")
    view_of(fs, "stashed")
    view_of(fs, "a b c")
    betools.insert("f:0", "b", fs=fs)
    betools.replace("f:2", "X", viewed_code_id=view, fs=fs)
    assert fs["f"] == lines("b a X c")
