"""Which ignore files apply in a folder, in git's order of precedence."""

import codecs
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from betools.errors import EditError
from betools.fs.base import FileSystem, Kind
from betools.fs.repositories import checkout_at, join, read_git_file
from betools.search.wildcards import Wildcards

_CORE_SECTION = re.compile(r"^[ \t]*\[core\](.*?)(?=^[ \t]*\[|\Z)", re.I | re.M | re.S)
_SETTING = re.compile(r'^[ \t]*(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|([^#;\r\n]*))', re.M)


class IgnoreRules(NamedTuple):
    """Paths are relative to where the rules began, with forward slashes. That of a folder ends in one."""

    files: tuple[tuple[int, Wildcards], ...] = ()
    """The strongest first, each with the length of its folder's path."""
    ignore_case: bool = False

    def ignores(self, path: str, is_folder: bool) -> bool:
        for start, wildcards in self.files:
            if (verdict := wildcards.verdict(path[start:], is_folder)) is not None:
                return verdict
        return False

    def suspects(self, folder: str, names: list[str]) -> set[str]:
        """Those of a folder's entries that some line matches, and so the only ones to ask about."""
        return {name for start, each in self.files for name in each.matching(folder[start:], names)}

    def entering(self, fs: FileSystem, folder: str, path: str, entries: Mapping[str, Kind]) -> "IgnoreRules":
        """The rules inside a folder. A repository within another starts afresh."""
        rules = _of_repository(fs, folder, path) if ".git" in entries else self
        if entries.get(".gitignore") == "file":
            return rules.with_file(fs, join(folder, ".gitignore"), path)
        return rules

    def with_file(self, fs: FileSystem, file: str, path: str) -> "IgnoreRules":
        if not (data := read_git_file(fs, file)):
            return self
        lines = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").split(b"\n")
        return self._replace(
            files=((len(path), Wildcards(lines, by_bytes=True, ignore_case=self.ignore_case)), *self.files)
        )


def rules_above(fs: FileSystem, folder: str, base: str) -> tuple[IgnoreRules, str]:
    """The rules that a folder inherits, and its path under them.

    They begin at the top of its repository or, where there is none, at the base folder.
    """
    chain = [(folder, _entries(fs, folder))]
    while ".git" not in chain[-1][1] and (parent := os.path.dirname(chain[-1][0])) != chain[-1][0]:
        chain.append((parent, _entries(fs, parent)))
    if ".git" not in chain[-1][1]:
        folders = [each for each, _ in chain]
        del chain[folders.index(base) + 1 if base in folders else 1 :]
    rules, path = IgnoreRules(), ""
    while len(chain) > 1:
        parent, entries = chain.pop()
        rules = rules.entering(fs, parent, path, entries)
        path += os.path.basename(chain[-1][0]) + "/"
    return rules, path


def _of_repository(fs: FileSystem, top: str, path: str) -> IgnoreRules:
    git = checkout_at(fs, top).common_folder
    personal = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    settings = {"excludesfile": os.path.join(personal, "ignore")}
    for config in (os.path.join(personal, "config"), os.path.expanduser("~/.gitconfig"), join(git, "config")):
        for section in _CORE_SECTION.findall(_text(fs, config)):
            for key, quoted, bare in _SETTING.findall(section):
                settings[key.lower()] = quoted or bare.strip()
    rules = IgnoreRules(ignore_case=settings.get("ignorecase", "").lower() in ("true", "yes", "on", "1"))
    rules = rules.with_file(fs, os.path.join(top, os.path.expanduser(settings["excludesfile"])), path)
    return rules.with_file(fs, join(join(git, "info"), "exclude"), path)


def _entries(fs: FileSystem, folder: str) -> Mapping[str, Kind]:
    try:
        return fs.list_folder(folder)
    except (OSError, EditError):
        return {}


def _text(fs: FileSystem, file: str) -> str:
    return read_git_file(fs, file).decode(errors="surrogateescape")
