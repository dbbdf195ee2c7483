"""Hands a refactoring's edits to the one edit path."""

from collections.abc import Iterator, Sequence

from betools.errors import PermissionDeniedError, StaleError
from betools.locate.addresses import Addresses
from betools.locate.left_out import listed
from betools.messages import say
from betools.plan.actions import Write
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.step import Step
from betools.plan.steps.operations import steps_of
from betools.refactoring.edits import Edits, Splice, spliced
from betools.refactoring.project import File
from betools.requests import Edit
from betools.text.document import Span


def steps_for(edits: Edits) -> list[Step]:
    """Give the steps that make the edits: first the texts, under their old names, and then the renames."""
    project = edits.project
    renames = [
        Edit("rename", project.name_of(old).name, to=project.name_of(new).name)
        for old, new in edits.renames.items()
    ]
    return [Rewrite(edits), *steps_of(project.session, renames)]


class Rewrite(Step):
    """Changes files by offsets that were found before the lock was taken."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._texts = edits, edits.changed_texts()
        addresses = Addresses(edits.project.session)
        self.files = [addresses.whole(edits.project.name_of(path).name) for path in self._texts]

    def plan(self, plan: Plan) -> None:
        fs = plan.session.fs
        if read_only := [
            each.name for each in self.files if fs.exists(each.path) and fs.is_read_only(each.path)
        ]:
            raise PermissionDeniedError(say("refactor.read_only", files=listed(read_only)))
        for name, (path, text) in zip(self.files, self._texts.items(), strict=True):
            file = self._edits.project.file_or_new(path)
            draft = plan.text(name, None, may_be_new=True)
            if draft.document.digest != file.document.digest:
                raise StaleError(say("refactor.changed_meanwhile", file=name.name))
            if file.text:
                _put(draft, file, self._edits.splices(path))
            else:
                draft.add(Write(file.document.codec.bom + text, None))


def _put(draft: Draft, file: File, splices: Sequence[Splice]) -> None:
    document, bom = file.document, len(file.document.codec.bom)
    for each in splices:
        draft.check_content(each.new.text.decode(errors="surrogateescape"), is_typed=False)
    for span, group in _by_lines(file, splices):
        old = range(document.offset(span.start) - bom, document.offset(span.end) - bom)
        new = spliced(file.text, old, group).text
        if new != file.text[old.start : old.stop]:
            draft.put_bytes([(old.start + bom, old.stop + bom, new)])


def _by_lines(file: File, splices: Sequence[Splice]) -> Iterator[tuple[Span, list[Splice]]]:
    """Group the splices that share or adjoin lines, since a draft takes each line once."""
    span, group = Span(0, 0), list[Splice]()
    for splice in splices:
        lines = _lines_of(file, splice)
        if group and lines.start > span.end:
            yield span, group
            group = []
        span = Span(span.start, max(span.end, lines.end)) if group else lines
        group.append(splice)
    if group:
        yield span, group


def _lines_of(file: File, splice: Splice) -> Span:
    document, bom = file.document, len(file.document.codec.bom)
    first, last = document.line_at(splice.start + bom), document.line_at(splice.end + bom)
    starts_line, ends_line = (
        document.offset(line) == offset + bom for line, offset in ((first, splice.start), (last, splice.end))
    )
    new = splice.new.text
    keeps_next_line = ends_line and (new.endswith(b"\n") or (starts_line and not new))
    # What comes after the last line is put together with that line.
    first = min(first, document.total - 1)
    return Span(first, last if keeps_next_line else min(last + 1, document.total))
