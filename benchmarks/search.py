"""Times find beside ripgrep, and replace-all on 100 and 1,000 files. Needs Linux, git and `rg`.

The tree is 10,000 files and 100 MB of this Python's standard library, with nested ignore files.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.client import Client
from benchmarks.sources import source, text_of

_FILES, _FILE_BYTES = 10_000, 10_000
_ROUNDS = 31
_IGNORED = "__pycache__/\n*.py[cod]\n/dist\n.env*\n!.env.example\ndocs/**/generated\n*.log\n"
_SEARCHES: dict[str, tuple[dict[str, Any], list[str]]] = {
    "Rare text": ({"text": "load_settings"}, ["-F"]),
    "Text that is nowhere": ({"text": "fetch_settings"}, ["-F"]),
    "Common text": ({"text": "return"}, ["-F"]),
    "A word, in either case": ({"text": "timeout", "word": True, "ignore_case": True}, ["-Fwi"]),
    "A regular expression": ({"text": r"def \w+_settings\(", "regex": True}, []),
    "A regular expression that is common": ({"text": r"def \w+\(", "regex": True}, []),
}


def plant(top: Path) -> None:
    corpus = text_of(source(100_000))
    top.mkdir()
    (top / ".gitignore").write_text(_IGNORED)
    for number in range(_FILES):
        folder = top / f"package{number // 500}" / f"module{number // 20}"
        if number % 20 == 0:
            folder.mkdir(parents=True)
            (folder.parent / ".gitignore").write_text("scratch_*\n!keep.log\n")
            (folder / "scratch_1.py").write_text("load_settings()\n")
        start = corpus.index("\n\ndef ", number * 7919 % (len(corpus) // 2))
        text = corpus[start : corpus.index("\n", start + _FILE_BYTES) + 1]
        needle = "def load_settings():\n    pass\n" if number % 400 == 0 else ""
        (folder / f"file{number}.py").write_text(needle + text)


def track(top: Path, environment: dict[str, str]) -> None:
    """Give the tree an index, which a walk reads as soon as an ignore rule matches. No object is stored."""

    def git(*words: str, data: bytes = b"") -> bytes:
        command = ["git", *words]
        return subprocess.run(
            command, cwd=top, env=environment, input=data, capture_output=True, check=True
        ).stdout

    git("init")
    git(
        "update-index",
        "--add",
        "--info-only",
        "--stdin",
        data=git("ls-files", "--others", "--exclude-standard"),
    )


class Times(NamedTuple):
    wall: float
    cpu: float


Result = tuple[int, Times]
"""The number of matching lines, and what it took to find them."""
Round = tuple[Result, Result, Result]


def descendants(pid: int) -> Iterator[int]:
    for thread in Path(f"/proc/{pid}/task").iterdir():
        # A thread can end between the listing and the read.
        with suppress(FileNotFoundError, ProcessLookupError):
            for child in map(int, (thread / "children").read_text().split()):
                yield child
                yield from descendants(child)


def cpu_seconds() -> float:
    """Add up the CPU time of the running children: the server and its worker."""
    # This is the number that `clock_getcpuclockid` gives on Linux. The clock counts ended threads too.
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in descendants(os.getpid()))


def time_find(client: Client, arguments: dict[str, Any]) -> Result:
    before = cpu_seconds()
    total = json.loads(client.call("be-find", **arguments))["total"]
    return total, Times(client.seconds, cpu_seconds() - before)


def time_ripgrep(words: list[str], top: Path, environment: dict[str, str]) -> Result:
    command = ["rg", "--hidden", "--glob=!.git", "-n", *words, "."]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    ended = subprocess.run(command, cwd=top, env=environment, capture_output=True, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if ended.returncode > 1:
        raise RuntimeError(ended.stderr.decode())
    return ended.stdout.count(b"\n"), Times(
        wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    )


def medians(rounds: Sequence[Result]) -> Times:
    return Times(median(each.wall for _, each in rounds), median(each.cpu for _, each in rounds))


def searches(command: list[str], top: Path, environment: dict[str, str]) -> Iterator[str]:
    if not top.exists():
        plant(top)
        track(top, environment)
    yield "| Search | Lines | find (ms) | rg -j1 (ms) | Ratio | Ratio of CPU time | rg on all cores (ms) |"
    yield "|---|--:|--:|--:|--:|--:|--:|"
    rounds: dict[str, list[Round]] = {label: [] for label in _SEARCHES}
    with Client(command, top, environment) as client:
        # The searches take turns, so that a slow spell of the machine falls on all alike.
        for _, (label, (arguments, flags)) in product(range(_ROUNDS), _SEARCHES.items()):
            words = [*flags, arguments["text"]]
            find = time_find(client, arguments)
            on_one_core = time_ripgrep(["-j1", *words], top, environment)
            rounds[label].append((find, on_one_core, time_ripgrep(words, top, environment)))
        for label, results in rounds.items():
            totals = {total for each in results for total, _ in each}
            if len(totals) > 1:
                raise RuntimeError(f"{label}: find and ripgrep count different lines: {totals}.")
            ours, single, parallel = map(medians, zip(*results, strict=True))
            yield (
                f"| {label} | {totals.pop():,} | {1000 * ours.wall:.0f} | {1000 * single.wall:.0f}"
                f" | {ours.wall / single.wall:.2f} | {ours.cpu / single.cpu:.1f}"
                f" | {1000 * parallel.wall:.0f} |"
            )
        yield f"\nPeak memory of the server and its worker: {client.megabytes():.0f} MB\n"


def renames(command: list[str], scratch: Path, environment: dict[str, str]) -> Iterator[str]:
    yield "| Files | replace-all (ms) | Reply (bytes) | rollback (ms) |\n|--:|--:|--:|--:|"
    for count in (100, 1000):
        top = scratch / str(count)
        top.mkdir()
        for number in range(count):
            (top / f"file{number}.py").write_text(f"{text_of(source(200))}load_settings({number})\n")
        with Client(command, top, environment) as client:
            changes, undos = [], []
            for _ in range(3):
                client.call("be-replace-all", path=".", old="load_settings", content="fetch", count=count)
                changes.append(client.seconds)
                size = client.reply_bytes
                client.call("be-trx", action="rollback")
                undos.append(client.seconds)
        yield f"| {count:,} | {1000 * median(changes):,.0f} | {size:,} | {1000 * median(undos):,.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    parser.add_argument("--program", type=Path, help="a frozen program; the default runs the source")
    parser.add_argument("--tree", type=Path, help="a folder to search, which is planted if it is missing")
    options = parser.parse_args()
    program = options.program
    command = [str(program.resolve())] if program else [sys.executable, "-m", "betools"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = os.environ | {"HOME": name, "XDG_STATE_HOME": name, "XDG_CONFIG_HOME": name}
        print(
            *searches([*command, "--output", "json"], options.tree or scratch / "tree", environment), sep="\n"
        )
        print(*renames(command, scratch, environment), sep="\n")


if __name__ == "__main__":
    main()
