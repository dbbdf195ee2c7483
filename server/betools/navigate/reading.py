"""Works out what each address of a read means: lines, a chip, a folder, an image, or a name in the project.

The modules for all but lines are imported when first needed, since start-up is most of a command's time.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from betools.budget import Room
from betools.errors import ArgumentError, BinaryFileError, EditError, InvalidError, TooLargeError, os_errors
from betools.locate.addresses import Address, Addresses, ranges_in
from betools.locate.targets import lines_with_doc, syntax_errors
from betools.messages import say
from betools.navigate.file_lines import CHIP, Wanted, lines_page, open_chip
from betools.navigate.folders import scope_of
from betools.navigate.images import SUFFIXES, image_page
from betools.navigate.pages import Page, failed_page, show_fairly
from betools.requests import Target
from betools.results.reading import Image, ReadResult
from betools.session.files import FileName
from betools.session.session import Session

MOST_ADDRESSES = 100


class Narrowing(NamedTuple):
    """The arguments that say which lines of one file are meant."""

    target: Target | None = None
    start: int | None = None
    end: int | None = None


class Reading:
    """One call of read."""

    def __init__(self, session: Session, encoding: str | None, *, brief: bool) -> None:
        self._session, self._encoding, self._brief = session, encoding, brief
        self._addresses = Addresses(session)
        self._images: list[Image] = []

    def one(self, text: str, narrowing: Narrowing) -> ReadResult:
        result = self._page(text, narrowing).show(self._session.budget.page())
        for warning in result.warnings:
            self._session.warn(warning)
        result.images.extend(self._images)
        return result

    def several(self, texts: Sequence[str], narrowing: Narrowing) -> ReadResult:
        if len(texts) > MOST_ADDRESSES:
            raise ArgumentError(say("read.too_many", count=len(texts), limit=MOST_ADDRESSES))
        pages = []
        for text in texts:
            try:
                with os_errors(text):
                    pages.append(self._page(text, narrowing))
            except EditError as error:
                pages.append(failed_page(text, error))
        result = ReadResult(results=show_fairly(pages, self._session.budget.page()))
        result.images.extend(self._images)
        return result

    def _page(self, text: str, narrowing: Narrowing) -> Page:
        addresses, (target, start, end) = self._addresses, narrowing
        if chip := CHIP.fullmatch(text):
            return self._chip_page(chip[1], chip[2], narrowing)
        text = addresses.plain_name(text)
        place, name = addresses.split_name(text)
        if addresses.is_many(place or os.curdir):
            if name is None and target and target.kind == "function":
                name = str(target.value)
            elif target or start or end:
                raise InvalidError(say("file.is_folder", file=place or os.curdir))
            return (
                self._tree_page(place) if name is None else self._definitions_page(place or os.curdir, name)
            )
        address, ranges = addresses.parse_ranges(text)
        return self._file_page(Wanted(address.with_target(target), ranges).narrowed(start, end))

    def _file_page(self, wanted: Wanted) -> Page:
        session, file = self._session, wanted.address.file
        shows_images = session.host == "server"
        is_named_as_image = file.name.lower().endswith(SUFFIXES)
        if shows_images and is_named_as_image and (page := image_page(session, file, self._images)):
            return page
        try:
            source, view = session.open_with_view(file, self._encoding)
        except BinaryFileError:
            if shows_images and (page := image_page(session, file, self._images)):
                return page
            raise
        except TooLargeError as error:
            if wanted.address.target or not wanted.ranges:
                raise TooLargeError(f"{error.message} {say('read.by_range', file=file.name)}") from None
            from betools.navigate.huge_files import huge_file_page

            ranges = wanted.ranges
            if wanted.is_open_ended:
                ranges = [(ranges[0][0], ranges[0][0] + session.budget.page_lines)]
            return huge_file_page(session, file, ranges, self._encoding)
        page = lines_page(session, wanted, source, view, brief=self._brief)
        session.parser.warm(source)
        return page

    def _chip_page(self, chip_id: str, suffix: str | None, narrowing: Narrowing) -> Page:
        address = Address(FileName(chip_id, chip_id)).with_target(narrowing.target)
        ranges = [] if suffix in (None, "ALL") else ranges_in(suffix or "", chip_id)
        if len(ranges) == 1 and ranges[0][0] >= 0:
            address = address.with_numbers(ranges.pop())
        wanted = Wanted(address, ranges).narrowed(narrowing.start, narrowing.end)
        return lines_page(self._session, wanted, open_chip(self._session, chip_id), "", brief=self._brief)

    def _tree_page(self, place: str) -> Page:
        from betools.navigate.tree import tree_page

        return tree_page(self._session, scope_of(self._addresses, place, None))

    def _definitions_page(self, place: str, name: str) -> Page:
        from betools.navigate.definitions import DefinitionSearch

        session, pages = self._session, []
        search = DefinitionSearch(session, scope_of(self._addresses, place, self._encoding), name)
        for file, digest, matches in search.run():
            source, view = session.open_with_view(file, self._encoding)
            with syntax_errors(file.name):
                present = matches if source.document.digest == digest else search.matches_in(source)
            for span in map(lines_with_doc, present):
                wanted = Wanted(Address(file), [(span.start + 1, span.end)])
                pages.append(lines_page(session, wanted, source, view, brief=self._brief))

        def show(room: Room) -> ReadResult:
            results = show_fairly(pages, room)
            result = results[0] if len(results) == 1 else ReadResult(file=f"::{name}", results=results)
            result.warnings += search.warnings
            return result

        return Page(sum(page.size for page in pages), show)
