"""Reads how a file writes its imports, and writes new ones alike."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from betools.refactoring.javascript.details import ImportForm, Statement
from betools.refactoring.records import DEFAULT, Import

_QUOTE = rb"""(?:\bfrom |\brequire\(|\bimport |^\s*(?=["']use ))(["'])"""
_STATEMENT_END = (
    rb"""^(?:(?:import|export|\} from)\b.*["']"""
    rb"""|\s*(?:(?:export )?(?:const|let|var|return) |(?:module\.)?exports\b).*[\w"')\]])(;?)\r?$"""
)


class Frame(NamedTuple):
    """The text of an import around its names and its specifier."""

    head: str
    opening: str = " from "
    closing: str = ""

    @staticmethod
    def of(text: bytes, statement: Statement) -> "Frame":
        """Read the frame of a statement that binds names."""
        whole = statement.declarators.extent if statement.declarators else statement.extent
        head = re.compile(rb"\w*").match(text, whole.start)
        opening = text[statement.clause.stop : statement.specifier.start - 1].decode(errors="replace")
        closing = text[statement.specifier.stop + 1 : statement.extent.stop].decode(errors="replace")
        is_plain = statement.keyword != "require" and "require" not in opening
        return Frame(
            head[0].decode() if head else "", " from " if is_plain else opening, closing.rstrip("; ")
        )


class Wanted(NamedTuple):
    """One name to import, or to export from another module."""

    frame: Frame
    module: str
    form: ImportForm
    name: str
    alias: str
    """The name that it is bound to, or exported as."""
    is_type: bool = False

    @staticmethod
    def like(text: bytes, record: Import) -> "Wanted":
        """Describe an import that exists."""
        item = record.details
        frame = Frame.of(text, item.statement)
        return Wanted(
            frame, record.module, item.form, record.name, record.local or item.exported, item.is_type
        )

    def named(self, name: str) -> "Wanted":
        """Give the same import of an export that has another name now."""
        if name == self.name:
            return self
        is_default = name == DEFAULT and self.frame.head == "import"
        return self._replace(name=name, form="default" if is_default else "named")

    def item(self, *, marks_type: bool) -> str:
        """Spell it as it stands between braces."""
        joint = " as " if self.frame.head in ("import", "export") else ": "
        names = self.name if self.alias == self.name else f"{self.name}{joint}{self.alias}"
        return f"type {names}" if self.is_type and marks_type else names


class Style(NamedTuple):
    quote: str
    semicolon: str
    padding: str
    """What stands inside braces, at each end."""
    declares: str
    """The keyword before a `require`."""
    types: Literal["statement", "inline", "unmarked"]

    @staticmethod
    def of(texts: Sequence[bytes]) -> "Style":
        """Take each habit from the first text that shows it."""

        def habit(*patterns: bytes, default: str) -> str:
            found = (re.search(pattern, text, re.MULTILINE) for pattern in patterns for text in texts)
            return next((each[1].decode() for each in found if each), default)

        marked = (re.findall(rb"^import (?:(type) |\{[^}]*\btype \w)", text, re.MULTILINE) for text in texts)
        marks = next(filter(None, marked), [])
        return Style(
            quote=habit(_QUOTE, rb"""[=(] ?(["'])""", default='"'),
            semicolon=habit(_STATEMENT_END, default=";"),
            padding=habit(rb"^(?:import|export|const|var|let) (?:type )?\{( ?)[\w$]", default=" "),
            declares=habit(rb"^(const|var) .*\brequire\(", default="const"),
            types="statement" if any(marks) else "inline" if marks else "unmarked",
        )

    def braces(self, items: Sequence[str]) -> str:
        return f"{{{self.padding}{', '.join(items)}{self.padding}}}"

    def statements(self, wanted: Sequence[Wanted]) -> list[str]:
        """Write the statements for some names that have one frame and one module."""
        lines = []
        named = [each for each in wanted if each.form == "named"]
        types = [each for each in named if each.is_type]
        if self.types == "inline" and len(types) < len(named):
            types = []
        values = [each.item(marks_type=True) for each in named if each not in types]
        for each in (each for each in wanted if each.form != "named"):
            is_starred = each.form == "namespace" and each.frame.opening == " from "
            clause = f"* as {each.alias}" if is_starred else each.alias
            if each.form == "default" and values and not each.is_type:
                clause, values = f"{clause}, {self.braces(values)}", []
            lines.append(self._statement(each, f"type {clause}" if each.is_type else clause))
        if values:
            lines.append(self._statement(wanted[0], self.braces(values)))
        if types:
            items = [each.item(marks_type=False) for each in types]
            lines.append(self._statement(wanted[0], f"type {self.braces(items)}"))
        return lines

    def _statement(self, wanted: Wanted, clause: str) -> str:
        head, opening, closing = wanted.frame
        return f"{head} {clause}{opening}{self.quote}{wanted.module}{self.quote}{closing}{self.semicolon}"
