import gzip
import random
import stat
import tarfile
import zipfile
from contextlib import suppress

import pytest

from betools_installer import InstallError, limits
from betools_installer.folder.unpack import unpack
from tests.installer.samples import PROGRAM, pack, program_files, refused, sha256

FILES = program_files("1.0.0")


@pytest.fixture
def unpacked(tmp_path):
    def run(data, into="out"):
        (tmp_path / "a.tar.gz").write_bytes(data)
        return unpack(tmp_path / "a.tar.gz", tmp_path / into, PROGRAM)

    return run


def member(name, kind=tarfile.REGTYPE):
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname = kind, PROGRAM
    return entry


def test_files_are_written_and_their_digests_returned(unpacked, tmp_path):
    files = {**FILES, "empty": b"", "长/" + "n" * 120: b"long name", "big": bytes(range(256)) * 20_000}
    digests = unpacked(
        pack({f"./{name}": data for name, data in files.items()}, member(".", tarfile.DIRTYPE))
    )
    assert digests == {name: sha256(data) for name, data in files.items()}
    assert {name: (tmp_path / "out" / name).read_bytes() for name in files} == files


@pytest.mark.parametrize(
    "entry",
    [
        *map(member, ["../stray", "a/../../stray", "..\\stray", "C:stray", "a/.. /stray", "a\nb", "x" * 300]),
        *map(member, [PROGRAM, f"{PROGRAM}/below", ".better-edit-tools/receipt.json"]),
        member("../stray", tarfile.DIRTYPE),
        *(
            member("odd", kind)
            for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE)
        ),
    ],
    ids=lambda entry: ascii((entry.name[:30], entry.type)),
)
def test_only_plain_files_inside_the_folder_are_accepted(unpacked, tmp_path, entry):
    with refused("bad_archive"):
        unpacked(pack(FILES, entry))
    assert {path.name for path in tmp_path.iterdir()} <= {"a.tar.gz", "out"}


def test_an_absolute_member_is_refused(unpacked, tmp_path):
    with refused("bad_archive"):
        unpacked(pack(FILES, member((tmp_path / "stray").as_posix())))
    assert not (tmp_path / "stray").exists()


@pytest.mark.parametrize(("limit", "value"), [("MEMBERS", 2), ("UNPACKED_BYTES", 20_000)])
def test_an_archive_that_holds_too_much_is_refused(unpacked, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with refused("bad_archive"):
        unpacked(pack(FILES))


def test_a_huge_header_counts_towards_the_limit(unpacked, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    entry = member("small")
    entry.pax_headers = {"comment": "x" * 1_000_000}
    with refused("bad_archive"):
        unpacked(pack(FILES, entry))


def test_every_member_of_a_gzip_file_is_read(unpacked):
    tar = gzip.decompress(pack(FILES))
    # Cut between two files, where the first part alone is a sound archive.
    assert set(unpacked(gzip.compress(tar[:1024]) + gzip.compress(tar[1024:]))) == set(FILES)


def test_what_follows_the_last_file_counts_towards_the_limit(unpacked, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 500_000)
    with refused("bad_archive"):
        unpacked(pack(FILES) + gzip.compress(bytes(1_000_000)))


def test_a_damaged_archive_is_refused_or_gives_the_true_files(unpacked):
    data, chance = pack(FILES), random.Random(0)
    true = unpacked(data)
    refusals = 0
    for trial in range(100):
        at = chance.choice([chance.randrange(300), chance.randrange(len(data))])
        damaged = data[:at] + chance.choice([b"", bytes([data[at] ^ 0x55]) + data[at + 1 :]])
        refusals += 1
        with suppress(InstallError):
            assert unpacked(damaged, str(trial)) == true
            refusals -= 1
    assert refusals > 90


def test_the_originals_windows_zip_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{PROGRAM}.exe", b"MZ")
    assert unpack(tmp_path / "a.zip", tmp_path / "out", f"{PROGRAM}.exe") == {f"{PROGRAM}.exe": sha256(b"MZ")}


@pytest.mark.parametrize(("name", "mode"), [("../stray", stat.S_IFREG), ("link", stat.S_IFLNK)])
def test_a_zip_is_held_to_the_same_rules(tmp_path, name, mode):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(PROGRAM, b"MZ")
        entry = zipfile.ZipInfo(name)
        entry.external_attr = mode << 16
        archive.writestr(entry, b"")
    with refused("bad_archive"):
        unpack(tmp_path / "a.zip", tmp_path / "out", PROGRAM)
