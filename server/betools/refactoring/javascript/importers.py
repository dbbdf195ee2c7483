"""One file whose imports a move changes. It collects what goes and what comes, and then writes it all."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from betools.refactoring.edits import Edits
from betools.refactoring.javascript.details import Format, ImportForm, Listing, Statement
from betools.refactoring.javascript.listings import (
    edit_listing,
    end_of_lines,
    indent_before,
    remove_statement,
)
from betools.refactoring.javascript.modules import Modules, Route
from betools.refactoring.javascript.naming import Manner, specifier_for, usual_manner
from betools.refactoring.javascript.style import Frame, Style, Wanted
from betools.refactoring.javascript.suffixes import TYPESCRIPT, is_relative
from betools.refactoring.project import File
from betools.refactoring.records import DEFAULT, Import, Mention
from betools.refactoring.targets import sound_survey
from betools.refactoring.unit import LanguageUnit
from betools.structure.base.lines import line_end
from betools.structure.base.spans import text_of

_NEIGHBOURS = 10
_BLANK = re.compile(rb"(?:\s|//.*+|/\*(?s:.*?)\*/)*+")
_BLANK_LINES = re.compile(rb"(?:[ \t]*\r?\n)*")


class Importer:
    def __init__(
        self, unit: LanguageUnit, modules: Modules, file: File, edits: Edits, examples: Sequence[File] = ()
    ) -> None:
        """`modules` knows the destination already. `examples` show the style where this file does not."""
        self.file, self.path = file, file.path
        self.survey = sound_survey(unit, file, ())
        self.format: Format = self.survey.details.format
        self.style = Style.of([each.text for each in (file, *examples)])
        self._unit, self._modules, self._edits, self._examples = unit, modules, edits, examples
        self._dropped: set[Import] = set()
        self._wanted: dict[Wanted, Import | None] = {}
        """Each with the import beside which it belongs, if any."""

    def mentions(self, words: Collection[str]) -> list[Mention]:
        """List the mentions of these words."""
        return [each for each in sound_survey(self._unit, self.file, words).mentions if each.word in words]

    def uses_of(self, record: Import) -> list[Mention]:
        """List the mentions of the name that an import binds."""
        mentions = self.mentions([record.local])
        alias = next(
            (each for each in mentions if each.role == "alias" and each.start in record.details.extent), None
        )
        scope = alias.scopes[-1:] if alias else (0,)
        return [each for each in mentions if each.scopes[-1:] == scope and each.role != "alias"]

    def is_free(self, name: str) -> bool:
        """Tell whether no scope of the file has or uses a name."""
        is_planned = any(each.alias == name for each in self._wanted)
        return not is_planned and not any(each.scopes for each in self.mentions([name]))

    def specifier(self, target: str, like: Route | None = None) -> str:
        """Spell a module as this file does already, or else in the manner of `like` or of its others."""
        if like:
            return specifier_for(self._modules, self.path, target, Manner.of(like))
        for path in chain([self.path], (each.path for each in self._examples), self._neighbours()):
            survey = self._unit.survey(path)
            spelled = (each.module for each in survey.imports) if survey else ()
            routes = {each: route for each in spelled if (route := self._modules.route(path, each))}
            known = [each for each, route in routes.items() if route.path == target]
            if known and path == self.path:
                return known[0]
            examples = [each for each in routes.values() if not each.alias or "*" in each.alias.pattern]
            if examples:
                break
        manner = usual_manner(self._modules, self.path, target, examples)
        return specifier_for(self._modules, self.path, target, manner)

    def _neighbours(self) -> Iterator[str]:
        """Yield a few files of the same kind in the same folder, which are built by the same rules."""
        folder, suffix = posixpath.dirname(self.path), posixpath.splitext(self.path)[1]
        alike = (each for each in self._unit.project.paths if each.endswith(suffix))
        yield from sorted(each for each in alike if posixpath.dirname(each) == folder)[:_NEIGHBOURS]

    def new_import(self, target: str, name: str, local: str, *, is_type: bool = False) -> Wanted:
        """Describe an import of one export in this file's format, or with no name of the whole module."""
        module = self.specifier(target)
        if self.format == "commonjs":
            frame = Frame(self.style.declares, " = require(", ")")
            return Wanted(frame, module, "whole" if name in ("", DEFAULT) else "named", name, local)
        options = ("verbatimModuleSyntax", "importsNotUsedAsValues", "preserveValueImports")
        must_mark = any(self._modules.aliases.compiler_option(self.path, each) for each in options)
        marks = self.path.endswith(TYPESCRIPT) and (must_mark or self.style.types != "unmarked")
        form: ImportForm = "default" if name == DEFAULT else "named" if name else "namespace"
        return Wanted(Frame("import"), module, form, name, local, is_type and marks)

    def add(self, wanted: Wanted, beside: Import | None = None) -> None:
        self._wanted.setdefault(wanted, beside)

    def drop(self, record: Import) -> None:
        self._dropped.add(record)

    @property
    def keeps_statements(self) -> bool:
        """Whether the file has an import or a re-export afterwards."""
        kept = (each for each in self.survey.imports if each.is_top_level and each not in self._dropped)
        return bool(self._wanted) or any(kept)

    def finish(self, leaving: Sequence[range] = ()) -> None:
        """Write the changes. `leaving` are the lines that move out of the file."""
        records: dict[range, list[Import]] = defaultdict(list)
        for record in self.survey.imports:
            records[record.details.statement.extent].append(record)
        joining: dict[range, list[str]] = defaultdict(list)
        groups: dict[tuple[Import | None, Frame, str], list[Wanted]] = defaultdict(list)
        for wanted, beside in self._wanted.items():
            if host := self._host(wanted, beside):
                joining[host.extent].append(wanted.item(marks_type=not host.is_type))
            else:
                first = beside and records[beside.details.statement.extent][0]
                groups[first, wanted.frame, wanted.module].append(wanted)
        lines: dict[Import | None, list[str]] = defaultdict(list)
        for (beside, _, module), group in groups.items():
            siblings = records[beside.details.statement.extent] if beside else []
            same = {Wanted.like(self.file.text, each)._replace(module=module) for each in siblings}
            if beside and set(group) == same and self._dropped.issuperset(siblings):
                # The statement keeps its layout and its comments.
                specifier = beside.details.statement.specifier
                self._edits.replace(self.path, specifier.start, specifier.stop, module)
                self._dropped.difference_update(siblings)
            else:
                lines[beside] += self.style.statements(group)
        gone: dict[range, list[Statement]] = defaultdict(list)
        for extent, siblings in records.items():
            statement = siblings[0].details.statement
            if self._dropped.issuperset(siblings):
                gone[_whole(statement)].append(statement)
            else:
                self._edit(statement, siblings, joining[extent])
        self._write_statements(gone, lines, leaving)

    def _host(self, wanted: Wanted, beside: Import | None) -> Statement | None:
        """Find a statement that stays and can take one more name."""
        is_hoisted = wanted.frame.opening == " from "
        is_marked_inline = wanted.is_type and self.style.types == "inline"
        latest = beside.start if beside else self._block_end()
        for record in self.survey.imports if wanted.form == "named" else ():
            statement: Statement = record.details.statement
            is_in_reach = record.is_top_level and (is_hoisted or record.start < latest)
            is_alike = record.module == wanted.module and record.details.form == "named" and is_in_reach
            takes_kind = statement.is_type == wanted.is_type or is_marked_inline
            is_staying = record not in self._dropped and (beside is None or beside.is_top_level)
            if is_alike and takes_kind and is_staying and Frame.of(self.file.text, statement) == wanted.frame:
                return statement
        return None

    def _edit(self, statement: Statement, records: list[Import], added: list[str]) -> None:
        dropped = [each.details.extent for each in records if each in self._dropped]
        if not dropped and not added:
            return
        parts = [each.details.extent for each in records if each.details.form != "named"]
        if braces := statement.braces:
            parts.append(braces.extent)
            if all(each in dropped for each in braces.items):
                dropped.append(braces.extent)
            else:
                edit_listing(self._edits, self.file, braces, dropped, added)
        edit_listing(self._edits, self.file, Listing(statement.clause, tuple(parts)), dropped)

    def _write_statements(
        self,
        gone: dict[range, list[Statement]],
        lines: dict[Import | None, list[str]],
        leaving: Sequence[range],
    ) -> None:
        edits, text = self._edits, self.file.text
        after: dict[range, list[str]] = defaultdict(list)
        for beside, new in lines.items():
            if beside:
                after[_whole(beside.details.statement)] += new
        for whole in dict.fromkeys([*gone, *after]):
            statements, indent = gone.get(whole, []), indent_before(text, whole.start)
            joint = " " if indent is None else f"\n{indent}"
            if indent is None and not self.style.semicolon:
                joint = "; "
            declarators = statements[0].declarators if statements else None
            if declarators and len(statements) < len(declarators.items):
                edit_listing(edits, self.file, declarators, [each.extent for each in statements])
                statements = []
            if statements and after[whole]:
                edits.replace(self.path, whole.start, whole.stop, joint.join(after[whole]))
            elif statements:
                remove_statement(edits, self.file, whole)
            elif after[whole] and (end := end_of_lines(text, whole)) and not declarators:
                edits.insert_lines(self.path, end, "".join(f"{indent}{each}\n" for each in after[whole]))
            elif after[whole]:
                edits.insert(self.path, whole.start, "".join(each + joint for each in after[whole]))
        if lines[None]:
            self._write_at_top(lines[None], leaving)

    def _write_at_top(self, lines: list[str], leaving: Sequence[range]) -> None:
        text, body, end = self.file.text, self.survey.details.body, self._block_end()
        if end > body:
            outside = [each for each in lines if not re.search(r"""["'](?:\.|[@~#]/)""", each)]
            first = self._block_end(stops_at_relative=True)
            for line in sorted(lines, key=lambda each: each not in outside):
                offset = first if line in outside and first > body else end
                self._edits.insert_lines(self.path, offset, f"{line}\n")
            return
        start = _end_of(_BLANK_LINES, text, body)
        rest = next((each.stop for each in leaving if each.start == start), start)
        above = "\n" if body and start == body else ""
        below = "\n" if rest < len(text) and _end_of(_BLANK_LINES, text, rest) == rest else ""
        self._edits.insert_lines(self.path, start, above + "".join(f"{each}\n" for each in lines) + below)

    def _block_end(self, *, stops_at_relative: bool = False) -> int:
        """Find the end of the imports with which the file starts."""
        text, end = self.file.text, self.survey.details.body
        for record in self.survey.imports:
            whole = _whole(record.details.statement)
            if whole.start < end:
                continue
            is_next = record.is_top_level and _end_of(_BLANK, text, end) == whole.start
            if record.details.statement.keyword == "call":
                # A statement such as `require("dotenv").config()` prepares for those after it.
                whole = range(whole.start, line_end(text, whole.stop))
                is_whole_call = text_of(text, whole).rstrip(b"; \r").endswith(b")")
                is_next = is_whole_call and _end_of(_BLANK, text, end) == whole.start
            is_import = record.details.statement.keyword != "export"
            if not (is_next and is_import) or (stops_at_relative and is_relative(record.module)):
                break
            end = end_of_lines(text, whole) or end
        return int(end)


def _whole(statement: Statement) -> range:
    return statement.declarators.extent if statement.declarators else statement.extent


def _end_of(pattern: re.Pattern[bytes], text: bytes, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
