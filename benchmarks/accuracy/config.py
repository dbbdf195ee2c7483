"""Holds YAML and TOML against PyYAML and tomllib, on real files. Fails if a target is missed.

Run from the repository's root: python -m benchmarks.accuracy.config DIR...
"""

import argparse
import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import yaml

from benchmarks.accuracy.__main__ import SEED, cell, files_in
from benchmarks.accuracy.scoring import Score
from betools.structure.results import ByteEdit
from betools.structure.syntax import Syntax

COLUMNS = {
    "quiet": "Written whole with no alarm",
    "checked": "Checked",
    "keys": "Deleting a key's lines removes just that key",
    "broken": "Breaking edits reported",
    "sound": "Harmless edits with no alarm",
}
TARGETS = {"quiet": 0.99, "keys": 0.99, "broken": 0.95, "sound": 0.99}
SAMPLES_PER_FILE = 3
TEMPLATE_TAG = re.compile(rb"(?<!\$)\{\{|\{%|<%")


def documents_in(path: Path, data: bytes) -> list[object] | None:
    """None for a file that the oracle rejects."""
    try:
        if path.suffix == ".toml":
            return [tomllib.loads(data.decode())]
        if any(map(has_duplicate_key, yaml.compose_all(data, yaml.CSafeLoader))):
            return None
        return list(yaml.load_all(data, yaml.CBaseLoader))
    except (tomllib.TOMLDecodeError, yaml.YAMLError):
        return None


def leaves(value: object, path: str = "") -> dict[str, object]:
    """By their paths. An array counts as one value."""
    if not isinstance(value, dict):
        return {path: value}
    return {name: leaf for key in value for name, leaf in leaves(value[key], f"{path}.{key}").items()}


def removes_only(path: Path, syntax: Syntax, key: str, values: dict[str, object]) -> bool | None:
    """None where an edit would be refused."""
    match, *others = syntax.find_functions(key) or [None]
    if others or (match and match.crowded):
        return None
    if match is None:
        return False
    lines = syntax.data.split(b"\n")
    left = documents_in(path, b"\n".join(lines[: match.start - 1] + lines[match.end :]))
    after = leaves(left[0]) if left else {}
    # A mapping that is left empty becomes a value itself.
    after = {name: value for name, value in after.items() if not key.startswith(f"{name}.") or name in values}
    return after == {name: value for name, value in values.items() if name != key}


def has_duplicate_key(node: yaml.Node) -> bool:
    if isinstance(node, yaml.MappingNode):
        keys = [(key.tag, str(key.value)) for key, _ in node.value if key.value != "<<"]
        return len(set(keys)) < len(keys) or any(has_duplicate_key(value) for _, value in node.value)
    return isinstance(node, yaml.SequenceNode) and any(map(has_duplicate_key, node.value))


def slips(line: bytes, random: Random) -> Iterator[bytes]:
    """The line deleted, doubled, shifted either way, and with one mark missing."""
    yield from (b"", line + line, b" " + line, line.removeprefix(b"  "))
    if marks := [mark.start() for mark in re.finditer(rb"""[][{}"':=,]""", line)]:
        at = random.choice(marks)
        yield line[:at] + line[at + 1 :]


def measure(path: Path, scores: dict[str, Score], random: Random) -> None:
    data = path.read_bytes()
    documents = documents_in(path, data)
    is_template = documents is None and TEMPLATE_TAG.search(data)
    if documents is None and not is_template:
        return
    score = scores[("Templated " if is_template else "") + ("TOML" if path.suffix == ".toml" else "YAML")]
    syntax, check = Syntax(path.name, b"").after_edit(data, [ByteEdit(0, 0, len(data))])
    score.count("quiet", not check.problems, f"{path} {check.problems}")
    score.count("checked", syntax.balance().checked, str(path))
    if documents and len(documents) == 1 and isinstance(documents[0], dict):
        values = leaves(documents[0])
        for key in random.sample(list(values), min(SAMPLES_PER_FILE, len(values))):
            if (is_right := removes_only(path, syntax, key, values)) is not None:
                score.count("keys", is_right, f"{path} {key}")
    lines = list(re.finditer(rb".*\S.*\n", data))
    for line in random.sample(lines, min(SAMPLES_PER_FILE, len(lines))):
        for new in (
            [line[0] + b"# note\n"] if is_template else sorted(set(slips(line[0], random)) - {line[0]})
        ):
            edited = data[: line.start()] + new + data[line.end() :]
            _, check = syntax.after_edit(edited, [ByteEdit(*line.span(), line.start() + len(new))])
            is_broken = not is_template and documents_in(path, edited) is None
            where = f"{path} {line[0][:80]!r} to {new[:80]!r} {check.problems}"
            score.count("broken" if is_broken else "sound", bool(check.problems) == is_broken, where)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy.config", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="DIR")
    parser.add_argument("--misses", action="store_true", help="list each miss on stderr")
    arguments = parser.parse_args()
    scores: dict[str, Score] = defaultdict(lambda: Score(show_misses=arguments.misses))
    random = Random(SEED)
    for path in files_in(arguments.folders, (".yaml", ".yml", ".toml")):
        measure(path, scores, random)
    print("| Files |", " | ".join(COLUMNS.values()), "|\n|---" + "|---" * len(COLUMNS) + "|")
    for name, score in sorted(scores.items()):
        print(f"| {name} |", " | ".join(cell(score, column) for column in COLUMNS), "|")
    met = all(
        score.right[column] >= target * score.tried[column]
        for score in scores.values()
        for column, target in TARGETS.items()
    )
    return 0 if scores and met else 1


if __name__ == "__main__":
    sys.exit(main())
