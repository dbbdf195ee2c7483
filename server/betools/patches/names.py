"""Reads the file names in a diff's headers, and above a SEARCH/REPLACE block."""

import codecs
import re
import sys
from collections.abc import Callable

_QUOTED = r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*+"'
_TIME = re.compile(r"\t.*| +[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}.*")
_PREFIX = re.compile(r"[abciow12]/")
"""Git's usual two, and those of diff.mnemonicPrefix."""

_FENCE = re.compile(r"(?:`{3,}|~{3,})([^`]*)|</?(?:source|code|pre|codeblock|sourcecode)>\w*")
_DECORATED = re.compile(
    r"""(?:#+ |(?:[-*>]|[0-9]+[.)]) +)?[*`"']*"""
    r"""(?:(?i:(?:new )?file(?: ?name)?|path|文件)[:：][* ]*)?(?:<\w+>)?[*`"']*"""
    r"""(.+?)[*`"':：]*(?:</\w+>)?(?: \([\w ]+\):?)?"""
)
"""A name in the marks of Markdown or XML, with a label before it or a note in brackets after it."""
_NEW_NAME = re.compile(
    r"\./.+|(?:[A-Za-z]:)?(?:[^\s:*`<>|\"=,：，。]*[/\\])++[\w.+@$()\[\]-]*[^\W_]"
    r"|[\w.+@$()\[\]-]*\.[0-9]*[A-Za-z][A-Za-z0-9-]*|\.\w+|[a-z]|(?:[A-Z]\w+|just)file|README|LICEN[CS]E|COPYING|CODEOWNERS|VERSION"
)
"""What can be taken for the name of a file that does not exist. A bare word is more likely prose."""
_SENTENCE = re.compile(r"[。：！？，]|(?: [^ ]++){5}| .*[.:!?,]$")
_MENTIONED_FILE = re.compile(r"(?<![\w/-])[\w/-]++\.[a-z]\w{0,4}\b", re.ASCII)
_LONGEST_NAME = 1000


def unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    name = codecs.escape_decode(text[1:-1].encode(errors="surrogateescape"))[0]
    # On Windows, os.fsdecode raises for bytes that are not UTF-8.
    return name.decode(sys.getfilesystemencoding(), "surrogateescape")


def header_name(line: str) -> str | None:
    """Read the name in a `---` or `+++` line. None stands for no file."""
    name = unquoted(_TIME.sub("", line[4:]).strip())
    if line.endswith("\t(nonexistent)"):
        # This is how svn spells it.
        return None
    return None if name in ("/dev/null", "a/dev/null", "b/dev/null") else name


def git_name(line: str) -> str:
    """Read the name that a `diff --git` line has twice, which may hold spaces. Empty if the two differ."""
    both = line.removeprefix("diff --git ")
    if quoted := re.fullmatch(f"({_QUOTED}) ({_QUOTED})", both):
        halves = [(unquoted(quoted[1]), unquoted(quoted[2]))]
    else:
        middle = len(both) // 2
        first, _, rest = both.partition(" ")
        halves = [(both[:middle], both[middle + 1 :]), (first, rest)]
    for old, new in halves:
        if old == new:
            return old
        if old.partition("/")[2] == new.partition("/")[2] != "":
            return old.partition("/")[2]
    return ""


def plain_names(
    old: str | None, new: str | None, exists: Callable[[str], bool]
) -> tuple[str | None, str | None]:
    """Settle which file a `---` and `+++` pair means. Without git's other headers it never means a rename.

    The two names come back different only if they leave that in doubt.
    """
    if old is None or new is None or old == new:
        name = old or new or ""
        # Alone, `a/x` may be a file in a folder named a.
        if _PREFIX.match(name) and (name[0] in "ab" or exists(name[2:])) and not (old and exists(name)):
            name = name[2:]
        return old and name, new and name
    if _PREFIX.match(old) and _PREFIX.match(new) and old[0] != new[0]:
        old, new = old[2:], new[2:]
        if not exists(new) and not new.startswith(old) and not old.startswith(new):
            return old, new
    # As from `diff -u x.orig x`, `diff -u x x.new` or `diff -ru before after`.
    candidates = [old, new] if new.startswith(old) else [new, old]
    if (inner := old.partition("/")[2]) == new.partition("/")[2] != "":
        candidates = [inner, old, new]
    name = next(filter(exists, candidates), candidates[0])
    return name, name


def block_name(above: list[str], previous: str, exists: Callable[[str], bool], *, may_create: bool) -> str:
    """Read the name from the last line above a block that is neither blank nor a fence. Empty if in doubt."""
    for line in reversed(above):
        if fence := _FENCE.fullmatch(line):
            line = (fence[1] or "").strip().rpartition(" ")[2]
            if "." not in line and "/" not in line:
                continue
        elif not line.strip(".…"):
            continue
        decorated = _DECORATED.fullmatch(line[:_LONGEST_NAME])
        name = decorated[1] if decorated and not exists(line) else line
        if name == previous or exists(name) or _NEW_NAME.fullmatch(name):
            return name
        if may_create or not _SENTENCE.search(line):
            # A block that searches in a missing file is refused later, as not found.
            return "" if may_create else name
        # A remark may stand between two blocks of one file, unless it speaks of another.
        return previous if all(map(previous.endswith, _MENTIONED_FILE.findall(line))) else ""
    return previous
