"""What a subcommand is, and how its words are parsed and its help is laid out.

Parsing is getopt's because it takes the word after a flag as the value whatever it looks like:
argparse refuses `--content "-x"`, and code often starts with a dash.
"""

import getopt
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from betools.messages import say

PROGRAM = "better-edit-tools"

Options = dict[str, Any]
"""By flag name with underscores: True for a switch, a list for a repeatable flag, else the text."""


class UsageError(Exception):
    """The words on the command line make no valid call: exit status 2."""

    def __init__(self, message: str, fields: dict[str, Any] | None = None) -> None:
        self.message, self.fields = message, fields or {}
        self.command = ""


class Flag(NamedTuple):
    name: str
    help: str
    value: str = ""
    """The value's name in the help; empty for a switch."""
    aliases: tuple[str, ...] = ()
    repeats: bool = False


class Reply(NamedTuple):
    fields: dict[str, Any]
    """The JSON object, with its `status`."""
    text: str
    """Goes to stdout, or to stderr when the status is "error"."""


class Command(NamedTuple):
    name: str
    summary: str
    flags: Sequence[Flag]
    example: str
    """The words after the program's name."""
    run: Callable[[Options], Reply]
    operand: str = ""
    """The options that bare words set, in their order, such as "text path".

    A name that ends in "..." takes all the words, as a list. Of the forms in "file | files...", the first
    that has room for the words is used.
    """


def failure(code: str, message: str, **fields: object) -> Reply:
    return Reply({"status": "error", "code": code, "message": message, **fields}, message)


def common_flags() -> list[Flag]:
    return [
        Flag("output", say("flag.output"), "FORMAT", ("o",)),
        Flag("lang", say("flag.lang"), "LANG"),
        Flag("help", say("flag.help"), aliases=("h",)),
    ]


def parse(words: Sequence[str], flags: Iterable[Flag], operand: str = "") -> Options:
    known = {_dashed(name): flag for flag in flags for name in (flag.name, *flag.aliases)}
    short = "".join(name[1] + (":" if flag.value else "") for name, flag in known.items() if len(name) == 2)
    long = [name[2:] + ("=" if flag.value else "") for name, flag in known.items() if len(name) > 2]
    try:
        pairs, bare = getopt.gnu_getopt(list(words), short, long)
    except getopt.GetoptError as error:
        name = _dashed(error.opt)
        if name not in known:
            raise UsageError(say("usage.unknown_flag", flag=name)) from None
        raise UsageError(
            say("usage.flag_value" if known[name].value else "usage.switch_value", flag=name)
        ) from None

    options: Options = {}
    typed = {word.partition("=")[0] for word in words}
    for name, text in pairs:
        # getopt completes abbreviations, which would break as soon as a release adds a flag.
        if len(name) > 2 and name not in typed:
            abbreviation = max((word for word in typed if name.startswith(word)), key=len)
            raise UsageError(say("usage.unknown_flag", flag=abbreviation))
        flag = known[name]
        key, value = flag.name.replace("-", "_"), text if flag.value else True
        if flag.repeats:
            options.setdefault(key, []).append(value)
        elif options.setdefault(key, value) != value:
            raise UsageError(say("usage.repeated", flag=name))
    return options | _named(bare, operand, options)


def _named(bare: list[str], operand: str, options: Options) -> Options:
    """Give each bare word to the next option of the operand that no flag has set."""
    names: list[str] = []
    for form in operand.split("|"):
        names = [name for name in form.split() if name.removesuffix("...") not in options]
        if names and len(bare) >= len(names) and names[-1].endswith("..."):
            *single, rest = names
            return dict(zip(single, bare, strict=False)) | {rest.removesuffix("..."): bare[len(single) :]}
        if len(bare) <= len(names):
            return dict(zip(names, bare, strict=False))
    raise UsageError(say("usage.extra", value=bare[len(names)]))


def skim(words: Sequence[str], flags: Iterable[Flag]) -> dict[str, str]:
    """Return the first value of each flag that takes one, even among words that `parse` would refuse."""
    known = {_dashed(name): flag.name for flag in flags if flag.value for name in (flag.name, *flag.aliases)}
    values: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if word.startswith("--"):
            name, equals, value = word.partition("=")
            is_joined = bool(equals)
        else:
            # Switches may come before it in one word, as in `-vc TEXT`.
            letters = word[1:] if word.startswith("-") else ""
            letter = next((each for each in letters if f"-{each}" in known), "")
            name, value = f"-{letter}", letters.partition(letter or " ")[2]
            is_joined = bool(value)
        if name in known:
            values.setdefault(known[name], value if is_joined else next(remaining, ""))
    return values


def help_text(command: Command, subcommands: Iterable[Command] = ()) -> str:
    operand = " ".join(name if name == "|" else f"[{name.upper()}]" for name in command.operand.split())
    usage = " ".join(filter(None, (say("help.usage"), PROGRAM, command.name, operand, "[OPTIONS]")))
    flags = [(_spelling(flag), flag.help) for flag in (*command.flags, *common_flags())]
    sections = [
        usage,
        command.summary,
        _table(say("help.commands"), [(each.name, each.summary) for each in subcommands]),
        _table(say("help.options"), flags),
        f"{say('help.example')}\n  {PROGRAM} {command.example}",
    ]
    return "\n\n".join(filter(None, sections))


def _dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def _spelling(flag: Flag) -> str:
    names = sorted(map(_dashed, (flag.name, *flag.aliases)), key=len)
    return f"{', '.join(names)} {flag.value}".strip()


def _table(title: str, rows: Sequence[tuple[str, str]]) -> str:
    width = max((len(left) for left, _ in rows), default=0)
    return "\n".join([title, *(f"  {left:{width}}  {right}" for left, right in rows)]) if rows else ""
