"""Finds the lines that an address names in one version of a file."""

from betools.errors import InvalidError, OutOfRangeError
from betools.locate.addresses import Address, spell
from betools.locate.targets import only_target
from betools.messages import say
from betools.session.files import Source
from betools.session.session import Session
from betools.text.document import Span


def named_lines(session: Session, name: str, address: Address, source: Source, total: int) -> Span:
    """Find the lines, in a version that has `total` of them. Only a target needs that version's text."""
    spans = [Span(0, total)] if address.whole else []
    if address.numbers:
        first, last = address.numbers
        if first < 1 or last > total:
            raise OutOfRangeError(
                say("address.out_of_range", file=name, lines=spell(address.numbers), total=total)
            )
        spans.append(Span(first - 1, last))
    if address.target:
        spans.append(only_target(session, source, name, address.target))
    if spans[0] != spans[-1]:
        raise InvalidError(say("address.disagree", first=spans[0], second=spans[-1]))
    return spans[0]
