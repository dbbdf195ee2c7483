"""The server's `--deny GLOB` and `--allow GLOB`."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from betools.privacy.rules import ANY_DEPTH, Rule, RuleSet, escaped, rule_under, with_plain_brackets
from betools.search.globs import alternatives


class Flags(NamedTuple):
    deny: Sequence[str] = ()
    allow: Sequence[str] = ()


def flag_rules(flag: str, globs: Sequence[str], folders: Sequence[str]) -> RuleSet | None:
    """Make one set of a flag's globs. A relative glob starts at each of the folders."""
    rules = []
    for glob in globs:
        for choice in alternatives(glob, glob):
            for rule in _rules_of(choice.replace(os.sep, "/"), folders, f"{flag} {glob}"):
                # A glob that means a folder means all that it holds, and the other way round.
                whole = rule.pattern.removesuffix("**") if rule.pattern.endswith("/**") else rule.pattern
                rules += [rule._replace(pattern=whole), rule._replace(pattern=whole.rstrip("/") + "/**")]
    return RuleSet(each for rule in rules for each in with_plain_brackets(rule)) if rules else None


def _rules_of(glob: str, folders: Sequence[str], text: str) -> Iterator[Rule]:
    drive, rest = os.path.splitdrive(glob)
    if glob.startswith("~/"):
        # No shell expands `~` in a client's config.
        yield rule_under(os.path.realpath(os.path.expanduser("~")), glob[1:], text)
    elif drive:
        yield rule_under(os.path.normpath(drive + "/"), rest, text)
    elif glob.startswith("/"):
        # It may be an absolute path, or be meant as in .gitignore.
        yield from (rule_under(folder, glob, text) for folder in (os.sep, *folders))
    elif "/" in glob.removesuffix("/") or glob in ("./", "../"):
        yield from (rule_under(folder, glob, text) for folder in folders)
    elif glob:
        yield from (Rule(text, folder, ANY_DEPTH + glob) for folder in folders)


def glob_for(path: str, base: str) -> str:
    """Spell a glob that means just this file or folder, quoted for a shell where it has to be."""
    import shlex

    inside = path.removeprefix(os.path.join(base, ""))
    glob = escaped(inside.replace(os.sep, "/"))
    # Without a slash, it would mean that name at any depth.
    return shlex.quote(glob if "/" in glob and not glob.startswith(("~", "-")) else f"./{glob}")
