"""A whole release, with each channel's files judged by that channel's own tool."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from betools import __version__
from betools_installer.digests import digest_of
from release.__main__ import main
from release.assemble import ARCHIVES, TARGETS
from release.channels.listing import Listing
from release.project import run
from tests.installer.authority import BUNDLE, provenance, workflow
from tests.installer.samples import ARCHIVE, PROGRAM, TARGET, pack, single_file

BUNDLES = [name.replace(".tar.gz", ".mcpb") for name in ARCHIVES]
PACKAGES = [f"better_edit_tools-{__version__}{end}" for end in (".tar.gz", "-py3-none-any.whl")]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the tool is installed only on Linux")


@pytest.fixture(scope="module")
def assembled(tmp_path_factory, release_archive):
    """A fork's release. Only this machine's archive is real."""
    folder = tmp_path_factory.mktemp("assembled")
    for target in TARGETS:
        (folder / target.archives[0]).write_bytes(pack({target.executable: b""}))
    shutil.copy(release_archive, folder)
    (folder / "checksums.txt").write_bytes(b"left by a build")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITHUB_SERVER_URL", "https://example.invalid")
        patch.setenv("GITHUB_REPOSITORY", "a/fork")
        patch.setenv("RELEASE_TO_PYPI", "true")
        assert main(["assemble", str(folder)]) == 0
    return folder


def unzipped(file, folder):
    shutil.unpack_archive(file, folder, "zip")
    return folder


def test_a_release_needs_all_six_archives(tmp_path, capsys):
    for name in ARCHIVES[1:]:
        (tmp_path / name).write_bytes(pack(single_file("1.0.0")))
    assert main(["assemble", str(tmp_path)]) == 1
    assert ARCHIVES[0] in capsys.readouterr().err


def test_every_file_is_listed_and_the_scripts_install_the_fork(assembled):
    listed = dict(line.split("  ")[::-1] for line in (assembled / "checksums.txt").read_text().splitlines())
    scripts = ("install.sh", "install.ps1")
    names = (*ARCHIVES, *BUNDLES, *PACKAGES, *scripts, "server.json", f"{PROGRAM}-skill.zip")
    assert listed == {name: digest_of(assembled / name) for name in names}
    for script in scripts:
        assert b"'https://example.invalid/a/fork/releases'" in (assembled / script).read_bytes()


def test_the_forks_wheel_installs_from_the_fork(assembled, tmp_path):
    code = "from betools_installer.actions.request import release_address; print(release_address())"
    packages = unzipped(assembled / PACKAGES[1], tmp_path)
    assert run(sys.executable, "-c", code, cwd=packages).strip() == "https://example.invalid/a/fork/releases"


@on_linux
def test_the_skill_is_valid(assembled, tmp_path):
    from skills_ref import validate

    assert validate(unzipped(assembled / f"{PROGRAM}-skill.zip", tmp_path) / PROGRAM) == []


@on_linux
def test_the_packages_are_fit_for_the_index(assembled):
    assert (
        run(sys.executable, "-m", "twine", "check", "--strict", *PACKAGES, cwd=assembled).count("PASSED") == 2
    )


@pytest.mark.skipif(not shutil.which("mcpb"), reason="mcpb is not installed")
@pytest.mark.parametrize("system", ["darwin", "windows"])
def test_a_bundles_manifest_is_valid(assembled, tmp_path, system):
    folder = unzipped(assembled / f"{PROGRAM}-{system}-arm64.mcpb", tmp_path)
    assert "passes" in run(shutil.which("mcpb"), "validate", folder / "manifest.json")


def test_a_bundle_that_lost_its_run_bits_serves_the_chosen_folder(assembled, tmp_path):
    folder = unzipped(assembled / f"{PROGRAM}-{TARGET.os}-{TARGET.arch}.mcpb", tmp_path / "it's $here")
    project = tmp_path / "my project"
    project.mkdir()
    config = json.loads((folder / "manifest.json").read_bytes())["server"]["mcp_config"]
    command = [
        word.replace("${__dirname}", str(folder)).replace("${user_config.project}", str(project))
        for word in (config["command"], *config["args"])
    ]
    write = {"name": "be-write", "arguments": {"file": "a.txt", "content": "text"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": write})
    subprocess.run(command, input=f"{request}\n".encode(), cwd=tmp_path, check=True, capture_output=True)
    assert (project / "a.txt").read_text() == "text"


def test_the_registry_entry_names_the_forks_files_and_the_package_names_the_entry(assembled):
    entry = json.loads((assembled / "server.json").read_bytes())
    package, *bundles = entry["packages"]
    assert (entry["name"], len(entry["description"]) <= 100) == (f"io.github.a/{PROGRAM}", True)
    assert (package["identifier"], package["version"]) == (PROGRAM, __version__)
    downloads = f"https://example.invalid/a/fork/releases/download/v{__version__}"
    assert {each["identifier"]: each["fileSha256"] for each in bundles} == {
        f"{downloads}/{name}": digest_of(assembled / name) for name in BUNDLES
    }
    with zipfile.ZipFile(assembled / PACKAGES[1]) as wheel:
        metadata = wheel.read(f"better_edit_tools-{__version__}.dist-info/METADATA").decode()
    assert metadata.count("mcp-name:") == metadata.count(f"<!-- mcp-name: {entry['name']} -->") == 1
    assert "](docs/" not in metadata


@pytest.mark.parametrize(("ours", "theirs"), [("0.16.0", "0.16.0"), ("1.0.0rc1", "1.0.0-rc1")])
def test_versions_are_semantic_outside_python(ours, theirs):
    assert Listing("", "", ours).semantic_version == theirs


def test_the_attestation_must_cover_all_six_archives(assembled, authority, tmp_path, capsys):
    for name in (ARCHIVE, "checksums.txt"):
        shutil.copy(assembled / name, tmp_path)

    def status_with(names):
        subjects = [{"name": name, "digest": {"sha256": digest_of(assembled / name)}} for name in names]
        statement = {**provenance("", ""), "subject": subjects}
        bundle = authority.bundle(workflow("a/fork", f"v{__version__}"), statement)
        (tmp_path / BUNDLE).write_text(json.dumps(bundle) + "\n")
        return main(["check-attestation", str(tmp_path), "a/fork"])

    assert status_with(ARCHIVES[:-1]) == 1
    assert ARCHIVES[-1] in capsys.readouterr().err
    assert status_with(ARCHIVES) == 0
