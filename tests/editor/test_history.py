import pytest

import betools


def test_rollback_restores_the_bytes_step_by_step(fs):
    fs["f"] = b"\xef\xbb\xbfa\r\n\xff\nc"
    states = []
    for edit in (
        lambda: betools.delete("f:3", fs=fs),
        lambda: betools.insert("f:2", "x", fs=fs),
        lambda: betools.write("f", "new", exact=True, fs=fs),
    ):
        states.append(fs["f"])
        edit()
    assert [each.tool for each in betools.trx(fs=fs).snapshots] == ["write", "insert", "delete"]
    while states:
        assert betools.trx("rollback", fs=fs).rolled_back == 1
        assert fs["f"] == states.pop()
    with pytest.raises(betools.NotFoundError):
        betools.trx("rollback", fs=fs)


def test_one_edit_can_be_undone_under_later_ones(fs):
    fs["f"] = "x\nx\nx\n"
    event = betools.replace("f:2", "mine\nmine", fs=fs).event_id
    betools.insert("f:0", "mine", fs=fs)
    fs["f"] += b"theirs\n"
    betools.trx("rollback", event_id=event, fs=fs)
    assert fs["f"] == b"mine\nx\nx\nx\ntheirs\n"
    assert [each.tool for each in betools.trx(fs=fs).snapshots] == ["insert"]


def test_undoing_a_whole_file_write_keeps_later_changes_to_other_lines(fs):
    fs["f"] = "a\nb\nc\nd\n"
    betools.write("f", "A\nb\nc\nd\n", fs=fs)
    fs["f"] = "A\nb\nc\nD\n"
    betools.trx("rollback", fs=fs)
    assert fs["f"] == b"a\nb\nc\nD\n"


@pytest.mark.parametrize("later", [b"a\nedited again\nc\n", b"a\nX\ninside\nY\nc\n", b"a\nX\r\nY\nc\n"])
def test_a_rollback_that_would_destroy_later_work_changes_nothing(fs, later):
    fs["f"], fs["g"] = "a\nb\nc\n", "g\n"
    betools.replace("f:2", "X\nY", fs=fs)
    betools.replace("g:1", "G", fs=fs)
    fs["f"] = later
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback", step=2, fs=fs)
    assert (fs["f"], fs["g"], len(betools.trx(fs=fs).snapshots)) == (later, b"G\n", 2)


def test_a_created_file_goes_with_its_folders_unless_someone_changed_it(project):
    betools.write("a/b/f", "x")
    betools.trx("rollback")
    assert list(project.iterdir()) == []
    betools.write("f", "x\n")
    (project / "f").write_bytes(b"x\ntheirs\n")
    with pytest.raises(betools.ConflictError):
        betools.trx("rollback")


def test_asking_for_more_steps_than_there_are_undoes_all_and_warns(fs):
    betools.write("f", "x", fs=fs)
    result = betools.trx("rollback", step=5, fs=fs)
    assert (result.rolled_back, len(result.warnings), "f" in fs) == (1, 1, False)


@pytest.mark.parametrize(
    ("action", "arguments", "code"),
    [
        ("rollback", {"step": -1}, "invalid"),
        ("rollback", {"step": 2, "event_id": "a"}, "invalid"),
        ("commit", {"event_id": "a"}, "invalid"),
        ("undo", {}, "invalid"),
        ("rollback", {"event_id": "a"}, "not_found"),
    ],
)
def test_an_unclear_request_undoes_nothing(fs, action, arguments, code):
    betools.write("f", "x", fs=fs)
    with pytest.raises(betools.EditError) as refusal:
        betools.trx(action, fs=fs, **arguments)
    assert (refusal.value.code, len(betools.trx(fs=fs).snapshots)) == (code, 1)


def test_commit_forgets_the_history_and_keeps_the_views(fs):
    view = betools.write("f", "a\nb\n", fs=fs).results[0].viewed_code_id
    betools.insert("f:0", "top", fs=fs)
    assert betools.trx("commit", fs=fs).committed == 2
    assert betools.trx(fs=fs).snapshots == []
    betools.delete("f:1", viewed_code_id=view, fs=fs)
    assert fs["f"] == b"top\nb\n"


def test_the_newest_thousand_edits_can_all_be_undone(fs):
    fs["f"] = "0\n"
    for number in range(1, 1301):
        betools.replace("f:1", str(number), fs=fs)
    assert betools.trx("rollback", step=2000, fs=fs).rolled_back == 1000
    assert fs["f"] == b"300\n"
