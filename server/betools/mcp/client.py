"""What the client says out of turn: its roots, and which calls it no longer wants."""

import time
from contextlib import suppress
from typing import Any

import msgspec

from betools.errors import EditError
from betools.limits import MIB
from betools.mcp.roots import Roots
from betools.mcp.stdio import Streams

_CANCELLED = "notifications/cancelled"
_ROOTS_SECONDS = 5
"""A call waits this long for the roots. A later answer still counts for later calls."""


class Client:
    def __init__(self, streams: Streams, roots: Roots) -> None:
        self._streams, self._roots = streams, roots
        self._offers_roots = self._must_ask = self._is_waited_for = False
        self._questions = 0
        self._cancelled: list[object] = []
        """The ids in the cancellations that wait their turn."""

    def introduce(self, capabilities: object) -> None:
        self._offers_roots = self._must_ask = self._has_roots_for_us(capabilities)

    def question_before(self, params: dict[str, Any], capabilities: object) -> dict[str, Any] | None:
        """In the stateless revision, a server asks by sending the call back, which returns with the answer.

        Nothing there says when the roots change, so every call is sent back once.
        """
        if not self._has_roots_for_us(capabilities):
            return None
        answers = params.get("inputResponses")
        if answers is None and params.get("requestState") is None:
            questions = {"roots": {"method": "roots/list"}}
            return {"resultType": "input_required", "inputRequests": questions, "requestState": "asked"}
        if isinstance(answers, dict) and "roots" in answers:
            self._accept(answers["roots"])
        return None

    def take(self, message: dict[str, Any]) -> None:
        """A notification or a response, in its turn."""
        method = message.get("method")
        if method == _CANCELLED:
            with suppress(ValueError):
                self._cancelled.remove(_cancelled_id(message))
        elif method is None:
            self._take_response(message)
        elif method in ("notifications/initialized", "notifications/roots/list_changed"):
            self._must_ask = self._offers_roots
            self._ask_for_roots()

    def still_wants(self, identifier: object) -> bool:
        """Asked just before a call starts. It also waits for roots that are on their way."""
        self._ask_for_roots()
        self._look_ahead(0)
        deadline = time.monotonic() + _ROOTS_SECONDS
        while self._is_waited_for and not self._streams.is_closed and time.monotonic() < deadline:
            self._look_ahead(max(0, deadline - time.monotonic()))
        self._is_waited_for = False
        return identifier not in self._cancelled

    def _ask_for_roots(self) -> None:
        if self._must_ask:
            self._must_ask, self._is_waited_for = False, True
            self._questions += 1
            self._streams.send({"jsonrpc": "2.0", "id": self._question_id(), "method": "roots/list"})

    def _question_id(self) -> str:
        return f"roots-{self._questions}"

    def _look_ahead(self, seconds: float) -> None:
        for line in self._streams.look_ahead(seconds):
            if len(line) < MIB and (b"cancelled" in line or b'"roots-' in line):
                with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                    message = msgspec.json.decode(line, type=dict)
                    if message.get("method") == _CANCELLED:
                        self._cancelled.append(_cancelled_id(message))
                    elif "method" not in message:
                        self._take_response(message)

    def _take_response(self, message: dict[str, Any]) -> None:
        """An answer to an earlier question is out of date."""
        if self._questions and message.get("id") == self._question_id():
            self._is_waited_for = False
            self._questions += 1
            if "result" in message:
                self._accept(message["result"])

    def _has_roots_for_us(self, capabilities: object) -> bool:
        offers = isinstance(capabilities, dict) and isinstance(capabilities.get("roots"), dict)
        return offers and self._roots.takes_offers

    def _accept(self, roots: object) -> None:
        with suppress(EditError, OSError):
            self._roots.accept(roots)


def _cancelled_id(message: dict[str, Any]) -> object:
    params = message.get("params")
    identifier = params.get("requestId") if isinstance(params, dict) else None
    return identifier if type(identifier) in (int, str) else None
