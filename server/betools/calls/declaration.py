"""What makes a function a tool: checked arguments, recovery, warnings, and a chip when it fails."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial, wraps
from types import MethodType
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec

from betools.calls.arguments import Arguments, check_depth
from betools.calls.failed_calls import save_failed_call
from betools.calls.library import session_for
from betools.calls.parameters import parameters_of
from betools.commit.recovery import recover
from betools.errors import ArgumentError, EditError, TooLargeError, os_errors
from betools.fs import descriptors, locks
from betools.fs.base import FileSystem
from betools.limits import ARGUMENT_DEPTH
from betools.locate.chips import meant_by
from betools.messages import say
from betools.replies.rendering import Style, with_warnings
from betools.results.edits import AnyResult
from betools.session.session import Session
from betools.text.listing import clipped

_P = ParamSpec("_P")
_R = TypeVar("_R", bound=AnyResult)


class Tool:
    def __init__(
        self,
        function: Callable[..., AnyResult],
        render: Callable[[Any, Style], Iterable[str]],
        *,
        example: str,
        read_only: bool,
        unlisted: str,
        bare: str,
        when_empty: "Tool | None",
    ) -> None:
        rendered = next(iter(render.__annotations__.values()))
        if not issubclass(function.__annotations__["return"], rendered):
            raise TypeError(f"{render.__name__} cannot render the result of {function.__name__}")
        self.name = _name_of(function)
        self.parameters = parameters_of(function, unlisted)
        self.bare = bare
        self.example, self.read_only, self.when_empty = example, read_only, when_empty
        self._function, self._render = function, render

    def serving(self, arguments: Mapping[str, Any]) -> "Tool":
        """Give the tool that answers a call: this one, or its stand-in if nothing required is given."""
        with suppress(ArgumentError):
            if self.when_empty:
                given = Arguments(self.name).given(self.parameters, arguments)
                if not any(given.get(name) for name, each in self.parameters.items() if each.required):
                    return self.when_empty
        return self

    def call(self, session: Session, arguments: Mapping[str, Any]) -> AnyResult:
        """Check the arguments, which come as JSON would hold them, and run the tool."""
        with session.turn:
            waiting = locks.confirm_wanted.set(session.confirm_wanted)
            try:
                result = session.store.run(lambda: self._run(session, arguments))
                result.warnings = session.warnings.take()
            except EditError as error:
                error.message = clipped(error.message, session.budget.page_bytes)
                if not self.read_only:
                    save_failed_call(session, self.name, self.parameters, arguments, error)
                error.warnings = session.warnings.take()
                raise
            finally:
                locks.confirm_wanted.reset(waiting)
                descriptors.close_unlocked()
                session.warnings.take()
            return result

    def as_text(self, result: AnyResult, style: Style) -> str:
        return with_warnings(self._render(result, style), result.warnings)

    def _run(self, session: Session, arguments: Mapping[str, Any]) -> AnyResult:
        check_depth(arguments)
        session.files.start_call(session.privacy)
        checker = Arguments(self.name, partial(meant_by, session))
        checked = checker.checked(self.parameters, arguments) if self.parameters else {}
        try:
            with os_errors(checked.get("file", ".")):
                recover(session)
                return self._function(session, **checked)
        except MemoryError:
            raise TooLargeError(say("memory")) from None


DECLARED: dict[str, Tool] = {}
"""Filled as the modules that declare them are imported."""


def tool(
    render: Callable[[_R, Style], Iterable[str]],
    *,
    example: str,
    read_only: bool = False,
    unlisted: str = "",
    bare: str = "",
    when_empty: Callable[..., AnyResult] | None = None,
) -> Callable[[Callable[Concatenate[Session, _P], _R]], Callable[_P, _R]]:
    """Declare a function that takes a session as a tool, and give the library's function in its place.

    That one makes the session of its `fs`. Types cannot say that a decorator adds a keyword, so each
    tool lists `fs` itself, and leaves it alone.

    `render` gives the rows of the result as text, and `example` the words of a command line that works.
    `unlisted` names arguments that `tools/list` leaves out. `bare` names those that bare words of a command
    line set, as `Command.operand` describes; by default, one word sets the first argument.
    """

    def declare(function: Callable[Concatenate[Session, _P], _R]) -> Callable[_P, _R]:
        stand_in = DECLARED[_name_of(when_empty)] if when_empty else None
        declared = Tool(
            function,
            render,
            example=example,
            read_only=read_only,
            unlisted=unlisted,
            bare=bare,
            when_empty=stand_in,
        )
        DECLARED[declared.name] = declared
        return _for_library(declared, function)

    return declare


def _for_library(declared: Tool, function: Callable[..., Any]) -> Callable[..., Any]:
    session, *positional = function.__code__.co_varnames[: function.__code__.co_argcount]
    sent_names = {parameter.keyword: name for name, parameter in declared.parameters.items()}

    # To `inspect`, a bound method lacks its first parameter, as this function does.
    @wraps(MethodType(function, declared))
    def call(*args: Any, fs: FileSystem | None = None, **named: Any) -> AnyResult:
        if len(args) > len(positional) or named.keys() & positional[: len(args)]:
            raise TypeError(f"{function.__name__}() takes ({', '.join(positional)}) by position, each once")
        by_keyword = {**dict(zip(positional, args, strict=False)), **named}
        arguments = {sent_names.get(keyword, keyword): value for keyword, value in by_keyword.items()}
        try:
            plain = msgspec.to_builtins(arguments, builtin_types=[bytes], enc_hook=os.fspath)
        except RecursionError:
            raise ArgumentError(say("argument.too_deep", limit=ARGUMENT_DEPTH)) from None
        return declared.call(session_for(fs), plain)

    call.__annotations__ = {name: kind for name, kind in function.__annotations__.items() if name != session}
    return call


def _name_of(function: Callable[..., object]) -> str:
    return function.__name__.replace("_", "-")
