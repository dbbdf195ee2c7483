"""Rules about paths, in the one form to which every client's syntax is reduced."""

import glob
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from betools.search.wildcards import Wildcards

ANY_DEPTH = "**/"

_WILDCARD = re.compile(r"[*?\[\\]")
_HARD_TO_ESCAPE = re.compile(r"[{}\\\x00-\x1f\ud800-\udfff]| $")


class Rule(NamedTuple):
    text: str
    """As the user wrote it."""
    folder: str
    pattern: str
    """In the syntax of .gitignore, and always counted from `folder`."""
    is_exception: bool = False
    """Whether it takes paths back out of the earlier rules of its set."""


def gitignore_rule(line: str, folder: str, text: str) -> Rule:
    """Make the rule that a line of .gitignore in this folder would be."""
    pattern = line.removeprefix("!")
    is_anchored = "/" in pattern.removesuffix("/")
    pattern = pattern.lstrip("/") if is_anchored else ANY_DEPTH + pattern
    return Rule(text, folder, pattern, is_exception=line.startswith("!"))


def rule_under(folder: str, pattern: str, text: str) -> Rule:
    """Make a rule of a pattern that starts at the folder, and may leave it by `..`."""
    while pattern.startswith(("./", "../", "/")):
        step, _, pattern = pattern.partition("/")
        if step == os.pardir:
            folder = os.path.dirname(folder)
    return Rule(text, folder, pattern or "**")


def with_plain_brackets(rule: Rule) -> list[Rule]:
    """Give the rule and, since a folder may really be named `[id]`, one in which brackets are text."""
    if "[" not in rule.pattern:
        return [rule]
    return [rule, rule._replace(pattern=re.sub(r"(?<!\\)\[", "[[]", rule.pattern))]


def escaped(path: str) -> str:
    """Spell a path as a pattern. Where syntaxes disagree on how to escape a character, `?` stands for it."""
    return _HARD_TO_ESCAPE.sub("?", glob.escape(path))


class RuleSet:
    """Rules from one source. An exception lifts only rules of its own set, so no file can undo another.

    Case is ignored, as it is by most clients and by the usual disks of macOS and Windows.
    """

    def __init__(
        self, rules: Iterable[Rule], source: str = "", *, hides: bool = True, is_local: bool = False
    ) -> None:
        self.source = source
        """The file that holds the rules; empty for the server's flags."""
        self.hides = hides
        """Whether the rules forbid reading, and not only changes."""
        self.is_local = is_local
        """Whether the source belongs to one folder, and not to the user or the machine."""
        self.links: dict[str, str] = {}
        """The symlinks that the rules spell out or match, each with its target."""
        self._written = [rule for rule in rules if rule.pattern.removeprefix(ANY_DEPTH)]
        self._places = {place for rule in self._written for place in _split(rule)[0]}
        self.rules = tuple(self._written)
        """Those that were written, and their copies for the links' targets."""
        self._wildcards = self._written_wildcards = _compiled(self.rules)

    def follow_links(self, found: Sequence[str] = ()) -> None:
        """Make the rules cover the target of each symlink that they spell out, or match in `found`."""
        spelled_out = [place for place in self._places if _is_link(place)]
        matched = [link for link in self._matching_links(found) if link not in spelled_out]
        links = {link: os.path.realpath(link) for link in (*spelled_out, *matched)}
        if links != self.links:
            self.links = links
            written = [each for rule in self._written for each in self._with_target(rule, spelled_out)]
            self.rules = (*written, *(each for link in matched for each in self._for_target_of(link)))
            self._wildcards = _compiled(self.rules)

    def matches(self, path: str, is_folder: bool) -> bool:
        """Tell whether the path itself matches. The folders above it are not considered."""
        return bool(self._wildcards.verdict(_spelled(path), is_folder))

    def suspects(self, prefix: str, names: list[str]) -> list[str]:
        """Give at least those of a folder's entries that match, faster than `matches` could.

        `prefix` is the folder's path with a separator at its end.
        """
        if not "".join(names).isascii():
            # Their accents may have to be composed first, which `matches` does.
            return names
        return self._wildcards.matching(_spelled(prefix), names)

    def deciding_rule(self, path: str, is_folder: bool) -> Rule:
        """Find the rule by which a path matches. This is slow, and only for a refusal's message."""
        return _last_match(self.rules, path, is_folder)

    def may_match_under(self, folder: str) -> bool:
        """Tell whether some path inside the folder could match."""
        inside = _spelled(os.path.join(folder, "")).casefold()
        for rule in self.rules:
            places = [] if rule.pattern.startswith(ANY_DEPTH) else _split(rule)[0]
            start = _spelled(os.path.join(places[-1] if places else rule.folder, "")).casefold()
            if start.startswith(inside) or inside.startswith(start):
                return True
        return False

    def _matching_links(self, links: Sequence[str]) -> list[str]:
        wildcards, by_spelling = self._written_wildcards, {_spelled(link): link for link in links}
        suspects = [by_spelling[each] for each in wildcards.matching("", list(by_spelling))] if links else []
        return [link for link in suspects if wildcards.verdict(_spelled(link), os.path.isdir(link))]

    def _with_target(self, rule: Rule, links: Sequence[str]) -> list[Rule]:
        places, rest = _split(rule)
        if not any(place in links for place in places):
            return [rule]
        return [rule, *_moved_to(rule, os.path.realpath(places[-1]), rest)]

    def _for_target_of(self, link: str) -> list[Rule]:
        rule = _last_match(self._written, link, os.path.isdir(link))
        # `vendor/*` hides what a folder holds, and links in a hidden folder often lead to open sources.
        takes_any_name = not rule.pattern.rstrip("/").rpartition("/")[2].strip("*")
        return [] if takes_any_name else _moved_to(rule, self.links[link], [])


