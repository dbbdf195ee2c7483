import re
import subprocess
import sys
import tomllib

import msgspec
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import release.__main__
from betools import __version__
from betools_installer.sigstore.root import SHIPPED, TrustedRoot
from betools_installer.verify.refresh import SHIPPED_KEYS
from release import project
from release.__main__ import main
from release.notes import notes
from release.pins import CONSTRAINTS, TRUSTED_ROOT, TUF_ROOT, WHEEL_PLATFORMS, current_root, tuf_root
from release.project import ROOT, ReleaseError


@pytest.mark.parametrize(("tag", "status"), [(f"v{__version__}", 0), (__version__, 1), ("v0.0.1", 1)])
def test_the_tag_must_name_the_version(tag, status):
    assert main(["check-tag", tag]) == status


CHANGELOG = """# Changelog

## 1.10.0 (2027-01-01)

### 新功能

```sh
## 1.1
```

## 1.1.0

## 1.1

- The first.
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_the_notes_are_the_versions_section_of_the_changelog(tmp_path, encoding, newline):
    changelog = tmp_path / "CHANGELOG.md"
    changelog.write_text(CHANGELOG, encoding=encoding, newline=newline)
    assert notes("v1.10.0", changelog) == "### 新功能\n\n```sh\n## 1.1\n```\n"
    assert notes("v1.1", changelog) == "- The first.\n"
    for version in ("1.1.0", "1.10"):
        with pytest.raises(ReleaseError, match=f"## {version}`"):
            notes(f"v{version}", changelog)


def test_a_version_without_notes_fails_the_first_check(monkeypatch, capsys):
    monkeypatch.setattr(project, "version", lambda: "99.0.0")
    assert main(["check-tag", "v99.0.0"]) == 1
    assert "CHANGELOG.md" in capsys.readouterr().err


def test_this_version_has_notes_whose_links_work_on_a_release_page(capsys):
    assert main(["check-tag"]) == main(["notes"]) == 0
    assert not re.search(r"\]\((?!https:|#)", capsys.readouterr().out)


def test_bootstrap_does_not_tie_updates_to_the_clone(monkeypatch):
    commands = []
    monkeypatch.setattr(release.__main__, "run_module", lambda *words: commands.append(words) or 0)
    assert main(["bootstrap", "--link"]) == 0
    assert commands[-1] == ("betools", "install", "--from", ROOT / "dist", "--once", "--link")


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


def workflow(name):
    return yaml.safe_load((ROOT / ".github/workflows" / name).read_bytes())


def test_the_tests_run_on_every_python_and_platform_that_is_shipped_and_pinned():
    building, testing = workflow("release.yml"), workflow("test.yml")
    strategy = building["jobs"]["build"]["strategy"]
    assert testing["jobs"]["shipped"]["strategy"] == strategy
    assert testing["env"].items() <= building["env"].items()
    assert [each["wheels"] for each in strategy["matrix"]["include"]] == WHEEL_PLATFORMS
    assert strategy["fail-fast"] is False


def test_a_dry_run_reaches_no_job_that_may_sign_or_publish():
    jobs = workflow("release.yml")["jobs"]

    def needs_a_pushed_tag(job):
        needs = job.get("needs", [])
        earlier = [jobs[name] for name in ([needs] if isinstance(needs, str) else needs)]
        return job.get("if") == "github.event_name == 'push'" or any(map(needs_a_pushed_tag, earlier))

    in_a_dry_run = {name: job["permissions"] for name, job in jobs.items() if not needs_a_pushed_tag(job)}
    assert in_a_dry_run == {name: {"contents": "read"} for name in ("tag", "test", "build", "assemble")}


def test_the_root_that_pin_takes_is_one_that_the_installer_reads():
    pytest.importorskip("sigstore", reason="sigstore-python is installed only on Linux")
    assert msgspec.json.decode(current_root((sys.executable,), packaged=True), type=TrustedRoot).tlogs
    assert TRUSTED_ROOT.parts[-3:] == SHIPPED.parts[-3:]
    assert msgspec.json.decode(tuf_root((sys.executable,)))["signed"]["_type"] == "root"
    assert TUF_ROOT.parts[-3:] == SHIPPED_KEYS.parts[-3:]


def test_the_command_line_starts_without_any_installed_package():
    done = subprocess.run([sys.executable, "-S", "-m", "release", "--help"], cwd=ROOT, capture_output=True)
    assert b"bootstrap" in done.stdout, done.stderr
