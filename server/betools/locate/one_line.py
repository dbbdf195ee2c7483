"""Opens a file for a question about one of its lines."""

import os

from betools.errors import ArgumentError, OutOfRangeError
from betools.locate.addresses import Addresses
from betools.locate.targets import only_match
from betools.messages import say
from betools.requests import StrPath
from betools.session.files import Source
from betools.session.session import Session


def open_at_line(
    session: Session, file: StrPath, line: int | None, encoding: str | None
) -> tuple[str, Source, int]:
    """Give the file's name, its text and the line, which may come as `path:N` or as a definition's first."""
    address = Addresses(session).parse(os.fspath(file))
    if line is not None:
        address = address.with_numbers((line, line))
    if address.target and not address.numbers:
        source = session.open(address.file, encoding)
        return address.file.name, source, only_match(session, source, address.file.name, address.target).start
    if address.numbers is None or address.numbers[0] != address.numbers[1]:
        raise ArgumentError(say("argument.missing", name="line"))
    name, line = address.file.name, address.numbers[0]
    source = session.open(address.file, encoding)
    if not 1 <= line <= source.document.total:
        raise OutOfRangeError(say("address.out_of_range", file=name, lines=line, total=source.document.total))
    return name, source, line
