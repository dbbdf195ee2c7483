"""What the server says of itself and its tools. It is kept small: a model pays for it in every request."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from betools.calls.parameters import Parameter, Shape
from betools.catalogue import tool_named
from betools.messages import say, say_about

Json = dict[str, Any]

_GUIDANCE = (
    ("mcp.guide.edit", ("read", "edit")),
    ("mcp.guide.find", ("find",)),
    ("mcp.guide.batch", ("batch",)),
    ("mcp.guide.refactor", ("refactor",)),
    ("mcp.guide.chips", ("insert-chip",)),
)
"""Each sentence of the instructions, with the tools that must be served for it to be said."""


class Offer(NamedTuple):
    tools: tuple[str, ...]
    prefix: str

    def instructions(self, base: str | None) -> str:
        """Write the instructions. `base` is None while the project's folder is not known.

        Codex shows only some 250 characters until a tool is searched for, so the purpose must fit in those.
        """
        sentences = [say("mcp.purpose"), say("mcp.base", base=base) if base else say("mcp.no_base")]
        sentences += [say(key, be=self.prefix) for key, named in _GUIDANCE if set(named) <= set(self.tools)]
        return " ".join(sentences)

    def listing(self) -> list[Json]:
        return [self._describe(name) for name in self.tools]

    def _describe(self, name: str) -> Json:
        tool = tool_named(name)
        schema = _object(name, tool.parameters)
        if tool.when_empty:
            del schema["required"]
        effect = {} if tool.read_only else {"destructiveHint": True}
        return {
            "name": self.prefix + name,
            "description": say(f"tool.{name}"),
            "inputSchema": schema,
            "annotations": {"readOnlyHint": tool.read_only, "openWorldHint": False} | effect,
        }


def _object(place: str, parameters: Mapping[str, Parameter]) -> Json:
    """Describe an object. `place` is the tool's name or the path to a nested object, as messages spell it."""
    properties = {}
    for name, parameter in parameters.items():
        if parameter.listed:
            properties[name] = _schema(f"{place}.{name}", parameter.shape)
            if words := say_about("arg", place, name):
                properties[name]["description"] = words
    required = [name for name, parameter in parameters.items() if parameter.required]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _schema(place: str, shape: Shape) -> Json:
    """Describe a value without `$ref`, `anyOf` or `prefixItems`, which some models' APIs refuse."""
    if shape.fields:
        return _object(place, shape.fields)
    if shape.items:
        return {"type": "array", "items": _schema(place, shape.items[0])}
    return {"type": shape.json_type} | ({"enum": shape.choices} if shape.choices else {})
