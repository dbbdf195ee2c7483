"""How one file spells text: its encoding, BOM and newline."""

import codecs
from typing import NamedTuple

from betools.errors import EncodingError, InvalidError
from betools.messages import say

RAW = "raw"
"""Given as the encoding, it asks for a file's stored text in UTF-8, and not for a listing made of it."""

_WIDE = ("utf-16", "utf-32")


class Codec(NamedTuple):
    name: str
    """Python's name for it, with the byte order spelled out."""
    bom: bytes
    lf: bytes
    crlf: bytes

    @property
    def is_wide(self) -> bool:
        return len(self.lf) > 1

    @property
    def is_unicode(self) -> bool:
        return self.name.startswith("utf-")

    @property
    def lossless(self) -> str:
        """Name the error handler under which stray bytes survive decoding and encoding again."""
        return "surrogatepass" if self.is_wide else "surrogateescape"

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.name, self.lossless)
        except UnicodeEncodeError as error:
            raise EncodingError(say("text.unencodable", text=text[error.start], encoding=self.name)) from None

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(self.name, self.lossless)
        except UnicodeDecodeError:
            raise EncodingError(say("text.undecodable", encoding=self.name)) from None

    def carried(self, data: bytes) -> str:
        """Give text that encodes to these very bytes, for moving them.

        Only Unicode's encodings promise that of the decoded text, so in others the bytes stay undecoded.
        """
        return self.decode(data) if self.is_unicode else data.decode("ascii", "surrogateescape")

    def show(self, data: bytes) -> str:
        return data.decode(self.name, "replace")

    def decodes(self, data: bytes) -> bool:
        try:
            data.decode(self.name)
        except UnicodeError:
            return False
        return True


def codec_for(encoding: str | None, data: bytes) -> Codec:
    """Give the codec of a file that holds `data`. Only the BOM and its byte order come from the data."""
    try:
        name = codecs.lookup(encoding if encoding and encoding != RAW else "utf-8").name
        newline = "a\n".encode(name)
    except (LookupError, ValueError):
        raise InvalidError(say("text.unknown_encoding", encoding=encoding)) from None

    wants_bom = not data and name in (*_WIDE, "utf-8-sig")
    if name == "utf-8-sig":
        name = "utf-8"
    elif name in _WIDE:
        orders = [order for order in (f"{name}-le", f"{name}-be") if data.startswith("\ufeff".encode(order))]
        if data and not orders:
            raise EncodingError(say("text.byte_order", encoding=name))
        name = orders[0] if orders else f"{name}-le"
    elif not name.startswith(_WIDE) and (newline != b"a\n" or name.endswith(("escape", "idna", "utf-7"))):
        raise InvalidError(say("text.unknown_encoding", encoding=encoding))

    bom = "\ufeff".encode(name) if name.startswith("utf-") else b""
    return Codec(
        name, bom if wants_bom or data.startswith(bom) else b"", "\n".encode(name), "\r\n".encode(name)
    )


def wide_encoding_of(data: bytes) -> str | None:
    """Give the encoding that a BOM of UTF-16 or UTF-32 names."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None
