"""The languages, one row each, and how a file's name or shebang picks one."""

import re
from collections.abc import Mapping, Set
from enum import Enum, auto
from typing import Literal, NamedTuple


class Trait(Enum):
    """What sets a language apart, beyond its grammar."""

    JSX = auto()
    """Tags in the code, whose names the grammar does not match up."""
    PREPROCESSOR = auto()
    """Macros and `#if`, which make valid code fail to parse."""
    SHELL = auto()
    """Lone brackets in `case` patterns, and a grammar that lets a stray brace pass."""
    INDENTATION = auto()
    """Blocks are marked by indentation, which the grammar does not enforce."""
    FLAT_NAMES = auto()
    """A definition is not named after those around it."""
    OPTIONAL_END_TAGS = auto()
    CASELESS_TAGS = auto()
    EMBEDS_CODE = auto()
    """Markup of HTML's kind, unlike XML: it has scripts, styles and void elements."""


class Language(NamedTuple):
    name: str
    """The language's name, which is also that of its Pygments lexer."""
    files: str
    """Suffixes and whole file names, in lower case."""
    grammar: str = ""
    """The wheel `tree_sitter_NAME`, as NAME or NAME:function."""
    family: Literal["code", "markup", "markdown", "json", "yaml", "toml"] = "code"
    interpreters: str = ""
    definitions: Mapping[str, str] = {}
    """The kind of symbol that each node type defines, if it has a name."""
    bindings: str = ""
    """Node types that give their name to a value."""
    values: Mapping[str, str] = {}
    """The kind of symbol that a bound value of each node type is."""
    variables: str = ""
    """Node types that declare a variable, an alias or a member with no body. Outlines omit these."""
    wrappers: str = ""
    """Node types whose text belongs to the one definition in them, such as `export`."""
    keywords: Mapping[str, str] = {}
    """The words that start a definition, for code that does not parse."""
    bodies: Mapping[str, str] = {}
    """Node types that hold statements or members, each with a program that has room for them at "%"."""
    quotes: str = "\" '"
    traits: Set[Trait] = frozenset()


def _kinds(**node_types: str) -> dict[str, str]:
    return {node: kind.rstrip("_") for kind, nodes in node_types.items() for node in nodes.split()}


_JAVASCRIPT = Language(
    "javascript",
    ".js .mjs .cjs .jsx",
    # The JavaScript grammar rejects `class` and `for` as JSX attributes; this one reads them, and Flow types.
    "typescript:language_tsx",
    interpreters="node nodejs bun",
    definitions=_kinds(
        function="function_declaration generator_function_declaration function_expression generator_function",
        method="method_definition abstract_method_signature",
        class_="class_declaration abstract_class_declaration class",
        interface="interface_declaration",
        enum="enum_declaration",
        type="type_alias_declaration",
        namespace="internal_module module",
    ),
    bindings="variable_declarator assignment_expression pair public_field_definition export_statement",
    values=_kinds(function="arrow_function function_expression generator_function", class_="class"),
    variables="variable_declarator public_field_definition function_signature method_signature",
    wrappers="export_statement lexical_declaration variable_declaration"
    " expression_statement ambient_declaration",
    keywords=_kinds(function="function", class_="class"),
    quotes="\" ' `",
    bodies={"program": "%", "statement_block": "async function* f() {%}", "class_body": "class A {%}"},
    traits={Trait.JSX},
)
_C = Language(
    "c",
    ".c",
    "c",
    definitions=_kinds(
        function="function_definition",
        class_="class_specifier",
        struct="struct_specifier",
        union="union_specifier",
        enum="enum_specifier",
        namespace="namespace_definition",
    ),
    bindings="init_declarator type_definition",
    values=_kinds(
        function="lambda_expression",
        struct="struct_specifier",
        union="union_specifier",
        enum="enum_specifier",
    ),
    variables="declaration type_definition alias_declaration preproc_def preproc_function_def enumerator",
    wrappers="template_declaration declaration friend_declaration linkage_specification",
    bodies={
        **dict.fromkeys(["translation_unit", "declaration_list", "preproc_if", "preproc_ifdef"], "%"),
        "compound_statement": "void f() {%}",
        "field_declaration_list": "struct A {%};",
    },
    traits={Trait.PREPROCESSOR},
)