def _moved_to(rule: Rule, target: str, rest: list[str]) -> list[Rule]:
    """Give a copy of the rule for a link's target. `rest` is what the pattern has after the link."""
    if os.path.join(rule.folder, "").startswith(os.path.join(target, "")):
        # A link back to the project, or above it, must not hide the whole project.
        return []
    folder, name = os.path.split(target)
    return [rule._replace(folder=folder, pattern="/".join([escaped(name), *rest]))]


def _last_match(rules: Sequence[Rule], path: str, is_folder: bool) -> Rule:
    """Find, by halving, the last of the rules that matches. One of them must."""
    candidates = [rule for rule in rules if not rule.is_exception]
    while len(candidates) > 1:
        middle = len(candidates) // 2
        later = candidates[middle:]
        candidates = later if _compiled(later).verdict(_spelled(path), is_folder) else candidates[:middle]
    return candidates[0]


def sieve_for(sets: Sequence[RuleSet]) -> RuleSet:
    """Give one set that matches at least what any of these does, so that most paths need only one test."""
    return _union(tuple((each, tuple(each.links.items())) for each in sets))


@lru_cache(maxsize=8)
def _union(sets_and_links: tuple[tuple[RuleSet, object], ...]) -> RuleSet:
    return RuleSet(rule for each, _ in sets_and_links for rule in each.rules if not rule.is_exception)


def _split(rule: Rule) -> tuple[list[str], list[str]]:
    """Give the paths that a rule spells out before its first wildcard, and the pattern's other parts."""
    parts = rule.pattern.removeprefix(ANY_DEPTH).split("/")
    plain = list(takewhile(lambda part: part and not _WILDCARD.search(part), parts))
    places = list(accumulate(plain, os.path.join, initial=rule.folder))
    return places[1:], parts[len(plain) :]


def _is_link(path: str) -> bool:
    """Tell a symlink or a Windows junction. Most paths are missing, which `access` says at the least cost."""
    try:
        return os.access(path, os.F_OK) and bool(os.readlink(path))
    except (OSError, ValueError):
        return False


def _compiled(rules: Sequence[Rule]) -> Wildcards:
    lines = []
    for rule in rules:
        mark = "!" if rule.is_exception else ""
        folder = escaped(_spelled(os.path.join(rule.folder, "")))
        lines.append(f"{mark}/{folder}{unicodedata.normalize('NFC', rule.pattern)}".encode(errors="replace"))
    return Wildcards(lines, by_bytes=False, ignore_case=True)


def _spelled(path: str) -> str:
    """Spell an absolute path as patterns see it: `C:\\Users` as `C/Users`, and with accents composed."""
    if sys.platform == "win32":
        path = path.replace(":\\", "/", 1).replace("\\", "/")
    return unicodedata.normalize("NFC", path.lstrip("/"))
