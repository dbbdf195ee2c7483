"""The tags of an HTML or XML text, found by the standard library's tokenizer.

The tree-sitter grammars lose end tags in broken files, and the HTML one trips over `a < b` and CDATA.
"""

import re
from html.parser import HTMLParser
from typing import NamedTuple

from betools.structure.base.clock import check_time
from betools.structure.brackets.pairing import OptionalEnds
from betools.structure.brackets.tokens import Role, Token, quote
from betools.structure.languages import Language, Trait


def _tags(names: str) -> frozenset[str]:
    return frozenset(f"<{name}>" for name in names.split())


_VOID = _tags("area base basefont br col embed frame hr img input keygen link meta param source track wbr")
_BLOCKS = (
    "address article aside blockquote details dialog div dl fieldset figcaption figure footer form"
    " h1 h2 h3 h4 h5 h6"
    " header hgroup hr main menu nav ol p pre search section table ul"
)
_SECTIONS = "thead tbody tfoot"
OPTIONAL_ENDS: OptionalEnds = {
    name: _tags(ended_by)
    for names, ended_by in {
        "html body": "",
        "head": "body",
        "p": f"{_BLOCKS} li dt dd td th tr {_SECTIONS}",
        "li": "li",
        "dt dd": "dt dd",
        "rt rp": "rt rp",
        "option": "option optgroup",
        "optgroup": "optgroup",
        "caption colgroup": f"colgroup tr {_SECTIONS}",
        _SECTIONS: _SECTIONS,
        "tr": f"tr {_SECTIONS}",
        "td th": f"td th tr {_SECTIONS}",
    }.items()
    for name in _tags(names)
}

_NAME = re.compile(rb"</?\s*([^\s/<>]*)")
_NOT_MARKUP = re.compile(rb"<\?[a-z=][^?]*+(?:\?(?!>)[^?]*+){0,200}+\?>|<!\[(?!CDATA\[)")
_RUNAWAY_VALUE = re.compile(rb"""=\s*(?:"[^"]*"(?=[\s/>])|'[^']*'(?=[\s/>])|(["']))""")
# On one line of ASCII, the tokenizer's column is a byte offset. It wants names to start with a letter.
_FLATTENED = bytes(range(128)).translate(bytes.maketrans(b"\n&_", b"  x")) + b"x" * 128


class Embedded(NamedTuple):
    """A script or style block."""

    language: str
    span: range


class Scan(NamedTuple):
    tokens: list[Token]
    embedded: list[Embedded]


def scan(data: bytes, language: Language) -> Scan:
    scanner = _Scanner(data, language)
    text = _NOT_MARKUP.sub(lambda found: b" " * len(found[0]), data)
    scanner.feed(text.translate(_FLATTENED).decode())
    scanner.note_unfinished()
    return Scan(scanner.tokens, scanner.embedded)


class _Scanner(HTMLParser):
    RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self, data: bytes, language: Language) -> None:
        super().__init__()
        self._data = data
        self._is_xml = Trait.EMBEDS_CODE not in language.traits
        self._ignores_case = Trait.CASELESS_TAGS in language.traits
        raw = ("script", "style", "textarea", "title") if self._ignores_case else ("script", "style")
        self.CDATA_CONTENT_ELEMENTS = () if self._is_xml else raw  # type: ignore[misc]
        self._block: tuple[str, int] | None = None
        self.tokens: list[Token] = []
        self.embedded: list[Embedded] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        token = self._start_tag(attrs, Role.OPEN)
        if not self._is_xml and (language := _embedded_language(tag, dict(attrs))):
            self._block = (language, token.end)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._start_tag(attrs, Role.SELF_CLOSING)

    def handle_endtag(self, tag: str) -> None:
        start, name = self._here()
        if self._block:
            self.embedded.append(Embedded(self._block[0], range(self._block[1], start)))
            self._block = None
        end = self._data.find(b">", start) + 1
        if self._is_xml or name not in _VOID:
            self.tokens.append(Token(start, end, name, Role.CLOSE))
        if b"<" in self._data[start + 1 : end]:
            self.tokens.append(Token(start, start + 1, "<", Role.OPEN))

    def note_unfinished(self) -> None:
        """Record a comment, a tag or a quote that never ends. The tokenizer stops just before it."""
        start = self.getpos()[1]
        if self._block is None and self._data.startswith(b"<", start):
            name = next(
                each for each in ("<!--", "<![CDATA[", "<") if self._data.startswith(each.encode(), start)
            )
            runaway = self._runaway_quote(start, len(self._data)) if name == "<" else None
            self.tokens.append(runaway or Token(start, start + len(name), name, Role.OPEN))

    def _start_tag(self, attrs: list[tuple[str, str | None]], role: Role) -> Token:
        start, name = self._here()
        end = start + len(self.get_starttag_text() or "")
        void = role is Role.OPEN and name in _VOID and not self._is_xml
        token = Token(start, end, name, Role.VOID if void else role)
        self.tokens.append(token)
        # A missing quote or ">" makes the tag swallow what follows, as attributes with impossible names.
        names = "".join(name for name, _ in attrs)
        if '"' in names and (runaway := self._runaway_quote(start, end)):
            self.tokens.append(runaway)
        elif "<" in names:
            self.tokens.append(Token(start, start + 1, "<", Role.OPEN))
        return token

    def _runaway_quote(self, start: int, end: int) -> Token | None:
        values = _RUNAWAY_VALUE.finditer(self._data, start, end)
        return next((quote(value.start(1), value[1].decode()) for value in values if value[1]), None)

    def _here(self) -> tuple[int, str]:
        check_time()
        start = self.getpos()[1]
        found = _NAME.match(self._data, start)
        name = found[1].decode(errors="replace") if found else ""
        return start, f"<{name.lower() if self._ignores_case else name}>"


def _embedded_language(tag: str, attrs: dict[str, str | None]) -> str | None:
    dialect = (attrs.get("lang") or attrs.get("type") or "").lower().rpartition("/")[2]
    if tag == "style":
        return "css" if dialect in ("", "css") else dialect if dialect in ("scss", "less") else None
    if tag != "script":
        return None
    if dialect in ("", "js", "jsx", "javascript", "module", "babel"):
        return "js"
    return {
        "ts": "ts",
        "typescript": "ts",
        "tsx": "tsx",
        "json": "json",
        "ld+json": "json",
        "importmap": "json",
    }.get(dialect)
