"""Reads an import statement from its syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from betools.refactoring.python.details import Guard, Item, Statement
from betools.refactoring.python.scopes import Binding, Refs, Scope
from betools.refactoring.records import Import, Ref


def read_import(node: Node, scope: Scope, refs: Refs) -> Iterator[tuple[Import, Node, Binding | None]]:
    """Yield each imported name with its node, and with the binding that it makes. A star makes none."""
    source = node.child_by_field_name("module_name")
    if node.type == "future_import_statement":
        source = node.children[1]
    items = node.children_by_field_name("name") or [node.named_children[-1]]
    statement = _statement_of(node, source, refs)
    module = "".join(refs.word(source).replace("\\", "").split())
    for item in items:
        alias = item.child_by_field_name("alias")
        dotted = item.named_children[0] if alias else item
        name = refs.word(dotted)
        local = alias or next(iter(dotted.named_children), None)
        ref = Ref(module, (name,)) if source else Ref(name if alias else refs.word(local))
        record = Import(
            module=module if source else name,
            name=name if source else "",
            local=refs.word(local),
            start=item.start_byte,
            is_top_level=scope is scope.module,
            runs_on_load=scope.runs_on_load and statement.guard != "typing",
            details=Item(statement, _extent(item), alias is not None, scope.id),
        )
        yield record, item, Binding("import", local, node, scope, imported=ref) if local else None


def _statement_of(node: Node, source: Node | None, refs: Refs) -> Statement:
    block = node.parent or node
    guard: Guard = "none" if block.type == "module" else "other"
    holder, typing_block = block.parent, None
    if holder and holder.type == "if_statement":
        condition = refs.word(holder.child_by_field_name("condition"))
        if condition.rpartition(".")[2] == "TYPE_CHECKING" and " " not in condition:
            guard = "typing"
            typing_block = None if holder.child_by_field_name("alternative") else _extent(holder)
    return Statement(
        extent=_extent(node),
        module=_extent(source) if source else None,
        guard=guard,
        block=_extent(block),
        block_size=0 if guard == "none" else sum(not each.is_extra for each in block.named_children),
        typing_block=typing_block,
    )


def _extent(node: Node) -> range:
    return range(*node.byte_range)
