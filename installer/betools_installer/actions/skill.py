"""Telling an agent that has only a shell about the program."""

from betools_installer.clients.launch import lasting_command
from betools_installer.clients.skill import skill_text
from betools_installer.errors import InstallError
from betools_installer.folder.choosing import executable_to_name
from betools_installer.paths import StrPath
from betools_installer.results import Skill


def skill(*, directory: StrPath | None = None) -> Skill:
    """Give the text of a `SKILL.md` that names the installed program. No file is changed."""
    try:
        command = lasting_command(executable_to_name(directory))
    except InstallError:
        if directory is not None:
            raise
        command = None
    return Skill(skill_text(command))
