import subprocess
from shutil import which

import pytest

import betools

BOM = b"\xef\xbb\xbf"


def utf16(text):
    return ("\ufeff" + text).encode("utf-16-le")


@pytest.mark.parametrize(
    ("before", "address", "content", "after"),
    [
        (b"1\r\n2\n3\r\n", ":2", "x\ny", b"1\r\nx\ny\n3\r\n"),
        (b"1\r\n2\n3\r\n", ":1-3", "x\ny\nz", b"x\r\ny\nz\r\n"),
        (b"1\n2\n", ":1", "x\r\ny\r\n", b"x\ny\n2\n"),
        (b"1\r\n2", ":2", "x\ny\n", b"1\r\nx\r\ny"),
        (b"1\n2", ":2", "", b"1"),
        (b"1\n2\n", ":1", "\n", b"\n2\n"),
        (b"1\n2\n", ":1", "x\n\n", b"x\n\n2\n"),
        (b"1\r2\n3\n", ":2", "x", b"1\r2\nx\n"),
        ("1\u2028\x0c\x85\n2\n".encode(), ":2", "x", "1\u2028\x0c\x85\nx\n".encode()),
        (BOM + b"1\n2\n", ":1", "x", BOM + b"x\n2\n"),
        (BOM + b"1\n", ":ALL", "", BOM),
        (b"\xff\n2\n", ":2", "x", b"\xff\nx\n"),
        (b"1\n", ":1", r"\g<0> \n $1", rb"\g<0> \n $1" + b"\n"),
    ],
)
def test_a_replacement_changes_only_its_lines(fs, before, address, content, after):
    fs["f"] = before
    betools.replace("f" + address, content, fs=fs)
    assert fs["f"] == after


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        (b"", 0, b"x\n"),
        (b"1", 0, b"x\n1"),
        (b"1\r\n2", 2, b"1\r\n2\r\nx"),
        (b"1\r\n", 0, b"x\r\n1\r\n"),
        (BOM + b"1\n", 0, BOM + b"x\n1\n"),
    ],
)
def test_an_insertion_takes_the_ending_of_its_neighbours(fs, before, line, after):
    fs["f"] = before
    assert betools.insert(f"f:{line}", "x", fs=fs).after == line
    assert fs["f"] == after


@pytest.mark.parametrize(
    ("encoding", "before", "after"),
    [
        ("gbk", "一\r\n二\r\n".encode("gbk"), "一\r\n三\r\n".encode("gbk")),
        # U+4E0A holds the byte 0x0A, which is no newline here.
        ("utf-16", utf16("上\n二\n"), utf16("上\n三\n")),
        ("utf-16", "\ufeff一\n二".encode("utf-16-be"), "\ufeff一\n三".encode("utf-16-be")),
    ],
)
def test_a_named_encoding_is_kept(fs, encoding, before, after):
    fs["f"] = before
    betools.replace("f:2", "三", old="二", encoding=encoding, fs=fs)
    assert fs["f"] == after


@pytest.mark.parametrize(
    ("before", "content", "encoding", "error"),
    [
        (b"a\0\n", "x", None, betools.BinaryFileError),
        (utf16("中文"), "x", None, betools.BinaryFileError),
        (b"caf\xe9\n", "é", None, betools.EncodingError),
        (b"a\n", "中", "latin-1", betools.EncodingError),
        (b"a\n", "\ud800", None, betools.EncodingError),
        (b"a\n", "x", "klingon", betools.InvalidError),
        (b"a\n", "x", "rot13", betools.InvalidError),
        (b"a\n", "\0", None, betools.InvalidError),
    ],
)
def test_text_that_would_damage_the_file_is_refused(fs, before, content, encoding, error):
    fs["f"] = before
    with pytest.raises(error):
        betools.insert("f:0", content, encoding=encoding, fs=fs)
    assert fs["f"] == before


@pytest.mark.parametrize(
    ("before", "old", "content", "after"),
    [
        (b"a = f(1)\r\n", "f(1)", "g(\n2)", b"a = g(\r\n2)\r\n"),
        (b"a\r\nb\r\nc\r\n", "a\nb", "x", b"x\r\nc\r\n"),
        (b"a\nb\nc\n", "b\n", "", b"a\nc\n"),
        (b"a, b, c\n", "b, ", "", b"a, c\n"),
        (b"\xff a\n", "a", "b", b"\xff b\n"),
        (BOM + b"1\r\n2\n3 4\r\n5", "2\r\n3", "x", BOM + b"1\r\nx 4\r\n5"),
        (b"1\r\n2", "2\n", "x\n", b"1\r\nx"),
    ],
)
def test_old_alone_is_text_to_find(fs, before, old, content, after):
    fs["f"] = before
    betools.replace("f", content, old=old, fs=fs)
    assert fs["f"] == after


def test_old_does_not_match_half_a_character(fs):
    fs["f"] = "丂@\n".encode("gbk")
    assert fs["f"].count(b"@") == 2
    betools.replace("f", "!", old="@", encoding="gbk", fs=fs)
    assert fs["f"] == "丂!\n".encode("gbk")


