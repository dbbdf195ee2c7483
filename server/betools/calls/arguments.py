"""Checks what a caller sent against a tool's parameters."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from betools.calls.parameters import Parameter, Shape
from betools.calls.spelling import IGNORED, NEW_TEXT, is_filler, own_name
from betools.errors import ArgumentError
from betools.limits import ARGUMENT_DEPTH
from betools.locate.targets import suggestion
from betools.messages import say, say_about
from betools.requests import Edit, Role, Target, UnreadableEdit
from betools.session.files import is_shown_as_cells
from betools.text.codec import RAW


class Arguments:
    """Checks the arguments of one tool, whose name chooses the words in which a wrong one is explained."""

    def __init__(self, tool: str, meant_by: Callable[[str], str] = str) -> None:
        """Take `meant_by`, which is asked about each new text, since that may be the name of a chip."""
        self._tool, self._meant_by = tool, meant_by

    def checked(self, parameters: Mapping[str, Parameter], sent: Mapping[str, Any]) -> dict[str, Any]:
        """Give the keyword arguments for a function or a struct."""
        given = self.given(parameters, sent)
        checked = {}
        for name, (keyword, shape, required, _) in parameters.items():
            if name in given:
                checked[keyword] = self._converted(name, shape, given[name])
            elif required:
                raise ArgumentError(say("argument.missing", name=name))
        if checked.get(RAW) and is_shown_as_cells(".ipynb", checked.get("encoding")):
            # Every part of the edit path knows the encoding, so that is how it hears of `raw`.
            # In another encoding than UTF-8, a notebook is its JSON anyway.
            checked["encoding"] = RAW
        return checked

    def given(self, parameters: Mapping[str, Parameter], sent: Mapping[str, Any]) -> dict[str, Any]:
        """Give the arguments that are meant, under our own names."""
        given: dict[str, Any] = {}
        filled: dict[str, Any] = {}
        for sent_name, value in sent.items():
            name = own_name(sent_name, parameters)
            if value is None or name in IGNORED:
                continue
            if name not in parameters:
                choices = list(parameters)
                problem = say("argument.unknown", name=name, choices=", ".join(choices))
                raise ArgumentError(problem + suggestion(name, choices))
            shape = parameters[name].shape
            value = self.structured(name, shape, value)
            if is_filler(shape, value):
                filled[name] = value
            elif given.setdefault(name, value) != value:
                raise ArgumentError(say("argument.twice", name=name))
        if given.get("old") == "" and ("target" in filled or _names_text(given.get("target"))):
            del given["old"]
        return {name: value for name, value in filled.items() if parameters[name].required} | given

    def structured(self, name: str, shape: Shape, value: Any) -> Any:
        """Decode an object or a list that came as text, as it does from a command line and some clients."""
        if not isinstance(value, str) or not value or shape.json_type not in ("array", "object"):
            return value
        if shape.annotation is Target and not value.lstrip().startswith("{"):
            kind, colon, rest = value.partition(":")
            if not colon:
                raise ArgumentError(say("argument.target", value=value))
            return {"kind": kind, "value": rest}
        try:
            decoded = msgspec.json.decode(value)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._wrong(name, error) from None
        check_depth(decoded)
        return decoded

    def simple(self, name: str, annotation: Any, value: object) -> Any:
        """Convert a value to its type. Numbers and booleans may come as strings."""
        if type(value) is annotation:
            return value
        try:
            return msgspec.convert(value, annotation, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise self._wrong(name, error) from None

    def _converted(self, name: str, shape: Shape, value: Any) -> Any:
        if shape.role is Role.ID and type(value) is int:
            return str(value)
        if shape.role in NEW_TEXT:
            return self._meant_by(self.simple(name, str, value))
        if shape.json_type == "object":
            return shape.annotation(**self.checked(shape.fields, self.simple(name, dict, value)))
        if shape.annotation is list:
            return [self._entry(name, shape.items[0], each) for each in self.simple(name, list, value)]
        if shape.annotation is tuple:
            values = self.simple(name, tuple[(Any,) * len(shape.items)], value)  # type: ignore[misc]
            return tuple(self._converted(name, *each) for each in zip(shape.items, values, strict=True))
        return self.simple(name, shape.annotation, value)

    def _entry(self, name: str, shape: Shape, value: Any) -> Any:
        try:
            return self._converted(name, shape, value)
        except ArgumentError as error:
            if shape.annotation is not Edit:
                raise
            return UnreadableEdit("replace", "", problem=error.message)

    def _wrong(self, name: str, reason: Exception) -> ArgumentError:
        meaning = say_about("flag", self._tool, name)
        return ArgumentError(say("argument.wrong", name=name, reason=reason, meaning=meaning))


def check_depth(value: object) -> None:
    if is_too_deep(value):
        raise ArgumentError(say("argument.too_deep", limit=ARGUMENT_DEPTH))


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(ARGUMENT_DEPTH):
        containers = [each for each in level if isinstance(each, dict | list | tuple)]
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return False
    return True


def _names_text(target: object) -> bool:
    """Tell whether a target can never be a blank line, so that an empty `old` beside it is filler."""
    return isinstance(target, dict) and target.get("kind") != "line"
