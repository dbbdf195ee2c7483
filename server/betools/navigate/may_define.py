"""Tells from a file's text whether it may define a name, so that files which only use it are not parsed.

Parsing a file costs a hundred times as much as searching it. A wrong yes costs that parse, and a wrong
no would hide a definition, so the rules lean to yes.
"""

import re

from betools.structure.languages import Language

_REACH_BYTES = 200
_KEYWORDLESS = (
    "javascript",
    "typescript",
    "tsx",
    "java",
    "c",
    "cpp",
    "csharp",
    "bash",
    "vue",
    "svelte",
    "html",
)
"""The languages in which a definition can start without a keyword."""
_CALLS_ARE_PLAIN = ("python", "go", "rust", "php", "swift")
"""The languages in which `name(` is always a call where it starts a line or follows a dot."""

_IMPORT = re.compile(rb"\s*(?:import|from|use|#\s*include|package)\s")
_AFTER_KEYWORD = re.compile(
    rb"\b(?:def|class|fn|func|function|fun|struct|enum|trait|impl|type|interface|union|mod|module|namespace"
    rb"|const|let|var|val|object|protocol|extension|actor|typealias|macro_rules|define|record|typedef|local)\b"
    rb"(?:\s*\([^()]*\))?(?:<[^<>]*>|[^=(:]|:(?!\s)|\((?=[^=]*>))*+$"
)
_ASSIGNED = re.compile(rb"""["'`\]]*[?!]?\s*(?::(?!:)|=(?![=>]))""")
_ONE_OF_SEVERAL_ASSIGNED = re.compile(rb"\s*[,)\]}][\w\s,()\[\]{}*$.:]*=(?![=>])")
_HEADING_START = re.compile(
    rb"(?:.*[{};]|.*\*/|.*\),)?(?!\s*(?:return|await|new|throw|else|yield|case|export \{)\b)"
    rb"(?:[@A-Z_][\w.]*\([^()]*\)|[\w\s*&<>\[\]:,?~#$@\"']|\.(?!$)|\([^()]*\) (?=\w*$)|\(\*)*+$"
)
_HEADING_GOES_ON = re.compile(rb"\s*(?:[(<;,\[{)]|=>|/[/*]|$)")
_WHOLE_CALL = re.compile(rb"""\((?:"(?:\\.|[^"\\\n])*+"|[^;{}]){,1000}+(?<=\));""")
_CALL_STATEMENT = re.compile(
    rb"\s*\(.*(?:;[ \t]*$|\),?[ \t]*$(?!\s*[{:]))|[ \t]*(?:[,;)]|$(?!\s*[{(]))", re.MULTILINE
)
_IN_COMMENT = re.compile(rb"\s*(?://|# |(?:/\*|(?<=[ \t])\* (?!\w*$))(?!.*\*/))")
_AFTER_A_TAG = re.compile(rb"\s*[),;]|\s+(?!final\b)\w")
_MACRO_HEADING = re.compile(rb"[A-Z][A-Z0-9_]+\(")
_UNDERLINE = re.compile(rb"\n[=-]+[ \t]*$", re.MULTILINE)


class DefinitionFilter:
    def __init__(self, words: list[str]) -> None:
        """`words` are those of a qualified name, the definition's own last."""
        *self._owners, own = (word.encode(errors="replace") for word in words)
        self._is_keyword = own in (b"init", b"deinit", b"subscript", b"constructor")
        literal = re.escape(own)
        # Most uses are told by the characters around them, without a step of Python.
        word = rb"%b(?<!\w%b)(?!\w)(?<!import %b)" % ((literal,) * 3)
        is_no_operand = rb"(?<![=(+|] %b)(?<!return %b)(?<![(!]%b)" % ((literal,) * 3)
        mention = word + rb"(?:%b|(?=\s*[:=,]|\)\s*\{))" % is_no_operand
        self._mention = re.compile(mention)
        self._mention_but_no_call = re.compile(mention + rb"(?!(?<=(?:  |[\s\S][\t\n.])%b)\()" % literal)

    def names_all(self, text: bytes) -> bool:
        return all(owner in text for owner in self._owners)

    def may_define(self, text: bytes, language: Language) -> bool:
        if self._is_keyword or language.name == "css":
            return True
        is_keywordless = language.name in _KEYWORDLESS
        mention = self._mention_but_no_call if language.name in _CALLS_ARE_PLAIN else self._mention
        for found in mention.finditer(text):
            start, end = found.span()
            before = text[max(start - _REACH_BYTES, 0) : start].rpartition(b"\n")[2]
            after = text[end : end + _REACH_BYTES].partition(b"\n")[0]
            if language.family == "markdown":
                if before.lstrip().startswith(b"#") or _UNDERLINE.match(text, end + len(after)):
                    return True
            elif _is_only_used(language, before, after, starts_a_call=bool(_WHOLE_CALL.match(text, end))):
                continue
            elif _ASSIGNED.match(after) or (language.name == "toml" and before.startswith(b"[")):
                return True
            elif before.isspace() or not before:
                is_grouped = language.name == "go" and not after.startswith((b"(", b"."))
                is_heading = (
                    is_keywordless
                    and _HEADING_GOES_ON.match(after)
                    and not (_CALL_STATEMENT.match(text, end) or _WHOLE_CALL.match(text, end))
                )
                if is_grouped or is_heading or _ONE_OF_SEVERAL_ASSIGNED.match(after):
                    return True
            elif not _IMPORT.match(before) and (
                _AFTER_KEYWORD.search(before)
                or _MACRO_HEADING.fullmatch(before)
                or _ONE_OF_SEVERAL_ASSIGNED.match(after)
                or (is_keywordless and _HEADING_GOES_ON.match(after) and _HEADING_START.match(before))
            ):
                return True
        return False


def _is_only_used(language: Language, before: bytes, after: bytes, *, starts_a_call: bool) -> bool:
    """Tell whether the name stands in a comment, as a type, or in a call that C makes inside a function."""
    if language.family != "code":
        return False
    if _IN_COMMENT.match(before):
        return True
    if language.name not in ("c", "cpp"):
        return before.endswith((b": ", b"-> "))
    if before.lstrip().startswith(b"#"):
        return False
    is_tag = before.endswith((b"struct ", b"union ", b"enum ")) and _AFTER_A_TAG.match(after) is not None
    is_inner_call = starts_a_call and before[:1].isspace() and b"{" not in after
    return is_tag or is_inner_call or after.lstrip().startswith((b"*", b"&"))
