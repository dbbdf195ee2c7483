import hashlib
import re
import sys
import tarfile

import pytest
from packaging.version import Version

from betools import __version__
from release import elf
from release.bundle import fingerprint, record_origin
from release.dependencies import runtime_distributions
from release.project import PACKAGE_FOLDERS, ReleaseError
from release.verify import verify


@pytest.fixture
def contents(binary):
    (folder,) = (path for path in binary.parent.iterdir() if path != binary)
    return folder


def test_the_archive_holds_the_program_and_one_folder_of_plain_files(release_archive, contents):
    assert re.fullmatch(rf"better-edit-tools-{re.escape(__version__)}-[0-9a-f]{{10}}", contents.name)
    with tarfile.open(release_archive) as tar:
        assert {member.type for member in tar} == {tarfile.REGTYPE, tarfile.DIRTYPE}


def test_the_archive_is_at_most_20_mb(release_archive):
    assert release_archive.stat().st_size <= 20_000_000


def test_the_checksum_list_is_what_sha256sum_writes(release_dir, release_archive):
    digest = hashlib.sha256(release_archive.read_bytes()).hexdigest()
    assert (release_dir / "checksums.txt").read_bytes() == f"{digest}  {release_archive.name}\n".encode()


def test_every_dependency_and_python_itself_bring_their_licence(contents):
    names = {file.stem.rpartition("-")[0].replace("_", "-") for file in (contents / "licences").iterdir()}
    assert names >= {*runtime_distributions(), "python", "pyinstaller"}
    (httpx,) = (contents / "licences").glob("httpx-*")
    assert b"Redistribution and use" in httpx.read_bytes()


def test_every_module_of_ours_is_bundled_even_if_none_imports_it(contents):
    for folder in PACKAGE_FOLDERS:
        sources = {path.relative_to(folder.parent) for path in folder.rglob("*.py")}
        bundled = {path.relative_to(contents).with_suffix(".py") for path in contents.rglob("*.pyc")}
        assert {path.name for path in sources - bundled} <= {"__main__.py"}


def test_the_libraries_are_bundled_and_development_tools_stay_out(contents):
    bundled = {path.name for path in contents.iterdir()}
    assert bundled >= {"httpx", "re2", "pathspec", "Crypto", "tree_sitter_yaml", "tree_sitter_toml"}
    assert not bundled & {"click", "rich", "setuptools", "mcp", "pytest", "release", "sigstore"}


@pytest.mark.parametrize("pattern", ["libstdc++*", "libgcc_s*", "ucrtbase*", "api-ms-win-*"])
def test_runtimes_that_the_system_has_stay_out(contents, pattern):
    assert not list(contents.glob(pattern))


def test_the_fingerprint_follows_names_and_content_but_not_places(tmp_path):
    def of(name, place, data):
        (tmp_path / place).write_bytes(data)
        return fingerprint([(name, str(tmp_path / place), "DATA")])

    assert of("a.pyc", "here", b"1") == of("a.pyc", "there", b"1")
    assert len({of("a.pyc", "here", b"1"), of("a.pyc", "here", b"2"), of("b.pyc", "here", b"1")}) == 3


def test_only_a_workflow_build_records_its_repository(tmp_path, monkeypatch):
    record = tmp_path / "package" / "built_from.txt"
    record_origin(record)
    assert not record.exists()
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://forge.invalid")
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/fork")
    record_origin(record)
    assert record.read_bytes() == b"https://forge.invalid/owner/fork/releases\n"
    assert not record.with_name("unsigned.txt").exists()
    monkeypatch.setenv("RELEASE_SIGNED", "false")
    record_origin(tmp_path / "private" / record.name)
    assert (tmp_path / "private" / "unsigned.txt").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="glibc is Linux's")
def test_a_build_that_needs_a_newer_glibc_is_refused(binary):
    elf.check_glibc(binary.parent, Version("99"))
    with pytest.raises(ReleaseError, match=r"better-edit-tools needs 2\.\d+"):
        elf.check_glibc(binary.parent, Version("2.1"))


def test_verifying_passes_the_build_and_fails_a_wrong_checksum(release_dir, release_archive, tmp_path):
    verify(release_dir)
    (tmp_path / release_archive.name).write_bytes(b"other")
    (tmp_path / "checksums.txt").write_bytes((release_dir / "checksums.txt").read_bytes())
    with pytest.raises(ReleaseError, match="checksum_mismatch"):
        verify(tmp_path)
