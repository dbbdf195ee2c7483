"""From the command line's words to an exit status."""

import io
import os
import sys
from itertools import pairwise
from typing import NoReturn

from betools.cli.command import (
    PROGRAM,
    Command,
    Reply,
    UsageError,
    common_flags,
    failure,
    help_text,
    parse,
    skim,
)
from betools.cli.output import print_reply
from betools.messages import say
from betools_installer.language import language_of, speaking

_GLOBAL_FLAGS_WITH_VALUES = ("--lang", "--output", "-o", "--root", "--dir", "--tools", "--deny", "--allow")
_INSTALLER_COMMANDS = ("install", "self")


def run(words: list[str]) -> int:
    # Python gives None for a stream that the caller has closed.
    sys.stdout = sys.stdout or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    name, rest = _split_command(words)
    # These two are read ahead of parsing because a usage error has to honour them too.
    command = _find_command(name)
    values = skim(rest, [*(command.flags if command else ()), *common_flags()])
    language = language_of(values.get("lang", "")) or language_of(os.environ.get("LANG", "")) or "en"
    with speaking(language):
        return _answer(name, rest, wants_json=values.get("output") == "json")


def _answer(name: str, rest: list[str], *, wants_json: bool) -> int:
    try:
        reply, status = _reply_to(name, rest)
        return status if print_reply(reply, as_json=wants_json) else status or 1
    except KeyboardInterrupt:
        return 130


def _reply_to(name: str, rest: list[str]) -> tuple[Reply, int]:
    """Run the command, and give its reply and the exit status."""
    try:
        reply = _dispatch(name, rest)
        return reply, int(reply.fields["status"] == "error")
    except UsageError as error:
        hint = say("usage.hint", command=f"{PROGRAM} {error.command}".strip())
        reply = failure("invalid", f"{error.message}\n{hint}")
        return reply._replace(fields=error.fields | reply.fields), 2
    except Exception as error:
        return failure("io", say("internal", detail=repr(error))), 1


def _split_command(words: list[str]) -> tuple[str, list[str]]:
    """Take out the subcommand: the first bare word, and the next too after `self`. Flags may precede it."""
    bare = [
        index
        for index, (before, word) in enumerate(pairwise(["", *words]))
        if not word.startswith("-") and before not in _GLOBAL_FLAGS_WITH_VALUES
    ]
    taken = bare[: 2 if bare and words[bare[0]] == "self" else 1]
    return " ".join(words[index] for index in taken), [
        word for index, word in enumerate(words) if index not in taken
    ]


def _dispatch(name: str, words: list[str]) -> Reply:
    command = _find_command(name) or _refuse(name)
    try:
        options = parse(words, [*command.flags, *common_flags()], command.operand)
        if options.get("output", "text") not in ("text", "json"):
            raise UsageError(
                say("usage.choice", flag="--output", choices="text, json", value=options["output"])
            )
        if not language_of(options.get("lang", "en")):
            raise UsageError(say("usage.choice", flag="--lang", choices="zh, en", value=options["lang"]))
        if "help" not in options:
            return command.run(options)
    except UsageError as error:
        error.command = name
        raise
    subcommands = [each for each in _all_commands() if each.name.startswith(name) and name in ("", "self")]
    text = help_text(command, subcommands)
    return Reply({"status": "ok", "help": text}, text)


def _find_command(name: str) -> Command | None:
    # The editor and the installer each load only for their own commands.
    if name.startswith(_INSTALLER_COMMANDS):
        from betools.cli import installer

        known = installer.commands()
        known.append(Command("self", say("summary.self"), [], "self check", lambda _: _refuse("self")))
    else:
        from betools.cli import editor, server

        known = editor.commands(only=name) if name else [server.command()]
    return next((each for each in known if each.name == name), None)


def _refuse(name: str) -> NoReturn:
    choices = ", ".join(each.name for each in _all_commands())
    raise UsageError(say("usage.unknown_command", value=name, choices=choices))


def _all_commands() -> list[Command]:
    from betools.cli import editor, installer

    return [*editor.commands(), *installer.commands()]
