"""What an edit broke in a file that has a grammar.

Grammars reject some valid code, so an error counts only where the same file had none before.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from betools.structure.base.spans import Spans, text_of
from betools.structure.brackets.dialects import countable, escapes_grammar
from betools.structure.brackets.from_text import keeps_shape
from betools.structure.brackets.from_tree import JSX_ROLES, errors_under, tokens_under
from betools.structure.brackets.pairing import pair
from betools.structure.brackets.tokens import Token, quote, residue
from betools.structure.languages import Language, Trait
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.indentation import misindented, same_layout
from betools.structure.recheck.regions import Region, new_faults, surviving, tags_differ

_LONE_QUOTE = re.compile(rb"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\\n])*+'|`[^`]*+`|(?://|#).*|(["`])""")
_VISIBLE = re.compile(rb"\S")


class Parsed(NamedTuple):
    data: bytes
    root: Callable[[], Node]
    """Parses the text. It is called only when needed, since after most edits the new tree is enough."""


def damage_between(before: Parsed, after: Parsed, regions: Sequence[Region], language: Language) -> Damage:
    retagged = Trait.JSX in language.traits and any(
        tags_differ(before.data, after.data, each) for each in regions
    )
    reshaped = not all(
        keeps_shape(text_of(before.data, old), text_of(after.data, new)) for old, new in regions
    )
    if not after.root().has_error:
        if retagged or (reshaped and Trait.SHELL in language.traits):
            return Damage(_escaped(before, after, regions, language))
        if Trait.INDENTATION in language.traits:
            return Damage((), _new_misindentation(before, after, regions))
        return Damage()
    errors = _new_errors(before, after, regions)
    if errors and (quotes := _new_lone_quotes(before.data, after.data, regions)):
        return Damage(quotes)
    if (reshaped or retagged) and (faults := _unpaired(before, after, regions, language)):
        return Damage(faults)
    return Damage((), errors[:1])


def _new_lone_quotes(old: bytes, new: bytes, regions: Sequence[Region]) -> list[Token]:
    """Find the unpaired quotes that the edits added, by looking at the edited text alone.

    Where strings may span lines, the parser trips only at the file's last quote, far from the cause.
    """
    quotes = []
    for region in regions:
        was, now = _lone_quote(old, region.old), _lone_quote(new, region.new)
        if now and not was:
            quotes.append(now)
    return quotes


def _lone_quote(data: bytes, span: range) -> Token | None:
    marks = _LONE_QUOTE.finditer(data, span.start, span.stop)
    return next((quote(mark.start(), mark[1].decode()) for mark in marks if mark[1]), None)


def _unpaired(before: Parsed, after: Parsed, regions: Sequence[Region], language: Language) -> list[Token]:
    """Find the brackets and tags that the edits left unpaired.

    Outside the edits the old tree is trusted, since the new one may misread all that follows an error.
    """
    old_spans, new_spans = Spans(each.old for each in regions), Spans(each.new for each in regions)
    written = _tokens_in(after, new_spans, language)
    if len(regions) == 1 and residue(written) == residue(_tokens_in(before, old_spans, language)):
        return []
    old = _tokens_around(before, old_spans, language)
    new = sorted(surviving(old, regions) + written, key=lambda token: token.start)
    return new_faults(_faults(old, before, language), _faults(new, after, language), regions)


def _escaped(before: Parsed, after: Parsed, regions: Sequence[Region], language: Language) -> list[Token]:
    """Find the new faults that left no error in the tree."""
    new = _faults(_tokens_around(after, Spans(each.new for each in regions), language), after, language)
    if not new:
        return []
    old = _faults(_tokens_around(before, Spans(each.old for each in regions), language), before, language)
    return [fault for fault in new_faults(old, new, regions) if escapes_grammar(fault, language)]


def _faults(tokens: list[Token], version: Parsed, language: Language) -> list[Token]:
    return pair(countable(tokens, version.data, language), version.data).faults


def _tokens_around(version: Parsed, spans: Spans, language: Language) -> list[Token]:
    """List the tokens, skipping the sound nodes away from the edits, which are balanced in themselves.

    A JSX tag or a shell command need not be, so those are never skipped.
    """

    def matters(node: Node) -> bool:
        return node.has_error or spans.touch(node.start_byte, node.end_byte) or node.type in JSX_ROLES

    return tokens_under(
        version.root(), version.data, language, None if Trait.SHELL in language.traits else matters
    )


def _tokens_in(version: Parsed, spans: Spans, language: Language) -> list[Token]:
    tokens = tokens_under(
        version.root(), version.data, language, lambda node: spans.touch(node.start_byte, node.end_byte)
    )
    return [token for token in tokens if spans.hold(token.start)]


def _new_errors(before: Parsed, after: Parsed, regions: Sequence[Region]) -> list[int]:
    """List the offsets of the syntax errors that the edits added, the likeliest first."""
    if not before.root().has_error:
        errors = errors_under(after.root(), lambda _: True)
        return _blamed(errors, after.data, regions) or [errors[0].start]
    old_errors = _errors_near(before, [each.old for each in regions])
    sound = [
        each
        for each in regions
        if not any(_meet(error, _widened(before.data, each.old)) for error in old_errors)
    ]
    return _blamed(_errors_near(after, [each.new for each in sound]), after.data, sound)


def _errors_near(version: Parsed, spans: list[range]) -> list[range]:
    near = Spans(_widened(version.data, span) for span in spans)
    return errors_under(version.root(), lambda node: near.touch(node.start_byte, node.end_byte))


def _widened(data: bytes, span: range) -> range:
    """Widen a span to the neighbouring tokens, where a parser notices that something is missing."""
    start = span.start
    while start and data[start - 1] in b" \t\r\n":
        start -= 1
    following = _VISIBLE.search(data, span.stop)
    return range(start, following.start() if following else len(data))


def _meet(one: range, other: range) -> bool:
    return one.start <= other.stop and other.start <= one.stop


def _blamed(errors: list[range], data: bytes, regions: Sequence[Region]) -> list[int]:
    """Find where the first error meets an edit. An error node can span the whole file."""
    for error in errors:
        for region in regions:
            if _meet(error, _widened(data, region.new)):
                return [
                    min(max(error.start, region.new.start), region.new.stop - 1)
                    if region.new
                    else error.start
                ]
    return []


def _new_misindentation(before: Parsed, after: Parsed, regions: Sequence[Region]) -> list[int]:
    for old, new in regions:
        if same_layout(text_of(before.data, old), text_of(after.data, new)):
            continue
        offset = misindented(after.root(), after.data, new)
        if offset is not None and misindented(before.root(), before.data, old) is None:
            return [offset]
    return []
