"""One file as a patch leaves it, and the actions that bring that about."""

from betools.errors import InvalidError
from betools.fs.base import LINK_MODE
from betools.messages import say
from betools.patches.draft import Draft as Text
from betools.plan import actions
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.steps.whole_files import remove, rename
from betools.session.files import FileName
from betools.text.content import Piece

_RUN_BITS, _READ_BITS = 0o111, 0o444
_NEW_PROGRAM = 0o755


class PatchedFile:
    def __init__(self, origin: FileName | None, name: FileName, encoding: str | None) -> None:
        self.origin = origin
        """Where it is on disk; None for a new file."""
        self.name: FileName | None = name
        """None once it is deleted or overwritten."""
        self.label = name.name
        self.text: Text | None = None
        """None while no hunk has touched it, since it may not be text."""
        self.git_mode: int | None = None
        self.step: int | None = None
        self.is_displaced = False
        """Whether it has lost its name to another file, and waits for its own rename or removal."""
        self.is_typed = False
        """Whether a model may have written its hunks, and not git."""
        self.keeps_style = False
        """Whether it takes the BOM and CRLF of a file that it overwrites."""
        self._encoding = encoding
        self._data = b""
        self._mode: int | None = None

    def data(self, plan: Plan) -> bytes:
        if self.text:
            return self.text.data
        return plan.entry(self.origin).document.data if self.origin else self._data

    def copy(self, plan: Plan, name: FileName) -> "PatchedFile":
        """Of the file as it was before the patch, which is what git means."""
        file = PatchedFile(None, name, self._encoding)
        file._data = plan.entry(self.origin).document.data if self.origin else self.data(plan)
        file._mode = plan.session.fs.mode(self.origin.path) if self.origin else self._new_mode()
        return file

    def become_new(self, plan: Plan) -> None:
        if self.origin:
            self._data, self._mode = self.data(plan), plan.session.fs.mode(self.origin.path)
            self.origin = None

    def plan(self, plan: Plan, successor: "PatchedFile | None") -> None:
        """A `successor` is the new file that overwrites this one."""
        if self.text and self.text.is_loose:
            plan.session.warn(say("patch.loose", file=self.label))
        if self.origin is None:
            if self.name:
                self._create(plan, plan.entry(self.name, may_be_new=True))
        elif self.name:
            self._change(plan, plan.entry(self.origin), self.name)
        elif successor is None:
            remove(plan.entry(self.origin))

    def _create(self, plan: Plan, draft: Draft) -> None:
        data, mode = self.data(plan), self._new_mode()
        if mode == LINK_MODE and not data:
            raise InvalidError(say("patch.empty_link", file=self.label))
        old_mode = plan.session.fs.mode(draft.file.path) if draft.document.exists else None
        takes_new_mode = self.git_mode is not None and mode is None and bool((old_mode or 0) & _RUN_BITS)
        if draft.document.exists and (LINK_MODE in (mode, old_mode) or takes_new_mode):
            remove(draft)
        if self.keeps_style and self.text and draft.document.exists and not draft.has(actions.Remove):
            draft.read_as(self._encoding, any_bytes=True)
            draft.write(self.text.document.codec.decode(data))
        else:
            draft.add(actions.Write(data, self._encoding if self.text else None))
        if mode is not None:
            draft.add(actions.SetMode(mode))

    def _change(self, plan: Plan, draft: Draft, name: FileName) -> None:
        if self.text:
            self._put_text(plan, draft, self.text)
        old_mode = plan.session.fs.mode(draft.file.path) if self.git_mode else None
        if self.git_mode and old_mode is not None:
            if (self.git_mode == LINK_MODE) != (old_mode == LINK_MODE):
                raise InvalidError(say("patch.link_mode", file=self.label))
            mode = _with_run_bits(old_mode, self.git_mode)
            if mode == old_mode and not draft.actions:
                plan.session.warn(say("patch.applied", file=self.label))
            draft.add(actions.SetMode(mode))
        if name.path != draft.file.path:
            rename(plan, draft.file, name, overwrites=True)

    def _put_text(self, plan: Plan, draft: Draft, text: Text) -> None:
        document = draft.document
        if text.has_bom != bool(document.codec.bom) or not document.total:
            draft.add(actions.Write(text.data, self._encoding))
            return
        for span, data in text.changes():
            draft.put_exact_lines(span, data)
            if self.is_typed and data:
                plan.refuse_slips(draft, Piece(span, data), document.codec.show(data))

    def _new_mode(self) -> int | None:
        if self.git_mode is None:
            return self._mode
        if self.git_mode == LINK_MODE:
            return LINK_MODE
        if self._mode is not None:
            return _with_run_bits(self._mode, self.git_mode)
        return _NEW_PROGRAM if self.git_mode & _RUN_BITS else None


def _with_run_bits(mode: int, git_mode: int) -> int:
    """Git records only whether a file may be run. Whoever may read it may then run it."""
    if mode == LINK_MODE:
        return mode
    return mode | (mode & _READ_BITS) >> 2 if git_mode & _RUN_BITS else mode & ~_RUN_BITS
