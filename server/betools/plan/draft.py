"""What a call is going to do to one file."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from betools.errors import ConflictError, EncodingError, InvalidError, TooLargeError
from betools.fs.base import LINK_MODE
from betools.limits import FILE_BYTES, MIB
from betools.locate.addresses import Numbers
from betools.locate.locator import Locator
from betools.messages import say
from betools.plan.actions import Action, FinalNewline, Put, Remove, Rename, SetMode, Write
from betools.session.files import (
    FileName,
    Source,
    as_text,
    document_of,
    in_encoding,
    is_binary,
    is_shown_as_cells,
)
from betools.session.session import Session
from betools.text.change import Change, rewrite, splice
from betools.text.codec import codec_for
from betools.text.content import Piece, byte_range, fit_bytes, fit_file, fit_lines, join_pieces, overlap
from betools.text.document import Document, Span

_A = TypeVar("_A", bound=Action)


class Draft:
    """Collects actions, each under the number of its step, and makes one change of them."""

    def __init__(
        self, session: Session, file: FileName, document: Document, numbers: Sequence[Numbers] = ()
    ) -> None:
        """Start a draft. `numbers` holds the line numbers that the call's steps name in this file."""
        self._session, self._numbers = session, numbers
        self.file, self.document = file, document
        self.encoding: str | None = None
        self.actions: list[tuple[int, Action]] = []
        self.step = 0
        """The step that is being planned."""
        self.is_text = self._is_notebook = False
        self._locator: Locator | None = None
        self._kinds: set[type] = set()

    @property
    def source(self) -> Source:
        return Source(self.file.path, self.document)

    @property
    def locator(self) -> Locator:
        if self._locator is None:
            self._locator = Locator(self._session, self.file, self.source, self._numbers)
        return self._locator

    def read_as(self, encoding: str | None, *, any_bytes: bool = False) -> None:
        """Read the file as text. Every step that edits it must name the same encoding."""
        if not self.is_text:
            document, name = self.document, self.file.name
            self._is_notebook = is_shown_as_cells(name, encoding)
            is_any = any_bytes and (not self._is_notebook or is_binary(document, name))
            self.document = in_encoding(document, encoding) if is_any else as_text(document, name, encoding)
            self.encoding, self.is_text, self._locator = encoding, True, None
        elif self._is_notebook != is_shown_as_cells(self.file.name, encoding) or (
            encoding != self.encoding and codec_for(encoding, self.document.data) != self.document.codec
        ):
            raise InvalidError(say("edit.two_encodings", file=self.file.name))

    def put_lines(self, span: Span, text: str, origin: int | None = None) -> None:
        self.add(Put(fit_lines(self.document, span, text)._replace(origin=origin)))

    def put(self, piece: Piece) -> None:
        self.add(Put(piece))

    def put_bytes(self, ranges: Iterable[tuple[int, int, bytes]]) -> None:
        """Put exactly these bytes in place of each range.

        No two ranges may touch, or come to share a line by a join.
        """
        document = self.document
        for start, end, data in ranges:
            piece = fit_bytes(document, start, end, data)
            if end < len(document.data):
                self.put(piece)
                continue
            rest = document.data[document.offset(piece.span.start) : start] + data
            is_open = bool(rest) and not rest.endswith(document.codec.lf)
            if document.unterminated and not is_open:
                piece = Piece(piece.span, data, piece.head)
            self.put(piece)
            if is_open != document.unterminated:
                self.add(FinalNewline(not is_open))

    def write(self, text: str, *, exact: bool = False) -> None:
        """Replace the whole content. Unless `exact`, the file keeps its BOM and CRLF."""
        model = Document(b"", codec_for(self.encoding, b"")) if exact else self.document
        if text.lstrip().startswith("{"):
            # A notebook's JSON takes after the stored file, and not after its listing.
            model = model.stored
        self.add(Write(fit_file(model, text), self.encoding))

    def add(self, action: Action) -> None:
        if isinstance(action, Rename) and action.overwrites and action in self.of_kind(Rename):
            # A mended hunk came under its header again, and now the chip brings the same rename.
            return
        if key := self._clash(action):
            raise ConflictError(say(key, file=self.file.name))
        self.actions.append((self.step, action))
        self._kinds.add(type(action))

    def drop(self, steps: Collection[int]) -> None:
        """Take out the actions of these steps."""
        # A failed step has seldom added any, and thousands may fail.
        if self.actions and steps and self.actions[-1][0] >= min(steps):
            self._keep([each for each in self.actions if each[0] not in steps])

    def withdraw(self, *kinds: type) -> set[int]:
        """Take out the actions of these kinds, or else all, for a later step to restate. Give their steps."""
        steps = {step for step, action in self.actions if isinstance(action, kinds or object)}
        self._keep([each for each in self.actions if not isinstance(each[1], kinds or object)])
        return steps

    def has(self, kind: type[_A]) -> bool:
        return kind in self._kinds

    def of_kind(self, kind: type[_A]) -> list[_A]:
        return [action for _, action in self.actions if isinstance(action, kind)] if self.has(kind) else []

    def check_content(self, content: str, *, is_typed: bool = True, replaces_all: bool = False) -> None:
        """Refuse text that the file cannot hold. Only text that was cut from a file may carry stray bytes."""
        if "\0" in content:
            raise InvalidError(say("edit.nul"))
        if content.isascii():
            return
        document, name = self.document, self.file.name
        has_stray_bytes = re.search("[\ud800-\udfff]", content) is not None
        if has_stray_bytes and is_typed:
            raise EncodingError(say("edit.not_unicode"))
        if not has_stray_bytes and not replaces_all and not document.decodes:
            if document.is_misread_utf8:
                raise EncodingError(say("edit.is_utf8", file=name, encoding=document.codec.name))
            raise EncodingError(say("edit.mixing", file=name, encoding=document.codec.name))

    def overlaps(self) -> dict[int, ConflictError]:
        """Find the steps whose pieces overlap, and give the error for the later one of each two."""
        errors: dict[int, ConflictError] = {}
        last: tuple[int, Piece] | None = None
        for step, piece in self._pieces():
            if last and overlap(self.document, last[1], piece):
                message = say("edit.overlap", file=self.file.name, first=last[1].span, second=piece.span)
                errors.setdefault(max(step, last[0]), ConflictError(message))
                if step >= last[0]:
                    continue
            last = step, piece
        return errors

    def change(self) -> Change:
        """Give the change of the lines that tools see, under the file's old name."""
        before, writes = self.document, self.of_kind(Write)
        if writes:
            data = writes[0].data if len(self.actions) == 1 else self._built()
            change = rewrite(before, Document(data, codec_for(writes[0].encoding, data)))
        elif not before.exists:
            change = rewrite(before, in_encoding(document_of(self._built()), self.encoding))
        else:
            splices = join_pieces(before, [piece for _, piece in self._pieces()])
            endings = self.of_kind(FinalNewline)
            unterminated = not endings[-1].is_present if endings else before.unterminated
            change = splice(before, splices, unterminated=unterminated)
        if len(change.after.data) > FILE_BYTES:
            raise TooLargeError(say("file.too_large", file=self.file.name, limit=FILE_BYTES // MIB))
        return change

    def changes(self) -> tuple[Change, Change]:
        """Give the change of the lines that tools see, and that of the stored bytes. Call it once."""
        change = self.change()
        # An empty file is a notebook that has just been created, as editors and `touch` leave it.
        is_whole = self.has(Write) or not self.document.stored.data
        if not self._is_notebook or not (is_whole or self.document.form):
            return change, change
        from betools.notebooks.storing import store

        shown, stored, warnings = store(change, is_whole=is_whole)
        for warning in warnings:
            self._session.warn(f"{self.file.name}:{warning}")
        return shown, stored

    @property
    def new_mode(self) -> int | None:
        return next((action.mode for action in reversed(self.of_kind(SetMode))), None)

    @property
    def new_name(self) -> FileName | None:
        return next((each.to for each in self.of_kind(Rename)), None)

    def _keep(self, actions: list[tuple[int, Action]]) -> None:
        self.actions, self._kinds = actions, {type(action) for _, action in actions}

    def _pieces(self) -> list[tuple[int, Piece]]:
        pieces = [(step, action.piece) for step, action in self.actions if isinstance(action, Put)]
        return sorted(pieces, key=lambda each: (each[1].span.start, *byte_range(self.document, each[1])))

    def _built(self) -> bytes:
        """Join the parts of a new file in their order, each starting on a line of its own."""
        if self.new_mode == LINK_MODE:
            return b"".join(action.data for action in self.of_kind(Write))
        codec, data = self.document.codec, b""
        for _, action in self.actions:
            part = action.data if isinstance(action, Write) else b""
            if isinstance(action, Put) and action.piece.data:
                part = codec.bom + action.piece.data
            if data and part:
                ending = b"" if data.endswith(codec.lf) or data == codec.bom else codec.lf
                part = ending + part.removeprefix(codec.bom)
            data += part
        return data

    def _clash(self, action: Action) -> str | None:
        """Give the key of the refusal, if an action cannot go with those before it."""
        if isinstance(action, Remove | Rename) and (self.has(Remove) or self.has(Rename)):
            return "edit.leaves_twice"
        if isinstance(action, Remove):
            # Lines may be moved out of a file that is then removed. New text in it would be lost.
            adds_text = self.has(Write) or any(each.piece.data for each in self.of_kind(Put))
            return "edit.removed" if adds_text else None
        if isinstance(action, Put) and action.piece.data and self.has(Remove):
            return "edit.removed"
        if self.document.exists and isinstance(action, Put | Write):
            is_whole_and_more = self.has(Write) or (isinstance(action, Write) and self.has(Put))
            return "edit.overlap_whole" if is_whole_and_more else None
        return None
