"""Answers MCP messages, in the handshake revisions and in the stateless one."""

from binascii import b2a_base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from betools._version import __version__
from betools.calls.failed_calls import ANY_TOOL, save_failed_call
from betools.catalogue import load_edit_path, tool_named
from betools.errors import EditError, InvalidError, StorageError
from betools.limits import MESSAGE_BYTES, MIB
from betools.mcp.broken_requests import BrokenRequests
from betools.mcp.client import META_PREFIX, Client
from betools.mcp.offer import Json, Offer
from betools.mcp.roots import Roots
from betools.mcp.salvage import request_id
from betools.mcp.stdio import Oversized, Streams
from betools.mcp.watcher import Cancelled, Watcher
from betools.messages import say
from betools.replies.rendering import Style, as_fields, error_text, json_bytes
from betools.results.reading import Image, ReadResult
from betools.session.session import Session

HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS_VERSION = "2026-07-28"

_PARSE_ERROR, _INVALID_REQUEST, _METHOD_NOT_FOUND, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_INTERNAL_ERROR, _UNSUPPORTED_VERSION = -32603, -32022
_SERVER_INFO = {"name": "better-edit-tools", "version": __version__}
_CAPABILITIES: dict[str, Any] = {"tools": {}}
_CACHING = {"ttlMs": 3_600_000, "cacheScope": "private"}
"""The scope is private because the instructions name the user's folder."""
_OLD_TRX_TOOLS = {f"trx-{action}": action for action in ("status", "rollback", "commit")}
_NAME_CHARACTERS = 100


class _ProtocolError(Exception):
    """A fault in the message. A tool's refusal is a result instead, so that the model sees it."""

    def __init__(self, code: int, message: str, **data: object) -> None:
        self.error: Json = {"code": code, "message": message} | ({"data": data} if data else {})


