"""Counts the o200k tokens of edits from real commits, and of the tool list. Needs `git`, `node` and `npm`.

Run from the repository's root: python -m benchmarks.tokens --help
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

from benchmarks.client import Client
from benchmarks.tokens import formats
from benchmarks.tokens.commits import CONTEXT, Edit, edits_in
from benchmarks.tokens.counting import Tokenizer

COLUMNS = ("New text alone", "`be-edit`", "Text replacement", "Codex patch", "`be-edit`'s reply")
LARGE_EDIT_LINES = 100
"""An edit that adds more is mostly its new text in any format, and one such can double a mean."""
FEW_TOOLS = "read,find,edit,write,trx"

Measured = list[tuple[Edit, list[int]]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tokens", description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+", metavar="REPOSITORY")
    parser.add_argument("--commits", type=int, default=200, help="how many of the newest commits to take")
    parser.add_argument("--program", type=Path, help="a frozen program; the default is `python -m betools`")
    return parser.parse_args()


def serve(arguments: argparse.Namespace, scratch: Path, *options: str) -> tuple[Client, Path]:
    command = [str(arguments.program.resolve())] if arguments.program else [sys.executable, "-m", "betools"]
    workspace = Path(tempfile.mkdtemp(dir=scratch))
    environment = os.environ | {"XDG_STATE_HOME": tempfile.mkdtemp(dir=scratch)}
    return Client([*command, "--lang", "en", *options], workspace, environment), workspace


def texts_of(edit: Edit, client: Client, workspace: Path) -> list[str] | None:
    """Make the edit through the server, and return a text for each column. Give None if it is `suspect`."""
    # In a folder of its own, the file is not taken for another commit's version that was just shown.
    folder = Path(tempfile.mkdtemp(dir=workspace)).name
    name = f"{folder}/{edit.file}"
    path = workspace / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(edit.old).encode())
    # Only the ends of a range need to have been seen, and a read of a large hunk would be cut short.
    for line in {line for change in edit.changes for line in (change.start, change.end)}:
        shown = client.call("be-read", file=f"{name}:{max(1, line)}-{min(line + CONTEXT, len(edit.old))}")
    call = formats.short_edit(edit, re.findall(r"\bview=(\d+)", shown)[-1])
    result = client.request("tools/call", name="be-edit", arguments=call | {"file": name})
    reply = result["content"][0]["text"].replace(f"{folder}/", "")
    if reply.startswith("suspect:"):
        return None
    if path.read_bytes() != edit.result().encode():
        raise RuntimeError(f"be-edit wrote other bytes than the commit has: {call}\n{reply}")
    shutil.rmtree(workspace / folder)
    others = formats.text_replacement(edit), formats.codex_patch(edit)
    return [formats.new_text(edit), formats.as_json(call), *others, reply]


def print_row(label: str, measured: Measured, average=mean) -> None:
    if measured:
        columns = zip(*(counts for _, counts in measured), strict=True)
        cells = " | ".join(f"{average(column):.0f}" for column in columns)
        print(f"| {label} | {len(measured):,} | {cells} |", flush=True)


def ordinary(measured: Measured) -> Measured:
    return [each for each in measured if formats.new_text(each[0]).count("\n") <= LARGE_EDIT_LINES]


def print_edits(arguments: argparse.Namespace, scratch: Path, tokenizer: Tokenizer) -> None:
    print("| Tokens | Edits |", " | ".join(COLUMNS), "|\n|---|--:" + "|--:" * len(COLUMNS) + "|")
    everything: Measured = []
    files = Counter[str]()
    for repository in arguments.repositories:
        edits = list(edits_in(repository, arguments.commits, files))
        client, workspace = serve(arguments, scratch)
        with client:
            made = [(edit, texts) for edit in edits if (texts := texts_of(edit, client, workspace))]
        files["with an edit that was refused as suspect"] += len(edits) - len(made)
        counts = iter(tokenizer.count([text for _, texts in made for text in texts]))
        measured = [(edit, [next(counts) for _ in COLUMNS]) for edit, _ in made]
        print_row(f"{repository.absolute().name}, mean", ordinary(measured))
        everything += measured
    print_row("All, mean", ordinary(everything))
    print_row("All, median", ordinary(everything), median)
    print_row(f"With edits that add over {LARGE_EDIT_LINES} lines, mean", everything)
    print("\nChanged files:", "; ".join(f"{count:,} {fate}" for fate, count in files.most_common()))


def print_tool_lists(arguments: argparse.Namespace, scratch: Path, tokenizer: Tokenizer) -> None:
    print("\n| `tools/list` | Tools | Tokens | Bytes |\n|---|--:|--:|--:|")
    for label, options in (("Every tool", []), (f"`--tools {FEW_TOOLS}`", ["--tools", FEW_TOOLS])):
        client, _ = serve(arguments, scratch, *options)
        with client:
            result = client.request("tools/list")
        text = formats.as_json(result)
        print(
            f"| {label} | {len(result['tools'])} | {tokenizer.count([text])[0]:,} | {len(text.encode()):,} |"
        )


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        tokenizer = Tokenizer(Path(scratch))
        print_edits(arguments, Path(scratch), tokenizer)
        print_tool_lists(arguments, Path(scratch), tokenizer)


if __name__ == "__main__":
    main()
