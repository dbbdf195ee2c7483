"""The `Read(…)` and `Edit(…)` rules under `permissions.deny` in Claude Code's settings."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import msgspec

from betools.privacy.rule_files import RuleFiles
from betools.privacy.rules import Rule, RuleSet, gitignore_rule, rule_under, with_plain_brackets

SETTINGS_FOLDER = ".claude"
SHARED_SETTINGS, LOCAL_SETTINGS = "settings.json", "settings.local.json"
MANAGED_FOLDER = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?\*/|\w+|[\[\]]")
"""A string, a comment, a bare word or a bracket."""
_PATH_RULE = re.compile(r"(Read|Edit)\((.+)\)", re.DOTALL)


class ClaudeSettings:
    """Reads the settings files for one call."""

    def __init__(self, files: RuleFiles) -> None:
        self._files = files
        self._home = os.path.expanduser("~")
        self._user_folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(self._home, SETTINGS_FOLDER)
        self._user_file = os.path.abspath(os.path.join(self._user_folder, SHARED_SETTINGS))

    def of_user_and_machine(self, projects: tuple[str, ...]) -> list[RuleSet]:
        """Read the settings that hold in every project. Their relative rules start at each of these."""
        sets = self._read(self._user_file, (os.path.dirname(self._user_file),), projects, is_local=False)
        for path in _managed_files():
            sets += self._read(path, projects, projects, is_local=False)
        return sets

    def of_project(self, folder: str, name: str, start: str) -> list[RuleSet]:
        """Read one settings file of a folder, with its rules counted from `start`."""
        path = os.path.join(folder, SETTINGS_FOLDER, name)
        return [] if path == self._user_file else self._read(path, (start,), (start,), is_local=True)

    def _read(
        self, path: str, tops: tuple[str, ...], projects: tuple[str, ...], *, is_local: bool
    ) -> list[RuleSet]:
        text = self._files.text(path)
        return list(_parsed(path, text, self._home, tops, projects, is_local)) if text else []


def _managed_files() -> list[str]:
    if not os.access(MANAGED_FOLDER, os.F_OK):
        return []
    paths = [os.path.join(MANAGED_FOLDER, "managed-settings.json")]
    with suppress(OSError), os.scandir(os.path.join(MANAGED_FOLDER, "managed-settings.d")) as entries:
        paths += [each.path for each in entries if each.name.endswith(".json") and each.name[0] != "."]
    return paths


@lru_cache(maxsize=64)
def _parsed(
    path: str, text: str, home: str, tops: tuple[str, ...], projects: tuple[str, ...], is_local: bool
) -> tuple[RuleSet, ...]:
    """`/path` starts at each of `tops`, and `path` or `./path` at each of `projects`."""
    # A rule that starts with `!` lifts only relative rules of the same tool, so those are a set apart.
    groups: dict[tuple[str, bool], list[Rule]] = {}
    for entry in _denied(text):
        # A bare `Read` or `Edit` turns off Claude Code's own tool, which is how users make it choose ours.
        found = _PATH_RULE.fullmatch(entry.strip())
        if not found:
            continue
        tool, pattern = found[1], _with_slashes(found[2].strip().replace(r"\(", "(").replace(r"\)", ")"))
        is_anchored = pattern.startswith(("/", "~/", "../"))
        if pattern.startswith("//"):
            rules = [rule_under(os.sep, _as_folder(pattern), entry)]
        elif pattern.startswith("~/"):
            rules = [rule_under(os.path.realpath(home), _as_folder(pattern[1:]), entry)]
        elif is_anchored:
            folders = map(os.path.realpath, tops if pattern.startswith("/") else projects)
            rules = [rule_under(folder, _as_folder(pattern), entry) for folder in folders]
        else:
            line = _as_folder(re.sub(r"^(!?)\./", r"\1", pattern)) or "**"
            rules = [gitignore_rule(line, folder, entry) for folder in projects]
        for rule in rules:
            groups.setdefault((tool, is_anchored), []).extend(with_plain_brackets(rule))
    return tuple(
        RuleSet(rules, path, hides=tool == "Read", is_local=is_local) for (tool, _), rules in groups.items()
    )


def _as_folder(pattern: str) -> str:
    """Turn `secrets/**` into `secrets/`. In a deny rule, that too means such a folder at any depth."""
    return pattern.removesuffix("**") if pattern.endswith("/**") else pattern


def _denied(text: str) -> Iterator[str]:
    """Find the strings of the `deny` list without parsing the file, so that no slip in it lifts a rule."""
    tokens = [token for token in _TOKEN.findall(text) if not token.startswith("/")]
    is_in_list = False
    for before, token in pairwise(tokens):
        if token in ("[", "]"):
            is_in_list = token == "[" and before.strip("\"'") == "deny"
        elif is_in_list:
            yield _unquoted(token)


def _unquoted(string: str) -> str:
    try:
        return msgspec.json.decode(string, type=str)
    except msgspec.DecodeError:
        # It has single quotes, or a Windows path whose backslashes were not doubled.
        return string[1:-1]


def _with_slashes(pattern: str) -> str:
    """Read a backslash as a Windows separator, unless it escapes a character that would need it."""
    return re.sub(r"\\(?=[\w.]|\*\*|\*\.)", "/", pattern)
