"""Reads the file's name above a SEARCH/REPLACE block, where a remark could stand as well."""

import re
from collections.abc import Callable

FENCE = re.compile(r"(?:`{3,}|~{3,})([^`]*)|</?(?:source|code|pre|codeblock|sourcecode)>\w*")

_DECORATED = re.compile(
    r"""(?:\#+\ |(?:[-*>]|[0-9]+[.)])\ +)? [*`"']*  # A heading or a bullet.
    (?P<label>(?i:(?:new\ )?file(?:\ ?name)?|path|(?:新建|新)?文件名?)[:：][*\ ]*|<(?i:file|path)\w*>)?
    (?:<\w+>)? [*`"']*
    (?P<name>.+?)
    [*`"':：]* (?:</\w+>)? (?:\ \([\w\ ]+\):?)?  # A note in brackets may follow.""",
    re.VERBOSE,
)
_PATH = re.compile(
    r"""\./.+
    |(?!\#|创建|新建|新增|添加|修改)  # Chinese puts no space between such a verb and the name.
    (?:(?:[A-Za-z]:)? (?:[^\s:*`<>|"=,：，。]*[/\\])++  # Folders.
    (?:(?:[\w-]+\ ){1,3}(?=[\w-]+\.))? [\w.+@$()\[\]-]*[^\W_]
    |[\w.+@$()\[\]-]*\.[0-9]*[A-Za-z][A-Za-z0-9-]*
    |\.\w+)""",
    re.VERBOSE,
)
"""Only a name has a folder or an extension."""
_BARE_NAME = re.compile(r"[a-z][a-z0-9_-]*|[A-Z][A-Z0-9_-]+|[A-Z]\w+file|[A-Z][a-z]+[A-Z]\w+|Kconfig|Kbuild")
"""A word with just one capital, at its start, is more likely the start of a sentence."""
_PROSE = re.compile(
    r"""also|and|but|or|so|then|next|now|here|first|second|third|last(?:ly)?|finally|plus|again|too|with|done|ok(?:ay)?
    |sure|yes|no|note|example|step|this|that|the|and/or|e\.g|i\.e|before|after|below|above|add|create|new|edit
    |change|update|fix|search|replace|code|diff|patch|text|plaintext
    # A code fence that was copied from a page leaves its language behind.
    |python|py|javascript|js|jsx|typescript|ts|tsx|java|go|rust|ruby|php|cpp|csharp|bash|sh|shell|json|yaml
    |toml|html|css|xml|sql|markdown""",
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE = re.compile(r"[。：！？，]|(?: [^ ]++){5}| .*[.:!?,]$")
_MENTIONED_FILE = re.compile(r"(?<![\w/-])[\w/-]++\.[a-z]\w{0,4}\b", re.ASCII)
_LONGEST_NAME = 1000


def block_name(above: list[str], previous: str, exists: Callable[[str], bool], *, may_create: bool) -> str:
    """Read the name from the last line above a block that is neither blank nor a fence. Empty if in doubt."""
    for line in reversed(above):
        if fence := FENCE.fullmatch(line):
            line = (fence[1] or "").strip().rpartition(" ")[2]
            if "." not in line and "/" not in line:
                continue
        elif not line.strip(".…"):
            continue
        name, is_labelled = (line, False) if exists(line) else _undecorated(line)
        if name == previous or exists(name) or is_path(name):
            return name
        if may_create:
            return name if _is_new_name(line, name, is_labelled=is_labelled) else ""
        if not _SENTENCE.search(line):
            # A block that searches in a missing file is refused later, as not found.
            return name
        # A remark may stand between two blocks of one file, unless it speaks of another.
        return previous if all(map(previous.endswith, _MENTIONED_FILE.findall(line))) else ""
    return previous


def is_path(text: str) -> bool:
    return bool(_PATH.fullmatch(text[:_LONGEST_NAME])) and not _PROSE.fullmatch(text)


def _undecorated(line: str) -> tuple[str, bool]:
    """Take a name out of the marks of Markdown or XML. Tell too whether a label calls it a file."""
    found = _DECORATED.fullmatch(line[:_LONGEST_NAME])
    return (found["name"], bool(found["label"])) if found else (line, False)


def _is_new_name(line: str, name: str, *, is_labelled: bool) -> bool:
    """Tell whether text with no folder or extension, or with a space, is the name of a file to create."""
    if is_labelled or line == f"`{name}`":
        return bool(re.fullmatch(r"[\w-]+|[\w -]+\.\w+", name))
    is_heading = line.startswith("#") or line.rstrip("*").endswith((":", "："))
    if is_heading and not name.endswith("file"):
        return False
    return bool(_BARE_NAME.fullmatch(name)) and not _PROSE.fullmatch(name)