class Server:
    def __init__(self, streams: Streams, roots: Roots, offer: Offer, *, json_output: bool) -> None:
        self._streams, self._roots, self._offer, self._json_output = streams, roots, offer, json_output
        self._client = Client(streams, roots)
        self._watcher = Watcher(streams, self._client)
        self._is_stateless = False
        self._after_reply: list[Callable[[], None]] = []
        self._calling: Session | None = None
        """The session of the present request, once that has reached a tool."""
        self._broken = BrokenRequests(roots)

    def serve(self) -> None:
        """Answer requests until the client closes its end."""
        while (line := self._streams.receive()) is not None:
            if reply := self._answer(line):
                self._streams.send(reply)
            while self._after_reply:
                job = self._after_reply.pop(0)
                # The reply is gone, so nobody can be told, and the next call must still be served.
                with suppress(Exception):
                    job()

    def _answer(self, line: bytes | Oversized) -> Json | list[Json] | None:
        if isinstance(line, Oversized):
            too_large = _ProtocolError(_INVALID_REQUEST, say("mcp.too_large", limit=MESSAGE_BYTES // MIB))
            return self._failure(request_id(line.head, line.tail), too_large)
        if not line or line.isspace():
            self._broken.pass_by(line)
            return None
        try:
            message = msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return self._answer_broken(line, error)
        self._broken.pass_by(line)
        if isinstance(message, list) and message:
            return list(filter(None, map(self._answer_message, message))) or None
        return self._answer_message(message)

    def _answer_message(self, message: Any) -> Json | None:
        if not isinstance(message, dict):
            message = {}
        identifier, method = message.get("id"), message.get("method")
        if type(identifier) not in (int, str):
            identifier = None
        is_notification = isinstance(method, str) and "id" not in message
        if is_notification or (method is None and ("result" in message or "error" in message)):
            # A cancellation after its reply changes nothing, since opencode sends one for every call.
            self._client.take(message)
            return None
        try:
            if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or identifier is None:
                raise _ProtocolError(_INVALID_REQUEST, say("mcp.not_request"))
            params = _member(message, "params")
            if method == "tools/call":
                result = self._watched_call(identifier, params)
            else:
                result = self._result(method, params)
            return {"jsonrpc": "2.0", "id": identifier, "result": result}
        except Cancelled:
            # No reply is sent, so its lines must not count as shown.
            if self._calling:
                self._calling.forget_reply()
            return None
        except _ProtocolError as error:
            return self._failure(identifier, error)
        except Exception as error:
            return self._failure(
                identifier, _ProtocolError(_INTERNAL_ERROR, say("internal", detail=repr(error)))
            )

    def _watched_call(self, identifier: object, params: Json) -> Json:
        self._calling = None
        meta = _member(params, "_meta")
        if f"{META_PREFIX}protocolVersion" not in meta:
            self._client.wait_for_roots()
        if self._client.has_cancelled(identifier):
            raise Cancelled
        with self._watcher.watching(identifier, meta.get("progressToken")):
            return self._result("tools/call", params)

    def _result(self, method: str, params: Json) -> Json:
        meta = _member(params, "_meta")
        self._is_stateless = method == "server/discover" or (
            method != "initialize" and f"{META_PREFIX}protocolVersion" in meta
        )
        if self._is_stateless:
            _check_stateless(meta)
            result = self._stateless_result(method, params)
            return {"resultType": "complete", **result, "_meta": {f"{META_PREFIX}serverInfo": _SERVER_INFO}}
        if method == "initialize":
            wanted = params.get("protocolVersion")
            self._client.introduce(params.get("capabilities"))
            return {
                "protocolVersion": wanted if wanted in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0],
                "capabilities": _CAPABILITIES,
                "serverInfo": _SERVER_INFO,
                "instructions": self._offer.instructions(self._roots.base),
            }
        return {} if method == "ping" else self._tools_result(method, params)

    def _stateless_result(self, method: str, params: Json) -> Json:
        if method == "server/discover":
            self._client.use_stateless_roots(None)
            versions = [STATELESS_VERSION, *HANDSHAKE_VERSIONS]
            return {
                "supportedVersions": versions,
                "capabilities": _CAPABILITIES,
                "instructions": self._offer.instructions(self._roots.base),
                **_CACHING,
            }
        capabilities = params["_meta"][f"{META_PREFIX}clientCapabilities"]
        if method == "tools/call" and (question := self._client.question_before(params, capabilities)):
            return question
        return self._tools_result(method, params) | (_CACHING if method == "tools/list" else {})

    def _tools_result(self, method: str, params: Json) -> Json:
        if method == "tools/list":
            # The client will then wait for its model, so this work delays nobody.
            self._after_reply += [self._watcher.start, load_edit_path]
            return {"tools": self._offer.listing()}
        if method != "tools/call":
            raise _ProtocolError(
                _METHOD_NOT_FOUND, say("mcp.unknown_method", method=method[:_NAME_CHARACTERS])
            )
        name = params.get("name")
        return self._call(
            name[:_NAME_CHARACTERS] if isinstance(name, str) else "", _member(params, "arguments")
        )

    def _call(self, sent_name: str, arguments: Json) -> Json:
        name, session = sent_name.removeprefix("be-"), self._roots.session_for_call()
        self._calling = session
        session.confirm_wanted = self._watcher.confirm_wanted
        session.after_reply = self._after_reply.append
        if name in _OLD_TRX_TOOLS:
            name, arguments = "trx", {**arguments, "action": _OLD_TRX_TOOLS[name]}
        if name not in self._offer.tools:
            choices = ", ".join(self._offer.prefix + each for each in self._offer.tools)
            unknown = InvalidError(say("mcp.unknown_tool", name=sent_name, choices=choices))
            save_failed_call(session, name, ANY_TOOL, arguments, unknown)
            raise _ProtocolError(_INVALID_PARAMS, unknown.message)
        tool = tool_named(name).serving(arguments)
        try:
            result = tool.call(session, arguments)
        except EditError as error:
            return self._refusal(error)
        except Exception as error:
            failure = StorageError(say("internal", detail=repr(error)))
            save_failed_call(session, name, tool.parameters, arguments, failure)
            return self._refusal(failure)
        if self._json_output:
            reply = _structured(as_fields(result))
        else:
            reply = _text(tool.as_text(result, Style(session.budget)))
        if isinstance(result, ReadResult):
            reply["content"] += map(_image, result.images)
        return reply

    def _refusal(self, error: EditError) -> Json:
        reply = _structured(as_fields(error)) if self._json_output else _text(error_text(error))
        return {**reply, "isError": True}

    def _answer_broken(self, line: bytes, reason: object) -> Json:
        message = say("mcp.broken", reason=reason)
        error = _ProtocolError(_PARSE_ERROR, message)
        if saved := self._broken.add(line):
            chip_id, advice = saved
            error = _ProtocolError(_PARSE_ERROR, f"{message} {advice}", chip=chip_id)
        return self._failure(request_id(line, line), error)

    def _failure(self, identifier: object, failure: _ProtocolError) -> Json:
        # JSON-RPC wants null for an id that cannot be read, and the stateless revision wants none.
        shown_id = {} if identifier is None and self._is_stateless else {"id": identifier}
        return {"jsonrpc": "2.0", **shown_id, "error": failure.error}


def _text(text: str) -> Json:
    return {"content": [{"type": "text", "text": text}]}


def _image(image: Image) -> Json:
    return {
        "type": "image",
        "mimeType": image.media_type,
        "data": b2a_base64(image.data, newline=False).decode(),
    }


def _structured(fields: Json) -> Json:
    return _text(json_bytes(fields).decode()) | {"structuredContent": fields}


def _member(parent: Json, name: str) -> Json:
    value = parent.get(name)
    if not isinstance(value, dict | None):
        raise _ProtocolError(_INVALID_PARAMS, say("mcp.not_object", name=name))
    return value or {}


def _check_stateless(meta: Json) -> None:
    version = meta.get(f"{META_PREFIX}protocolVersion")
    if isinstance(version, str) and version != STATELESS_VERSION:
        supported = [STATELESS_VERSION, *HANDSHAKE_VERSIONS]
        message = say("mcp.unsupported_version", version=version)
        raise _ProtocolError(_UNSUPPORTED_VERSION, message, supported=supported, requested=version)
    if not isinstance(version, str) or not isinstance(meta.get(f"{META_PREFIX}clientCapabilities"), dict):
        raise _ProtocolError(_INVALID_PARAMS, say("mcp.meta", prefix=META_PREFIX))
