import pytest

import betools

TEXT = "text that took many tokens to write\n" * 3


def failed_chip(call, *args, **arguments):
    with pytest.raises(betools.EditError) as refusal:
        call(*args, **arguments)
    assert f"chip://{refusal.value.chip}" in refusal.value.message
    return f"chip://{refusal.value.chip}"


@pytest.mark.parametrize(
    ("to", "after"),
    [
        ("f:0", f"{TEXT}a\nb\n"),
        ("file:///f:1", f"a\n{TEXT}b\n"),
        ("f:2-2", f"a\n{TEXT}"),
        ("f:ALL", TEXT),
    ],
)
def test_the_content_of_a_failed_call_can_be_put_anywhere(fs, to, after):
    fs["f"] = "a\nb\n"
    betools.insert_chip(failed_chip(betools.replace, "f:9", TEXT, fs=fs), to, fs=fs)
    assert fs["f"] == after.encode()


def test_content_under_a_misspelt_name_is_saved(fs):
    betools.insert_chip(failed_chip(betools.write, file="f", contnet=TEXT, fs=fs), "f:ALL", fs=fs)
    assert fs["f"] == TEXT.encode()


def test_a_small_failed_call_leaves_no_chip(fs):
    with pytest.raises(betools.NotFoundError) as refusal:
        betools.replace("f:1", "x", fs=fs)
    assert (refusal.value.chip, betools.list_chips(fs=fs).chips) == (None, [])


def test_a_failed_call_without_content_inserts_nothing(fs):
    chip = failed_chip(betools.delete, "a/long/path/" * 5 + "f:1", fs=fs)
    with pytest.raises(betools.InvalidError):
        betools.insert_chip(chip, "f:ALL", fs=fs)
    assert "f" not in fs


def test_each_content_of_a_failed_batch_is_a_part(fs):
    edits = [
        {"op": "write", "file": "f", "content": "first"},
        {"op": "insert", "file": "g:1", "content": "second"},
    ]
    chip = failed_chip(betools.batch, edits, fs=fs)
    with pytest.raises(betools.InvalidError) as refusal:
        betools.insert_chip(chip, "g:ALL", fs=fs)
    assert f"{chip}/2\tg:1\tsecond" in refusal.value.message
    betools.insert_chip(f"{chip}/2", "g:ALL", fs=fs)
    assert fs["g"] == b"second"


@pytest.mark.parametrize("middle", [b"b\r\n\r\n", b"\r\n", b"caf\xe9\r\n", "中文\r\n".encode()])
def test_deleted_lines_come_back_byte_for_byte(fs, middle):
    fs["f"] = before = b"a\r\n" + middle + b"z\r\n"
    last = 1 + middle.count(b"\n")
    result = betools.delete(f"f:2-{last}", fs=fs)
    assert f"chip://{result.chip}" in result.warnings[0]
    betools.insert_chip(result.chip, "f:1", fs=fs)
    assert fs["f"] == before


def test_a_listing_shows_enough_to_choose(fs):
    fs["f"] = "def f():\n    pass\n"
    deleted = betools.delete("f:ALL", fs=fs).chip
    failed_chip(betools.insert, "g:1", TEXT, fs=fs)
    newest, oldest = betools.list_chips(fs=fs).chips
    assert (newest.tool, newest.reason, newest.file, newest.lines) == ("insert", "not_found", "g:1", 3)
    assert (oldest.id, oldest.reason, oldest.preview) == (deleted, "deleted", "def f(): pass")


def test_the_newest_thirty_are_kept_and_an_eviction_is_announced(fs):
    fs["f"] = "x\n" * 31
    results = [betools.delete("f:1", fs=fs) for _ in range(31)]
    assert [chip.id for chip in betools.list_chips(fs=fs).chips] == [each.chip for each in results[:0:-1]]
    assert any(results[0].chip in warning for warning in results[-1].warnings)
    with pytest.raises(betools.NotFoundError):
        betools.insert_chip(results[0].chip, "f:0", fs=fs)


def test_a_file_or_some_of_its_lines_can_be_the_source(fs):
    fs["my source"], fs["f"] = b"\xef\xbb\xbfp\nq\n", b"a\r\n"
    betools.insert_chip("file:///my%20source", "f:1", fs=fs)
    betools.insert_chip("file://my source:2", "f:0", fs=fs)
    assert fs["f"] == b"q\r\na\r\np\r\nq\r\n"


def test_a_destination_must_say_where(fs):
    fs["f"] = "a\n"
    with pytest.raises(betools.InvalidError):
        betools.insert_chip("file://f", "f", fs=fs)
