"""Puts hunks into one file's draft, also where a later part of the patch builds on an earlier one."""

import re
from contextlib import suppress
from typing import NamedTuple

from betools.errors import ConflictError, EditError, MismatchError
from betools.messages import say
from betools.patches.blobs import matching_blob
from betools.patches.model import FilePatch, PatchHunk
from betools.patches.pieces import final_newline, pieces_of, spells_endings
from betools.patches.placing import Missed, Placed, Placer
from betools.plan.actions import FinalNewline, Put, Write
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.steps.lines import refuse_cr_only
from betools.session.files import as_text, document_of, in_encoding
from betools.structure.definitions.definition import FUNCTION_KINDS, TYPE_KINDS
from betools.structure.results import GaveUp
from betools.text.content import Piece
from betools.text.differences import differences, lines_with_endings
from betools.text.document import Document, Span
from betools.text.edited_lines import EditedLines
from betools.text.indentation import leading_space
from betools.text.line_search import COMMON, LineSearch

_MARGIN = 4
"""New text is fitted and checked by the lines beside it, so an excerpt has these on each side."""
_NEEDS_WHOLE_TEXT = re.compile(r"\ufeff|[ +-]*[0-9]+-?\t")
"""A line that starts with a BOM, or that may have been pasted with its number, depends on where it is."""


class _Promise(NamedTuple):
    """The hash that an index line gives for the result, once all of a part's hunks are in."""

    blob: str
    hunks: int
    steps: list[int]


