"""The program with no subcommand, which is the MCP server."""

import gc
import sys

from betools._version import __version__
from betools.catalogue import TOOL_NAMES
from betools.cli.command import PROGRAM, Command, Flag, Options, Reply, UsageError, failure
from betools.cli.editor import root_flag
from betools.cli.output import has_reader_left
from betools.errors import EditError
from betools.messages import say
from betools.replies.rendering import as_fields, error_text


def command() -> Command:
    flags = [
        Flag("no-prefix", say("flag.no_prefix")),
        root_flag(),
        Flag("deny", say("flag.deny"), "GLOB", repeats=True),
        Flag("allow", say("flag.allow"), "GLOB", repeats=True),
        Flag("tools", say("flag.tools"), "NAMES", repeats=True),
        Flag("version", say("flag.version"), aliases=("V",)),
    ]
    return Command("", say("summary.server"), flags, "--lang zh --root ~/project", _run)


def _run(options: Options) -> Reply:
    if "version" in options:
        return Reply({"status": "ok", "version": __version__}, __version__)

    from betools.mcp.offer import Offer
    from betools.mcp.protocol import Server
    from betools.mcp.roots import Roots
    from betools.mcp.stdio import standard_streams
    from betools.privacy.flags import Flags

    offer = Offer(_chosen_tools(options), "" if "no_prefix" in options else "be-")
    flags = Flags(options.get("deny", []), options.get("allow", []))
    try:
        roots = Roots(options.get("root", []), offer.tools, flags)
    except EditError as error:
        return Reply(as_fields(error), error_text(error))
    if sys.stdin is None or sys.stdout is None:
        sys.exit(0)
    if sys.stdin.isatty():
        print(say("mcp.terminal", program=PROGRAM), file=sys.stderr)
    gc.freeze()
    gc.enable()
    try:
        with standard_streams() as streams:
            Server(streams, roots, offer, json_output=options.get("output") == "json").serve()
    except OSError as error:
        if not has_reader_left(error):
            return failure("io", say("mcp.output_lost", reason=error.strerror))
    sys.exit(0)


def _chosen_tools(options: Options) -> tuple[str, ...]:
    if "tools" not in options:
        return TOOL_NAMES
    names = [name.removeprefix("be-") for name in " ".join(options["tools"]).replace(",", " ").split()]
    for name in names or [""]:
        if name not in TOOL_NAMES:
            raise UsageError(say("usage.choice", flag="--tools", choices=", ".join(TOOL_NAMES), value=name))
    return tuple(name for name in TOOL_NAMES if name in names)
