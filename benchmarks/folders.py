"""Times renames, the operations on a whole folder, and checkpoints beside git. Needs Linux and git.

The folder is the search benchmark's tree: 10,000 files and 100 MB, with nested ignore files.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.client import Client
from benchmarks.peers import environment_for
from benchmarks.search import cpu_seconds, plant
from betools.state.checkpoints import CHECKPOINT_BYTES

_CHANGED_FILES = 10
_Sample = tuple[str, float]
"""A measure with its unit, and one value of it."""


def plant_distinct(tree: Path) -> None:
    """Make no two files equal, since a checkpoint stores equal files once."""
    plant(tree)
    for path in tree.rglob("file*.py"):
        with path.open("a") as file:
            file.write(f"# {path.name}\n")


@contextmanager
def new_server(command: list[str], folder: Path) -> Iterator[tuple[Client, Path]]:
    """Start a server with an empty state, and give the home folder that holds the state."""
    with tempfile.TemporaryDirectory() as home, Client(command, folder, environment_for(home)) as client:
        yield client, Path(home)


def timed(label: str, client: Client, tool: str, **arguments: object) -> Iterator[_Sample]:
    before = cpu_seconds()
    client.call(tool, **arguments)
    yield f"{label} (ms)", 1000 * client.seconds
    yield f"{label} (ms of CPU)", 1000 * (cpu_seconds() - before)


def batch_and_undo(label: str, client: Client, edits: list[dict[str, str]]) -> Iterator[_Sample]:
    yield from timed(label, client, "be-batch", edits=edits)
    yield from timed(f"{label}, rolled back", client, "be-trx", action="rollback")


def renames(command: list[str], tree: Path) -> Iterator[_Sample]:
    for count in (300, 3_000):
        with tempfile.TemporaryDirectory() as folder, new_server(command, Path(folder)) as (client, _):
            Path(folder, "old").mkdir()
            for number in range(count):
                Path(folder, "old", f"{number}.txt").write_text(f"{number}\n")
            edits = [{"op": "rename", "file": f"old/{n}.txt", "to": f"new/{n}.txt"} for n in range(count)]
            yield from batch_and_undo(f"{count:,} renames", client, edits)


def whole_folder(command: list[str], tree: Path) -> Iterator[_Sample]:
    for op, target in (("rename", {"to": "other"}), ("copy", {"to": "other"}), ("remove", {})):
        with new_server(command, tree.parent) as (client, _):
            edits = [{"op": op, "file": tree.name, **target}]
            yield from batch_and_undo(f"`{op}` of the folder", client, edits)


def checkpoints(command: list[str], tree: Path) -> Iterator[_Sample]:
    with new_server(command, tree) as (client, home):
        subprocess.run(["git", "init", "--quiet"], cwd=tree, env=environment_for(home), check=True)
        started = time.perf_counter()
        subprocess.run(["git", "add", "-A"], cwd=tree, env=environment_for(home), check=True)
        yield "`git add -A` into an empty repository (ms)", 1000 * (time.perf_counter() - started)
        shutil.rmtree(tree / ".git")

        yield from timed("First checkpoint", client, "be-trx", action="checkpoint")
        yield "State after it (MB)", (first_size := megabytes_in(home))
        originals = {path: path.read_bytes() for path in sorted(tree.rglob("file*.py"))[:_CHANGED_FILES]}
        for path, data in originals.items():
            path.write_bytes(data + b"changed = True\n")
        yield from timed(
            f"Next one, with {_CHANGED_FILES} files changed", client, "be-trx", action="checkpoint"
        )
        yield "Growth of the state (MB)", megabytes_in(home) - first_size
        for path, data in originals.items():
            path.write_bytes(data)
        yield from timed(f"Restore of {_CHANGED_FILES} files", client, "be-trx", action="restore")
        if any(path.read_bytes() == data for path, data in originals.items()):
            raise RuntimeError("The restore did not bring the changes back.")
        client.call("be-trx", action="rollback")


def refusal(command: list[str], tree: Path) -> Iterator[_Sample]:
    with tempfile.TemporaryDirectory(dir=tree) as data, new_server(command, tree) as (client, _):
        for part in range(8):
            with Path(data, str(part)).open("wb") as sparse:
                sparse.truncate(CHECKPOINT_BYTES // 8)
        result = client.request("tools/call", name="be-trx", arguments={"action": "checkpoint"})
    if "too_large" not in result["content"][0]["text"]:
        raise RuntimeError(f"The checkpoint was not refused: {result}")
    yield "Refusing a checkpoint that is too large (ms)", 1000 * client.seconds


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


_MEASURES = {"renames": renames, "folder": whole_folder, "checkpoints": checkpoints, "refusal": refusal}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.folders", description=__doc__)
    parser.add_argument("--program", type=Path, help="a frozen program; the default runs the source")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of so many")
    parser.add_argument("--only", action="append", choices=list(_MEASURES))
    options = parser.parse_args()
    command = [str(options.program.resolve())] if options.program else [sys.executable, "-m", "betools"]
    print("| Measure | Median |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        plant_distinct(tree := Path(scratch, "tree"))
        for name in options.only or _MEASURES:
            samples = defaultdict(list)
            for _ in range(options.rounds):
                for label, value in _MEASURES[name](command, tree):
                    samples[label].append(value)
            for label, values in samples.items():
                print(f"| {label} | {median(values):,.{2 if '(MB)' in label else 0}f} |", flush=True)


if __name__ == "__main__":
    main()
