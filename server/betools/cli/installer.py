"""The `install` and `self` subcommands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from typing import Any

import betools_installer as installer
from betools.cli.command import Command, Flag, Options, Reply, UsageError, failure
from betools_installer.clients.known import CLIENTS, client_named
from betools_installer.clients.snippets import language_arguments
from betools_installer.language import current_language
from betools_installer.messages import say
from betools_installer.results import Installed, Progress

Outcome = tuple[Any, list[str]]
"""A result from the installer, and the lines of text that report it."""


def commands() -> list[Command]:
    def flag(name: str, value: str = "", *, repeats: bool = False) -> Flag:
        return Flag(name, say(f"flag.{name}"), value, repeats=repeats)

    def command(
        name: str, action: Callable[[Options], Outcome], example: str, *flags: Flag, operand: str = ""
    ) -> Command:
        summary = say(f"help.{name.removeprefix('self ')}", clients=", ".join(CLIENTS))
        run = partial(_reply, action)
        return Command(name, summary, [*flags, flag("dir", "DIR")], f"{name} {example}".strip(), run, operand)

    install_flags = (
        flag("from", "URL|DIR"),
        flag("mirror", "URL"),
        flag("sha256", "HEX"),
        flag("signer", "OWNER/REPO"),
        flag("force"),
        flag("link"),
        flag("once"),
    )
    root = flag("root", "DIR", repeats=True)
    return [
        command("install", _install, "v0.17.0 --link", *install_flags, operand="tag"),
        command("self update", _update, "--check", flag("check")),
        command("self rollback", _rollback, ""),
        command("self check", _check, "--output json"),
        command("self config", _config, "claude-code", root, operand="client"),
        command("self skill", _skill, "> SKILL.md"),
        command("self uninstall", _uninstall, "--purge", flag("purge")),
    ]


def _reply(action: Callable[[Options], Outcome], options: Options) -> Reply:
    try:
        result, lines = action(options)
    except installer.InstallError as error:
        return failure(error.code, error.message(current_language()))
    fields = asdict(result)
    if "path" in fields:
        fields["path"] = str(result.path)
    if "mcp" in fields:
        fields["mcp"]["args"] += language_arguments(current_language())
    return Reply({"status": "ok", **fields}, "\n".join(lines))


def _install(options: Options) -> Outcome:
    with _progress_bar() as progress:
        result = installer.install(
            options.get("tag"),
            source=options.get("from"),
            mirror=options.get("mirror"),
            sha256=options.get("sha256"),
            signer=options.get("signer"),
            directory=options.get("dir"),
            force="force" in options,
            link="link" in options,
            once="once" in options,
            progress=progress,
        )
    return _installed(result, "done.installed" if result.changed else "done.unchanged")


def _update(options: Options) -> Outcome:
    with _progress_bar() as progress:
        result = installer.update(
            directory=options.get("dir"), check_only="check" in options, progress=progress
        )
    if result.changed:
        return _installed(result, "done.installed")
    if result.update_available:
        key = "done.update_available"
    else:
        key = "done.nothing_newer" if result.latest == result.version else "done.up_to_date"
    return result, [say(key, **vars(result)), *_warnings(result.warnings), str(result.path)]


def _rollback(options: Options) -> Outcome:
    return _installed(installer.rollback(directory=options.get("dir")), "done.rolled_back")


def _check(options: Options) -> Outcome:
    result = installer.check(directory=options.get("dir"))
    return result, [say("done.checked", **vars(result)), *_warnings(result.warnings), str(result.path)]


def _config(options: Options) -> Outcome:
    client = options.get("client", "")
    if not client_named(client):
        raise UsageError(say("config.unknown_client", client=client, clients=", ".join(CLIENTS)))
    result = installer.config(
        client, directory=options.get("dir"), language=current_language(), roots=options.get("root", ())
    )
    if options.get("output") != "json":
        # Not on stdout, where all that follows the first line is the snippet.
        for line in _warnings(result.warnings):
            print(line, file=sys.stderr)
    if result.command is None:
        key = "done.config"
    elif CLIENTS[result.client].has_file_in_project:
        key = "done.command_or_config"
    else:
        key = "done.config_or_command"
    return result, [say(key, file=result.file, command=result.command), result.snippet]


def _skill(options: Options) -> Outcome:
    result = installer.skill(directory=options.get("dir"))
    return result, [result.text.removesuffix("\n")]


def _uninstall(options: Options) -> Outcome:
    # Imported first, because the frozen program can load nothing once its files are gone.
    from betools.fs.state_files import state_folder
    from betools.state.stored_files import remove_default_folder_if_empty, stored_files

    history = stored_files() if "purge" in options else []
    result = installer.uninstall(directory=options.get("dir"), purge=history)
    lines = [say("done.uninstalled", path=result.path)]
    if "purge" in options:
        remove_default_folder_if_empty()
        lines.append(say("done.purged", folder=state_folder()))
    return result, [*lines, *_warnings(result.warnings)]


def _installed(result: Installed, key: str) -> Outcome:
    lines = [say(key, **vars(result))]
    if result.verified:
        lines.append(say("done.attestation" if result.signer else "done.checksum", signer=result.signer))
    if result.link:
        lines.append(say("done.linked", link=result.link))
    if result.hint:
        lines.append(result.hint)
    return result, [*lines, *_warnings(result.warnings), say("done.reminder"), str(result.path)]


def _warnings(warnings: list[str]) -> list[str]:
    return [say("done.warning", warning=warning) for warning in warnings]


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(unit="B", unit_scale=True, leave=False, delay=0.1) as bar:

        def show(done: int, total: int | None) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield show
