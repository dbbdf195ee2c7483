"""Says what each wanted word does where it stands. It runs in the worker."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from betools.refactoring.javascript.built_ins import CALLED_BY_NAME
from betools.refactoring.javascript.details import SELF
from betools.refactoring.javascript.exports import Exports
from betools.refactoring.javascript.imports import mocked_by
from betools.refactoring.javascript.refs import imported_as
from betools.refactoring.javascript.scopes import Scopes, Space
from betools.refactoring.javascript.structures import Structures
from betools.refactoring.javascript.syntax import (
    FUNCTIONS,
    MEMBERS,
    NAME,
    Syntax,
    children,
    extent,
    field,
    first,
)
from betools.refactoring.records import Import, Mention, Ref, Role
from betools.refactoring.words import occurrences

_TAGS = ("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")
_BODIES = ("class_body", "interface_body", "enum_body")
_PATTERNS = ("object_pattern", "array_pattern", "rest_pattern", "pair_pattern", "parenthesized_expression")
_ASSIGNS = re.compile(r"(?:\w+_)?assignment_(?:expression|pattern)|for_in_statement")
_TAKES_MEMBER_NAME = re.compile(r"(?:spyOn|spy|stub|replace\w*|method|defineProperty|hasOwn)$")
_DOC_TYPE = re.compile(rb"@(?!link|see|example|default)\w+\s+\{(?:[^{}\n]|\{[^{}\n]*\})*\Z")
_DOC_OWNER = re.compile(rb"""(?:import\(["']([^"'\n]*)["']\)|(%b))\.\Z""" % NAME)


class Mentions:
    def __init__(
        self,
        syntax: Syntax,
        scopes: Scopes,
        structures: Structures,
        exports: Exports,
        imports: Sequence[Import],
    ) -> None:
        self._syntax, self._scopes, self._structures, self._exports = syntax, scopes, structures, exports
        self._refs = structures.refs
        self._specifiers = {each.details.statement.specifier.start for each in imports}
        self._imports = {each.start: each for each in imports if each.details.form == "named"}
        self.type_uses: set[int] = set()

    def of(self, words: frozenset[str] | None) -> list[Mention]:
        """List the mentions of these words, or of all, in order."""
        text = self._syntax.text
        if words is None:
            names = re.finditer(rb"(?<![\w$\x80-\xff])#?" + NAME, text)
            places = [(each.start(), each[0].decode(errors="replace")) for each in names]
        else:
            places = occurrences(text, words)
        return [each for start, word in places for each in self._at(start, word, every_word=words is None)]

    def _at(self, start: int, word: str, *, every_word: bool) -> Iterator[Mention]:
        syntax, end = self._syntax, start + len(word.encode())
        if not any(start in script for script in syntax.scripts):
            yield Mention(start, word, "doubt", Ref(None, (word,)), (0,))
            return
        node = syntax.at(start)
        is_whole = node.byte_range == (start, end)
        if node.type == "comment":
            yield from self._in_comment(node, start, word)
        elif node.type == "string_fragment" and node.start_byte not in self._specifiers:
            yield from self._in_string(syntax.parent(node), start, word) if is_whole else ()
        elif is_whole and "identifier" in node.type:
            yield from self._of_identifier(node, word)
        elif not every_word and (
            "identifier" in node.type or node.type == "string_fragment" or _is_code(node)
        ):
            yield Mention(start, word, "part")

    def _of_identifier(self, node: Node, word: str) -> Iterator[Mention]:
        syntax, start = self._syntax, node.start_byte
        parent = syntax.parent(node)
        is_member = parent.type in MEMBERS and first(parent) != node
        if is_member:
            yield self._member(
                node, word, children(parent)[0], "binding" if self._is_assigned(parent) else "use"
            )
        elif parent.type in ("import_specifier", "export_specifier"):
            yield from self._in_specifier(node, word, parent)
        elif node.type == "shorthand_property_identifier_pattern":
            pattern = parent if parent.type == "object_pattern" else syntax.parent(parent)
            yield self._taken(start, word, pattern)._replace(form="{new}: {old}")
            yield self._name(node, word)._replace(form="{old}: {new}")
        elif node.type == "shorthand_property_identifier":
            yield self._key(start, word, parent)._replace(form="{new}: {old}")
            yield self._name(node, word)._replace(form="{old}: {new}")
        elif node.type.endswith("property_identifier"):
            yield from self._of_key(start, word, node)
        elif self._is_no_binding(node, word, parent):
            yield Mention(start, word, "part")
        else:
            yield self._name(node, word)

    def _is_no_binding(self, node: Node, word: str, parent: Node) -> bool:
        """Tell a label, an HTML tag, or a name that only the syntax around it uses."""
        if parent.type in _TAGS:
            return word[0].islower() or "-" in word
        if parent.type.endswith("_parameter") and self._syntax.parent(parent).type == "tuple_type":
            return True
        kinds = ("jsx_namespace_name", "namespace_export")
        return node.type == "statement_identifier" or parent.type in kinds

    def _name(self, node: Node, word: str, start: int | None = None, space: Space | None = None) -> Mention:
        """Read a plain name. In a comment, `node` is that comment."""
        start = node.start_byte if start is None else start
        found = self._scopes.find(word, node, space or self._space_of(node))
        ref = self._refs.of_binding(word, found)
        declared = next((each for each in found.declarations if each.name == node), None)
        role: Role = "use"
        if ref is None:
            role = "other"
        elif declared:
            role = "alias" if declared.imported else "binding"
        elif self._is_assigned(node):
            role = "binding"
        if node.type == "comment" or self._syntax.is_in_type(node):
            self.type_uses.add(start)
        # The core refuses to part a variable from its readers if it is assigned after loading, since
        # CommonJS copies it. An ES import sees such an assignment, so it counts as one made on load.
        runs = declared is not None or (role == "binding" and not self._is_copied_before(node))
        return Mention(start, word, role, ref, found.scopes, runs_on_load=runs)

    def _is_copied_before(self, assigned: Node) -> bool:
        is_in_function = any(each.type in FUNCTIONS for each, _ in self._syntax.around(assigned))
        return is_in_function and self._exports.format != "module"

    def _space_of(self, node: Node) -> Space:
        if node.type == "type_identifier":
            return Space.TYPE
        holder = self._syntax.user_of(node)
        if holder in ("nested_type_identifier", "import_alias"):
            return Space.NAMESPACE
        return Space.ANY if holder in ("export_statement", "export_specifier") else Space.VALUE

    def _is_assigned(self, node: Node) -> bool:
        for holder, child in self._syntax.around(node):
            is_target = _ASSIGNS.fullmatch(holder.type) and field(holder, "left") == child
            if holder.type not in _PATTERNS and not (is_target and holder.type.endswith("pattern")):
                return bool(is_target) or holder.type == "update_expression"
        return False

    def _member(self, node: Node, word: str, owner: Node, role: Role) -> Mention:
        start = node.start_byte + node.type.endswith("string")
        if self._syntax.word(field(owner, "property")) == "prototype":
            ref = self._refs.member(first(owner), word)
        else:
            ref = self._refs.member(owner, word)
        return Mention(start, word, role, ref, owner=extent(owner))

    def _taken(self, start: int, word: str, pattern: Node) -> Mention:
        role: Role = "import" if start in self._imports else "use"
        return Mention(start, word, role, self._refs.member_in_pattern(pattern, word))

    def _in_specifier(self, node: Node, word: str, item: Node) -> Iterator[Mention]:
        record, alias, start = self._imports.get(item.start_byte), field(item, "alias"), node.start_byte
        if record is None:
            local = field(item, "name") or node
            mention = self._name(local, self._syntax.word(local))
            if node != local:
                yield Mention(start, word, "other" if mention.ref is None else "export", mention.ref)
            else:
                yield mention if mention.role == "other" else mention._replace(role="export")
            return
        if node != alias or not record.local:
            role: Role = "export" if node == alias else "import"
            yield Mention(start, word, role, imported_as(record), form="{new}" if alias else "{new} as {old}")
        if record.local and node == (alias or node):
            yield self._name(node, word)._replace(form="{new}" if alias else "{old} as {new}")

    def _of_key(self, start: int, word: str, key: Node) -> Iterator[Mention]:
        """Read the name of a member where it is declared, or taken by a pattern."""
        syntax, item = self._syntax, self._syntax.parent(key)
        holder = item if item.type == "enum_body" else syntax.parent(item)
        if item.type == "pair_pattern":
            yield self._taken(start, word, holder)
        else:
            yield self._key(start, word, holder)
            if word in CALLED_BY_NAME and holder.type == "class_body":
                yield Mention(start, word, "doubt")

    def _key(self, start: int, word: str, holder: Node) -> Mention:
        if holder == self._exports.object:
            return Mention(start, word, "export", Ref(SELF, (word,)))
        if holder.type == "object" and (module := self._mocked_with(holder)):
            return Mention(start, word, "use", Ref(module, (word,)))
        structure = self._syntax.parent(holder) if holder.type in _BODIES else holder
        return Mention(start, word, "binding", self._structures.ref(structure).then(word))

    def _mocked_with(self, node: Node) -> str | None:
        """Give the module that an object stands in for, as in `jest.mock("m", () => ({ … }))`."""
        syntax = self._syntax
        function, _ = syntax.holder(node)
        if function.type == "return_statement":
            function = next((each for each, _ in syntax.around(function) if each.type in FUNCTIONS), function)
        is_factory = function.type in FUNCTIONS
        return mocked_by(syntax, syntax.parent(syntax.parent(function))) if is_factory else None

    def _in_string(self, node: Node, start: int, word: str) -> Iterator[Mention]:
        """Read a string that names a member. Any other is prose."""
        syntax, parent = self._syntax, self._syntax.parent(node)
        parts = children(parent)
        if parent.type == "subscript_expression" and parts[0] != node:
            yield self._member(node, word, parts[0], "use")
        elif parent.type == "arguments" and parts[1:2] == [node]:
            if _TAKES_MEMBER_NAME.search(syntax.word(field(syntax.parent(parent), "function"))):
                yield self._member(node, word, parts[0], "use")
        elif parent.type == "literal_type" and (lookup := syntax.parent(parent)).type == "lookup_type":
            yield Mention(start, word, "use", self._refs.member_of_type(children(lookup)[0], word))
        elif parent.type.startswith(("pair", "method_", "property_")) and parts[0] == node:
            yield from self._of_key(start, word, node)

    def _in_comment(self, node: Node, start: int, word: str) -> Iterator[Mention]:
        """Read a name in a JSDoc type. The rest of a comment is prose."""
        text = self._syntax.text
        line = text[max(node.start_byte, text.rfind(b"\n", 0, start)) : start]
        specifier = re.search(rb"""import\(["']([^"']*)\Z""", line)
        if specifier and start - len(specifier[1]) in self._specifiers:
            yield Mention(start, word, "part")
        elif _DOC_TYPE.search(line) is None or re.match(rb"\??:", text[start + len(word.encode()) :][:2]):
            return
        elif owner := _DOC_OWNER.search(line):
            if owner[1]:
                where = range(start - len(owner[0]), start - 1)
                yield Mention(
                    start, word, "use", Ref(owner[1].decode(errors="replace"), (word,)), owner=where
                )
        elif not self._syntax.is_typescript and not line.endswith((b"'", b'"')):
            mention = self._name(node, word, start, Space.ANY)
            if mention.ref == Ref(None, (word,)):
                yield mention


def _is_code(node: Node) -> bool:
    """Tell whether a word that is no identifier is a keyword, and not text."""
    return not node.type.startswith(
        ("jsx_text", "regex", "escape", "html_", "hash_bang", "string", "template")
    )
