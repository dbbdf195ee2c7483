"""The names that nodes define. Grammars agree on most field names, so this is shared by all."""

import re

from tree_sitter import Node

from betools.structure.definitions.definition import dotted

_NAME_BYTES = 200
_TARGET_FIELDS = ("name", "left", "key", "property", "pattern", "declarator")
_VALUE_FIELDS = ("value", "right", "computed_value")
_TRANSPARENT = frozenset(
    ["expression_list", "parenthesized_expression", "as_expression", "satisfies_expression", "variable_list"]
)
_NAMED_BY_KEYWORD = {
    "secondary_constructor": "constructor",
    "deinit_declaration": "deinit",
    "subscript_declaration": "subscript",
    "indexer_declaration": "this",
}
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_PATH = re.compile(r"[\w$.:]+[?!=]?")
_COMPONENT_WRAPPER = re.compile(r"(?:\w+\.)?(?:memo|forwardRef)")
_OWN_OBJECT = re.compile(r"^(?:this|self)\.")


def own_name(node: Node, data: bytes) -> str:
    """Give the name that a node defines, or nothing if it has none."""
    field, node_type = node.child_by_field_name, node.type
    if node_type in _NAMED_BY_KEYWORD:
        return _NAMED_BY_KEYWORD[node_type]
    if node_type == "impl_item":
        return _type_name(field("type"), data)
    if node_type.endswith("operator_declaration"):
        return "operator " + _text(field("operator") or field("type"), data)
    if declarator := field("declarator"):
        return _declared_name(declarator, data)
    if name := field("name"):
        text = _text(name, data).strip("\"'`")
        if (receiver := field("receiver")) and receiver.named_child_count:
            return _type_name(receiver.named_children[0].child_by_field_name("type"), data) + "." + text
        if node_type == "destructor_declaration":
            return "~" + text
        return text if text.startswith("[") or name.type == "word" else dotted(text)
    last = node.children[-1]
    if last.type in ("block", "keyframe_block_list"):
        return _one_line(data[node.start_byte : last.start_byte])
    return ""


def bound_value(binding: Node, data: bytes) -> Node | None:
    if binding.type in ("type_definition", "type_spec"):
        return binding.child_by_field_name("type")
    if not binding.named_child_count:
        return None
    value = _first_field(binding, _VALUE_FIELDS) or binding.named_child(binding.named_child_count - 1)
    while inner := _wrapped_value(value, data):
        value = inner
    return value


def _wrapped_value(node: Node, data: bytes) -> Node | None:
    """Find the value in parentheses, under a cast, or in a call that makes a React component of it."""
    holder: Node | None = node
    if node.type == "call_expression":
        if not _COMPONENT_WRAPPER.fullmatch(_text(node.child_by_field_name("function"), data)):
            return None
        holder = node.child_by_field_name("arguments")
    elif node.type not in _TRANSPARENT or (node.type == "expression_list" and node.named_child_count > 1):
        return None
    return next((child for child in holder.named_children if not child.is_extra), None) if holder else None


def bound_name(binding: Node, data: bytes) -> str:
    if binding.type == "export_statement":
        value = binding.child_by_field_name("value") and bound_value(binding, data)
        return (own_name(value, data) or "default") if value else ""
    target = _first_field(binding, _TARGET_FIELDS)
    if target is None:
        target = next((child for child in binding.named_children[:-1] if child.type != "modifiers"), None)
    if target is None:
        return ""
    if target.type == "variable_declaration":
        target = target.named_child(0)
    if binding.type == "pair":
        return _text(target, data).strip("\"'")
    return _OWN_OBJECT.sub("", dotted(_text(target, data).strip("\"'").lstrip("*&")))


def variable_names(declaration: Node, data: bytes) -> list[str]:
    """List the names that a declaration gives values to. `a, b = pair` has two, and `a[0] = 1` has none."""
    if declarators := declaration.children_by_field_name("declarator"):
        return [_declared_name(each, data) for each in declarators if not _is_prototype(each)]
    if declaration.type in ("var_spec", "const_spec"):
        waiting = declaration.children_by_field_name("name")
    elif target := _first_field(declaration, _TARGET_FIELDS):
        waiting = [target]
    else:
        waiting = [child for child in declaration.named_children if child.type != "modifiers"][:1]
    names = []
    while waiting:
        node = waiting.pop()
        if name := plain_name(node, data):
            names.append(_OWN_OBJECT.sub("", name))
        elif node.type.endswith(
            ("pattern", "pattern_list", "variable_list", "variable_declaration", "assignment_list")
        ):
            # The rest is a key that is read, a default value or a type.
            only = _first_field(node, ("value", "left"))
            waiting += [only] if only else [each for each in node.named_children if "type" not in each.type]
    return names[::-1]


def _is_prototype(declarator: Node) -> bool:
    """Tell whether a C declarator declares a function, rather than a pointer to one."""
    while inner := declarator.child_by_field_name("declarator"):
        if declarator.type == "function_declarator":
            return inner.type != "parenthesized_declarator"
        declarator = inner
    return False


def plain_name(node: Node, data: bytes) -> str:
    """Give the node's text if that looks like a name, and otherwise nothing."""
    text = _text(node, data)
    return dotted(text) if _PATH.fullmatch(text) else ""


def _declared_name(declarator: Node, data: bytes) -> str:
    """Find the name in a C declarator, inside the pointers, parameters and parentheses around it."""
    while declarator.type.endswith("declarator") and declarator.named_child_count:
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
    owner, operator, symbol = _text(declarator, data).partition("operator")
    if symbol[:1] == " ":
        symbol = symbol.rpartition("(")[0] or symbol
    return dotted(_without_type_arguments(owner)).replace(" ", "") + operator + symbol


def _type_name(node: Node | None, data: bytes) -> str:
    words = _without_type_arguments(_text(node, data)).split()
    return dotted(words[-1].lstrip("*&")) if words else _text(node, data)


def _without_type_arguments(text: str) -> str:
    removed = 1
    while removed:
        text, removed = _TYPE_ARGUMENTS.subn("", text)
    return text


def _first_field(node: Node, fields: tuple[str, ...]) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def _text(node: Node | None, data: bytes) -> str:
    return (
        _one_line(data[node.start_byte : min(node.end_byte, node.start_byte + _NAME_BYTES)]) if node else ""
    )


def _one_line(text: bytes) -> str:
    return " ".join(text[:_NAME_BYTES].decode(errors="replace").split())
