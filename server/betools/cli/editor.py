"""The tools as subcommands. A flag is the argument with dashes."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from betools.calls.declaration import Tool
from betools.calls.parameters import Shape
from betools.catalogue import TOOL_NAMES, tool_named
from betools.cli.command import Command, Flag, Options, Reply, UsageError
from betools.errors import ArgumentError, EditError, EncodingError, TooLargeError, os_errors
from betools.fs.real import RealFileSystem, RootedFileSystem
from betools.limits import FILE_BYTES, MIB
from betools.locate.addresses import Addresses
from betools.messages import say, say_about
from betools.replies.rendering import Style, as_fields, error_text, with_warnings
from betools.requests import Role
from betools.session.session import Session

_ALIASES = {
    "file": ("f",),
    "start": ("s",),
    "end": ("e",),
    "line": ("l",),
    "content": ("c",),
    "verbose": ("v",),
    "after_line": ("after",),
    "old": ("old-text",),
    "view": ("viewed-code-id",),
    "context": ("C",),
    "ignore_case": ("i",),
    "word": ("w",),
}
_VALUE_NAMES = {"boolean": "", "integer": "N", "array": "JSON", "object": "KIND:VALUE"}
_TEXTS = (Role.CONTENT, Role.WHOLE, Role.REPLACEMENT, Role.PATCH, Role.OLD)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_COLOURS = {"+": "32", "-": "31", "@": "36"}


def commands(only: str | None = None) -> list[Command]:
    return [_command(tool_named(name)) for name in TOOL_NAMES if only in (name, None)]


def root_flag() -> Flag:
    return Flag("root", say("flag.root"), "DIR", repeats=True)


def _command(tool: Tool) -> Command:
    first, parameter = next(iter(tool.parameters.items()))
    operand = tool.bare or (first if parameter.shape.json_type == "string" else "")
    summary, example = say(f"summary.{tool.name}"), f"{tool.name} {tool.example}"
    return Command(tool.name, summary, [*_flags(tool), root_flag()], example, partial(_run, tool), operand)


def _flags(tool: Tool) -> Iterator[Flag]:
    for name, parameter in tool.parameters.items():
        value = _value_name(name, parameter.shape)
        yield Flag(name.replace("_", "-"), say_about("flag", tool.name, name), value, _ALIASES.get(name, ()))
        if _may_be_long(parameter.shape):
            yield Flag(f"{name}-file", say("flag.from_file", name=name), "PATH")
    if _takes_one_edit(tool):
        yield Flag("content", say("flag.edit.content"), "TEXT", _ALIASES["content"])
        yield Flag("content-file", say("flag.from_file", name="content"), "PATH")


def _takes_one_edit(tool: Tool) -> bool:
    """Tell whether the bare word LINES and --content may stand for one pair of `edits`, without JSON."""
    return "lines" in tool.bare.split()


def _value_name(name: str, shape: Shape) -> str:
    if shape.role in _TEXTS:
        return "TEXT"
    return "ID" if shape.role is Role.ID else _VALUE_NAMES.get(shape.json_type, name.upper())


def _may_be_long(shape: Shape) -> bool:
    return shape.role in _TEXTS or shape.json_type == "array"


def _run(tool: Tool, options: Options) -> Reply:
    try:
        with os_errors("."):
            fs = RootedFileSystem(*options["root"]) if "root" in options else RealFileSystem()
        arguments = _arguments(tool, options)
        tool = tool.serving(arguments)
        session = Session(fs, "command")
        if not tool.read_only and "file" in arguments:
            _parse_ahead(session, arguments["file"], arguments.get("encoding"))
        result = tool.call(session, arguments)
    except ArgumentError as error:
        raise UsageError(error.message, as_fields(error)) from None
    except EditError as error:
        return Reply(as_fields(error), error_text(error))
    if arguments.get("action") == "diff" and result.warnings and not sys.stdout.isatty():
        # The diff goes into a pipe, where its author would not see the warnings.
        print(with_warnings([], result.warnings), file=sys.stderr)
    wants_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Reply(
        as_fields(result), tool.as_text(result, Style(session.budget, _coloured if wants_colour else str))
    )


def _parse_ahead(session: Session, address: str, encoding: str | None) -> None:
    """Have the file parsed while the state is opened, since a command finds no tree from an earlier call."""
    with suppress(EditError):
        session.parser.prepare(session.files.open(Addresses(session).parse(address).file, encoding))


def _arguments(tool: Tool, options: Options) -> Options:
    arguments: Options = {}
    paths = {}
    for name, parameter in tool.parameters.items():
        value, role = options.get(name), parameter.shape.role
        if f"{name}_file" in options:
            if value is not None:
                raise UsageError(say("usage.both", first=f"--{name}", second=f"--{name}-file"))
            paths[name] = options[f"{name}_file"]
        elif role is Role.PATCH and value == "-":
            paths[name] = value
        elif role is Role.WHOLE and value and "\n" not in value:
            # The original does this, and scripts written for it rely on it.
            arguments[name] = re.sub(r"\\([ntr\\])", lambda found: _ESCAPES[found[1]], value)
        elif value is not None:
            arguments[name] = value
    if _takes_one_edit(tool) and options.keys() & {"lines", "content", "content_file"}:
        arguments["edits"] = [_one_edit(options)]
    if list(paths.values()).count("-") > 1:
        raise UsageError(say("usage.stdin_twice"))
    for name, path in paths.items():
        # A BOM belongs to a whole file, never to lines inside one.
        arguments[name] = _read_text(
            path, "utf-8" if tool.parameters[name].shape.role is Role.WHOLE else "utf-8-sig"
        )
    return arguments


def _one_edit(options: Options) -> list[str]:
    if options.keys() & {"edits", "edits_file"}:
        raise UsageError(say("usage.both", first="LINES --content", second="--edits"))
    if options.keys() >= {"content", "content_file"}:
        raise UsageError(say("usage.both", first="--content", second="--content-file"))
    if "lines" not in options or not options.keys() & {"content", "content_file"}:
        raise UsageError(say("search.lines_and_content"))
    content = options["content"] if "content" in options else _read_text(options["content_file"], "utf-8-sig")
    return [options["lines"], content]


def _read_text(path: str, encoding: str) -> str:
    name = "stdin" if path == "-" else path
    with os_errors(name), open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
        data = bytearray()
        while len(data) <= FILE_BYTES and (piece := file.read(MIB)):
            data += piece
    if len(data) > FILE_BYTES:
        raise TooLargeError(say("file.too_large", file=name, limit=FILE_BYTES // MIB))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise EncodingError(say("usage.not_utf8", file=name)) from None


def _coloured(diff: str) -> str:
    return re.sub(r"(?m)^([-+@]).*", lambda row: f"\x1b[{_COLOURS[row[1]]}m{row[0]}\x1b[0m", diff)
