"""Puts saved text into a file, or lists what is saved."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import EncodingError, InvalidError
from betools.fs.base import FileSystem
from betools.locate.addresses import Address, Addresses
from betools.locate.chips import SavedText, find_chip, is_visible, preview_of
from betools.messages import say
from betools.replies.edit_replies import edit_rows
from betools.replies.rendering import Style
from betools.requests import Edit, Format, Id, OldText, StrPath
from betools.results.edits import ChipInfo, ChipsResult, InsertResult
from betools.session.session import Session
from betools.state.chips import Chip, Part
from betools.text.document import Span


def _chip_rows(result: ChipsResult, style: Style) -> Iterator[str]:
    if not result.chips:
        yield say("result.no_chips")
    for chip in result.chips:
        facts = (
            f"chip://{chip.id}",
            chip.tool,
            chip.reason,
            chip.file,
            f"lines={chip.lines}" if chip.parts else "",
            f"parts={chip.parts}" if chip.parts > 1 else "",
            "" if chip.complete else "complete=false",
        )
        yield f"{' '.join(filter(None, facts))}\t{chip.preview}"


@tool(_chip_rows, example="", read_only=True)
def list_chips(session: Session, *, fs: FileSystem | None = None) -> ChipsResult:
    """List the workspace's chips, newest first."""
    chips = session.store.chips.newest_first()
    visible = [(name, chip) for name, chip in chips if is_visible(session, chip)]
    return ChipsResult(chips=[_describe(session, name, chip) for name, chip in visible])


@tool(
    edit_rows,
    example="--from file://util.py:1-2 --to app.py:0",
    unlisted="brief format",
    when_empty=list_chips,
)
def insert_chip(
    session: Session,
    source: str,
    to: StrPath,
    *,
    old: OldText | None = None,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    format: Format = "plain",
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> InsertResult:
    """Put the text of `chip://ID` or `file://PATH` after `path:N`, over `path:A-B`, or in `path:ALL`.

    With `old`, it replaces that text, as `replace` would.
    """
    from betools.editing import apply_edits

    addresses = Addresses(session)
    place = addresses.parse(os.fspath(to))
    if not place.names_lines and not old:
        raise InvalidError(say("address.no_destination", file=to))
    if source.startswith("file://"):
        part = _cut_from_file(session, addresses.parse(source), encoding)
        text = SavedText(part.text, part)
    else:
        text = find_chip(session, source).text()
    name, (first, last) = place.file.name, place.numbers or (None, None)
    if place.target:
        name = os.fspath(to)

    if old or place.is_range:
        edit = Edit("replace", name, text, old or None, encoding=encoding, start=first, end=last)
    elif place.whole:
        edit = Edit("write", name, text, encoding=encoding)
    else:
        edit = Edit("insert", name, text, encoding=encoding, after_line=first)
    outcome = apply_edits(
        session,
        "insert-chip",
        [edit],
        preview=preview,
        brief=brief,
        format=format,
        view=view,
    )
    return InsertResult(**outcome.edit_fields(), after=outcome.lines_above)


def _cut_from_file(session: Session, address: Address, encoding: str | None) -> Part:
    from betools.locate.locator import Locator

    source = session.open(address.file, encoding)
    span = Span(0, source.document.total)
    if address.numbers or address.target:
        span = Locator(session, address.file, source).lines(address, None)
    codec, data = source.document.codec, source.document.slice(span)
    if not codec.decodes(data):
        raise EncodingError(say("chip.source_undecodable", file=address.file.name, encoding=codec.name))
    return Part.cut_from(address.file.name, codec, data)


def _describe(session: Session, chip_id: str, chip: Chip) -> ChipInfo:
    texts = [part.text for part in chip.parts]
    # Like a search, the list shows no line of a secret that the call has not named.
    is_secret = any(session.privacy.hides_lines(os.fsdecode(path)) for path in chip.paths)
    return ChipInfo(
        id=chip_id,
        tool=chip.tool,
        reason=chip.reason,
        file=chip.parts[0].file if chip.parts else "",
        parts=len(texts),
        lines=sum(text.removesuffix("\n").count("\n") + 1 for text in texts if text),
        bytes=sum(len(part.data) for part in chip.parts),
        preview=say("chip.secret") if is_secret else preview_of(texts[0] if texts else chip.arguments),
        complete=chip.complete,
        created_at=int(chip.created),
    )
