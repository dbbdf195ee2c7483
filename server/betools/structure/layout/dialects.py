"""What each language leaves to taste. Whatever is not listed here counts as code."""

from typing import NamedTuple


class Dialect(NamedTuple):
    """Each set holds node types of the language's grammar."""

    parentheses: frozenset[str] = frozenset()
    """Their parentheses say nothing that the tree does not."""
    parentheses_only_in: frozenset[str] = frozenset()
    """If given, the only parents in which that holds, for a grammar whose precedence we do not rely on."""
    trailing_commas: bool = True
    """Whether a comma before a closing bracket is optional."""
    open_lists: frozenset[str] = frozenset()
    """They may end in an optional comma, with no bracket after it."""
    tuples: frozenset[str] = frozenset()
    """A comma after their only element means something."""
    strict_commas: frozenset[str] = frozenset()
    """Every comma in them means something."""
    optional_semicolons: bool = False
    strict_semicolons: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    """Their quotes may be single or double."""
    plain_strings: frozenset[str] = frozenset()
    """The same, as long as they hold no quote or backslash."""
    bare_keys: bool = False
    """Whether a pair's key means the same without its quotes."""
    verbatim: frozenset[str] = frozenset()
    """Compared byte for byte, as is any other string, character or comment."""
    blocks: frozenset[str] = frozenset()
    """They hold statements, without braces."""
    indented: frozenset[str] = frozenset()
    """The indentation of their children means something."""
    imports: frozenset[str] = frozenset()
    """A formatter may sort them."""
    synonyms: frozenset[str] = frozenset()
    """One construct, which the grammar names by how it is written."""


def node_types(names: str) -> frozenset[str]:
    return frozenset(names.split())


_PYTHON_TUPLES = node_types("tuple tuple_pattern expression_list pattern_list")
_PYTHON_IMPORTS = node_types("import_from_statement future_import_statement")
_YAML_QUOTED = node_types("single_quote_scalar double_quote_scalar")
_JAVASCRIPT = Dialect(
    parentheses=node_types("parenthesized_expression parenthesized_type"),
    optional_semicolons=True,
    strict_semicolons=node_types("for_statement empty_statement"),
    strings=node_types("string template_string"),
    bare_keys=True,
    verbatim=node_types("regex template_literal_type"),
    imports=node_types("import_statement"),
)
_C = Dialect(
    strict_commas=node_types("argument_list"),
    verbatim=node_types("preproc_def preproc_function_def preproc_call user_defined_literal"),
    imports=node_types("preproc_include"),
)
_WHOLE_VALUES = Dialect(
    parentheses=node_types("parenthesized_expression"),
    parentheses_only_in=node_types("return_statement init_declarator variable_declarator"),
)

DIALECTS = {
    "python": Dialect(
        parentheses=_PYTHON_TUPLES | _PYTHON_IMPORTS | node_types("parenthesized_expression with_clause"),
        open_lists=_PYTHON_TUPLES | _PYTHON_IMPORTS | node_types("with_clause lambda_parameters"),
        tuples=_PYTHON_TUPLES | node_types("subscript type_parameter"),
        optional_semicolons=True,
        strings=node_types("string"),
        verbatim=node_types("format_specifier"),
        blocks=node_types("block"),
        indented=node_types("block module"),
        imports=_PYTHON_IMPORTS | node_types("import_statement"),
        synonyms=_PYTHON_TUPLES,
    ),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "go": Dialect(
        parentheses=node_types("parenthesized_expression parenthesized_type"),
        optional_semicolons=True,
        strict_semicolons=node_types(
            "for_clause if_statement expression_switch_statement type_switch_statement empty_statement"
        ),
        blocks=node_types("statement_list import_spec_list var_spec_list"),
        imports=node_types("import_spec import_declaration"),
    ),
    "rust": Dialect(
        parentheses=node_types("parenthesized_expression"),
        open_lists=node_types("match_arm where_clause"),
        tuples=node_types("tuple_expression tuple_type tuple_pattern token_tree"),
        strict_commas=node_types("token_tree_pattern token_repetition token_repetition_pattern"),
        imports=node_types("use_declaration extern_crate_declaration mod_item"),
    ),
    "java": _WHOLE_VALUES._replace(imports=node_types("import_declaration")),
    "c": _C._replace(
        parentheses=_WHOLE_VALUES.parentheses, parentheses_only_in=_WHOLE_VALUES.parentheses_only_in
    ),
    # In C++, `return (x)` can return a reference where `return x` does not.
    "cpp": _C,
    "csharp": _WHOLE_VALUES._replace(imports=node_types("using_directive")),
    "php": _WHOLE_VALUES._replace(
        verbatim=node_types("text text_interpolation nowdoc shell_command_expression"),
        imports=node_types("namespace_use_declaration"),
    ),
    "ruby": Dialect(
        strict_commas=node_types("array_pattern destructured_parameter destructured_left_assignment"),
        optional_semicolons=True,
        verbatim=node_types("regex subshell delimited_symbol symbol_array uninterpreted"),
        blocks=node_types("body_statement then do"),
    ),
    "kotlin": Dialect(optional_semicolons=True, imports=node_types("import")),
    "swift": Dialect(
        optional_semicolons=True,
        verbatim=node_types("regex_literal"),
        blocks=node_types("statements"),
        imports=node_types("import_declaration"),
    ),
    "lua": Dialect(optional_semicolons=True, strings=node_types("string"), blocks=node_types("block")),
    "bash": Dialect(
        trailing_commas=False,
        optional_semicolons=True,
        strict_semicolons=node_types("c_style_for_statement"),
        verbatim=node_types("expansion concatenation variable_assignment regex"),
        blocks=node_types("do_group"),
    ),
    "css": Dialect(trailing_commas=False, optional_semicolons=True, strings=node_types("string_value")),
    "json": Dialect(),
    "toml": Dialect(plain_strings=node_types("string")),
    "yaml": Dialect(
        plain_strings=_YAML_QUOTED,
        verbatim=_YAML_QUOTED | node_types("block_scalar plain_scalar"),
        blocks=node_types("block_mapping block_sequence"),
        indented=node_types("block_mapping block_sequence"),
        synonyms=_YAML_QUOTED,
    ),
}