LANGUAGES = (
    Language(
        "python",
        ".py .pyi .pyw sconstruct sconscript",
        "python",
        interpreters="python pypy uv",
        definitions=_kinds(function="function_definition", class_="class_definition"),
        bindings="assignment",
        values=_kinds(function="lambda"),
        variables="assignment type_alias_statement",
        wrappers="decorated_definition",
        keywords=_kinds(function="def", class_="class"),
        bodies={"module": "%", "block": "if a:%"},
        quotes="string_start string_end",
        traits={Trait.INDENTATION},
    ),
    _JAVASCRIPT,
    _JAVASCRIPT._replace(
        name="typescript",
        files=".ts .mts .cts",
        grammar="typescript:language_typescript",
        interpreters="deno ts-node tsx",
        traits=frozenset(),
    ),
    _JAVASCRIPT._replace(name="tsx", files=".tsx", interpreters=""),
    Language(
        "go",
        ".go",
        "go",
        definitions=_kinds(
            function="function_declaration", method="method_declaration", type="type_spec type_alias"
        ),
        bindings="var_spec short_var_declaration assignment_statement type_spec",
        values=_kinds(function="func_literal", struct="struct_type", interface="interface_type"),
        variables="var_spec const_spec method_elem",
        wrappers="var_declaration const_declaration type_declaration",
        keywords=_kinds(function="func"),
        quotes="\" ' `",
        bodies={"source_file": "%", "block": "func f() {%}", "statement_list": "func f() {%}"},
    ),
    Language(
        "rust",
        ".rs",
        "rust",
        definitions=_kinds(
            function="function_item function_signature_item",
            struct="struct_item",
            enum="enum_item",
            union="union_item",
            trait="trait_item",
            impl="impl_item",
            module="mod_item",
            macro="macro_definition",
        ),
        bindings="let_declaration",
        values=_kinds(function="closure_expression"),
        variables="const_item static_item type_item enum_variant",
        keywords=_kinds(function="fn", impl="impl"),
        # A block's last expression needs no semicolon, so one more follows.
        bodies={"source_file": "%", "block": "fn f() {% a }", "declaration_list": "impl A {%}"},
        quotes='"',
    ),
    Language(
        "java",
        ".java",
        "java",
        definitions=_kinds(
            method="method_declaration constructor_declaration compact_constructor_declaration",
            class_="class_declaration record_declaration",
            interface="interface_declaration annotation_type_declaration",
            enum="enum_declaration",
        ),
        bindings="variable_declarator",
        values=_kinds(function="lambda_expression"),
        variables="variable_declarator enum_constant",
        wrappers="field_declaration local_variable_declaration constant_declaration",
        bodies={"program": "%", "block": "void f() {%}", "class_body": "class A {%}"},
        keywords=_kinds(class_="class"),
    ),
    _C,
    # A ".h" file may be either, and the C++ grammar reads nearly all C.
    _C._replace(
        name="cpp", files=".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .tcc .inl .ino", grammar="cpp"
    ),
    Language(
        "csharp",
        ".cs .csx",
        "c_sharp",
        definitions=_kinds(
            function="local_function_statement",
            method="method_declaration constructor_declaration destructor_declaration operator_declaration"
            " conversion_operator_declaration",
            property="property_declaration indexer_declaration",
            class_="class_declaration record_declaration",
            struct="struct_declaration",
            interface="interface_declaration",
            enum="enum_declaration",
            namespace="namespace_declaration",
        ),
        bindings="variable_declarator",
        values=_kinds(function="lambda_expression anonymous_method_expression"),
        variables="variable_declarator enum_member_declaration delegate_declaration",
        wrappers="field_declaration local_declaration_statement variable_declaration",
        bodies={"block": "void f() {%}", "declaration_list": "class A {%}"},
        keywords=_kinds(class_="class"),
        traits={Trait.PREPROCESSOR},
    ),
    Language(
        "ruby",
        ".rb .rake .gemspec .ru rakefile gemfile vagrantfile",
        "ruby",
        interpreters="ruby",
        definitions=_kinds(function="method singleton_method", class_="class", module="module"),
        bindings="assignment",
        values=_kinds(function="lambda"),
        variables="assignment",
        wrappers="call argument_list",
        keywords=_kinds(function="def", class_="class", module="module"),
    ),
    Language(
        "php",
        ".php .phtml",
        "php:language_php",
        interpreters="php",
        definitions=_kinds(
            function="function_definition",
            method="method_declaration",
            class_="class_declaration",
            interface="interface_declaration",
            trait="trait_declaration",
            enum="enum_declaration",
            namespace="namespace_definition",
        ),
        bindings="assignment_expression",
        values=_kinds(function="anonymous_function arrow_function"),
        variables="assignment_expression const_element property_element",
        wrappers="expression_statement const_declaration property_declaration",
        keywords=_kinds(function="function", class_="class"),
    ),
    Language(
        "kotlin",
        ".kt .kts",
        "kotlin",
        definitions=_kinds(
            function="function_declaration",
            method="secondary_constructor",
            class_="class_declaration object_declaration",
        ),
        bindings="property_declaration",
        values=_kinds(function="lambda_literal anonymous_function"),
        variables="property_declaration type_alias",
        keywords=_kinds(function="fun", class_="class object interface"),
    ),
    Language(
        "swift",
        ".swift",
        "swift",
        interpreters="swift",
        definitions=_kinds(
            function="function_declaration protocol_function_declaration",
            method="init_declaration deinit_declaration subscript_declaration",
            class_="class_declaration",
            protocol="protocol_declaration",
        ),
        bindings="property_declaration",
        values=_kinds(function="lambda_literal", property="computed_property"),
        variables="property_declaration typealias_declaration",
        keywords=_kinds(function="func", class_="class", struct="struct", extension="extension"),
    ),
    Language(
        "lua",
        ".lua .rockspec",
        "lua",
        interpreters="lua luajit",
        definitions=_kinds(function="function_declaration"),
        bindings="assignment_statement field",
        values=_kinds(function="function_definition"),
        variables="assignment_statement",
        wrappers="variable_declaration",
        keywords=_kinds(function="function"),
    ),
    Language(
        "bash",
        ".sh .bash .ksh .zsh .bats .bashrc .bash_profile .profile .zshrc pkgbuild",
        "bash",
        interpreters="sh bash dash ash ksh zsh",
        definitions=_kinds(function="function_definition"),
        variables="variable_assignment",
        wrappers="declaration_command",
        quotes="\" ' `",
        traits={Trait.SHELL},
    ),
    Language(
        "css",
        ".css",
        "css",
        definitions=_kinds(rule="rule_set media_statement supports_statement keyframes_statement at_rule"),
        traits={Trait.FLAT_NAMES},
    ),
    Language(
        "json",
        ".json .jsonc .jsonl .ndjson .geojson .webmanifest .ipynb",
        "json",
        family="json",
        bindings="pair",
        values=_kinds(object="object", array="array"),
        quotes='"',
    ),
    Language("yaml", ".yaml .yml .cff .clang-format .clang-tidy", "yaml", family="yaml"),
    Language("toml", ".toml pipfile cargo.lock poetry.lock uv.lock", "toml", family="toml"),
    Language(
        "html",
        ".html .htm",
        family="markup",
        traits={Trait.EMBEDS_CODE, Trait.OPTIONAL_END_TAGS, Trait.CASELESS_TAGS},
    ),
    Language("vue", ".vue", family="markup", traits={Trait.EMBEDS_CODE}),
    Language(
        "svelte", ".svelte", "svelte", family="markup", traits={Trait.OPTIONAL_END_TAGS, Trait.EMBEDS_CODE}
    ),
    Language(
        "xml",
        ".xml .svg .xhtml .xsd .xsl .xslt .xaml .plist .csproj .props .targets .resx .rss .atom .wsdl",
        family="markup",
    ),
    Language("markdown", ".md .markdown .mdx", "markdown", family="markdown"),
)

BY_NAME = {language.name: language for language in LANGUAGES}
_BY_FILE = {file: language for language in LANGUAGES for file in language.files.split()}
_BY_INTERPRETER = {name: language for language in LANGUAGES for name in language.interpreters.split()}
_PROSE = (
    ".txt",
    ".text",
    ".log",
    ".csv",
    ".tsv",
    ".rst",
    ".adoc",
    ".org",
    ".diff",
    ".patch",
    ".po",
    ".ini",
    ".cfg",
)


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE) and not path.endswith("CMakeLists.txt")


def is_never_checked(path: str) -> bool:
    """Tell whether the file is prose or Markdown, whose syntax no edit can break."""
    return is_prose(path) or language_of(path, b"") is BY_NAME["markdown"]


def base_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def language_of(path: str, data: bytes) -> Language | None:
    name = base_name(path).lower()
    language = _BY_FILE.get(name) or _BY_FILE.get(name[name.rfind(".") :])
    if language or not data.startswith(b"#!"):
        return language
    words = re.findall(r"[/ !]([a-z-]+)[\d.]*(?=\s|$)", data[:200].partition(b"\n")[0].decode("latin-1"))
    return next((_BY_INTERPRETER[word] for word in words if word in _BY_INTERPRETER), None)
