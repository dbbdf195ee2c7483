"""What the client says out of turn: its roots, its pings, and which calls it no longer wants."""

import time
from contextlib import suppress
from typing import Any

import msgspec

from betools.errors import EditError
from betools.limits import MIB
from betools.mcp.roots import Roots
from betools.mcp.stdio import Streams

META_PREFIX = "io.modelcontextprotocol/"

_CANCELLED = "notifications/cancelled"
_ROOTS_SECONDS = 5
"""A call waits this long for the roots. A later answer still counts for later calls."""


class Client:
    def __init__(self, streams: Streams, roots: Roots) -> None:
        self._streams, self._roots = streams, roots
        self._offers_roots = False
        """Whether the handshake said that the client has roots."""
        self._must_ask = False
        self._awaits_roots = False
        self._questions = 0
        self._cancelled: list[object] = []
        """The ids in the cancellations that wait their turn."""

    def introduce(self, capabilities: object) -> None:
        """Take the capabilities of a handshake."""
        self._offers_roots = self._must_ask = self._has_roots_for_us(capabilities)

    def question_before(self, params: dict[str, Any], capabilities: object) -> dict[str, Any] | None:
        """Take the roots of a stateless call, or return the result that asks for them.

        In that revision a server asks by sending the call back, and it returns with the answer. No request
        may rely on an earlier one, so every call is sent back once, and one without an answer has no roots.
        """
        has_roots = self._has_roots_for_us(capabilities)
        answers = params.get("inputResponses")
        if has_roots and answers is None and params.get("requestState") is None:
            questions = {"roots": {"method": "roots/list"}}
            return {"resultType": "input_required", "inputRequests": questions, "requestState": "asked"}
        self.use_stateless_roots(answers.get("roots") if has_roots and isinstance(answers, dict) else None)
        return None

    def use_stateless_roots(self, answer: object) -> None:
        """Replace the roots for one request. A client that also made a handshake is then asked anew."""
        self._accept(answer)
        self._must_ask = self._offers_roots

    def take(self, message: dict[str, Any]) -> None:
        """Take a notification or a response, in its turn."""
        method = message.get("method")
        if method == _CANCELLED:
            with suppress(ValueError):
                self._cancelled.remove(_cancelled_id(message))
        elif method is None:
            self._take_response(message)
        elif method in ("notifications/initialized", "notifications/roots/list_changed"):
            self._must_ask = self._offers_roots
            self._ask_for_roots()

    def wait_for_roots(self) -> None:
        """Ask for the roots if they may have changed, and wait for an answer that is on its way."""
        self._ask_for_roots()
        deadline = time.monotonic() + _ROOTS_SECONDS
        while self._awaits_roots and (seconds := deadline - time.monotonic()) > 0:
            for response in self._look_ahead(seconds):
                self._take_response(response)
            if self._streams.is_closed:
                break
        self._awaits_roots = False

    def has_cancelled(self, identifier: object) -> bool:
        """Tell whether a cancellation of this request has arrived."""
        # Responses keep their turn here, so that the roots never change under a running call.
        self._look_ahead(0)
        return identifier in self._cancelled

    def answer_pings(self) -> None:
        """Answer the pings that wait their turn, and take them out of the queue."""
        if self._streams.is_closed:
            # That is a script which has sent all it had, and reads the replies in order.
            return
        for line in self._streams.waiting():
            message = _decoded(line) if b'"ping"' in line else {}
            # The stateless revision has no ping, so such a request gets its error in its turn.
            is_ping = message.get("method") == "ping" and META_PREFIX not in str(message.get("params"))
            if is_ping and message.get("jsonrpc") == "2.0" and type(message.get("id")) in (int, str):
                self._streams.withdraw(line)
                self._streams.send({"jsonrpc": "2.0", "id": message["id"], "result": {}})

    def _ask_for_roots(self) -> None:
        if self._must_ask:
            self._must_ask, self._awaits_roots = False, True
            self._questions += 1
            self._streams.send({"jsonrpc": "2.0", "id": self._question_id(), "method": "roots/list"})

    def _question_id(self) -> str:
        return f"roots-{self._questions}"

    def _look_ahead(self, seconds: float) -> list[dict[str, Any]]:
        """Note the cancellations among the lines that have newly arrived, and return the responses."""
        responses = []
        for line in self._streams.look_ahead(seconds):
            message = _decoded(line) if b"cancelled" in line or b'"roots-' in line else {}
            if message.get("method") == _CANCELLED:
                self._cancelled.append(_cancelled_id(message))
            elif message and "method" not in message:
                responses.append(message)
        return responses

    def _take_response(self, message: dict[str, Any]) -> None:
        """Take the answer to the last question. One to an earlier question is out of date."""
        if self._questions and message.get("id") == self._question_id():
            self._awaits_roots = False
            self._questions += 1
            if "result" in message:
                self._accept(message["result"])

    def _has_roots_for_us(self, capabilities: object) -> bool:
        offers = isinstance(capabilities, dict) and isinstance(capabilities.get("roots"), dict)
        return offers and self._roots.takes_offers

    def _accept(self, roots: object) -> None:
        with suppress(EditError, OSError):
            self._roots.accept(roots)


def _decoded(line: bytes) -> dict[str, Any]:
    """Decode a short line. A long or broken one gives nothing, and is dealt with in its turn."""
    if len(line) < MIB:
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return msgspec.json.decode(line, type=dict)
    return {}


def _cancelled_id(message: dict[str, Any]) -> object:
    """Give the id of the request that the message cancels, if it is a cancellation."""
    params = message.get("params") if message.get("method") == _CANCELLED else None
    identifier = params.get("requestId") if isinstance(params, dict) else None
    return identifier if type(identifier) in (int, str) else None
