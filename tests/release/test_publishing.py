import re
import shutil
import subprocess
import sys
import tomllib

import msgspec
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from betools import __version__
from betools_installer.sigstore.root import SHIPPED, TrustedRoot
from release.__main__ import main
from release.notes import notes
from release.pins import CONSTRAINTS, TRUSTED_ROOT, WHEEL_PLATFORMS, current_root
from release.project import ROOT, ReleaseError, run


@pytest.mark.parametrize(("tag", "status"), [(f"v{__version__}", 0), (__version__, 1), ("v0.0.1", 1)])
def test_the_tag_must_name_the_version(tag, status):
    assert main(["check-tag", tag]) == status


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_notes_list_the_commits_since_the_release_before_as_plain_text(tmp_path):
    def git(*words):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words, cwd=tmp_path)

    git("init")
    for subject, tag in [("Begin", "v1"), ("Keep <b> in *x*", "other"), ("支持中文", "v2"), ("Later", "v3")]:
        git("commit", "--allow-empty", "-m", subject)
        git("tag", tag)
    assert notes("v1", tmp_path) == "## Changes\n\n- Begin\n"
    assert notes("v2", tmp_path) == "## Changes\n\n- Keep \\<b\\> in \\*x\\*\n- 支持中文\n"
    with pytest.raises(ReleaseError, match="v9"):
        notes("v9", tmp_path)


def test_the_pins_satisfy_the_project_with_hashes_and_no_addresses():
    text = CONSTRAINTS.read_text()
    pins = dict(re.findall(r"^([\w-]+)==(\S+).*\n +--hash=sha256:", text, re.MULTILINE))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    unmet = []
    for line in (*project["project"]["dependencies"], *project["dependency-groups"]["release"]):
        wanted = Requirement(line)
        pinned = pins.get(canonicalize_name(wanted.name))
        if not pinned or pinned not in wanted.specifier:
            unmet.append(line)
    assert unmet == [], "run `python -m release pin`"
    assert "://" not in text


def test_pin_looks_for_the_wheels_that_the_workflow_installs():
    workflow = (ROOT / ".github/workflows/release.yml").read_text(encoding="utf-8")
    assert re.findall(r"wheels: (\S+)", workflow) == WHEEL_PLATFORMS


def test_the_root_that_pin_takes_is_one_that_the_installer_reads():
    pytest.importorskip("sigstore", reason="sigstore-python is installed only on Linux")
    assert msgspec.json.decode(current_root((sys.executable,), packaged=True), type=TrustedRoot).tlogs
    assert TRUSTED_ROOT.parts[-3:] == SHIPPED.parts[-3:]


def test_the_command_line_starts_without_any_installed_package():
    done = subprocess.run([sys.executable, "-S", "-m", "release", "--help"], cwd=ROOT, capture_output=True)
    assert b"bootstrap" in done.stdout, done.stderr
