"""Has the worker search some files of a large walk ahead of its caller, so that a search uses two cores.

The worker's answers only spare the caller work. It gives none for a file that calls for a warning or for a
look at the privacy rules, and nobody waits for it. So a result never depends on who read a file.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from betools.errors import EditError, TooLargeError
from betools.fs.ordinary import read_ordinary
from betools.fs.real import RealFileSystem
from betools.limits import MIB
from betools.locate.sifting import Listener, Sifter
from betools.search.pattern import Pattern
from betools.session.session import Session

if TYPE_CHECKING:
    from betools.worker.errands import Errand

_BATCH_FILES = 384
"""The worker idles for about a millisecond between two batches, in which it could search 50 files."""
_BATCHES_AHEAD = 4
"""How far the walk runs ahead of the caller, which is the time that the worker has for a batch."""
_OPEN_ERRANDS = 2
_BATCH_SECONDS = 0.25
"""The worker leaves the rest of a batch after this long, since other questions may be waiting."""
_FILE_BYTES = MIB
"""Only the caller reads larger files, so that two are never in memory at once."""
_RULED_OUT = -1

Scouted = tuple[str, int | None]
"""A path, and what the worker found there, or None if the caller must look."""


class _Search(NamedTuple):
    text: str
    regex: bool
    word: bool
    ignore_case: bool
    encoding: str | None
    counts_lines: bool


class Scout:
    """Serves one walk. Without `counts_lines`, a file with any match counts as 1."""

    def __init__(
        self, session: Session, pattern: Pattern, encoding: str | None, *, counts_lines: bool
    ) -> None:
        self._worker = session.parser
        self._search = _Search(
            pattern.text, pattern.is_regex, pattern.word, pattern.ignore_case, encoding, counts_lines
        )
        # A library's host may bring a file system of its own, or have rights that its worker lacks.
        self._can_help = session.host != "library" and isinstance(session.fs, RealFileSystem)
        self._open: deque[Errand[list[int | None]]] = deque()

    def candidates(self, paths: Iterable[str]) -> Iterator[Scouted]:
        """Yield the paths in their order, without those in which the pattern's clue is known to be absent."""
        ahead: deque[tuple[list[str], Errand[list[int | None]] | None]] = deque()
        limit = None
        try:
            for number, batch in enumerate(_in_batches(paths)):
                # The caller reaches the first batch before the worker could. A small project has no other.
                ahead.append((batch, self._offer(batch) if number else None))
                if len(ahead) > _BATCHES_AHEAD:
                    yield from _with_answers(*ahead.popleft())
        except TooLargeError as error:
            # The files that the walk did reach are still searched.
            limit = error
        while ahead:
            yield from _with_answers(*ahead.popleft())
        if limit:
            raise limit

    def _offer(self, batch: list[str]) -> "Errand[list[int | None]] | None":
        """Give the batch to the worker, unless that has enough to do or has failed."""
        while self._open and self._open[0].has_ended:
            self._can_help = self._open.popleft().result is not None and self._can_help
        if not self._can_help or len(self._open) >= _OPEN_ERRANDS:
            return None
        self._open.append(self._worker.start_errand(search_files, self._search, batch))
        return self._open[-1]


def _in_batches(paths: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    try:
        for path in paths:
            batch.append(path)
            if len(batch) == _BATCH_FILES:
                yield batch
                batch = []
    except TooLargeError:
        yield batch
        raise
    yield batch


def _with_answers(batch: list[str], errand: "Errand[list[int | None]] | None") -> Iterable[Scouted]:
    answers = errand.result if errand else None
    if answers is None:
        return zip(batch, repeat(None))
    return [each for each in zip(batch, answers, strict=True) if each[1] != _RULED_OUT]


class _NeedsCareError(Exception):
    """The caller must look at this file itself."""


class _OrdinaryFiles(RealFileSystem):
    def read_listed(self, path: str) -> bytes:
        # A hard link's other name may be private, and only the caller knows the rules.
        data = read_ordinary(path, _FILE_BYTES)
        if data is None:
            raise _NeedsCareError
        return data


def search_files(search: _Search, paths: list[str]) -> list[int | None]:
    """Give an answer for each path. This runs in the worker."""
    pattern, sifter = _prepared(search)
    pattern.time_limit.renew()
    measure = pattern.count_lines if search.counts_lines else pattern.occurs_in
    answers: list[int | None] = [None] * len(paths)
    deadline = monotonic() + _BATCH_SECONDS
    for index, path in enumerate(paths):
        try:
            text = sifter.read_text(path)
            answers[index] = _RULED_OUT if text is None else measure(text)
        except (_NeedsCareError, EditError):
            pass
        if monotonic() > deadline:
            break
    return answers


@lru_cache(maxsize=1)
def _prepared(search: _Search) -> tuple[Pattern, Sifter]:
    pattern = Pattern(search.text, regex=search.regex, word=search.word, ignore_case=search.ignore_case)
    listener = Listener(_leave_to_caller, _leave_to_caller, _leave_to_caller)
    return pattern, Sifter(_OrdinaryFiles(), pattern, search.encoding, listener)


def _leave_to_caller(*_: object) -> NoReturn:
    raise _NeedsCareError
