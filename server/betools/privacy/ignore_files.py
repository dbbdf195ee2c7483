"""The clients' ignore files, which all have the syntax of .gitignore."""

import os
import re
from functools import lru_cache

from betools.privacy.rule_files import RuleFiles
from betools.privacy.rules import RuleSet, gitignore_rule

IGNORE_FILES = (".aiignore", ".aiexclude", ".cursorignore", ".geminiignore", ".clineignore", ".rooignore")

_CLINE_INCLUDE = re.compile(r"^[ \t]*!include (.+)", re.MULTILINE)


def ignore_rules(files: RuleFiles, folder: str, name: str) -> list[RuleSet]:
    """Read one ignore file of a folder."""
    path = os.path.join(folder, name)
    text = files.text(path)
    if text is None:
        return []
    if name == ".aiexclude" and not text.strip():
        # To Gemini Code Assist, an empty file excludes its whole folder.
        text = "*"
    if name == ".clineignore":
        text = _CLINE_INCLUDE.sub(lambda line: files.text(os.path.join(folder, line[1].strip())) or "", text)
    return [_parsed(path, text)]


@lru_cache(maxsize=256)
def _parsed(path: str, text: str) -> RuleSet:
    folder = os.path.dirname(path)
    lines = [_trimmed(line) for line in text.splitlines()]
    rules = [gitignore_rule(line, folder, line) for line in lines if not line.startswith("#")]
    return RuleSet(rules, path, is_local=True)


def _trimmed(line: str) -> str:
    """Drop white space at both ends, as Gemini CLI does, but keep a last space that is escaped."""
    trimmed = line.strip()
    return trimmed + " " if trimmed.endswith("\\") and line.endswith(" ") else trimmed
