"""The operation that replaces every match in a file, a folder or a glob."""

from betools.errors import ArgumentError, InvalidError, MismatchError, NotFoundError, PermissionDeniedError
from betools.locate.addresses import Addresses
from betools.locate.chips import is_insisted
from betools.locate.old_text import lines_of
from betools.messages import say
from betools.plan.draft import Draft
from betools.plan.plan import Plan
from betools.plan.step import Operation
from betools.plan.steps.lines import open_at
from betools.plan.steps.whole_files import RemoveEntry
from betools.requests import Edit
from betools.text.document import Span
from betools.text.search import PlainText

_COUNTS_SHOWN = 200


class ReplaceAll(Operation):
    takes = ("old", "content", "regex", "word", "ignore_case", "syntax", "count", "exclude")
    needs = ("old", "content")

    def __init__(self, edit: Edit, addresses: Addresses) -> None:
        """Search once without locks, to learn which files to lock."""
        # Every other edit would wait for these imports.
        from betools.locate.matcher_choice import matcher_for
        from betools.locate.scope import Scope

        if not edit.old:
            raise InvalidError(say("search.empty"))
        if edit.count is not None and edit.count < 0:
            raise ArgumentError(say("argument.negative", name="count"))
        self._edit, self._content = edit, (edit.content or "").replace("\r\n", "\n")
        scope = Scope(addresses, edit.file, exclude=edit.exclude, encoding=edit.encoding)
        self._matcher = matcher_for(
            addresses.session,
            scope,
            edit.old,
            regex=edit.regex,
            word=edit.word,
            ignore_case=edit.ignore_case,
            syntax=edit.syntax,
        )
        self._doubt = self._matcher.doubt_about(self._content)
        self._address = scope.address
        self.files = [file for file, _ in self._matcher.files()]
        scope.report(with_left_out=True)
        self.replaced = 0

    def plan(self, plan: Plan) -> None:
        from betools.locate.left_out import listed
        from betools.search.replacing import Allowance, joined, replacements

        edit, matcher, allowance = self._edit, self._matcher, Allowance()
        removed = {step.files[0].path for step in plan.steps if isinstance(step, RemoveEntry)}
        counts: dict[str, int] = {}
        read_only = []
        for draft, span in self._ranges(plan):
            file, plain = draft.file, PlainText(draft.document)
            rewrites = list(matcher.rewrites(file, plain, plain.part(span), self._content, allowance))
            if draft.document.form and "%%" not in (edit.old or ""):
                # A variable named `raw` must not be renamed in the line that starts a raw cell.
                rewrites = [
                    each for each in rewrites if not draft.document.is_frame(plain.line_at(each.start))
                ]
            if rewrites:
                counts[file.name] = sum(each.matches for each in rewrites)
            if rewrites and file.path not in removed:
                plan.content_for(draft, edit.content or "")
                found = replacements(file.name, plain, rewrites, ends_by_character=matcher.ends_by_character)
                ranges = list(found)
                draft.put_bytes(joined(draft.document, ranges))
                # The text is the same for every match, so the first in each file stands for them all.
                lines = lines_of(draft.document, (ranges[0].start, ranges[0].end))
                plan.doubt_slips(draft, lines, edit.content or "")
                if plan.session.fs.is_read_only(file.path):
                    read_only.append(file.name)
        self.replaced = sum(counts.values())
        self._check_counts(counts)
        if read_only:
            raise PermissionDeniedError(
                say("search.read_only", count=len(read_only), files=listed(read_only))
            )
        if self._doubt and not is_insisted(edit.content or ""):
            plan.doubt(self._doubt)

    def _check_counts(self, counts: dict[str, int]) -> None:
        edit = self._edit
        if not counts:
            cause = self._matcher.explain_no_match(shows_lines=True)
            raise NotFoundError(f"{say('search.no_match', path=edit.file)} {cause}".rstrip())
        if edit.count not in (None, self.replaced):
            rows = [f"{name}: {count}" for name, count in counts.items()]
            files = "\n".join([*rows[:_COUNTS_SHOWN], "…"] if len(rows) > _COUNTS_SHOWN else rows)
            raise MismatchError(say("search.count", found=self.replaced, count=edit.count, files=files))

    def _ranges(self, plan: Plan) -> list[tuple[Draft, Span]]:
        address, edit = self._address, self._edit
        if address is None or not address.names_lines:
            drafts = [plan.text(file, edit.encoding) for file in self.files]
            return [(draft, Span(0, draft.document.total)) for draft in drafts]
        draft = open_at(plan, address, edit.encoding)
        view = plan.view_for(draft.file, edit.view)
        return [(draft, draft.locator.lines(address, view))]
