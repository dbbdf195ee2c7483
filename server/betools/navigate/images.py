"""Hands an image to a model that can look at it."""

import re

from betools.budget import Room
from betools.errors import TooLargeError
from betools.limits import MIB
from betools.messages import say
from betools.navigate.pages import Page
from betools.results.reading import Image, ReadResult
from betools.session.files import FileName
from betools.session.session import Session

IMAGE_BYTES = 5 * MIB
REPLY_IMAGE_BYTES = 15 * MIB
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")

_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)", re.DOTALL
)


def image_page(session: Session, file: FileName, images: list[Image]) -> Page | None:
    """Add the file to a reply's images if it is one. Its bytes decide, since a model refuses a wrong type."""
    document = session.files.read(file)
    signature = _SIGNATURE.match(document.data)
    if signature is None:
        return None
    size = len(document.data)
    if size > IMAGE_BYTES:
        raise TooLargeError(say("read.large_image", file=file.name, limit=IMAGE_BYTES // MIB))
    if size + sum(len(each.data) for each in images) > REPLY_IMAGE_BYTES:
        raise TooLargeError(say("read.many_images", file=file.name))
    images.append(Image(f"image/{signature.lastgroup}", document.data))
    caption = f"{file.name} {images[-1].media_type}, {-(-size // 1000)} kB"

    def show(room: Room) -> ReadResult:
        room.take(caption)
        return ReadResult(file=file.name, content=caption)

    return Page(len(caption), show)
