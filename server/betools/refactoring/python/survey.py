"""Surveys one Python file. It runs in the worker."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.python.details import Details
from betools.refactoring.python.mentions import Mentions
from betools.refactoring.python.scopes import Binding, Refs, Scope
from betools.refactoring.python.visitor import Visitor
from betools.refactoring.records import INSTANCE, Definition, Ref, Survey
from betools.refactoring.words import occurrences
from betools.structure.base.trees import end_of_code, parse

_EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_ENUM_ENDINGS = ("Enum", "Flag", "Choices")
_MAIN_GUARD = re.compile(rb"if +__name__ *== *['\"]__main__['\"]")
_TYPING_GUARD = re.compile(rb"if +(?:\w+\.)?TYPE_CHECKING *:")
_FILE_HEADER = re.compile(
    rb"#!|#.*(?:coding[:=]|[Cc]opyright|SPDX|[Ll]icen[sc]e|ruff:|mypy:|flake8:|pylint:)"
)
_CELL_MARK = b"# %%"


def survey_of(path: str, text: bytes, words: frozenset[str] | None) -> Survey | None:
    """Survey a file for these words, or for all. Give None if it has a syntax error."""
    root = parse("python", text).root_node
    if root.has_error:
        return None
    offsets = None if words is None else [start for start, _ in occurrences(text, words)]
    visitor = Visitor(text, root, offsets)
    module, reader = visitor.module, _Definitions(text, visitor.refs, root, finds_statements=words is None)
    definitions = reader.of_scope(module)
    definitions |= {each.scope.names[0]: reader.of([each]) for each in visitor.classes}
    imported = {
        name: refs
        for name, bindings in module.bindings.items()
        if (refs := [each.imported for each in bindings if each.imported])
    }
    imports = [record for record, _, _ in visitor.imports]
    statements = root.named_children
    decorated = (each for each in statements if each.type == "decorated_definition")
    details = Details(
        public=_public_names(text, statements),
        body=_body_start(text, statements),
        bound_at={name: bindings[0].statement.end_byte for name, bindings in module.bindings.items()},
        run_by_call=_run_by_call(module),
        annotations=visitor.annotations,
        fields=visitor.fields,
        typing_only=_bound_only_under(_TYPING_GUARD, text, module),
        script_only=_bound_only_under(_MAIN_GUARD, text, module),
        decorators=[range(*each.byte_range) for node in decorated for each in node.named_children[:-1]],
    )
    return Survey(
        definitions=definitions,
        imported=imported,
        exports=None,
        stars=[each.module for each in imports if each.name == "*"],
        imports=imports,
        mentions=Mentions(text, visitor, words).all(),
        end=reader.end(),
        details=details,
    )


class _Definitions:
    def __init__(self, text: bytes, refs: Refs, root: Node, *, finds_statements: bool) -> None:
        self._text, self._refs, self._finds_statements = text, refs, finds_statements
        self._top = root.named_children
        self._indexes = {node.id: index for index, node in enumerate(self._top)}

    def of_scope(self, scope: Scope) -> dict[str, Definition]:
        """Describe what a module or a class defines."""
        found = {}
        for name in {**scope.bindings, **scope.fields}:
            bindings = [*scope.bindings.get(name, ()), *scope.fields.get(name, ())]
            if scope.kind == "class" or any(each.kind != "import" for each in bindings):
                found[name] = self.of(bindings)
        return found

    def of(self, bindings: list[Binding]) -> Definition:
        """Describe one name from all its bindings, such as a function's overloads."""
        first = next((each for each in bindings if each.kind in ("function", "class")), bindings[0])
        decorators = self._text[first.statement.start_byte : first.name.start_byte]
        start, statements = first.name.start_byte, self._statements(bindings)
        if first.kind == "function":
            is_property = re.search(rb"@[\w.]*property\b", decorators) is not None
            told = {self._refs.of_annotation(each.annotation, each.scope) for each in bindings}
            value = self._refs.of_annotation(first.annotation, first.scope)
            return Definition(
                "property" if is_property else "function",
                start,
                value if is_property or len(told) == 1 else None,
                statements=statements,
                is_injected=re.search(rb"@[\w.]*fixture\b", decorators) is not None,
            )
        if first.kind != "class":
            return Definition("variable", start, self._refs.of_bindings(bindings), statements=statements)
        bodies = [each.scope for each in bindings if each.kind == "class"]
        bases = [base for body in bodies for base in self._bases(body)]
        members = {name: member for body in bodies for name, member in self.of_scope(body).items()}
        if any(name.endswith(_ENUM_ENDINGS) for name, _ in bases):
            # An enumeration's members are objects of the class, whatever was assigned to them.
            own = Ref(None, (*bodies[0].names, INSTANCE))
            constants = (name for name in bodies[0].bindings if members[name].kind == "variable")
            members |= {name: members[name]._replace(value=own) for name in constants if name[0] != "_"}
        return Definition(
            "class",
            start,
            bases=[ref for name, ref in bases if name not in _EMPTY_BASES],
            members=members,
            statements=statements,
            is_structural=any(name == "Protocol" for name, _ in bases),
        )

    def end(self) -> int:
        """Find where new definitions go: at the end, but before code that runs the file as a script."""
        code = [each for each in self._top if not each.is_extra]
        if code and _MAIN_GUARD.match(self._text, code[-1].start_byte):
            return self._first_line(self._indexes[code[-1].id])
        return len(self._text)

    def _bases(self, body: Scope) -> Iterator[tuple[str, Ref | None]]:
        arguments = body.node.child_by_field_name("superclasses")
        for base in arguments.named_children if arguments else ():
            if base.type not in ("keyword_argument", "comment"):
                named = base.named_children[0] if base.type == "subscript" else base
                ref = None if named.type == "call" else self._refs.of(named, body.parent or body)
                yield self._refs.word(named).rpartition(".")[2], ref

    def _statements(self, bindings: list[Binding]) -> list[range]:
        """Give the lines of a name's statements, if each is a plain one that has its lines to itself."""
        if not self._finds_statements:
            return []
        parts = []
        for binding in bindings:
            statement, index = binding.statement, self._indexes.get(binding.statement.id)
            if binding.kind == "variable" and binding.scope.kind == "function":
                continue
            is_plain = statement.type.endswith(("_definition", "expression_statement", "alias_statement"))
            if index is None or not is_plain or statement.start_point.column:
                return []
            end = self._last_line_end(index, is_variable=binding.kind == "variable")
            if end is None:
                return []
            parts.append(range(self._first_line(index), end))
        return parts

    def _first_line(self, index: int) -> int:
        """Go up over the comments that stand right above a statement."""
        text, start = self._text, self._top[index].start_byte
        floor = next(
            (end_of_code(each, text) for each in reversed(self._top[:index]) if not each.is_extra), 0
        )
        while start > floor:
            above = text.rfind(b"\n", 0, start - 1) + 1
            if above < floor or not text.startswith(b"#", above) or text.startswith(_CELL_MARK, above):
                break
            if not floor and _FILE_HEADER.match(text, above):
                return self._top[index].start_byte
            start = above
        return start

    def _last_line_end(self, index: int, *, is_variable: bool) -> int | None:
        text, node = self._text, self._top[index]
        following = next((each for each in self._top[index + 1 : index + 3] if not each.is_extra), None)
        if following and following.start_point.row == node.end_point.row:
            return None
        is_next = following is not None and following.start_point.row == node.end_point.row + 1
        if is_variable and following and is_next and _is_docstring(following):
            node = following
        end = _line_end(text, end_of_code(node, text))
        # Indented comments after a body are its own.
        while found := re.compile(rb"(?:[ \t]*\r?\n)*[ \t]+#.*\n?").match(text, end):
            end = found.end()
        return end


