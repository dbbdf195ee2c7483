"""Chooses the matcher that a call's switches ask for."""

from betools.errors import ArgumentError
from betools.locate.matchers import Matcher, TextMatcher
from betools.locate.scope import Scope
from betools.messages import say
from betools.search.pattern import Pattern
from betools.session.session import Session


def matcher_for(
    session: Session, scope: Scope, text: str, *, regex: bool, word: bool, ignore_case: bool, syntax: bool
) -> Matcher:
    if not syntax:
        return TextMatcher(session, scope, Pattern(text, regex=regex, word=word, ignore_case=ignore_case))
    # A tree has only whole names, so `word` changes nothing and can pass.
    if regex or ignore_case:
        raise ArgumentError(say("search.syntax.alone"))
    from betools.locate.syntax_matcher import SyntaxMatcher

    return SyntaxMatcher(session, scope, text)
