"""Has the worker search some files of a large walk ahead of its caller, so that a search uses two cores.

The worker's answers only spare the caller work. It gives none for a file that calls for a warning or for a
look at the privacy rules, and nobody waits for it. So a result never depends on who read a file.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, repeat
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from betools.errors import EditError, TooLargeError
from betools.fs.real import RealFileSystem
from betools.limits import WALK_SECONDS
from betools.locate.sifting import Listener, Sifter
from betools.search.pattern import Pattern
from betools.search.walk import limit_of_walk
from betools.session.session import Session

if TYPE_CHECKING:
    from betools.worker.errands import Errand

_BATCH_FILES = 384
"""The worker idles for about a millisecond between two batches, in which it could search 50 files."""
_WALKING_SECONDS = 0.05
"""How long the walk goes on before the caller takes a batch. Its lead is the worker's time for a batch."""
_OPEN_ERRANDS = 3
_BATCH_SECONDS = 0.25
"""The worker leaves the rest of a batch after this long, since other questions may be waiting."""
_FILES_PER_LOOK = 32
"""The worker looks at the clock after this many files without a match."""

Scouted = tuple[str, int | bytes | None]
"""A path, with the worker's count, or with the bytes that the caller has read, or else with None."""
_Answers = list[tuple[str, int | None]]


class _Search(NamedTuple):
    text: str
    regex: bool
    word: bool
    ignore_case: bool
    encoding: str | None
    counts_lines: bool


class _Batch:
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.errand: Errand[_Answers] | None = None

    @property
    def answers(self) -> _Answers | None:
        return self.errand.result if self.errand else None


class Scout:
    """Serves one walk. Without `counts_lines`, a file with any match counts as 1."""

    def __init__(self, session: Session, sifter: Sifter, *, counts_lines: bool) -> None:
        pattern, encoding = sifter.pattern, sifter.encoding
        self._sifter = sifter
        self._worker = session.parser
        self._search = _Search(
            pattern.text, pattern.is_regex, pattern.word, pattern.ignore_case, encoding, counts_lines
        )
        # A library's host may bring a file system of its own, or have rights that its worker lacks.
        self._reads_disk = session.host != "library" and isinstance(session.fs, RealFileSystem)
        self._can_help = self._reads_disk
        self._open: deque[Errand[_Answers]] = deque()
        self._limit: TooLargeError | None = None

    def candidates(self, runs: Iterable[list[str]]) -> Iterator[Scouted]:
        """Yield the paths in their order, without those in which the pattern's clue is known to be absent.

        The caller takes batches from the front, and the worker from the back, so they rarely take the same.
        """
        batches, ahead = _in_batches(runs), deque[_Batch]()
        deadline = monotonic() + WALK_SECONDS
        try:
            while True:
                self._walk_on(batches, ahead)
                if not ahead:
                    break
                self._offer_last(ahead)
                yield from self._searched(ahead.popleft())
                if ahead and monotonic() > deadline:
                    raise limit_of_walk()
        finally:
            for errand in self._open:
                errand.cancel()
        if self._limit:
            raise self._limit

    def _walk_on(self, batches: Iterator[list[str]], ahead: deque[_Batch]) -> None:
        """Walk until the worker has answered the first batch, or the caller should search that itself."""
        pause = monotonic() + _WALKING_SECONDS
        while not (ahead and (ahead[0].answers is not None or monotonic() > pause)):
            try:
                ahead.append(_Batch(next(batches)))
            except StopIteration:
                return
            except TooLargeError as error:
                # The files that the walk did reach are still searched, while there is time.
                self._limit = error
                return
            self._offer_last(ahead)

    def _offer_last(self, ahead: deque[_Batch]) -> None:
        """Give the worker the batches that the caller needs last, unless it is busy or has failed."""
        while self._open and self._open[0].has_ended:
            self._can_help = not self._open.popleft().has_failed and self._can_help
        # The caller reaches the first batch before the worker could. A small project has no other.
        for batch in islice(reversed(ahead), len(ahead) - 1):
            if not self._can_help or len(self._open) >= _OPEN_ERRANDS:
                return
            if not batch.errand:
                batch.errand = self._worker.start_errand(search_files, self._search, batch.paths)
                self._open.append(batch.errand)

    def _searched(self, batch: _Batch) -> Iterable[Scouted]:
        if (answers := batch.answers) is not None:
            return answers
        if batch.errand:
            batch.errand.cancel()
        return self._sifter.skim(batch.paths) if self._reads_disk else zip(batch.paths, repeat(None))


def _in_batches(runs: Iterable[list[str]]) -> Iterator[list[str]]:
    batch: list[str] = []
    try:
        for run in runs:
            batch += run
            while len(batch) >= _BATCH_FILES:
                yield batch[:_BATCH_FILES]
                del batch[:_BATCH_FILES]
    except TooLargeError:
        yield batch
        raise
    yield batch


class _NeedsCareError(Exception):
    """The caller must look at this file itself."""


def search_files(search: _Search, paths: list[str]) -> _Answers:
    """Give an answer for each path that is not ruled out. This runs in the worker."""
    sifter = _prepared(search)
    sifter.pattern.time_limit.renew()
    measure = sifter.pattern.count_lines if search.counts_lines else sifter.pattern.occurs_in
    answers: _Answers = []
    deadline = monotonic() + _BATCH_SECONDS
    for start in range(0, len(paths), _FILES_PER_LOOK):
        if monotonic() > deadline:
            return [*answers, *zip(paths[start:], repeat(None))]
        for path, data in sifter.skim(paths[start : start + _FILES_PER_LOOK]):
            try:
                text = sifter.read_text(path, data) if data and monotonic() < deadline else None
                answers.append((path, None if text is None else measure(text)))
            except (_NeedsCareError, EditError):
                answers.append((path, None))
    return answers


@lru_cache(maxsize=1)
def _prepared(search: _Search) -> Sifter:
    pattern = Pattern(search.text, regex=search.regex, word=search.word, ignore_case=search.ignore_case)
    listener = Listener(_leave_to_caller, _leave_to_caller, _leave_to_caller)
    return Sifter(RealFileSystem(), pattern, search.encoding, listener)


def _leave_to_caller(*_: object) -> NoReturn:
    raise _NeedsCareError
