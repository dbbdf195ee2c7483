"""Surveys one JavaScript or TypeScript file. It runs in the worker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.details import SELF, Details
from betools.refactoring.javascript.exports import Exports
from betools.refactoring.javascript.imports import imports_of
from betools.refactoring.javascript.layout import Layout
from betools.refactoring.javascript.mentions import Mentions
from betools.refactoring.javascript.refs import imported_as
from betools.refactoring.javascript.scopes import Scopes
from betools.refactoring.javascript.structures import Structures, is_only_a_type
from betools.refactoring.javascript.syntax import Syntax, children, extent, field, listing_of
from betools.refactoring.records import DEFAULT, Definition, Import, Mention, Ref, Survey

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
    own = {name: [each for each in declared if not each.imported] for name, declared in scopes.top.items()}
    own = {name: declared for name, declared in own.items() if declared}
    definitions = {name: structures.definition(declared, syntax.root) for name, declared in own.items()}
    definitions = exports.definitions | definitions
    attached = _attach(syntax, structures, definitions)
    reader = Mentions(syntax, scopes, structures, exports, imports)
    mentions = [*reader.of(words), *_in_kebab_case(syntax, imports, words)]
    definitions |= structures.nameless()

    layout = Layout(syntax, imports)
    statements = {name: [layout.statement_of(each) for each in declared] for name, declared in own.items()}
    if words is None and not syntax.is_component:
        whole: dict[str, Sequence[Node | None]] = {**statements, **exports.statements}
        for name, nodes in whole.items():
            is_imported = len(scopes.top.get(name, ())) > len(own.get(name, ()))
            lines = [] if is_imported else layout.lines_of([*nodes, *attached.get(name, ())])
            definitions[name] = definitions[name]._replace(statements=lines)
    listed = exports.object
    types = frozenset(name for name, declared in own.items() if is_only_a_type(declared))
    expressions = [extent(each) for each in syntax.statements if each.type == "expression_statement"]
    exporting = {each.statement for each in exports.records}
    details = Details(
        format=exports.format,
        exports=exports.records,
        exports_object=listed and listing_of(listed),
        replaces_exports=exports.replaces_exports,
        body=layout.body,
        pragmas=layout.pragmas,
        types=types,
        type_uses=frozenset(reader.type_uses),
        keywords={
            name: [_keyword_place(each) for each in dict.fromkeys(nodes) if each]
            for name, nodes in statements.items()
        },
        ambient={
            name: [extent(each) for each in nodes if each]
            for name, nodes in statements.items()
            if name not in types and all(each and each.type == "ambient_declaration" for each in nodes)
        },
        effects=[each for each in expressions if each not in exporting],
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
        for found in re.finditer(rb"<(%b)(?![\w-])" % re.escape(tag.encode()), syntax.text):
            if "-" in tag:
                yield Mention(found.start(1), name, "doubt", Ref(None, (name,)), (0,))


def _keyword_place(statement: Node) -> int:
    return next(each for each in statement.children if each.type not in ("decorator", "comment")).start_byte


def _jsx_statements(syntax: Syntax) -> Iterator[int]:
    for statement in syntax.statements:
        marks = re.compile(rb"</|/>").finditer(syntax.text, *statement.byte_range)
        if any(syntax.at(each.start()).type.startswith("jsx_") for each in marks):
            yield statement.start_byte
