"""Surveys one JavaScript or TypeScript file. It runs in the worker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.details import SELF, Details
from betools.refactoring.javascript.exports import Exports
from betools.refactoring.javascript.imports import imports_of
from betools.refactoring.javascript.mentions import Mentions
from betools.refactoring.javascript.refs import imported_as
from betools.refactoring.javascript.scopes import Declared, Scopes
from betools.refactoring.javascript.structures import Structures, is_only_a_type
from betools.refactoring.javascript.syntax import (
    Syntax,
    children,
    declaration_in,
    extent,
    field,
    first,
    listing_of,
)
from betools.refactoring.records import DEFAULT, Definition, Import, Mention, Ref, Survey
from betools.structure.base.lines import line_start
from betools.text.doc_comments import is_about_the_file, is_marked_as_doc

_PRAGMA = re.compile(rb"""["']use |\W*@(?:ts-nocheck|ts-check|flow|jsx)""")
_REST_OF_LINE = re.compile(rb"[ \t;]*(?://.*|/\*.*\*/[ \t]*)?(?:\r?\n|\Z)")
_ATTACHED = re.compile(r"([\w$]+)\.(prototype\.)?([\w$]+)")


def survey_of(path: str, text: bytes, words: frozenset[str] | None) -> Survey | None:
    """Survey a file for these words, or for all. Give None if it has a syntax error."""
    syntax = Syntax(path, text)
    if syntax.root.has_error:
        return None
    imports = imports_of(syntax)
    scopes = Scopes(syntax, imports)
    structures = Structures(syntax, scopes)
    exports = Exports(syntax, scopes, structures, imports)
    own = {
        name: kept
        for name, all in scopes.top.items()
        if (kept := [each for each in all if not each.imported])
    }
    definitions = {name: structures.definition(declared, syntax.root) for name, declared in own.items()}
    definitions = exports.definitions | definitions
    attached = _attach(syntax, structures, definitions)
    reader = Mentions(syntax, scopes, structures, exports, imports)
    mentions = [*reader.of(words), *_in_kebab_case(syntax, imports, words)]
    definitions |= structures.nameless()

    layout = _Layout(syntax, imports)
    statements = {name: [layout.statement_of(each) for each in declared] for name, declared in own.items()}
    if words is None and not syntax.is_component:
        whole: dict[str, Sequence[Node | None]] = {**statements, **exports.statements}
        for name, nodes in whole.items():
            is_imported = len(scopes.top.get(name, ())) > len(own.get(name, ()))
            lines = [] if is_imported else layout.lines_of([*nodes, *attached.get(name, ())])
            definitions[name] = definitions[name]._replace(statements=lines)
    listed = exports.object
    details = Details(
        format=exports.format,
        exports=exports.records,
        exports_object=listed and listing_of(listed),
        replaces_exports=exports.replaces_exports,
        body=layout.body,
        pragmas=layout.pragmas,
        types=frozenset(name for name, declared in own.items() if is_only_a_type(declared)),
        type_uses=frozenset(reader.type_uses),
        keywords={
            name: [_keyword_place(each) for each in dict.fromkeys(nodes) if each]
            for name, nodes in statements.items()
        },
        jsx=list(_jsx_statements(syntax)) if words is None else (),
    )
    return Survey(
        definitions=definitions,
        imported={each.local: [imported_as(each)] for each in imports if each.local and each.is_top_level},
        exports=_all_exports(exports, definitions),
        stars=exports.stars,
        imports=imports,
        mentions=mentions,
        end=layout.end(listed),
        details=details,
    )


def _all_exports(exports: Exports, definitions: Mapping[str, Definition]) -> dict[str, Ref]:
    if exports.format == "script":
        return {name: Ref(None, (name,)) for name in definitions if "@" not in name}
    if not exports.replaces_exports and exports.format == "module":
        return exports.refs
    # After `module.exports = Cart`, the members of `Cart` are what the module offers.
    whole = exports.refs.get(DEFAULT, Ref(SELF))
    found = definitions.get(whole.steps[0]) if whole.module is None else None
    if found and found.kind == "variable" and found.value and found.value.module is None:
        found = definitions.get(found.value.steps[0])
    members = {name: whole.then(name) for name in found.members} if found else {}
    return {DEFAULT: whole, **members, **exports.refs}


def _attach(
    syntax: Syntax, structures: Structures, definitions: dict[str, Definition]
) -> dict[str, list[Node]]:
    """Find the statements that add to a function or class, such as `Cart.prototype.add = …`."""
    attached = defaultdict(list)
    for statement in (each for each in syntax.statements if each.type == "expression_statement"):
        assignment = children(statement)[0]
        target = field(assignment, "left") if assignment.type == "assignment_expression" else None
        found = _ATTACHED.fullmatch(syntax.word(target))
        if target is None or found is None or (owner := definitions.get(found[1])) is None:
            continue
        if owner.kind == "function" or (found[1][0].isupper() and not found[1].isupper()):
            attached[found[1]].append(statement)
        if found[2] and owner.kind != "variable":
            member = structures.member(target.end_byte - len(found[3]), field(assignment, "right"))
            # Code such as `inherits(Cart, Base)` may give a function any base.
            bases = owner.bases if owner.kind == "class" else [None]
            definitions[found[1]] = owner._replace(
                kind="class", bases=bases, members={**owner.members, found[3]: member}
            )
    return attached


