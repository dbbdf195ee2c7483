"""Measures of this program alone: a long run, large files, and input past the limits."""

import base64
import json
import resource
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.comparisons import Commands, Row
from benchmarks.peers import environment_for, running
from benchmarks.sources import scattered_edits, source, text_of

_MEMORY_CAP = 400_000_000


def long_run(commands: Commands) -> Iterator[Row]:
    lines = source(400)
    edits = scattered_edits(lines, 20)
    with running({"ours": commands["ours"]}) as peers:
        client, folder = peers["ours"].client, peers["ours"].folder
        for number in range(500):
            (folder / f"{number}.py").write_text(text_of(lines))
        times = []
        for edit in edits:
            for number in range(500):
                client.call("be-replace", file=f"{number}.py:{edit.number}", content=edit.new)
                times.append(client.seconds * 1000)
            if len(times) in (1_000, 10_000):
                state = sum(path.stat().st_size for path in (folder.parent / ".local").rglob("*"))
                label = f"After {len(times):,} edits in 500 files:"
                yield f"{label} memory (MB)", {"ours": client.megabytes("VmRSS")}
                yield f"{label} state folder (MB)", {"ours": state / 1e6}
                yield f"{label} one edit (ms)", {"ours": median(times[-500:])}


def large_file(commands: Commands) -> Iterator[Row]:
    """Another program appends a line between the read and the edit."""
    lines = source(400_000)
    text = (text_of(lines) * 5)[:57_000_000].rpartition("\n")[0] + "\n"
    with running({"ours": commands["ours"]}, text) as peers:
        ours = peers["ours"]
        ours.read(1, 50)
        with ours.file.open("a") as file:
            file.write("appended = 1\n")
        ours.replace(scattered_edits(lines, 1)[0])
        yield "An edit by view after an append to 57 MB (ms)", {"ours": ours.client.seconds * 1000}
        yield "Peak memory of that (MB)", {"ours": ours.client.megabytes()}


def large_notebook(commands: Commands) -> Iterator[Row]:
    """Each round has a new server, and no state. Before the last edit a run saves new plots."""
    name, measured = "plots.ipynb", defaultdict(list)
    for _ in range(5):
        with running({"ours": commands["ours"]}) as peers:
            client, path = peers["ours"].client, peers["ours"].folder / name
            path.write_text(_plots(seed=1))
            view = client.call("be-read", file=f"{name}:1-50").partition("view=")[2].split()[0]
            measured["first read (ms)"].append(client.seconds * 1000)
            for label, line in (("first edit", 2), ("second edit", 5), ("edit after a run", 8)):
                if label == "edit after a run":
                    path.write_text(_plots(seed=2, changed=2))
                client.call("be-edit", file=name, view=view, edits=[[str(line), "x = 0"]])
                measured[f"{label} (ms)"].append(client.seconds * 1000)
            measured["peak memory (MB)"].append(client.megabytes())
            if path.read_text() != _plots(seed=2, changed=3):
                raise RuntimeError("The edits did not leave the expected notebook.")
    for label, each in measured.items():
        yield f"A notebook of 50 MB: {label}", {"ours": median(each)}


def _plots(seed: int, changed: int = 0) -> str:
    """500 cells with a plot each, as Jupyter saves them. The first cells may have the edited line."""
    chance, cells = Random(seed), []
    for index in range(500):
        plot = {"image/png": base64.b64encode(chance.randbytes(75_000)).decode(), "text/plain": ["<Figure>"]}
        cells.append(
            {
                "cell_type": "code",
                "execution_count": index + seed,
                "metadata": {},
                "outputs": [{"data": plot, "metadata": {}, "output_type": "display_data"}],
                "source": ["x = 0\n" if index < changed else f"x = load({index})\n", f"plot(x, {index})"],
            }
        )
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1) + "\n"


def refusals(commands: Commands) -> Iterator[Row]:
    """With the address space capped far below the size of the input."""
    with tempfile.TemporaryDirectory() as home:
        huge = Path(home, "huge")
        with open(huge, "wb") as sparse:
            sparse.truncate(1 << 30)
        for label, words in (("file", ["read", "huge"]), ("message", [])):
            with open(huge, "rb") as stdin:
                started = time.perf_counter()
                done = subprocess.run(
                    [*commands["ours"], *words],
                    cwd=home,
                    env=environment_for(home),
                    stdin=stdin,
                    capture_output=True,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP)),
                )
            if b"too_large" not in done.stdout + done.stderr:
                raise RuntimeError(f"A 1 GiB {label} was not refused: {done.stderr!r}")
            yield (
                f"Refusing a 1 GiB {label} under a 400 MB cap (ms)",
                {"ours": (time.perf_counter() - started) * 1000},
            )
