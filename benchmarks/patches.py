"""What a patch costs: beside a replace of the same line, and as its hunks grow in number."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median

from benchmarks.comparisons import Commands, Row
from benchmarks.peers import FILE, Peer, running
from benchmarks.sources import LineEdit, edited, scattered_edits, source, text_of

_HUNK_COUNTS = (200, 2_000)
_THREE_MEGABYTES = 90_000
"""In lines."""


def _diff(edits: list[LineEdit]) -> str:
    hunks = (f"@@ -{each.number} +{each.number} @@\n-{each.old}\n+{each.new}\n" for each in edits)
    return f"--- a/{FILE}\n+++ b/{FILE}\n{''.join(hunks)}"


def _envelope(edits: list[LineEdit]) -> str:
    chunks = (f"@@\n-{each.old}\n+{each.new}\n" for each in edits)
    return f"*** Begin Patch\n*** Update File: {FILE}\n{''.join(chunks)}*** End Patch\n"


def _blocks(edits: list[LineEdit]) -> str:
    return "".join(f"{FILE}\n<<<<<<< SEARCH\n{e.old}\n=======\n{e.new}\n>>>>>>> REPLACE\n" for e in edits)


_FORMATS: dict[str, Callable[[list[LineEdit]], str]] = {
    "diff": _diff,
    "Codex patch": _envelope,
    "SEARCH/REPLACE": _blocks,
}


def one_line(commands: Commands) -> Iterator[Row]:
    """The replace and the three formats take turns, each on a line of its own."""
    for length in (2_600, 400_000):
        lines, times = source(length), defaultdict(list)
        edits = scattered_edits(lines, 40)
        with running({"ours": commands["ours"]}, text_of(lines)) as peers:
            ours, kinds = peers["ours"], ["replace", *_FORMATS]
            for index, edit in enumerate(edits):
                kind = kinds[index % len(kinds)]
                if kind == "replace":
                    ours.replace(edit)
                else:
                    ours.client.call("be-patch", patch=_FORMATS[kind]([edit]))
                times[kind].append(ours.client.seconds * 1000)
            _check(ours, edited(lines, edits))
        for kind, each in times.items():
            yield f"One line by {kind}, {length:,} lines (ms)", {"ours": median(each[1:])}


def many_hunks(commands: Commands) -> Iterator[Row]:
    lines = source(_THREE_MEGABYTES)
    scattered = scattered_edits(lines, max(_HUNK_COUNTS))
    for count in _HUNK_COUNTS:
        edits = sorted(scattered[:count])
        number, first, _ = edits[0]
        texts = [first, *(f"{first}  # {index}" for index in range(count))]
        chain = [LineEdit(number, *texts[index : index + 2]) for index in range(count)]
        missing = [each._replace(old=f"{each.old}  # gone") for each in edits]
        cases = {f"{name} hunks": (spell(edits), edits) for name, spell in _FORMATS.items()}
        cases["blocks that each match the one before"] = _blocks(chain), chain
        cases["blocks that all fail"] = _blocks(missing), []
        for label, (patch, made) in cases.items():
            times = []
            for _ in range(3):
                with running({"ours": commands["ours"]}, text_of(lines)) as peers:
                    ours = peers["ours"]
                    ours.client.request("tools/call", name="be-patch", arguments={"patch": patch})
                    times.append(ours.client.seconds * 1000)
                    _check(ours, edited(lines, made))
            yield f"{count:,} {label}, {len(text_of(lines)) / 1e6:.0f} MB (ms)", {"ours": median(times)}


def _check(ours: Peer, expected: str) -> None:
    if ours.file.read_bytes() != expected.encode():
        raise RuntimeError("A patch did not leave the expected bytes.")