def _in_kebab_case(
    syntax: Syntax, imports: Sequence[Import], words: frozenset[str] | None
) -> Iterator[Mention]:
    """Find the tags by which a Vue template means an import, such as `<my-button>` for `MyButton`."""
    for name in {each.local for each in imports} & (words or set()) if syntax.is_component else ():
        tag = re.sub(r"(?<=.)(?=[A-Z])", "-", name).lower()
        for found in (
            re.finditer(rb"<(%b)(?![\w-])" % re.escape(tag.encode()), syntax.text) if "-" in tag else ()
        ):
            yield Mention(found.start(1), name, "doubt", Ref(None, (name,)), (0,))


def _keyword_place(statement: Node) -> int:
    return next(each for each in statement.children if each.type not in ("decorator", "comment")).start_byte


def _jsx_statements(syntax: Syntax) -> Iterator[int]:
    for statement in syntax.statements:
        marks = re.compile(rb"</|/>").finditer(syntax.text, *statement.byte_range)
        if any(syntax.at(each.start()).type.startswith("jsx_") for each in marks):
            yield statement.start_byte


class _Layout:
    """Which lines belong to which top-level statement."""

    def __init__(self, syntax: Syntax, imports: Sequence[Import]) -> None:
        self._syntax, self._text = syntax, syntax.text
        self._bound_by_require = [each.start for each in imports if each.local]
        self.pragmas: list[range] = []
        self.body = 0
        self.body = self._read_head()

    def statement_of(self, declared: Declared) -> Node | None:
        """Find the top-level statement of a declaration, unless that stands in a block or a loop."""
        *_, (_, statement) = self._syntax.around(declared.name)
        declaration = declaration_in(statement)
        is_plain = declaration.type != "for_in_statement" and (
            declaration == declared.node or declaration == self._syntax.parent(declared.node)
        )
        return statement if is_plain else None

    def lines_of(self, statements: Sequence[Node | None]) -> list[range]:
        """Give the lines of some statements, if each has its lines to itself and imports nothing."""
        parts = []
        for node in statements:
            rest = node and _REST_OF_LINE.match(self._text, node.end_byte)
            if node is None or not rest or any(each in extent(node) for each in self._top_imports(node)):
                return []
            if self._text[line_start(self._text, node.start_byte) : node.start_byte].strip():
                return []
            parts.append(range(self._first_line(node), rest.end()))
        return parts

    def end(self, exports_object: Node | None) -> int:
        """Find where new definitions go: at the end, but before a closing `module.exports = { … }`."""
        last = self._syntax.statements[-1:]
        if exports_object and exports_object.start_byte >= last[0].start_byte and self.lines_of(last):
            return self._first_line(last[0])
        return len(self._text)

    def _top_imports(self, statement: Node) -> Iterator[int]:
        """List the starts of the `require` calls that a statement binds beside its definitions."""
        for declarator in children(statement) if statement.type.endswith("_declaration") else ():
            name, value = field(declarator, "name"), field(declarator, "value")
            if name and value and self._text.startswith(b"require(", value.start_byte):
                yield from (each for each in self._bound_by_require if each in extent(declarator))

    def _first_line(self, node: Node) -> int:
        """Go up over the comments that stand right above a statement."""
        text, start = self._text, line_start(self._text, node.start_byte)
        while start > self.body and (end := len(text[:start].rstrip())):
            comment = self._syntax.at(end - 1)
            line, words = line_start(text, comment.start_byte), text[comment.start_byte : end]
            # The compiler gives a doc comment to the next statement across a blank line too.
            is_near = text.count(b"\n", end, start) == 1 or (
                is_marked_as_doc(words) and start == line_start(text, node.start_byte)
            )
            if comment.type != "comment" or not is_near or line < self.body or is_about_the_file(words):
                break
            if text[line : comment.start_byte].strip():
                break
            start = line
        return start

    def _read_head(self) -> int:
        """Find the end of the comments and directives that speak of the whole file."""
        text, body, is_licence = self._text, 0, False
        for node in self._syntax.root.named_children:
            words = text[node.start_byte : node.end_byte]
            is_directive = node.type == "expression_statement" and (first(node) or node).type == "string"
            if not is_directive and node.type not in ("comment", "hash_bang_line"):
                break
            end = text.find(b"\n", node.end_byte) + 1 or len(text)
            is_licence = (is_licence and words.startswith(b"//")) or (
                b"opyright" in words and words[:2] == b"//"
            )
            stands_apart = re.compile(rb"[ \t]*\r?\n").match(text, end) is not None
            if _PRAGMA.match(words):
                self.pragmas.append(extent(node))
            if is_directive or is_licence or stands_apart or is_about_the_file(words) or _PRAGMA.match(words):
                body = end
            is_licence &= not stands_apart
        return body