@pytest.mark.parametrize(
    ("address", "old", "error", "shown"),
    [
        ("f:1", "    if x:", betools.MismatchError, "tabs"),
        ("f:2", "y", betools.MismatchError, "trailing"),
        ("f", "    if x:", betools.NotFoundError, "1\t\tif x:"),
        ("f", "aa", betools.AmbiguousError, "3\taaa"),
        ("f", "", betools.InvalidError, "old"),
    ],
)
def test_old_is_never_matched_loosely_and_the_refusal_shows_why(fs, address, old, error, shown):
    fs["f"] = before = b"\tif x:\ny \naaa\n"
    with pytest.raises(error) as refusal:
        betools.replace(address, "z", old=old, fs=fs)
    assert shown in refusal.value.message
    assert fs["f"] == before


def test_write_keeps_the_bom_and_crlf_unless_exact(fs):
    fs["f"] = BOM + b"a\r\n"
    (written,) = betools.write("f", "x\ny", fs=fs).results
    assert (fs["f"], written.lines, written.bytes) == (BOM + b"x\r\ny", 2, 7)
    betools.write("f", "x\ny", exact=True, fs=fs)
    assert fs["f"] == b"x\ny"


def test_trim_strips_only_the_new_lines(fs):
    fs["f"] = b"a \nb\n"
    betools.replace("f:2", "x \t\n  y ", format="trim", fs=fs)
    assert fs["f"] == b"a \nx\n  y\n"


def test_a_preview_shows_the_diff_and_leaves_no_trace(fs):
    fs["f"] = b"a\nb\n"
    result = betools.replace("f:2", "x\ny", preview=True, fs=fs)
    assert (result.diff, result.removed, result.added, result.total) == ("-2\tb\n+2\tx\n+3\ty", 1, 2, 3)
    assert (fs["f"], result.event_id, betools.trx(fs=fs).snapshots) == (b"a\nb\n", None, [])


def test_brief_leaves_out_the_diff(fs):
    fs["f"] = b"a\n"
    assert betools.replace("f:1", "b", brief=True, fs=fs).diff == ""


@pytest.mark.skipif(not which("patch"), reason="needs the patch program")
@pytest.mark.parametrize("before", [b"a\nb\nc", b"a\r\nb\r\nc\r\n", BOM + b"a\nb\nc\n", b"x\n" * 20 + b"end"])
@pytest.mark.parametrize(("address", "content"), [(":1", "n"), (":3", "n\nm"), (":2-3", ""), (":ALL", "")])
def test_patch_turns_the_unified_diff_into_the_same_bytes(project, before, address, content):
    for name in ("my file", "copy"):
        (project / name).write_bytes(before)
    diff = betools.replace("my file" + address, content, format="diff").diff
    subprocess.run(["patch", "-s", "--binary", "-F0", "copy"], input=diff.encode(), check=True)
    assert (project / "copy").read_bytes() == (project / "my file").read_bytes()


def test_moved_text_keeps_its_spelling_and_old_finds_what_a_read_showed(fs):
    # cp932 has two spellings of this character, and Python writes the other.
    line = b"\xfa\x5c\n"
    fs["f"] = line + b"b\n"
    betools.batch([betools.Edit("move", "f:1", to="f:2")], encoding="cp932", fs=fs)
    assert fs["f"] == b"b\n" + line
    shown = betools.read("f:2", encoding="cp932", fs=fs).content.partition("\t")[2]
    betools.replace("f", "x", old=shown, encoding="cp932", fs=fs)
    assert fs["f"] == b"b\nx\n"


@pytest.mark.parametrize("edit", [("write", "f"), ("replace", "f:1"), ("insert", "f:0")])
def test_a_bom_is_never_doubled(fs, edit):
    fs["f"] = "\ufeffa\n"
    betools.batch([betools.Edit(*edit, "\ufeffb\n")], fs=fs)
    assert (fs["f"].decode().count("\ufeff"), fs["f"].decode()[:2]) == (1, "\ufeffb")


def test_a_read_without_the_encoding_causes_no_false_conflict(fs):
    fs["f"] = "一\n二\n三\n".encode("gbk")
    betools.read("f", fs=fs)
    first = betools.replace("f:1", "壹", encoding="gbk", fs=fs).event_id
    fs["f"] += "四\n".encode("gbk")
    betools.read("f", fs=fs)
    betools.trx("rollback", event_id=first, fs=fs)
    assert fs["f"] == "一\n二\n三\n四\n".encode("gbk")


def test_replace_all_does_not_double_a_bom(fs):
    fs["f"] = BOM + b"a\n"
    betools.replace_all("a", "\ufeffb", "f", fs=fs)
    assert fs["f"] == BOM + b"b\n"


def test_no_patch_or_indent_takes_a_file_with_cr_alone_for_one_line(fs):
    fs["f"] = "a\rb\r"
    with pytest.raises(betools.InvalidError, match="CR alone"):
        betools.patch("--- a/f\n+++ b/f\n@@ -1,0 +2 @@\n+x\n", fs=fs)
    with pytest.raises(betools.InvalidError, match="CR alone"):
        betools.batch([betools.Edit("indent", "f", old="b", indent=1)], fs=fs)
