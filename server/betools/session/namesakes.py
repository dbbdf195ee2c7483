"""Finds the files that have a missing file's name but lie in another folder."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from time import monotonic

from betools.errors import EditError
from betools.fs.base import FileSystem
from betools.fs.repositories import join
from betools.fs.state_files import state_folder
from betools.messages import say
from betools.search.walk import Walk
from betools.session.privacy import Privacy
from betools.text.listing import first_few
from betools.text.sequences import common_ends

LISTING_SECONDS = 0.5
"""A refusal should be quick, so a very large project is only listed in part."""
_NAMES_COMPARED = 500


class Namesakes:
    """Serves one call, and walks the project once however many of its files are missing."""

    def __init__(self, fs: FileSystem, privacy: Privacy) -> None:
        self._fs, self._privacy = fs, privacy

    def sentence(self, path: str) -> str:
        """Name the files elsewhere, those whose paths are most alike first. Empty if there are none."""
        base = join(self._fs.resolve(os.curdir), "")
        found = self._by_name.get(os.path.basename(path).casefold(), [])[:_NAMES_COMPARED]
        found.sort(key=lambda other: -sum(common_ends(other, path)))
        names = [each.removeprefix(base).replace(os.sep, "/") for each in found if each != path]
        return say("file.namesakes", files=first_few(names)) if names else ""

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths, deadline = defaultdict(list), monotonic() + LISTING_SECONDS
        with suppress(OSError, EditError):
            base = self._fs.resolve(os.curdir)
            walk = Walk(self._fs, base, base, state_folder=state_folder(), hides=self._privacy.hides)
            for path, _ in walk.entries():
                paths[os.path.basename(path).casefold()].append(path)
                if monotonic() > deadline:
                    break
        return paths