def _run_by_call(module: Scope) -> dict[str, list[range]]:
    found = defaultdict(list)
    for name, bindings in module.bindings.items():
        for binding in bindings:
            if binding.kind == "function":
                found[name].append(range(*binding.statement.byte_range))
            members = binding.scope.bindings.items() if binding.kind == "class" else ()
            for member, methods in members:
                key = name if member in _CONSTRUCTORS else f".{member}"
                found[key] += [
                    range(*each.statement.byte_range) for each in methods if each.kind == "function"
                ]
    return dict(found)


def _bound_only_under(guard: re.Pattern[bytes], text: bytes, module: Scope) -> frozenset[str]:
    guarded = (each for each in module.node.named_children if guard.match(text, each.start_byte))
    blocks = [
        range(*block.byte_range) for each in guarded if (block := each.child_by_field_name("consequence"))
    ]
    return frozenset(
        name
        for name, bindings in (module.bindings.items() if blocks else ())
        if all(any(each.name.start_byte in block for block in blocks) for each in bindings)
    )


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.named_children[0].type == "string"


def _line_end(text: bytes, offset: int) -> int:
    return text.find(b"\n", offset) + 1 or len(text)


def _body_start(text: bytes, statements: list[Node]) -> int:
    first = next((each for each in statements if not each.is_extra), None)
    if first and _is_docstring(first):
        return _line_end(text, first.end_byte)
    header = re.match(rb"(?:#.*\n)*", text)
    end = header.end() if header else 0
    # Comments right above the first statement are its own, unless they speak of the file.
    if first and first.start_byte == end:
        lines = [line for line in re.finditer(rb"#.*\n", text[:end]) if _FILE_HEADER.match(line[0])]
        return lines[-1].end() if lines else 0
    return end


def _public_names(text: bytes, statements: list[Node]) -> frozenset[str] | None:
    """Read `__all__`, if it is made of nothing but strings."""
    parts = [
        text[each.start_byte : each.end_byte]
        for each in statements
        if text.startswith(b"__all__", each.start_byte)
    ]
    code = re.sub(rb"#.*", b"", b"\n".join(parts))
    rest = re.sub(rb"""(["'])\w*\1|__all__(?: *:[^=]*|\.extend|\.append)?""", b"", code)
    if not parts or re.search(rb"\w", rest) or text.count(b"__all__") > len(parts):
        return None
    return frozenset(name.decode() for name in re.findall(rb"""["'](\w+)["']""", code))
