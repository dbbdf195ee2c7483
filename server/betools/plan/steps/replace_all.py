"""The operation that replaces every match in a file, a folder or a glob."""

from betools.errors import ArgumentError, InvalidError, MismatchError, NotFoundError, PermissionDeniedError
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.plan.steps.lines import open_at
from betools.plan.steps.whole_files import RemoveEntry
from betools.requests import Edit
from betools.text.document import Span

_COUNTS_SHOWN = 200


class ReplaceAll(Operation):
    takes = ("old", "content", "regex", "word", "ignore_case", "count", "exclude")
    needs = ("old", "content")

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        """Searches once without locks, to learn which files to lock."""
        # Every other edit would wait for these imports.
        from betools.locate.scope import Scope
        from betools.search.pattern import Pattern
        from betools.search.replacing import Template

        if not edit.old:
            raise InvalidError(say("search.empty"))
        if edit.count is not None and edit.count < 0:
            raise ArgumentError(say("argument.negative", name="count"))
        self._edit = edit
        self._pattern = Pattern(edit.old, regex=edit.regex, word=edit.word, ignore_case=edit.ignore_case)
        self._template = Template(self._pattern, edit.content or "")
        scope = Scope(addresses, edit.file, exclude=edit.exclude, encoding=edit.encoding)
        self._address = scope.address
        self.files = [file for file, _ in scope.texts(self._pattern)]
        scope.report(with_left_out=True)
        self.replaced = 0

    def plan(self, plan: Plan) -> None:
        from betools.locate.left_out import listed
        from betools.search.replacing import joined, replacements

        edit, counts = self._edit, {}
        removed = {step.files[0].path for step in plan.steps if isinstance(step, RemoveEntry)}
        read_only = []
        for draft, span in self._ranges(plan):
            found = list(replacements(draft.file.name, draft.document, span, self._pattern, self._template))
            if draft.document.form and "%%" not in (edit.old or ""):
                # A variable named `raw` must not be renamed in the line that starts a raw cell.
                found = [
                    each for each in found if not draft.document.is_frame(draft.document.line_at(each.start))
                ]
            if found:
                counts[draft.file.name] = len(found)
            if found and draft.file.path not in removed:
                plan.content_for(draft, edit.content or "")
                draft.put_bytes(joined(draft.document, found))
                if plan.session.fs.is_read_only(draft.file.path):
                    read_only.append(draft.file.name)
        self.replaced = sum(counts.values())
        if dollar := self._template.dollar:
            plan.session.warn(say("search.dollar", text=dollar[0], group=dollar[1]))
        if not counts:
            if self._pattern.seems_meant_as_regex:
                plan.session.warn(say("search.literal"))
            raise NotFoundError(say("search.no_match", path=edit.file))
        if edit.count not in (None, self.replaced):
            rows = [f"{name}: {count}" for name, count in counts.items()]
            files = "\n".join([*rows[:_COUNTS_SHOWN], "…"] if len(rows) > _COUNTS_SHOWN else rows)
            raise MismatchError(say("search.count", found=self.replaced, count=edit.count, files=files))
        if read_only:
            raise PermissionDeniedError(
                say("search.read_only", count=len(read_only), files=listed(read_only))
            )

    def _ranges(self, plan: Plan) -> list[tuple[Draft, Span]]:
        address, edit = self._address, self._edit
        if address is None or not address.names_lines:
            drafts = [plan.text(file, edit.encoding) for file in self.files]
            return [(draft, Span(0, draft.document.total)) for draft in drafts]
        draft = open_at(plan, address, edit.encoding)
        view = plan.view_for(draft.file, edit.view)
        return [(draft, draft.locator.lines(address, view))]
