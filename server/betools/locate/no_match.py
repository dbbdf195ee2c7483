"""Says why a search for text or a regular expression found nothing."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from betools.errors import EditError
from betools.locate.near_misses import NearMisses
from betools.locate.scope import Scope
from betools.messages import say
from betools.search.pattern import Pattern
from betools.search.regex_syntax import pieces_of, quoted
from betools.session.files import FileName, Source
from betools.session.session import Session

_REGEX_SIGNS = re.compile(r"\\[bdsw(.]|\.[*+]|\w\|\w|^\^\w|\w\$$|\[\w-\w")
_GREP_OPERATORS = re.compile(r"\\\||\\<\w|\w\\>|\\\{\d+(?:,\d*)?\\\}|[\].]\\\+")
"""Operators of grep's basic syntax, which in RE2's are the characters themselves."""
_QUICK_SECONDS = 2
"""After a slower walk, a hint is not worth another one."""
_SHORTEST_CLUE = 4


def likely_cause(scope: Scope, pattern: Pattern) -> str:
    """Name another syntax that the text seems to be in, or a change of switches that finds a match."""
    if operator := _GREP_OPERATORS.search(pattern.text):
        return say("search.grep_syntax", text=operator[0])
    with suppress(EditError):
        looser = dict(_looser_patterns(scope, pattern))
        if looser and (found := _first(scope, scope.close_calls(_any_of(looser.values())))):
            file, text = found
            for key, each in looser.items():
                if each.occurs_in(text):
                    return say(key, file=file.name)
    return say("search.literal") if not pattern.is_regex and _REGEX_SIGNS.search(pattern.text) else ""


def nearest_miss(session: Session, scope: Scope, text: str) -> str:
    """Show the lines that are most like a literal text, in the first file that comes close."""
    with suppress(EditError):
        for clue in _clues(text):
            found = _first(scope, scope.texts(clue))
            if found and (document := scope.open(found[0])):
                explanation = NearMisses(session, Source(found[0].path, document)).explain(text)
                return explanation and say("search.nearest_in", file=found[0].name, explanation=explanation)
    return ""


def _looser_patterns(scope: Scope, pattern: Pattern) -> Iterator[tuple[str, Pattern]]:
    """Yield each with the key of the message that advises it."""
    text, regex, word, ignore_case = pattern.text, pattern.is_regex, pattern.word, pattern.ignore_case
    if scope.address and scope.address.names_lines:
        yield "search.cause.lines", pattern
    if regex and not all(piece.literal for piece in pieces_of(text, ignore_case=False)):
        yield "search.cause.regex", Pattern(text, word=word, ignore_case=ignore_case)
    if word:
        yield "search.cause.word", Pattern(text, regex=regex, ignore_case=ignore_case)
    if not ignore_case and text.lower() != text.upper():
        yield "search.cause.case", Pattern(text, regex=regex, word=word, ignore_case=True)


def _any_of(patterns: Iterable[Pattern]) -> Pattern:
    """Return one pattern that matches at least where any of them does, so that each file is read once."""
    expressions = dict.fromkeys(each.text if each.is_regex else quoted(each.text) for each in patterns)
    return Pattern("|".join(expressions), regex=True, ignore_case=True)


def _clues(text: str) -> Iterator[Pattern]:
    """Yield patterns for text that is nearly this one, the likeliest first."""
    if words := text.split():
        yield Pattern(r"[\s\n]*".join(map(quoted, words)), regex=True)
    longest = max((line.strip() for line in text.split("\n")), key=len)
    middle = len(longest) // 2
    for parts in ([longest], [longest[:middle], longest[middle:]]):
        if len(parts[0].encode()) >= _SHORTEST_CLUE:
            yield Pattern("|".join(map(quoted, parts)), regex=True)


def _first(scope: Scope, texts: Iterator[tuple[FileName, bytes]]) -> tuple[FileName, bytes] | None:
    return None if scope.walk_seconds > _QUICK_SECONDS else next(texts, None)
