"""Turns what the visitor saw into mentions, with those in strings that Python or a tool reads as code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.python.nodes import parts_of
from betools.refactoring.python.scopes import Scope
from betools.refactoring.python.visitor import Sighting, Visitor
from betools.refactoring.records import Import, Mention, Ref, Role

_DOTTED = re.compile(rb"(?<![\w.])[A-Za-z_\x80-\xff][\w\x80-\xff]*(?:\.[A-Za-z_\x80-\xff][\w\x80-\xff]*)*")
_QUOTED_OR_COMMENT = re.compile(rb"""(["']).*?\1|#.*""")
_EXAMPLE_LINE = re.compile(rb"^[ \t]*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
_EXAMPLE_BINDING = (
    rb"\b(?:def|class|as|for|lambda)\s+(?:\w+, *)*%b\b|\bimport\b.*\b%b\b|(?<![\w.])%b(?:, *\w+)* *=(?!=)"
)
_BY_ATTRIBUTE_NAME = ("getattr", "setattr", "hasattr", "delattr", "object", "spy")
_NAMED_BY_FIRST_ARGUMENT = (
    *("TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "NamedTuple", "namedtuple", "TypedDict"),
    *("Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "TypeAliasType"),
)
_TAKES_TYPES = ("Optional", "Union", "List", "Dict", "Tuple", "Type", "Callable", "Sequence", "Iterable")
_ENVIRONMENT = re.compile(r"(?:environ(?:\.\w+)?|getenv|setenv|delenv)$")


class Mentions:
    def __init__(self, text: bytes, visitor: Visitor, words: frozenset[str] | None) -> None:
        self._text, self._visitor, self._refs, self._words = text, visitor, visitor.refs, words

    def all(self) -> list[Mention]:
        """List the mentions of the wanted words in order."""
        found = [each for sighting in self._visitor.sightings for each in self._of(sighting)]
        for record, node, scope in self._visitor.imports:
            found += self._of_import(record, node, scope)
        for field, scope in self._visitor.template_fields:
            code = self._text[field.start : field.stop]
            found += self._in_code(code, field.start, scope.module, "use", runs=scope.runs_on_load)
        wanted = (each for each in dict.fromkeys(found) if self._words is None or each.word in self._words)
        return sorted(wanted, key=lambda each: each.start)

    def _of(self, sighting: Sighting) -> Iterator[Mention]:
        kind, node, scope, around = sighting
        word = self._refs.word(node) if node.type == "identifier" else ""
        if kind == "annotation":
            yield from self._in_annotation(node, scope)
        elif kind == "string":
            yield from self._in_string(node, scope, around)
        elif kind == "keyword":
            yield Mention(node.start_byte, word, "other")
        elif kind in ("member", "field"):
            yield self._member(node, scope, around, "use" if kind == "member" else "binding")
        elif kind == "deletion":
            # Unlike an assignment, it spoils the name for whoever imports it after the module has loaded.
            yield self._name(word, node.start_byte, scope, "binding", runs=False)
        elif kind == "parameter":
            yield Mention(node.start_byte, word, "parameter", scopes=(scope.id,))
        else:
            yield self._name(word, node.start_byte, scope, "binding" if kind == "binding" else "use")

    def _name(self, word: str, start: int, scope: Scope, role: Role, *, runs: bool = True) -> Mention:
        chain = scope.chain(word, start)
        home = chain[-1]
        is_local = home.kind not in ("module", "class")
        ref = self._refs.of_name(word, scope, start)
        is_own_local = is_local and (
            ref is None or any(each.kind != "import" for each in home.bindings[word])
        )
        is_read_now = role == "use" and runs and home.kind == "module"
        if is_own_local or (is_read_now and scope.means_built_in(word, start)):
            role, ref = "other", None
        scopes = tuple(each.id for each in chain)
        return Mention(start, word, role, ref, scopes, runs_on_load=runs and scope.runs_on_load)

    def _member(self, node: Node, scope: Scope, around: Node | None, role: Role) -> Mention:
        word = self._refs.word(node)
        if around is None:
            return Mention(node.start_byte, word, role)
        parts = [each for each in around.named_children if each.end_byte <= node.start_byte]
        parts = [each for each in parts if not each.is_extra]
        owner = self._refs.of(parts[0], scope)
        ref = owner and owner.then(*map(self._refs.word, parts[1:]), word)
        extent = range(parts[0].start_byte, parts[-1].end_byte)
        return Mention(node.start_byte, word, role, ref, owner=extent, runs_on_load=scope.runs_on_load)

    def _of_import(self, record: Import, item: Node, scope: Scope) -> Iterator[Mention]:
        if not self._visitor.holds_word(item.parent or item):
            return
        alias, source = item.child_by_field_name("alias"), record.details.statement.module
        dotted = source or range(item.start_byte, item.start_byte + len(record.module.encode()))
        for found in re.finditer(rb"[\w\x80-\xff]+", self._text[dotted.start : dotted.stop]):
            module = self._text[dotted.start : dotted.start + found.end()].decode(errors="replace")
            yield Mention(dotted.start + found.start(), module.rpartition(".")[2], "import", Ref(module))
        if not record.local:
            return
        if source:
            form = "{new}" if alias else "{new} as {old}"
            ref = Ref(record.module, (record.name,))
            yield Mention(item.start_byte, record.name, "import", ref, form=form)
        local = self._name(record.local, (alias or item).start_byte, scope, "alias")
        yield local if alias else local._replace(form="{old} as {new}")

    def _in_annotation(self, node: Node, scope: Scope) -> Iterator[Mention]:
        """Read the strings in an annotation as code, but for those of `Literal` and `Annotated`."""
        if node.type == "string":
            code = self._text[node.children[0].end_byte : node.children[-1].start_byte]
            yield from self._in_code(code, node.children[0].end_byte, scope, "use")
            return
        children = node.named_children
        if node.type == "call":
            return
        if node.type in ("generic_type", "subscript"):
            head = self._refs.word(children[0]).rpartition(".")[2]
            children = children[1].named_children if node.type == "generic_type" else children[1:]
            children = [] if head == "Literal" else children[:1] if head == "Annotated" else children
        for child in children:
            yield from self._in_annotation(child, scope)

    def _in_code(
        self, code: bytes, offset: int, scope: Scope, role: Role, *, runs: bool = False
    ) -> Iterator[Mention]:
        """Read the dotted names in code that stands in a string."""
        code = _QUOTED_OR_COMMENT.sub(lambda found: b" " * len(found[0]), code)
        for found in _DOTTED.finditer(code):
            first, *members = found[0].decode(errors="replace").split(".")
            start = offset + found.start()
            yield self._name(first, start, scope, role, runs=runs)
            ref, end = self._refs.of_name(first, scope, start), start + len(first.encode())
            for member in members:
                ref = ref and ref.then(member)
                yield Mention(end + 1, member, role, ref, owner=range(start, end), runs_on_load=runs)
                end += 1 + len(member.encode())

    def _in_string(self, node: Node, scope: Scope, around: Node | None) -> Iterator[Mention]:
        start, end = node.children[0].end_byte, node.children[-1].start_byte
        content = self._text[start:end]
        if b">>> " in content:
            yield from self._in_examples(content, start)
            return
        word = content.decode(errors="replace")
        if around is None or not word.isidentifier():
            return
        if scope.kind == "module" and self._text.startswith(b"__all__", around.start_byte):
            yield self._name(word, start, scope, "export", runs=False)
            return
        if around.type not in ("call", "subscript", "generic_type"):
            return
        head, rest = self._refs.word(around.named_children[0]), around.named_children[-1]
        arguments = parts_of(rest) if around.type == "call" else []
        function, position = head.rpartition(".")[2], arguments.index(node) if node in arguments else None
        if _ENVIRONMENT.search(head):
            yield Mention(start, word, "doubt")
        elif function in _BY_ATTRIBUTE_NAME and position == 1:
            owner = self._refs.of(arguments[0], scope)
            extent = range(arguments[0].start_byte, arguments[0].end_byte)
            role: Role = "use" if function in ("getattr", "hasattr") or owner is None else "binding"
            yield Mention(start, word, role, owner and owner.then(word), owner=extent)
        elif function in _NAMED_BY_FIRST_ARGUMENT and position == 0:
            if re.search(
                rb"\b%b *(?::.*)?= *$" % content, self._text[: around.start_byte].rpartition(b"\n")[2]
            ):
                yield self._name(word, start, scope, "use", runs=False)
        elif function in _TAKES_TYPES or function == "TypeVar" or (function == "cast" and position == 0):
            yield self._name(word, start, scope, "use", runs=False)

    def _in_examples(self, content: bytes, offset: int) -> Iterator[Mention]:
        """Read a doctest, which sees the names of its module unless it binds them itself."""
        module, lines = self._visitor.module, list(_EXAMPLE_LINE.finditer(content))
        code = b"\n".join(line[1] for line in lines)
        for line in lines:
            is_known = False
            for each in self._in_code(line[1], offset + line.start(1), module, "example"):
                if each.owner is None:
                    name = re.escape(each.word.encode())
                    is_known = each.word in module.bindings and not re.search(
                        _EXAMPLE_BINDING % (name, name, name), code
                    )
                if is_known:
                    yield each
