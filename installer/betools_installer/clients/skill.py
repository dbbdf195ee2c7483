"""The Agent Skill: instructions for an agent that has a shell and no MCP client."""

import shlex
from pathlib import Path

_ANYWHERE = """The program is seldom on PATH. Where a command below says `better-edit-tools`, type its
full path: `~/.local/share/better-edit-tools/bin/better-edit-tools`, or on Windows
`%LOCALAPPDATA%\\better-edit-tools\\bin\\better-edit-tools.exe`. If it is not there, ask the user."""

_HERE = """The program may not be on PATH. Where a command below says `better-edit-tools`, type:

    {command}"""


def skill_text(command: list[str] | None = None) -> str:
    """Write the skill, for any machine if there is no `command`. Models read it, so it is only in English."""
    location = _HERE.format(command=shlex.join(command)) if command else _ANYWHERE
    return Path(__file__).with_name("skill.md").read_text(encoding="utf-8").replace("@LOCATION@", location)