class PatchedText:
    """Hunks go into a layer, which is at first the file's own draft.

    A draft's pieces all refer to one document. So a part that needs the result of earlier ones gets a
    new layer, a draft of that result, and `finish` restates the net change in the file's own draft.
    Thousands of blocks may build on each other, so the layer of such a block is only an excerpt.
    """

    def __init__(self, plan: Plan, draft: Draft, encoding: str | None) -> None:
        self._plan, self.draft, self._encoding = plan, draft, encoding
        self.merged_steps: set[int] = set()
        """The steps whose changes `finish` restates as one."""
        self.is_new = draft.has(Write)
        self._has_parts = self._is_certain = False
        self._promise: _Promise | None = None
        self._base = document_of(None) if self.is_new else draft.document
        """The text that the first part starts from."""
        self._lines: EditedLines | None = None
        """The whole text, while the layer holds only the excerpt."""
        self._excerpt = Span(0, 0)
        self._use(draft)

    def place(self, part: FilePatch) -> list[Placed | Missed]:
        """Find the places of a part's hunks, in the text that the parts before it leave."""
        needs_result = self._needs_result(part)
        if needs_result and part.format == "blocks" and (outcome := self._place_in_excerpt(part)):
            return [outcome]
        if needs_result:
            self._add_layer(self._result_as_text())
        document = self.layer.document
        blob = matching_blob(document.data, part.old_blob, part.new_blob)
        self._is_certain = bool(blob) and blob == part.old_blob
        if blob and not self._is_certain:
            return [Missed("applied")] * len(part.hunks)
        if document.codec.bom and any(self._counts_bom(hunk) for hunk in part.hunks):
            # To git, a BOM is part of the first line.
            self._add_layer(Document(document.data, document.codec._replace(bom=b"")))
        self._promise = _Promise(part.new_blob, len(part.hunks), []) if self._is_certain else None
        outcomes = self._placer.place(part, is_certain=self._is_certain)
        if part.old_blob and not self._is_certain:
            pairs = zip(part.hunks, outcomes, strict=True)
            return [each if hunk.texts(" ") else Missed("no_context") for hunk, each in pairs]
        return outcomes

    def put(self, part: FilePatch, placed: Placed) -> None:
        """Add one hunk to the layer, as the present step."""
        plan, layer, document = self._plan, self.layer, self.layer.document
        layer.step = plan.step
        if not placed.hunk.old:
            refuse_cr_only(layer)
        plan.content_for(self.draft if self._lines else layer, "\n".join(placed.hunk.texts("+")))
        is_exact = part.format == "diff" and spells_endings(document, placed, is_certain=self._is_certain)
        pieces = list(pieces_of(document, placed, keeps_endings=is_exact))
        newline = final_newline(placed)
        is_same = all(piece.data == document.whole_lines(piece.span) for piece, _ in pieces)
        if pieces and is_same and newline in (None, not document.unterminated) and len(part.hunks) == 1:
            raise MismatchError(say("patch.applied", file=layer.file.name))
        for piece, text in pieces:
            layer.put(piece)
            # Where the index line vouches for the result, no model has typed this text.
            if not self._is_certain:
                plan.refuse_slips(layer, piece, text)
            start, end = piece.span
            self._changed_lines.update(range(start, end) or (start - 1, start))
        self._new_texts.update(map(str.strip, placed.hunk.texts("+")))
        if newline is not None:
            layer.add(FinalNewline(newline))
        if self._promise:
            self._promise.steps.append(plan.step)
        if placed.is_loose:
            plan.session.warn(say("patch.loose", file=layer.file.name))

    def result(self) -> Document:
        """Check the layer's hunks, take out those that fail, and give the text that the rest make."""
        layer, name = self.layer, self.draft.file.name
        failed: dict[int, EditError] = dict(layer.overlaps())
        layer.drop(failed)
        after = layer.change().after if layer.actions else layer.document
        if lines := self._lines:
            lines.put(self._excerpt, after)
            after, self._lines = lines.excerpt(Span(0, lines.total)), None
            self._add_layer(after)
        promise, self._promise = self._promise, None
        is_due = promise and len(promise.steps) == promise.hunks and not failed
        if promise and is_due and not matching_blob(after.data, promise.blob):
            # Nothing tells which hunk is damaged, so none is kept.
            steps = {*promise.steps, *layer.withdraw(Put, FinalNewline)}
            failed = {step: MismatchError(say("patch.other_result", file=name)) for step in steps}
            after = layer.document
        self._plan.errors |= failed
        return after

    def whole_result(self) -> Document:
        """Give the result with its stored bytes. A notebook's hold the outputs that its listing lacks."""
        after, base = self.result(), self._base
        if not base.form or after is base:
            return after
        notebook = Draft(self._plan.session, self.draft.file, base.stored)
        notebook.read_as(self._encoding)
        _restate(notebook, after)
        return notebook.changes()[0].after

    def finish(self) -> None:
        """Check the last layer, and restate the net change if that layer is not the file's own draft."""
        draft = self.draft
        if self.layer is draft:
            if self._promise:
                self.result()
            return
        after = in_encoding(self.whole_result().stored if self.is_new else self.result(), self._encoding)
        self.merged_steps |= self.layer.withdraw()
        draft.step = min(self.merged_steps, default=draft.step)
        if draft.has(Write):
            # A kept step has written the file too, and a draft would join the two.
            raise ConflictError(say("edit.overlap_whole", file=draft.file.name))
        if self.is_new or after.codec != draft.document.codec:
            draft.add(Write(after.data, self._encoding))
        else:
            _restate(draft, after)

    def _needs_result(self, part: FilePatch) -> bool:
        """Tell whether a part needs a new layer. Before the first part, read the file as text."""
        draft, is_block = self.draft, part.format == "blocks"
        if self._has_parts:
            return not is_block or bool(self._lines) or not self._is_apart(part.hunks[0])
        if self.is_new:
            self._add_layer(as_text(self.result(), draft.file.name, self._encoding))
        else:
            draft.read_as(self._encoding)
            self._use(draft)
        self._base, self._has_parts = self.layer.document, True
        # What a failed call has kept comes before a mended block, but beside a mended hunk.
        return is_block and draft.has(Put)

    def _place_in_excerpt(self, part: FilePatch) -> Placed | Missed | None:
        """Place a block, and make a layer of the lines around it. Give None if it needs the whole text."""
        if any(_NEEDS_WHOLE_TEXT.match(line.text) for line in part.hunks[0].lines):
            return None
        if self._lines:
            self._lines.put(self._excerpt, self.layer.change().after)
        lines = self._lines = self._lines or EditedLines(self._result_as_text())
        [outcome] = Placer(lines, self._definition_end).place(part, is_certain=False)
        self._excerpt = Span(0, 0)
        if isinstance(outcome, Placed):
            start, end = outcome.start, outcome.start + len(outcome.hunk.old)
            self._excerpt = Span(max(0, start - _MARGIN), min(lines.total, end + _MARGIN))
            outcome = outcome._replace(start=start - self._excerpt.start)
        self._add_layer(lines.excerpt(self._excerpt))
        # A miss in a new file is explained by the layer's text, since the disk has none.
        return None if self.is_new and isinstance(outcome, Missed) else outcome

    def _result_as_text(self) -> Document:
        return self._base.earlier(in_encoding(self.result(), self._encoding))

    def _is_apart(self, hunk: PatchHunk) -> bool:
        """Tell whether the layer's pieces can neither make nor spoil a match, so a block may join them."""
        old = hunk.old
        # A line that no piece adds can only match where the layer's document has it.
        known = {offset: text for offset, text in enumerate(old) if text.strip() not in self._new_texts}
        if not known:
            return False
        offset, lines = self._search.anchor(known)
        # The lines beside a block that only adds show whether it is already applied.
        margin = 0 if hunk.texts("-") else len(hunk.new) - len(old)
        windows = (range(line - offset - margin, line - offset + len(old) + margin) for line in lines)
        return len(lines) < COMMON and all(map(self._changed_lines.isdisjoint, windows))

    def _counts_bom(self, hunk: PatchHunk) -> bool:
        spells_it = any(text.startswith("\ufeff") for text in (*hunk.old[:1], *hunk.new[:1]))
        return spells_it or (self._is_certain and hunk.old_start == 0)

    def _add_layer(self, document: Document) -> None:
        self.merged_steps |= self.layer.withdraw(Put, FinalNewline, Write)
        self._use(Draft(self._plan.session, self.draft.file, document))

    def _use(self, layer: Draft) -> None:
        self.layer, self._search = layer, LineSearch(layer.document)
        self._placer = Placer(self._search, self._definition_end)
        self._changed_lines: set[int] = set()
        self._new_texts: set[str] = set()
        self._promise = None

    def _definition_end(self, line: int) -> int | None:
        """Give the end of the function or type that a line opens, with its name or with a decorator."""
        with suppress(GaveUp):
            symbol = self._plan.session.parser.syntax(self.layer.source).enclosing(line + 1)
            if symbol and symbol.kind in (*FUNCTION_KINDS, *TYPE_KINDS):
                first, text = (self._search.lines(at, at + 1)[0] for at in (symbol.start - 1, line))
                own_name = re.split(r"\.|::|#", symbol.name)[-1]
                is_in_body = len(leading_space(text)) > len(leading_space(first))
                if not is_in_body and (own_name in text or text.lstrip().startswith(("@", "#["))):
                    return symbol.end
        return None


def _restate(draft: Draft, after: Document) -> None:
    """Put into a draft the pieces that turn its document into another."""
    before = draft.document
    old, new = (lines_with_endings(each.text(Span(0, each.total))) for each in (before, after))
    for block in differences(old, new):
        draft.put(Piece(block.old, after.whole_lines(block.new)))
    if before.unterminated != after.unterminated:
        draft.add(FinalNewline(not after.unterminated))
