"""Reads a tool's parameters off its types. A type that we could not offer is an error at import."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import MappingProxyType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from betools.requests import Role
from betools.text.codec import RAW

JsonType = Literal["string", "integer", "boolean", "array", "object"]

_SIMPLE: dict[object, JsonType] = {str: "string", int: "integer", bool: "boolean"}
_RESERVED_WORDS = {"source": "from"}
_FOR_TYPE_CHECKERS = ("fs", "viewed_code_id")
"""A library call may name these, so signatures list them. They reach a tool as its session and as `view`."""


class Shape(NamedTuple):
    json_type: JsonType
    annotation: Any
    """What a simple value is converted to, or an object's class."""
    role: Role | None = None
    items: tuple["Shape", ...] = ()
    """One for a list of any length, and one for each place of a tuple."""
    fields: Mapping[str, "Parameter"] = MappingProxyType({})

    @property
    def choices(self) -> list[str]:
        return list(filter(None, get_args(self.annotation))) if get_origin(self.annotation) is Literal else []


class Parameter(NamedTuple):
    keyword: str
    """Its name in Python, where `from` cannot be one."""
    shape: Shape
    required: bool
    listed: bool
    """`tools/list` shows one way to say each thing. The others work too."""


def parameters_of(function: Callable[..., object], unlisted: str) -> dict[str, Parameter]:
    """Give the parameters by the names that callers send. `inspect` would do, but is slow to import."""
    code = function.__code__
    session, *positional = code.co_varnames[: code.co_argcount]
    required = positional[: len(positional) - len(function.__defaults__ or ())]
    return {
        _RESERVED_WORDS.get(name, name): Parameter(
            name, shape_of(annotation), name in required, name not in (*unlisted.split(), RAW)
        )
        for name, annotation in function.__annotations__.items()
        if name not in (session, "return", *_FOR_TYPE_CHECKERS)
    }


@cache
def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _SIMPLE:
        return Shape(_SIMPLE[annotation], annotation)
    if origin is Annotated:
        return shape_of(arguments[0])._replace(role=Role(arguments[1]))
    if origin is Literal and all(isinstance(each, str) for each in arguments):
        return Shape("string", annotation)
    if origin in (Union, UnionType):
        return _shape_of_union(arguments)
    if origin in (Sequence, list):
        return Shape("array", list, items=(shape_of(arguments[0]),))
    if origin is tuple and len({shape_of(each).json_type for each in arguments}) == 1:
        return Shape("array", tuple, items=tuple(map(shape_of, arguments)))
    if isinstance(annotation, type) and issubclass(annotation, msgspec.Struct):
        unlisted = getattr(annotation, "unlisted", "").split()
        fields = {
            each.name: Parameter(each.name, shape_of(each.type), each.required, each.name not in unlisted)
            for each in msgspec.structs.fields(annotation)
            if each.name not in _FOR_TYPE_CHECKERS
        }
        return Shape("object", annotation, fields=fields)
    raise TypeError(f"a tool cannot take {annotation!r}")


def _shape_of_union(members: tuple[Any, ...]) -> Shape:
    """Give a union's shape. None means an absent argument, and a path has become a string by now."""
    kinds = [each for each in members if each is not type(None) and each.__name__ != "PathLike"]
    if len(kinds) == 1:
        return shape_of(kinds[0])
    if set(kinds) == {str, int}:
        return Shape("string", str | int)
    raise TypeError(f"a tool cannot take one of {members!r}")
