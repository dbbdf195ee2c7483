"""The worker's loop, and the syntax trees that it keeps between requests."""

import pickle
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import BinaryIO

from betools.limits import MIB
from betools.structure.results import GaveUp
from betools.structure.syntax import Syntax
from betools.worker.protocol import GREETING, Call, Check, Lack, Message, Question

_KEPT_FILES = 16
_KEPT_BYTES = MIB // 2
"""How much source text is kept, besides the newest file. A syntax tree takes some thirty times as much."""

Watchdog = Callable[[float], AbstractContextManager[object]]


def serve(requests: BinaryIO, replies: BinaryIO, watchdog: Watchdog) -> None:
    """Answer requests until the caller closes its end."""
    service = Service()
    replies.write(GREETING)
    replies.flush()
    while True:
        try:
            message: Message = pickle.load(requests)
        except EOFError:
            return
        with watchdog(message.seconds):
            answer = service.answer(message)
        pickle.dump(answer, replies)
        replies.flush()
        # Freeing a tree takes milliseconds, which the caller need not wait for.
        service.trim()


class Service:
    def __init__(self) -> None:
        self._kept: dict[str, dict[bytes, Syntax]] = {}
        """The parsed texts, by path and then by identity, with the most recently used last."""

    def answer(self, message: Message) -> object:
        try:
            return self._result(message)
        except GaveUp as error:
            return error
        except Exception as error:
            failure = GaveUp("crash")
            failure.add_note(repr(error))
            return failure

    def _result(self, message: Message) -> object:
        request = message.request
        if isinstance(request, Call):
            return request.function(*request.arguments)
        syntax = self._kept.get(message.path, {}).get(message.identity)
        if syntax is None:
            if message.data is None:
                return Lack.DATA
            syntax = Syntax(message.path, message.data, message.head)
        self._keep(message.path, message.identity, syntax)
        if isinstance(request, Question):
            return getattr(syntax, request.method)(*request.arguments)
        after, check = syntax.after_edit(_edited(syntax.data, request), request.edits)
        self._keep(message.path, request.identity, after)
        return check

    def trim(self) -> None:
        kept = self._kept
        for versions in kept.values():
            # The version before the last edit is wanted again after a preview or a rollback.
            for identity in list(versions)[:-2]:
                del versions[identity]
        sizes = {path: max(len(each.data) for each in versions.values()) for path, versions in kept.items()}
        while len(kept) > 1 and (len(kept) > _KEPT_FILES or sum(sizes.values()) > _KEPT_BYTES):
            oldest = next(iter(kept))
            del kept[oldest], sizes[oldest]

    def _keep(self, path: str, identity: bytes, syntax: Syntax) -> None:
        if identity:
            versions = self._kept[path] = self._kept.pop(path, {})
            # An older object for the same text may have its tree already.
            versions[identity] = versions.pop(identity, syntax)


def _edited(data: bytes, check: Check) -> bytes:
    old, position = memoryview(data), 0
    pieces: list[bytes | memoryview] = []
    for edit, inserted in zip(check.edits, check.inserted, strict=True):
        pieces += [old[position : edit.start], inserted]
        position = edit.old_end
    return b"".join([*pieces, old[position:]])
