"""Each message that gives advice, followed as a model would."""

import os
import re

import pytest

import betools
from betools import Edit, Target

LONG = "a replacement that is long enough for its call to be saved"


def refusal(call, *args, **named):
    with pytest.raises(betools.EditError) as caught:
        call(*args, **named)
    return caught.value


def test_an_ambiguous_old_is_mended_with_more_text_or_by_number(fs):
    fs["f"] = "x = old\ny = old\n"
    message = refusal(betools.replace, "f", "new", old="old", fs=fs).message
    assert "surrounding text" in message
    assert betools.replace("f", "y = new", old="y = old", preview=True, fs=fs).affected == "2"
    number = re.findall(r"^(\d+)", message, re.MULTILINE)[-1]
    betools.replace(f"f:{number}", "y = new", fs=fs)
    assert fs["f"] == b"x = old\ny = new\n"


def test_a_part_of_a_line_is_changed_by_leaving_the_range_out(fs):
    fs["f"] = "x = old\n"
    assert "leave the range out" in refusal(betools.replace, "f:1", "new", old="old", fs=fs).message
    betools.replace("f", "new", old="old", fs=fs)
    assert fs["f"] == b"x = new\n"


def test_the_chip_of_a_fragment_goes_in_with_old_and_keeps_the_rest_of_the_line(fs):
    fs["f"] = "x = old  # kept\n"
    error = refusal(betools.replace, "f", LONG, old="odl", fs=fs)
    betools.replace("f", re.search(r"send (chip://\w+) in its place", error.message)[1], old="old", fs=fs)
    assert fs["f"] == f"x = {LONG}  # kept\n".encode()


def test_the_chip_of_a_misspelt_call_holds_the_new_text_not_the_old(fs):
    error = refusal(betools.replace, "f", old_code=LONG * 2, new_code=LONG, fs=fs)
    assert betools.read(f"chip://{error.chip}", fs=fs).content == f"1\t{LONG}"


def test_a_chip_without_text_never_evicts_one_with_some(fs):
    fs["f"] = "precious\n"
    chip = betools.delete("f:1", fs=fs).chip
    for number in range(40):
        refusal(betools.read, f"{LONG}/{number}", fs=fs)
    betools.insert_chip(f"chip://{chip}", "f:0", fs=fs)
    assert fs["f"] == b"precious\n"


def test_a_failed_batch_names_every_failure_and_is_mended_without_resending(fs):
    fs["a"], fs["b"] = "1\n2\n", "x\n"
    edits = [Edit("replace", "a:2", "two"), Edit("delete", "b:9"), Edit("replace", "b", "y", old="z")]
    error = refusal(betools.batch, edits, fs=fs)
    assert [each[:2] for each in error.failures] == [(2, "out_of_range"), (3, "not_found")]
    fs["a"] = "theirs\n1\n2\n"
    source = re.search(r"from=(\S+)", error.message)[1]
    betools.batch([Edit("replace", "b", "y", old="x")], source=source, fs=fs)
    assert (fs["a"], fs["b"]) == (b"theirs\n1\ntwo\n", b"y\n")


def test_kept_edits_are_refused_where_their_lines_have_changed(fs):
    fs["a"] = "1\n2\n"
    error = refusal(betools.batch, [Edit("replace", "a:2", "two"), Edit("delete", "a:9")], fs=fs)
    fs["a"] = "1\ntheirs\n"
    assert refusal(betools.batch, source=f"chip://{error.chip}", fs=fs).code == "stale"
    assert fs["a"] == b"1\ntheirs\n"


def test_a_stale_edit_is_retried_from_the_refusal_alone(fs):
    fs["f"] = "a\nb\n"
    view = betools.read("f", fs=fs).viewed_code_id
    fs["f"] = "top\na\nchanged\n"
    message = refusal(betools.edit, "f", view, [("2", "B")], fs=fs).message
    fresh, number = re.search(r"view=(\d+)", message)[1], re.search(r"(\d+)\tchanged", message)[1]
    betools.edit("f", fresh, [(number, "B")], fs=fs)
    assert fs["f"] == b"top\na\nB\n"


