"""One file's syntax tree, and the small questions that are asked of its nodes. It runs in the worker."""

from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.javascript.details import Listing
from betools.structure.base.placeholders import blanked
from betools.structure.base.trees import code_children, parse
from betools.structure.languages import Language, language_of
from betools.structure.recheck.misreadings import Respelling, respelled

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTION_DECLARATIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
)
FUNCTIONS = FUNCTION_VALUES | FUNCTION_DECLARATIONS | {"method_definition"}
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
VARIABLE_STATEMENTS = frozenset({"lexical_declaration", "variable_declaration"})
NAMESPACES = frozenset({"internal_module", "module"})
MEMBERS = frozenset({"member_expression", "nested_identifier", "nested_type_identifier"})
NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*"

_DIALECTS = ("js", "ts", "tsx")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")
_GAPS: list[Respelling] = [
    (rb"(?<![&\w)\]}])(&)(?= [a-z]+[^\n<>{};=]*</)", b"x"),
    (rb"""=["'][^"'\n]*?(&[^"'\n]*)["']""", b"x"),
    (rb"(?m)^\s*(abstract)\??:", b"x"),
    (rb"\bimport (type) \w+ =", b" "),
    (rb"\bstatic (accessor) ", b" "),
    (rb"(?m)^[ \t]+(global) \{", b" "),
    (rb"\](\?) +:", b" "),
    (rb"\((any|boolean|number|object|string|symbol|unknown)\) =>", b"x"),
]
"""Valid code that the grammar rejects, beyond what the check after an edit knows."""


class Syntax:
    """A Vue or Svelte component is read as its scripts, with blanks in place of all else."""

    def __init__(self, path: str, text: bytes) -> None:
        language = language_of(path, text)
        assert language is not None
        self.text, code = text, text
        self.scripts = [range(len(text))]
        self.is_component = language.name in ("vue", "svelte")
        if self.is_component:
            language, self.scripts = _scripts_of(language, text)
            code = _with_only(self.scripts, text)
        self.is_typescript = language.name != "javascript"
        self.root = parse(language.grammar, code).root_node
        if self.root.has_error:
            self.root = parse(language.grammar, respelled(code, language.name, _GAPS)).root_node
        self.statements = children(self.root)
        self._parents: dict[int, Node | None] = {}

    def word(self, node: Node | None) -> str:
        """Give a node's text as the file has it."""
        return self.text[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def at(self, offset: int) -> Node:
        """Find the smallest named node at an offset."""
        return self.root.named_descendant_for_byte_range(offset, offset + 1) or self.root

    def parent(self, node: Node) -> Node:
        """Give the node around another. The root is its own parent."""
        if node.id not in self._parents:
            self._parents[node.id] = node.parent
        return self._parents[node.id] or self.root

    def around(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Go outwards from a node, and give each node around it with the child that leads there."""
        while node.id != self.root.id:
            child, node = node, self.parent(node)
            yield node, child

    def holder(self, node: Node) -> tuple[Node, Node]:
        """Give the node that uses an expression, and the expression with its parentheses and casts."""
        return next((each for each in self.around(node) if each[0].type not in _WRAPPERS), (self.root, node))

    def user_of(self, name: Node) -> str:
        """Give the type of the node that uses a name, or the chain of members that it starts."""
        kinds = (each.type for each, _ in self.around(name))
        return next((kind for kind in kinds if kind not in ("member_expression", "nested_identifier")), "")

    def is_in_type(self, name: Node) -> bool:
        """Tell whether a name stands in a type, and so needs no value when the program runs."""
        is_in_query = self.user_of(name) in ("type_query", "nested_type_identifier")
        return is_in_query or name.type == "type_identifier"

    def string(self, node: Node | None) -> str | None:
        """Give the content of a string that has no substitutions."""
        if node is None or node.type not in ("string", "template_string"):
            return None
        content = self.word(node)[1:-1]
        return None if "${" in content else content

    def key(self, node: Node | None) -> str:
        """Give the name of a member or an export, which may stand in quotes."""
        return self.string(node) or self.word(node)


def field(node: Node, *names: str) -> Node | None:
    """Give the first of these fields that a node has."""
    return next((found for name in names if (found := node.child_by_field_name(name))), None)


def children(node: Node | None) -> list[Node]:
    """List the named children that are no comments."""
    return [each for each in node.named_children if not each.is_extra] if node else []


def first(node: Node | None) -> Node | None:
    """Give the first named child that is no comment."""
    return next(iter(children(node)), None)


def has_token(node: Node, token: str) -> bool:
    """Tell whether a keyword is one of a node's own children."""
    return any(each.type == token for each in node.children)


def extent(node: Node) -> range:
    """Give a node's bytes. A semicolon that starts a later line, as in `;(async …`, belongs to that line."""
    if node.type.endswith(("_statement", "_declaration")):
        *before, last = code_children(node)
        if last.type != ";":
            return range(node.start_byte, extent(last).stop)
        if before and before[-1].end_point.row < last.start_point.row:
            return range(node.start_byte, before[-1].end_byte)
    return range(*node.byte_range)


def listing_of(node: Node) -> Listing:
    """Give the extents of a list and of its items."""
    return Listing(extent(node), tuple(map(extent, children(node))))


def unwrapped(node: Node) -> Node:
    """Take the parentheses and casts off an expression."""
    while node.type in _WRAPPERS:
        node = children(node)[0]
    return node


def declaration_in(statement: Node) -> Node:
    """Take `export` and `declare` off a statement."""
    if statement.type == "export_statement":
        statement = field(statement, "declaration") or statement
    inner = first(statement) if statement.type in ("ambient_declaration", "expression_statement") else None
    if inner and (statement.type == "ambient_declaration" or inner.type in NAMESPACES):
        return inner
    return statement


def _scripts_of(component: Language, text: bytes) -> tuple[Language, list[range]]:
    """Find a component's scripts, and the language that can read them all."""
    from betools.structure.brackets.from_markup import scan
    from betools.structure.brackets.templates import without_expressions

    embedded = scan(without_expressions(text, component)[0], component).embedded
    scripts = [each for each in embedded if each.language in _DIALECTS]
    suffix = max((each.language for each in scripts), key=_DIALECTS.index, default="js")
    language = language_of(f".{suffix}", b"")
    assert language is not None
    return language, [each.span for each in scripts]


def _with_only(scripts: list[range], text: bytes) -> bytes:
    code = bytearray(blanked(text))
    for script in scripts:
        code[script.start : script.stop] = text[script.start : script.stop]
    return bytes(code)
