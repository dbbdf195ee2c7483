"""Adds, removes and redirects the imports of one file, keeping its layout."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import chain, groupby

from betools.refactoring.edits import Edits
from betools.refactoring.project import File
from betools.refactoring.python.details import Statement
from betools.refactoring.python.import_text import ImportLayout, Wanted, as_lines, as_statements, remove_items
from betools.refactoring.records import Import, Survey


class ImportWriter:
    """Collects the changes, since those of one statement depend on each other. `finish` writes them."""

    def __init__(self, file: File, survey: Survey, edits: Edits, is_ours: Callable[[str], bool]) -> None:
        """`is_ours` tells the project's modules from others, which are imported in a group of their own."""
        self._path, self._text, self._survey, self._edits = file.path, file.text, survey, edits
        self._is_ours = is_ours
        self._changes: dict[int, Wanted | None] = {}
        """By the start of an import, what takes its place."""
        self._beside: dict[range, list[Wanted]] = defaultdict(list)
        self._at_top: list[Wanted] = []
        self._for_typing: list[Wanted] = []
        self._layout = ImportLayout(file.text, survey)
        self._statements = self._layout.statements

    def drop(self, record: Import) -> None:
        """Remove one imported name."""
        self._changes[record.start] = None

    def drops(self, record: Import) -> bool:
        """Tell whether an imported name is removed."""
        return self._changes.get(record.start, record) is None

    def redirect(self, record: Import, wanted: Wanted) -> None:
        """Put another import in the place of one."""
        if wanted != Wanted.like(record):
            self._changes[record.start] = wanted

    def add(self, wanted: Wanted, *, beside: Import | None = None, for_typing: bool = False) -> None:
        """Add an import after the statement of another, or else among those at the top of the file."""
        group = self._beside[beside.details.statement.extent] if beside else self._at_top
        group = self._for_typing if for_typing else group
        if wanted not in group:
            group.append(wanted)

    def adds_rival(self, wanted: Wanted) -> bool:
        """Tell whether another import that is added binds the same name."""
        added = chain(self._at_top, self._for_typing, *self._beside.values())
        return any(each.local == wanted.local and each != wanted for each in added)

    def finish(self) -> None:
        """Write the changes."""
        if self._for_typing and "TYPE_CHECKING" not in self._survey.imported and not self._typing_block():
            self.add(Wanted("typing", "TYPE_CHECKING"))
        for extent, records in self._statements.items():
            if extent in self._beside or any(each.start in self._changes for each in records):
                self._rewrite(records)
        self._add_at_top([each for each in self._at_top if not self._merge(each)])
        self._add_for_typing()

    def _rewrite(self, records: list[Import]) -> None:
        statement: Statement = records[0].details.statement
        after = [self._changes.get(each.start, Wanted.like(each)) for each in records]
        after = [
            each and each._replace(comment=self._layout.comment_on(record))
            for record, each in zip(records, after, strict=True)
        ]
        after = [
            None if each and each.module != records[0].module and self._merge(each, statement) else each
            for each in after
        ]
        # The statement stays for the names that keep its module, or else follows its first name.
        fitting = [each for each in after if each and bool(each.name) == bool(statement.module)]
        modules = [each.module for each in fitting] if statement.module else []
        module = records[0].module if records[0].module in modules else next(iter(modules), None)
        others, gone = list(self._beside.get(statement.extent, ())), []
        for record, wanted in zip(records, after, strict=True):
            if wanted is None or wanted not in fitting or (module and wanted.module != module):
                gone.append(record.details.extent)
                others += [wanted] if wanted else []
            elif wanted.item != Wanted.like(record).item:
                self._replace(record.details.extent, wanted.item)
        if len(gone) == len(records):
            self._replace_statement(statement, others)
            return
        if statement.module and module and module != records[0].module:
            self._replace(statement.module, module)
        remove_items(self._edits, self._path, self._text, gone)
        if others:
            self._add_after(statement, others)

    def _replace_statement(self, statement: Statement, others: list[Wanted]) -> None:
        lines, indent = self._layout.own_lines(statement.extent), self._layout.indent(statement)
        if lines is None:
            self._replace(statement.extent, "; ".join(as_statements(others, None)) or "pass")
        elif others:
            self._replace(statement.extent, f"\n{indent}".join(as_statements(others, indent)))
        elif not self._empties_block(statement):
            self._edits.remove_lines(self._path, lines)
        elif statement.typing_block and (block := self._layout.own_lines(statement.typing_block)):
            self._edits.remove_lines(self._path, block)
        else:
            self._replace(statement.extent, "pass")

    def _empties_block(self, statement: Statement) -> bool:
        """Tell whether this is the last statement of a block from which all go."""
        siblings = [
            records
            for records in self._statements.values()
            if records[0].details.statement.block == statement.block
        ]
        all_go = all(map(self._is_dropped, siblings))
        is_last = siblings[-1][0].details.statement == statement
        return all_go and is_last and len(siblings) == statement.block_size

    def _is_dropped(self, records: list[Import]) -> bool:
        return all(map(self.drops, records))

    def _add_after(self, statement: Statement, wanted: list[Wanted]) -> None:
        lines, indent = self._layout.own_lines(statement.extent), self._layout.indent(statement)
        if lines is None:
            self._edits.insert(
                self._path, statement.extent.stop, "; " + "; ".join(as_statements(wanted, None))
            )
            return
        # A comment that quiets a linter about the old line is needed on the new one too.
        first_line = self._text[statement.extent.start : lines.stop].partition(b"\n")[0]
        pragma = re.search(rb"[ \t]*# *(?:noqa|type:|pylint:|pyright:)[^\r]*", first_line)
        comment = pragma[0].decode(errors="surrogateescape") if pragma else ""
        text = "".join(
            indent + re.sub("$", lambda _: comment, each, count=1, flags=re.MULTILINE) + "\n"
            for each in as_statements(wanted, indent)
        )
        self._edits.insert_lines(self._path, lines.stop, text)

    def _merge(self, wanted: Wanted, instead_of: Statement | None = None) -> bool:
        """Add a name to an import at the top that takes others from the same module, if there is one."""
        leading = self._layout.leading()
        if wanted.name in ("", "*") or wanted.comment or (instead_of and instead_of.extent not in leading):
            return False
        for records in (self._statements[extent] for extent in leading):
            is_changed = any(each.start in self._changes for each in records)
            if is_changed or records[0].module != wanted.module or records[0].name in ("", "*"):
                continue
            if wanted in map(Wanted.like, records):
                return True
            following = next((each for each in records if each.name > wanted.name), None)
            item = (following or records[-1]).details.extent
            line_start = self._text.rfind(b"\n", 0, item.start) + 1
            indent = self._text[line_start : item.start].decode(errors="replace")
            separator = f",\n{indent}" if indent.isspace() and self._is_in_brackets(records) else ", "
            if following:
                self._edits.insert(self._path, item.start, wanted.item + separator)
            else:
                self._edits.insert(self._path, item.stop, separator + wanted.item)
            return True
        return False

    def _is_in_brackets(self, records: list[Import]) -> bool:
        return self._text.endswith(b")", 0, records[0].details.statement.extent.stop)

    def _add_at_top(self, wanted: list[Wanted]) -> None:
        run = self._layout.leading()
        futures = [each for each in wanted if each.module == "__future__"]
        if futures and run and self._text[self._survey.details.body : run[0].start].strip():
            # They must come before all other code.
            self._add_first(as_lines(futures))
            wanted = [each for each in wanted if each not in futures]
        staying = (extent for extent in run if not self._is_dropped(self._statements[extent]))
        leading = [(self._order(Wanted.like(self._statements[each][0])), each) for each in staying]
        ordered = sorted(wanted, key=self._order)
        if not leading:
            groups = (
                as_lines(list(group)) for _, group in groupby(ordered, lambda each: self._order(each)[0])
            )
            if run:
                self._edits.insert(self._path, run[0].start, "\n".join(groups))
            else:
                self._add_first("\n".join(groups))
            return
        for order, same_module in groupby(ordered, self._order):
            text = as_lines(list(same_module))
            peers = [(key, extent) for key, extent in leading if key[0] == order[0]]
            earlier = [extent for key, extent in peers or leading if key <= order]
            if earlier:
                self._edits.insert_lines(
                    self._path, self._layout.line_end(earlier[-1]), text if peers else "\n" + text
                )
            else:
                first = (peers or leading)[0][1]
                self._edits.insert(self._path, first.start, text if peers else text + "\n")
            if not peers:
                leading.append((order, earlier[-1] if earlier else range(first.start, first.start)))

    def _add_first(self, lines: str) -> None:
        """Write the first imports of a file."""
        if not lines:
            return
        body = self._survey.details.body
        rest = self._text[body:]
        blanks = rest[: len(rest) - len(rest.lstrip())].count(b"\n")
        starts_definition = rest.lstrip().startswith((b"def ", b"async ", b"class ", b"@"))
        below = max((2 if starts_definition else 1) - blanks, 0) if rest.strip() else 0
        self._edits.insert_lines(self._path, body, ("\n" if body else "") + lines + "\n" * below)

    def _add_for_typing(self) -> None:
        if not self._for_typing:
            return
        if statement := self._typing_block():
            self._add_after(statement, self._for_typing)
            return
        indent = "\t" if b"\n\t" in self._text else "    "
        block = "".join(f"{indent}{each}\n" for each in as_statements(self._for_typing, indent))
        leading = self._layout.leading()
        offset = self._layout.line_end(leading[-1]) if leading else self._survey.details.body
        self._edits.insert_lines(self._path, offset, f"\nif TYPE_CHECKING:\n{block}")

    def _typing_block(self) -> Statement | None:
        """Find the last import under `if TYPE_CHECKING:` that stays."""
        staying = (each for each in reversed(self._survey.imports) if each.start not in self._changes)
        statements = (each.details.statement for each in staying if each.is_top_level)
        return next((each for each in statements if each.guard == "typing"), None)

    def _order(self, wanted: Wanted) -> tuple[int, bool, str]:
        """Sort as isort does: by group, plain imports first, and then by module."""
        module = wanted.module
        if module == "__future__":
            group = 0
        elif module.startswith("."):
            group = 4
        elif self._is_ours(module):
            group = 3
        else:
            group = 1 if module.partition(".")[0] in sys.stdlib_module_names else 2
        return group, bool(wanted.name), module.lower()

    def _replace(self, extent: range, text: str) -> None:
        self._edits.replace(self._path, extent.start, extent.stop, text)
