import os
import stat
import sys
from pathlib import Path

import pytest

import betools
from tests.editor.programs import tree

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.fixture(params=["real", "rooted", "memory"])
def any_fs(request, project):
    kinds = {"real": betools.RealFileSystem, "rooted": betools.RootedFileSystem}
    return kinds[request.param](project) if request.param in kinds else betools.MemoryFileSystem()


def content(fs, name):
    return fs.read(fs.resolve(name))


def test_every_file_system_runs_every_kind_of_edit(any_fs):
    fs = any_fs
    betools.write(Path("源 码/é.py"), "def f():\r\n    pass\r\n", fs=fs)
    view = betools.read("源 码/../源 码/é.py", fs=fs).viewed_code_id
    betools.insert("源 码/é.py:0", "import os", fs=fs)
    chip = betools.delete("源 码/é.py:2", viewed_code_id=view, fs=fs).chip
    betools.insert_chip(chip, "other:ALL", fs=fs)
    assert (content(fs, "源 码/é.py"), content(fs, "other")) == (
        b"import os\r\ndef f():\r\n",
        b"    pass\r\n",
    )
    betools.trx("rollback", step=4, fs=fs)
    assert not fs.exists(fs.resolve("源 码/é.py"))


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda fs: betools.read("missing", fs=fs), "not_found"),
        (lambda fs: betools.insert("folder:0", "x", fs=fs), "invalid"),
        (lambda fs: betools.write("folder", "x", fs=fs), "invalid"),
        (lambda fs: betools.write("new/", "x", fs=fs), "invalid"),
        (lambda fs: betools.write("folder/f/below", "x", fs=fs), "invalid"),
        (lambda fs: betools.write("a\0b", "x", fs=fs), "invalid"),
    ],
)
def test_every_file_system_refuses_with_the_same_code(any_fs, call, code):
    betools.write("folder/f", "x", fs=any_fs)
    with pytest.raises(betools.EditError) as refusal:
        call(any_fs)
    assert refusal.value.code == code


def test_the_memory_file_system_leaves_nothing_on_disk(project, home, fs):
    betools.write("f", "a\n", fs=fs)
    betools.delete("f:1", viewed_code_id=betools.read("f", fs=fs).viewed_code_id, fs=fs)
    assert [*project.iterdir(), *home.iterdir()] == []


def test_a_root_confines_paths_sources_and_destinations(project):
    secret = project.with_name("project-secrets")
    secret.write_bytes(b"secret\n")
    (project / "f").write_bytes(b"a\n")
    fs = betools.RootedFileSystem(project)
    for call in (
        lambda: betools.read(secret, fs=fs),
        lambda: betools.outline("../project-secrets", fs=fs),
        lambda: betools.write("../new", "x", fs=fs),
        lambda: betools.insert_chip(secret.as_uri(), "f:0", fs=fs),
        lambda: betools.batch([{"op": "move", "file": "f:1", "to": f"{secret}:0"}], fs=fs),
    ):
        with pytest.raises(betools.OutsideRootError):
            call()


def test_a_rooted_rollback_does_not_reach_outside(project):
    betools.write(project.parent / "outside", "x")
    with pytest.raises(betools.OutsideRootError):
        betools.trx("rollback", fs=betools.RootedFileSystem(project))


@posix_only
def test_a_link_does_not_lead_out_of_a_root(project):
    (project / "folder").symlink_to(project.parent)
    (project / "dangling").symlink_to(project.parent / "new")
    for name in ("folder/new", "dangling"):
        with pytest.raises(betools.OutsideRootError):
            betools.write(name, "x", fs=betools.RootedFileSystem(project))


@posix_only
def test_mode_owner_and_links_stay_and_no_litter_is_left(project):
    for name in ("plain", "linked"):
        (project / name).write_bytes(b"a\n")
    (project / "plain").chmod(0o751)
    if os.geteuid() == 0:
        os.chown(project / "plain", 1234, 5678)
    before = (project / "plain").stat()
    (project / "soft").symlink_to("plain")
    os.link(project / "linked", project / "hard")
    betools.batch([{"op": "replace", "file": f"{name}:1", "content": "b"} for name in ("soft", "linked")])
    after = (project / "plain").stat()
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (0o751, before.st_uid, before.st_gid)
    assert (project / "soft").is_symlink()
    assert {path.name: path.read_bytes() for path in project.iterdir()} == dict.fromkeys(
        ["plain", "soft", "linked", "hard"], b"b\n"
    )


@posix_only
def test_two_names_of_one_file_in_a_batch_lose_no_edit(project):
    (project / "f").write_bytes(b"a\nb\n")
    os.link(project / "f", project / "g")
    with pytest.raises(betools.ConflictError, match="two names"):
        betools.batch([betools.Edit("replace", "f:1", "one"), betools.Edit("replace", "g:1", "other")])
    betools.batch([betools.Edit("replace", "f:1", "A"), betools.Edit("replace", "g:2", "B")])
    betools.replace_all("B", "C", path=".")
    assert (tree(project), os.path.samefile("f", "g")) == (dict.fromkeys("fg", b"A\nC\n"), True)
    betools.trx("rollback", step=2)
    assert (tree(project), os.path.samefile("f", "g")) == (dict.fromkeys("fg", b"a\nb\n"), True)


def test_a_read_only_file_is_refused(project):
    (project / "f").write_bytes(b"a\n")
    (project / "f").chmod(0o444)
    with pytest.raises(betools.PermissionDeniedError):
        betools.write("f", "b")


@posix_only
def test_pipes_devices_and_huge_files_are_refused_unread(project):
    os.mkfifo(project / "pipe")
    with open(project / "huge", "wb") as sparse:
        sparse.truncate(256 * 1024 * 1024 + 1)
    for name, code in (("pipe", "invalid"), ("/dev/zero", "invalid"), ("huge", "too_large")):
        for call in (betools.read, lambda file: betools.write(file, "x")):
            with pytest.raises(betools.EditError) as refusal:
                call(name)
            assert refusal.value.code == code


@pytest.mark.parametrize("size", [0, 1, 65_536, 200_000])
def test_every_file_system_knows_whether_a_file_holds_some_bytes(any_fs, size):
    path, data = any_fs.resolve("f"), b"x" * size
    assert not any_fs.holds(path, data)
    betools.write("f", data.decode() + "y", fs=any_fs)
    assert [any_fs.holds(path, data + end) for end in (b"y", b"", b"z", b"yy")] == [True, False, False, False]
