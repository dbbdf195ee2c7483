"""From the command line's words to an exit status."""

import errno
import io
import os
import sys
from itertools import pairwise
from typing import NoReturn, TextIO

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
from betools.messages import say
from betools_installer.language import language_of, speaking

_GLOBAL_FLAGS_WITH_VALUES = ("--lang", "--output", "-o", "--root", "--dir", "--tools", "--deny", "--allow")
_INSTALLER_COMMANDS = ("install", "self")


def run(words: list[str]) -> int:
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
    status = 0
    try:
        try:
            reply = _dispatch(name, rest)
            status = int(reply.fields["status"] == "error")
        except UsageError as error:
            hint = say("usage.hint", command=f"{PROGRAM} {error.command}".strip())
            reply, status = failure("invalid", f"{error.message}\n{hint}"), 2
            reply = reply._replace(fields=error.fields | reply.fields)
        except BrokenPipeError:
            raise
        except Exception as error:
            reply, status = failure("io", say("internal", detail=repr(error))), 1
        _print(reply, wants_json)
    except OSError as error:
        # Python would complain again when it flushes at exit.
        _silence(sys.stdout)
        # A reader may leave early, as `head` does. Windows says EINVAL for that.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            _report_lost_reply(error, has_succeeded=status == 0)
            return status or 1
    except KeyboardInterrupt:
        return 130
    return status


def _report_lost_reply(error: OSError, *, has_succeeded: bool) -> None:
    """Say that the reply is lost, and whether the command ran, so that nobody repeats an edit."""
    key = "output.lost_after_success" if has_succeeded else "output.lost"
    try:
        print(say(key, reason=error.strerror), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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


def _print(reply: Reply, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps(reply.fields, ensure_ascii=False), flush=True)
    else:
        print(reply.text, file=sys.stderr if reply.fields["status"] == "error" else sys.stdout, flush=True)
