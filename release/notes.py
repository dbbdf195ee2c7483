"""A release's notes: its section of CHANGELOG.md."""

import re
from pathlib import Path

from release.project import ROOT, ReleaseError

CHANGELOG = ROOT / "CHANGELOG.md"


def notes(tag: str, changelog: Path = CHANGELOG) -> str:
    """Return the text under the heading `## VERSION`, which may go on with a date."""
    version = tag.removeprefix("v")
    section, heading, is_in_code = [], None, False
    for line in changelog.read_text(encoding="utf-8-sig").splitlines():
        if line.lstrip().startswith("```"):
            is_in_code = not is_in_code
        if not is_in_code and (match := re.match(r"## +(\S+)", line)):
            heading = match[1]
        elif heading == version:
            section.append(line)
    text = "\n".join(section).strip()
    if not text:
        raise ReleaseError(f"{changelog.name} says nothing of {version}. Add a section `## {version}` to it.")
    return f"{text}\n"
