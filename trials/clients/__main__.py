"""Has real MCP clients read, edit and undo through the program, with a scripted model and no network.

It needs Linux, `git`, `ip` and `unshare`. From the repository's root:

    npm install --prefix ~/clients @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai
    python -m trials.clients .venv/bin/better-edit-tools ~/clients

Each client runs in a network namespace that has only loopback, with an empty home folder, and with the
snippet or the command that `self config` prints. A failed trial keeps its folder and the model's requests.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from trials.clients import scripts
from trials.clients.launching import CLIENTS, Launch, with_settings
from trials.clients.model import Model, Script

SECONDS = 180
Story = Callable[[Path, Path], Script]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m trials.clients", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program", type=Path, help="the executable to try, named better-edit-tools")
    parser.add_argument("prefix", type=Path, help="the folder in which npm installed the clients")
    parser.add_argument("--only", choices=CLIENTS, action="append")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


class Trial:
    """One run of one client, in folders of its own."""

    def __init__(self, name: str, arguments: argparse.Namespace) -> None:
        self._name, self._client, self._program = name, CLIENTS[name], arguments.program.absolute()
        self._command = arguments.prefix.absolute() / "node_modules/.bin" / self._client.command
        self.top = Path(tempfile.mkdtemp(prefix=f"{name}-")).resolve()
        self._home, self._project, self._other = self.top / "home", self.top / "my 项目", self.top / "other"
        self._environment = {"HOME": str(self._home), "TMPDIR": str(self.top), "PATH": os.environ["PATH"]}
        self._home.mkdir()
        for folder in (self._project, self._other):
            folder.mkdir()
            (folder / scripts.FILE).write_text(scripts.BEFORE, "utf-8")
        self._run("git", "init")
        self._run("git", "add", ".")
        self._run("git", "-c", "user.name=Trial", "-c", "user.email=trial@example.invalid", "commit", "-m.")

    def version(self) -> str:
        return self._run(self._command, "--version").strip()

    def fault_in(self, story: Story) -> str | None:
        roots, flags = [], []
        if story is scripts.in_added_folder and self._client.add_folder:
            flags = [self._client.add_folder, self._other]
        elif story is scripts.in_added_folder:
            roots = ["--root", self._project, "--root", self._other]
        config = json.loads(self._run(self._program, "self", "config", self._name, *roots, "--output=json"))

        model = Model(self._client.api, self._script(story), self.top / "requests.jsonl")
        with model.serving() as address:
            launch = self._client.launch(address)
            try:
                # One story follows the command and the others the snippet, so that both are tried.
                self._configure(config, launch, by_command=story is scripts.in_added_folder)
                self._run(self._command, *launch.arguments, *flags, **launch.environment)
            except subprocess.SubprocessError as error:
                return f"{error} {error.stderr}"
        return model.fault

    def _configure(self, config: dict[str, str], launch: Launch, *, by_command: bool) -> None:
        file = self._project / config["file"].replace("~", str(self._home))
        file.parent.mkdir(parents=True, exist_ok=True)
        if not by_command:
            file.write_text(with_settings(config["snippet"], launch), "utf-8")
            return
        if launch.settings:
            file.write_text(json.dumps(launch.settings), "utf-8")
        path = f"{self._command.parent}{os.pathsep}{self._environment['PATH']}"
        self._run("sh", "-c", config["command"], PATH=path, **launch.environment)

    def _script(self, story: Story) -> Script:
        if self._name == "claude-code":
            yield from scripts.load_tools()
        yield from story(self._project, self._other)

    def _run(self, *command: str | Path, **environment: str) -> str:
        return subprocess.run(
            command,
            cwd=self._project,
            env=self._environment | environment,
            input="",
            capture_output=True,
            encoding="utf-8",
            timeout=SECONDS,
            check=True,
        ).stdout


def main() -> int:
    arguments = parse_arguments()
    if not arguments.inside:
        # With processes of its own too, so that none that a client started outlives the trial.
        isolated = ["unshare", "-rn", "--pid", "--kill-child", "--mount-proc"]
        return subprocess.call([*isolated, sys.executable, "-m", __package__, *sys.argv[1:], "--inside"])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("There is a network besides loopback, so no client was started.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

    has_failed = False
    for name in arguments.only or CLIENTS:
        worktree = [scripts.in_worktree] if name == "claude-code" else []
        for story in (scripts.in_project, scripts.in_added_folder, *worktree):
            trial = Trial(name, arguments)
            fault = trial.fault_in(story)
            outcome = f"FAILED, see {trial.top}: {fault}" if fault else "passed"
            print(f"{name} {trial.version()}, {story.__name__.replace('_', ' ')}: {outcome}", flush=True)
            if fault:
                has_failed = True
            else:
                shutil.rmtree(trial.top)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
