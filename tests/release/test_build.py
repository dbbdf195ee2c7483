import hashlib
import re
import sqlite3
import sys
import tarfile

import pytest
from packaging.version import Version

from betools import __version__
from betools_installer import origin
from release import elf
from release.__main__ import main
from release.bundle import fingerprint, is_shipped
from release.dependencies import runtime_distributions
from release.origin import record_origin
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
    assert bundled >= {"httpx", "re2", "pathspec", "Crypto", "tree_sitter_yaml", "tree_sitter_toml", "tuf"}
    assert not bundled & {
        "click",
        "rich",
        "setuptools",
        "mcp",
        "pytest",
        "release",
        "sigstore",
        "cryptography",
    }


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
    monkeypatch.setattr(origin, "RECORD", tmp_path / origin.RECORD.name)
    record_origin(tmp_path)
    assert origin.origin() == (origin.DEFAULT_SOURCE, None, False)
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://forge.invalid")
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/fork")
    monkeypatch.setenv("GITHUB_REPOSITORY_ID", "7")
    record_origin(tmp_path)
    assert origin.origin() == ("https://forge.invalid/owner/fork/releases", "7", True)
    monkeypatch.setenv("RELEASE_SIGNED", "false")
    record_origin(tmp_path)
    assert not origin.origin().attests


def test_of_a_macos_framework_only_the_library_and_the_link_that_is_loaded_are_shipped():
    needed = [
        ("Python", "Python.framework/Versions/3.13/Python", "SYMLINK"),
        ("Python.framework/Versions/3.13/Python", "/Library/Frameworks/Python", "BINARY"),
    ]
    further_links = [
        ("Python.framework/Python", "Versions/Current/Python", "SYMLINK"),
        ("Python.framework/Versions/Current", "3.13", "SYMLINK"),
    ]
    assert list(filter(is_shipped, needed + further_links)) == needed


@pytest.mark.skipif(sys.platform != "linux", reason="glibc is Linux's")
def test_a_build_that_needs_a_newer_glibc_is_refused(binary):
    elf.check_glibc(binary.parent, Version("99"))
    with pytest.raises(ReleaseError, match=r"better-edit-tools needs 2\.\d+"):
        elf.check_glibc(binary.parent, Version("2.1"))


def test_only_a_build_for_publishing_is_stopped_by_a_faulty_sqlite(tmp_path, monkeypatch, capsys):
    def freeze(work_folder):
        raise ReleaseError("got as far as freezing")

    def outcome(version, *flags):
        monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
        main(["build", "--out", str(tmp_path), *flags])
        return capsys.readouterr().err

    monkeypatch.setattr("release.build.freeze", freeze)
    assert "SQLite" in outcome((3, 51, 2), "--publishable")
    assert "freezing" in outcome((3, 51, 3), "--publishable")
    assert "freezing" in outcome((3, 40, 1))


def test_verifying_passes_the_build_and_fails_a_wrong_checksum(release_dir, release_archive, tmp_path):
    verify(release_dir)
    (tmp_path / release_archive.name).write_bytes(b"other")
    (tmp_path / "checksums.txt").write_bytes((release_dir / "checksums.txt").read_bytes())
    with pytest.raises(ReleaseError, match="checksum_mismatch"):
        verify(tmp_path)
