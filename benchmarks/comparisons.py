"""Measures that the servers take in turns, so that a busy machine slows them all alike."""

import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.peers import FILE, Peer, environment_for, running
from benchmarks.sources import edited, scattered_edits, source, text_of
from release.freeze import freeze

Commands = dict[str, list[str]]
Row = tuple[str, dict[str, float]]
"""A measure with its unit, and its value for each server."""

_EDITS_AT_LENGTH = {2_600: 100, 40_000: 40, 400_000: 12}
_THINKING_SECONDS = 1


def edits_and_reads(commands: Commands) -> Iterator[Row]:
    for length, count in _EDITS_AT_LENGTH.items():
        lines = source(length)
        edits, middle = scattered_edits(lines, count), len(lines) // 2
        times, reads = defaultdict(list), defaultdict(list)
        with running(commands, text_of(lines)) as peers:
            # Only ours reads first: it then has a view to follow, and the others have no use for one.
            peers["ours"].read(1, 50)
            for edit in edits:
                for name, peer in peers.items():
                    peer.replace(edit)
                    times[name].append(peer.client.seconds * 1000)
                times["floor"].append(_bare_write(peers["ours"].file) * 1000)
            _check(peers, edited(lines, edits))
            memory = {name: peer.client.megabytes() for name, peer in peers.items()}
            for _ in range(count // 2):
                for name, peer in peers.items():
                    if name != "reference":
                        peer.read(middle, middle + 49)
                        reads[name].append(peer.client.seconds * 1000)
        yield f"Warm edit, {length:,} lines (ms)", {name: median(each[1:]) for name, each in times.items()}
        yield f"Read of 50 lines, {length:,} lines (ms)", _medians(reads)
        yield f"Peak memory, {length:,} lines (MB)", memory


def first_edits(commands: Commands) -> Iterator[Row]:
    """Each in a new server, a second after a read."""
    for length in (2_600, 40_000):
        lines, times = source(length), defaultdict(list)
        for edit in scattered_edits(lines, 9):
            with running(commands, text_of(lines)) as peers:
                for name, peer in peers.items():
                    peer.read(1, 50)
                    time.sleep(_THINKING_SECONDS)
                    peer.replace(edit)
                    times[name].append(peer.client.seconds * 1000)
                _check(peers, edited(lines, [edit]))
        yield f"First edit, {length:,} lines (ms)", _medians(times)


def batches(commands: Commands) -> Iterator[Row]:
    """By a view that another program's change has made old."""
    lines = source(40_000)
    edits, times = scattered_edits(lines, 25), defaultdict(list)
    with running({"ours": commands["ours"]}) as peers:
        ours = peers["ours"]
        for _ in range(9):
            for label, call in (("One edit", edits[:1]), ("A batch of 25", edits)):
                ours.file.write_text(text_of(lines))
                ours.read(1, 50)
                ours.file.write_text(f"import os\n{text_of(lines)}import re\n")
                ours.client.call("be-read", file=f"{FILE}:1")
                time.sleep(_THINKING_SECONDS)
                ours.replace_all(call)
                times[label].append(ours.client.seconds * 1000)
                _check(peers, f"import os\n{edited(lines, call)}import re\n")
    for label, each in times.items():
        yield f"{label} on an older view, 40,000 lines (ms)", {"ours": median(each)}


def launches(commands: Commands) -> Iterator[Row]:
    times = defaultdict(list)
    for _ in range(15):
        with running(commands) as peers:
            for name, peer in peers.items():
                times[name].append(peer.client.launch_seconds * 1000)
    yield "Launch to the `tools/list` reply (ms)", _medians(times)


def command_lines(commands: Commands) -> Iterator[Row]:
    """The floor is an empty program, frozen with the same settings."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "empty.py").write_text("")
        Path(home, FILE).write_text(text_of(source(2_600)))
        programs = {name: command for name, command in commands.items() if name != "reference"}
        programs["floor"] = [str(freeze(Path(home, "build"), Path(home, "empty.py")))]
        for label, words in (
            ("`--version`", ["--version"]),
            ("Command-line read", ["read", "-f", FILE, "-s", "1", "-e", "50"]),
            ("Command-line edit", ["insert", "-f", f"{FILE}:1", "-c", "    # added"]),
        ):
            times = defaultdict(list)
            for _ in range(40):
                for name, program in programs.items():
                    started = time.perf_counter()
                    subprocess.check_output([*program, *words], cwd=home, env=environment_for(home))
                    times[name].append((time.perf_counter() - started) * 1000)
            yield f"{label} (ms)", _medians(times)


def _bare_write(model: Path) -> float:
    """The least that an atomic, durable write of the same bytes takes."""
    data, target = model.read_bytes(), model.with_name("floor")
    started = time.perf_counter()
    with open(f"{target}.tmp", "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, target)
    folder = os.open(target.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
    return time.perf_counter() - started


def _check(peers: dict[str, Peer], expected: str) -> None:
    for name, peer in peers.items():
        if peer.file.read_bytes() != expected.encode():
            raise RuntimeError(f"{name} did not write the expected bytes.")


def _medians(samples: dict[str, list[float]]) -> dict[str, float]:
    return {name: median(each) for name, each in samples.items()}
