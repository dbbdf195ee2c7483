"""Makes a code cell fit for a parser, by blanking out IPython's magics. Offsets stay as they are."""

import re

from betools.notebooks.parsing import Notebook

_SUFFIXES = {
    "python": ".py",
    "javascript": ".js",
    "typescript": ".ts",
    "bash": ".sh",
    "c#": ".cs",
    "csharp": ".cs",
    "c++": ".cpp",
    "go": ".go",
    "java": ".java",
    "julia": ".jl",
    "kotlin": ".kt",
    "r": ".r",
    "ruby": ".rb",
    "rust": ".rs",
}
_WRAPPING_MAGICS = rb"(?:time|timeit|capture|prun)\b"
"""These run ordinary Python. After any other cell magic, the cell is in a language of its own."""
_FOREIGN_CELL = re.compile(rb"\s*%%(?!" + _WRAPPING_MAGICS + rb")\w")
_TIMED_LINE = re.compile(
    rb"([ \t]*)(%time(?:it(?: +-[nrp] *[0-9]+| +-[qotc]+)*)?)(?= +(?!(?:for|while|if|with)\b)[A-Za-z_])"
)
_MAGIC_LINE = re.compile(
    rb"""([ \t]*(?:[\w.,()\[\] ]+=[ \t]*)?)  # The indentation, and perhaps an assignment.
    ((?:%%?[A-Za-z]|!(?!=)|\?\??[\w.])(?:\\\r?\n|[^\r\n])*  # A magic, a shell command or a request for help.
    |[\w.*%]+\?\??[ \t]*(?=\r?$)
    |(?:pip|conda)[ ]+[a-z][^\r\n]*  # IPython takes these without their percent sign.
    |(?:cd|ls|cat|mkdir|rm|cp|mv)[ ]+(?!(?:in|is|if|or|and|not)\b)[\w~./"'][^\r\n]*)""",
    re.VERBOSE | re.MULTILINE,
)
_PYTHON_TOKEN = re.compile(
    rb"""\#[^\n]*|'''.*?'''|\"\"\".*?\"\"\"|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|\\\r?\n|[()\[\]{}\n]""",
    re.DOTALL,
)
_OTHER_KERNELS_LINE = re.compile(rb"^(?:%|#!|:\w|!\w).*", re.MULTILINE)
_MARGIN = re.compile(rb"(?:[ \t]*\r?\n)*+([ \t]*)")
_ALL_BUT_NEWLINES = bytes(byte if byte in b"\r\n" else 0x20 for byte in range(256))


def blanked(text: bytes) -> bytes:
    return text.translate(_ALL_BUT_NEWLINES)


def suffix_of_language(notebook: Notebook) -> str:
    """Give the file suffix of the kernel's language. A notebook that names none is taken for Python."""
    metadata = notebook.value(notebook.members, "metadata")
    for section, key in (("kernelspec", "language"), ("language_info", "name")):
        facts = metadata.get(section) if isinstance(metadata, dict) else None
        if isinstance(facts, dict) and isinstance(name := facts.get(key), str) and name:
            return _SUFFIXES.get(name.lower().rstrip("0123456789 "), ".txt")
    return ".py"


def code_of(body: bytes, suffix: str) -> bytes:
    if _FOREIGN_CELL.match(body):
        return blanked(body)
    if suffix != ".py":
        return _OTHER_KERNELS_LINE.sub(lambda found: blanked(found[0]), body)
    code, position = bytearray(body), 0
    while position < len(body):
        if timed := _TIMED_LINE.match(body, position):
            code[timed.start(2) : timed.end(2)] = b"0;".ljust(len(timed[2]))
        elif magic := _MAGIC_LINE.match(body, position):
            # A number is a valid statement, and a valid value for an assignment.
            code[magic.start(2) : magic.end(2)] = b"0" + blanked(magic[2][1:])
            position = magic.end()
        position = _next_statement(body, position)
    return _without_margin(bytes(code))


def _without_margin(code: bytes) -> bytes:
    """Take the first line's indentation off all lines, as IPython does. Form feeds count for none."""
    found = _MARGIN.match(code)
    margin = found[1] if found else b""
    return re.sub(rb"(?m)^" + margin, b"\f" * len(margin), code) if margin else code


def _next_statement(body: bytes, position: int) -> int:
    """Find the next line that is in no string or bracket, since only there can a magic stand."""
    depth = 0
    for token in _PYTHON_TOKEN.finditer(body, position):
        if token[0] == b"\n" and depth <= 0:
            return token.end()
        depth += (token[0] in (b"(", b"[", b"{")) - (token[0] in (b")", b"]", b"}"))
    return len(body)
