"""An edit keeps what the system attaches to a file, and works wherever a shell's write does."""

import os
import shlex
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import betools
from betools import Edit
from betools.fs import durable
from tests.editor.programs import PROGRAM, tree
from tests.editor.trees import make, mark, picture
from tests.privacy.serving import Served

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def give_acl(path, kind, user):
    """Let one more user read and write."""
    entries = [(0x01, 6, -1), (0x02, 6, user), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
    value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
    try:
        os.setxattr(path, f"system.posix_acl_{kind}", value)
    except OSError:
        pytest.skip("this disk has no ACLs")


def in_namespace(script, *, user=0):
    """Run a script in new user and mount namespaces, with the program as `be`. User 0 is their root."""
    unshare = ["unshare", f"--map-user={user}", f"--map-group={user}", "--mount", "sh", "-ec"]
    try:
        subprocess.run([*unshare, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs user namespaces")
    done = subprocess.run(
        [*unshare, f'be() {{ {shlex.join(PROGRAM)} "$@"; }}; {script}'], capture_output=True
    )
    if done.returncode == 77:
        pytest.skip("cannot mount here")
    assert done.returncode == 0, done.stdout + done.stderr


@linux
@pytest.mark.parametrize("has_own", [False, True])
def test_a_file_keeps_its_acl_and_never_gains_its_folders(project, has_own):
    make({"f": ("a\n", 0o640)})
    if has_own:
        give_acl("f", "access", 4321)
    give_acl(project, "default", 1234)
    before = picture()["f"]
    betools.replace("f:1", "b")
    betools.batch([Edit("copy", "f", to="g")])
    assert picture() == dict.fromkeys("fg", before._replace(content=b"b\n"))
    betools.batch([Edit("remove", "f")])
    betools.trx("rollback", step=3)
    assert picture() == {"f": before}


@linux
def test_a_restore_makes_files_and_folders_again_with_their_owners_and_acls(project):
    make({"d/": ("", 0o750), "d/plain": ("a\n", 0o640), "d/shared": ("b\n", 0o640)})
    give_acl("d/shared", "access", 4321)
    for name in ("d", "d/plain"):
        mark(name)
    give_acl(project, "default", 1234)
    before = picture()
    betools.trx("checkpoint")
    shutil.rmtree("d")
    betools.trx("restore")
    assert picture() == before
    betools.trx("rollback")
    betools.trx("redo")
    assert picture() == before


@linux
def test_an_undo_and_a_restore_take_away_the_read_only_folders_that_have_appeared(project):
    make({"d/e/f": ("f\n", 0o444), "d/e/": ("", 0o555), "d/": ("", 0o555)})
    before = picture()
    copy = """be batch --edits '[{"op": "copy", "file": "d", "to": "twin"}]'"""
    in_namespace(f"be trx checkpoint; {copy}; be trx rollback; cp -r d other; be trx restore", user=1000)
    assert picture() == before


@linux
def test_a_read_only_folder_is_locked_again_if_the_restore_fails(project):
    make({"locked/": ""})
    betools.trx("checkpoint")
    make({"d/f": "f\n", "d/": ("", 0o555), "locked/new": "n\n", "locked/": ("", 0o555)})
    before = picture()
    in_namespace("be trx restore 2>&1 | grep 'No permission for locked/new'", user=1000)
    assert (picture(), betools.trx().warnings) == (before, [])


@linux
def test_a_refused_chmod_leaves_nothing_to_recover(project):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    make({"f": ("a\n", 0o666)})
    os.chown("f", 4321, 4321)
    edits = '[{"op": "write", "file": "f", "content": "b"}, {"op": "chmod", "file": "f", "executable": true}]'
    in_namespace(f"be batch --edits '{edits}' 2>&1 | grep 'No permission'")
    assert (tree(project), betools.trx().warnings) == ({"f": b"a\n"}, [])


@linux
def test_a_folder_with_a_mount_in_it_is_not_half_removed(project):
    make({"d/f": "f\n", "d/mounted/": "", "volume/data": "keep\n"})
    before = picture()
    remove = """be batch --edits '[{"op": "remove", "file": "d"}]'"""
    in_namespace(f"mount --bind volume d/mounted || exit 77; {remove} 2>&1 | grep 'No file was changed'")
    assert picture() == before


@linux
@pytest.mark.parametrize("mounted", ["a b", "a/f b/f", "b/f a/f"])
def test_a_file_that_a_mount_shows_twice_is_edited_under_both_names(project, mounted):
    make({"a/f": "load\n", "b/f": "load\n"})
    in_namespace(
        f"""mount --bind {mounted} || exit 77
        be replace-all --path . --old load --content fetch; test "$(cat a/f b/f | xargs)" = "fetch fetch"
        be trx rollback"""
    )
    assert tree(project) == {"a/f": b"load\n", "b/f": b"load\n"}


@linux
@pytest.mark.parametrize("unmapped", ["group", "acl"])
def test_a_user_namespace_keeps_what_it_cannot_name(project, unmapped):
    make({"f": "a\n"})
    if unmapped == "acl":
        give_acl("f", "access", 4321)
    elif os.geteuid() == 0:
        os.chown("f", 0, 4321)
    else:
        pytest.skip("needs root")
    before = picture()["f"]
    in_namespace("be replace f:1 --content b")
    assert picture() == {"f": before._replace(content=b"b\n")}


@linux
@pytest.mark.parametrize("folder", ["rw", "ro"])
def test_a_bind_mounted_file_is_written_in_place(project, folder):
    make({"outside": "a\n", "d/f": ""})
    mounts = f"mount --bind d d && mount -o remount,bind,{folder} d && mount --bind outside d/f"
    in_namespace(
        f"({mounts}) || exit 77; be replace d/f:1 --content b; be insert d/f:1 -c c; be trx rollback"
    )
    assert tree(project) == {"outside": b"b\n", "d/f": b""}


@linux
def test_a_folder_of_a_containers_image_is_renamed_though_the_kernel_refuses(project):
    make({"image/d/f": ("f\n", 0o700), "image/d/empty/": "", "upper/": "", "work/": "", "root/": ""})
    in_namespace(
        """mount -t overlay -o lowerdir=image,upperdir=upper,workdir=work,userxattr none root || exit 77
        cd root; be batch --edits '[{"op": "rename", "file": "d", "to": "e"}]'
        test "$(ls -A) $(ls -A e | xargs) $(stat -c %a e/f)" = "e empty f 700"
        be trx rollback; test "$(ls -A) $(cat d/f)" = "d f"; cd ..; umount root; rm -r work"""
    )


@pytest.mark.parametrize("folder", ["node_modules/p", "lib/site-packages"])
@pytest.mark.parametrize("edit", [{"op": "write", "content": "b\n"}, {"op": "chmod", "executable": True}])
def test_a_file_of_a_package_gets_a_copy_of_its_own(project, folder, edit):
    make({"store": "a\n", f"{folder}/": ""})
    before = picture()["store"]
    os.link("store", f"{folder}/f")
    if not betools.batch([{"file": f"{folder}/f", **edit}]).event_id:
        pytest.skip("has no run bit")
    assert picture()["store"] == before


def test_one_name_of_a_file_is_edited_while_another_is_removed(project):
    make({"f": "a\n"})
    os.link("f", "g")
    betools.batch([Edit("replace", "f:1", "b"), Edit("remove", "g")])
    assert tree(project) == {"f": b"b\n"}


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_failed_replace_on_windows_leaves_the_very_file_that_has_the_acl(project, monkeypatch, moves):
    def replace_file(path, staged, backup, *_):
        """Stop after that many of the two moves that `ReplaceFileW` is documented to make."""
        for source, target in [(path, backup), (staged, path)][:moves]:
            os.rename(source, target)
        return moves == 2

    monkeypatch.setattr(durable, "replace", lambda *names: durable.replace_with_backup(*names, replace_file))
    make({"f": "a\n"})
    inode = Path("f").stat().st_ino
    betools.replace("f:1", "b")
    assert (tree(project), Path("f").stat().st_ino == inode) == ({"f": b"b\n"}, moves < 2)


@linux
def test_a_server_keeps_no_replaced_file_open(project):
    make({"f": "0\n"})
    with Served() as server:
        descriptors = Path(f"/proc/{server._process.pid}/fd")
        for number in "123":
            assert "event_id" in server.call("insert", file="f:0", content=number)
        server.call("trx")
        assert [each for each in descriptors.iterdir() if str(project) in os.readlink(each)] == []
