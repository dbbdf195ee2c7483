"""As much of three vendors' streaming APIs as a tool call needs."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]


class Call(NamedTuple):
    tool: str
    """Without the prefix that the client gives it."""
    arguments: Json


class Api(Protocol):
    def tools(self, request: Json) -> list[str]: ...

    def reply(self, request: Json) -> str:
        """To the last call."""

    def call(self, request: Json, call: Call, identifier: str) -> list[Json]: ...

    def say(self, text: str) -> list[Json]: ...


def _offered(tool: str, names: Iterable[str]) -> str:
    for name in names:
        if name.replace("-", "_").endswith(tool.replace("-", "_")):
            return name
    raise LookupError(f"the client does not offer {tool}")


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(each.get("text", "") for each in content)


class Anthropic:
    def tools(self, request: Json) -> list[str]:
        return [tool["name"] for tool in request.get("tools", [])]

    def reply(self, request: Json) -> str:
        contents = [each["content"] for each in request["messages"] if isinstance(each["content"], list)]
        results = [block for content in contents for block in content if block["type"] == "tool_result"]
        return _text(results[-1]["content"])

    def call(self, request: Json, call: Call, identifier: str) -> list[Json]:
        name = _offered(call.tool, self.tools(request))
        block = {"type": "tool_use", "id": identifier, "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        return self._message(identifier, block, delta, "tool_use")

    def say(self, text: str) -> list[Json]:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
        return self._message("last", block, delta, "end_turn")

    def _message(self, identifier: str, block: Json, delta: Json, reason: str) -> list[Json]:
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{identifier}", "type": "message", "role": "assistant", "model": "scripted"}
        return [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAI:
    """Codex's default model calls MCP tools from JavaScript, which it gives to the tool `exec`."""

    def tools(self, request: Json) -> list[str]:
        groups = [group for each in request["input"] for group in each.get("tools", [])]
        return [tool["name"] for group in groups for tool in group["tools"]]

    def reply(self, request: Json) -> str:
        return _text([each["output"] for each in request["input"] if "output" in each][-1])

    def call(self, request: Json, call: Call, identifier: str) -> list[Json]:
        program = f"""
            const tool = ALL_TOOLS.find((each) => each.name.endsWith("{call.tool.replace("-", "_")}"));
            text((await tools[tool.name]({json.dumps(call.arguments)})).content[0].text);"""
        name = _offered("exec", self.tools(request))
        return self._response(
            {"type": "custom_tool_call", "call_id": identifier, "name": name, "input": program}
        )

    def say(self, text: str) -> list[Json]:
        content = [{"type": "output_text", "text": text}]
        return self._response({"type": "message", "role": "assistant", "content": content})

    def _response(self, item: Json) -> list[Json]:
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "scripted"}},
        ]


class Google:
    def tools(self, request: Json) -> list[str]:
        groups = request.get("tools", [])
        return [tool["name"] for group in groups for tool in group.get("functionDeclarations", [])]

    def reply(self, request: Json) -> str:
        parts = [part for each in request["contents"] for part in each["parts"] if "functionResponse" in part]
        return "\n".join(map(str, parts[-1]["functionResponse"]["response"].values()))

    def call(self, request: Json, call: Call, identifier: str) -> list[Json]:
        name = _offered(call.tool, self.tools(request))
        # Gemini CLI adds this argument to every tool's schema, so its models send it.
        arguments = call.arguments | {"wait_for_previous": True}
        return self._candidate({"functionCall": {"id": identifier, "name": name, "args": arguments}})

    def say(self, text: str) -> list[Json]:
        return self._candidate({"text": text})

    def _candidate(self, part: Json) -> list[Json]:
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]