def test_a_file_with_cr_alone_is_edited_with_old_or_written_whole(fs):
    fs["f"] = "a\rb\r"
    assert "with old" in refusal(betools.replace, "f:1", "X", fs=fs).message
    betools.replace("f", "X", old="b", fs=fs)
    assert fs["f"] == b"a\rX\r"
    betools.write("f", "whole\n", fs=fs)
    assert fs["f"] == b"whole\n"


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_giving_the_encoding_lets_the_edit_through(fs, encoding):
    fs["f"] = "你好\n再见\n".encode(encoding)
    assert encoding in refusal(betools.replace, "f:2", "世界", fs=fs).message
    betools.replace("f:2", "世界", encoding=encoding, fs=fs)
    assert fs["f"] == "你好\n世界\n".encode(encoding)


def test_a_name_in_the_way_is_removed_in_an_earlier_call(fs):
    fs["a"], fs["b"] = "a", "b"
    assert "an earlier call" in refusal(betools.batch, [Edit("rename", "a", to="b")], fs=fs).message
    betools.batch([Edit("remove", "b")], fs=fs)
    betools.batch([Edit("rename", "a", to="b")], fs=fs)
    assert ("a" in fs, fs["b"]) == (False, b"a")


def test_a_conflict_goes_once_the_later_edit_is_undone(fs):
    fs["f"] = "a\n"
    first = betools.replace("f:1", "b", fs=fs).event_id
    betools.replace("f:1", "c", fs=fs)
    assert "Undo the later edit" in refusal(betools.trx, "rollback", event_id=first, fs=fs).message
    betools.trx("rollback", fs=fs)
    betools.trx("rollback", event_id=first, fs=fs)
    assert "redo" in refusal(betools.trx, "rollback", event_id=first, fs=fs).message
    betools.trx("redo", event_id=first, fs=fs)
    assert fs["f"] == b"b\n"


def test_a_fuller_name_picks_one_of_two_functions(fs):
    fs["m.py"] = "def f():\n    pass\nclass A:\n    def f(self):\n        pass\n"
    assert ".name" in refusal(betools.delete, "m.py", target=Target("function", "f"), fs=fs).message
    places = [
        betools.delete("m.py", target=Target("function", n), preview=True, fs=fs) for n in (".f", "A.f")
    ]
    assert [each.affected for each in places] == ["after 0", "after 3"]


def test_a_full_reply_and_a_cut_line_say_how_to_read_on(fs):
    fs["f"] = "x" * 5000 + "\n" + "line\n" * 2500
    more, alone = (
        re.search(r"f:[\d-]*\d", each)[0] for each in sorted(betools.read("f", fs=fs).warnings)[::-1]
    )
    assert (betools.read(more, fs=fs).start, betools.read(more, fs=fs).end) == (2001, 2501)
    assert "x" * 5000 in betools.read(alone, fs=fs).content


def test_a_read_only_file_is_edited_once_it_is_writable(project):
    (project / "f").write_bytes(b"a\n")
    os.chmod("f", 0o444)
    assert "writable" in refusal(betools.replace, "f:1", "b").message
    os.chmod("f", 0o644)
    assert betools.replace("f:1", "b").added == 1


def test_an_overlapping_edit_is_narrowed_or_all_are_sent_again(fs):
    fs["f"] = "1\n2\n3\n"
    error = refusal(betools.batch, [Edit("replace", "f:1-2", "a"), Edit("replace", "f:2-3", "b")], fs=fs)
    assert "Narrow this one" in error.message
    assert betools.batch([Edit("replace", "f:1-3", "a\nb")], preview=True, fs=fs).results[0].total == 2
    betools.batch([Edit("replace", "f:3", "b")], source=f"chip://{error.chip}", fs=fs)
    assert fs["f"] == b"a\nb\n"


def test_text_that_is_elsewhere_is_edited_under_the_number_given(fs):
    fs["f"] = "a\nb\n"
    view = betools.read("f:1", fs=fs).viewed_code_id
    number = re.search(r"text is at (\d)", refusal(betools.replace, "f:1", "B", old="b", fs=fs).message)[1]
    betools.edit("f", view, [(number, "B")], fs=fs)
    assert fs["f"] == b"a\nB\n"


def test_too_many_groups_are_written_without_capturing(fs):
    fs["f"] = "a\n"
    assert "(?:" in refusal(betools.find, "(" * 50_000 + "a" + ")" * 50_000, "f", regex=True, fs=fs).message
    assert betools.find("(?:" * 50_000 + "a" + ")" * 50_000, "f", regex=True, fs=fs).total == 1
