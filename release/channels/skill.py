"""The Agent Skill, as a zip of its folder."""

from pathlib import Path

from betools_installer.clients.skill import skill_text
from release.channels.zipping import write_zip
from release.project import PROGRAM


def write_skill(folder: Path) -> None:
    write_zip(folder / f"{PROGRAM}-skill.zip", [(f"{PROGRAM}/SKILL.md", 0o644, skill_text().encode())])
