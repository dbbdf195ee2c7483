"""Makes random edits of real notebooks, with nbformat as the judge.

Run from the repository's root: python -m benchmarks.notebooks FOLDER...
"""

import json
import sys
from collections import Counter
from pathlib import Path
from random import Random

import nbformat

import betools

NAME = "n.ipynb"
MARKERS = ("# %%", "# %% [markdown]", "# %% [raw]")
EDITS_A_NOTEBOOK = 5


def is_valid(data: bytes) -> bool:
    try:
        notebook = json.loads(data)
    except ValueError:
        return False
    return "cells" in notebook and next(nbformat.validator.iter_validate(notebook), None) is None


def without_sources(data: bytes) -> dict:
    notebook = json.loads(data)
    return notebook | {"cells": [cell | {"source": None} for cell in notebook["cells"]]}


def try_edits(data: bytes, chance: Random, counts: Counter[str]) -> None:
    fs = betools.MemoryFileSystem({NAME: data})
    # A line inside a cell is changed, which must leave all but that source as it was.
    # It is not an empty one, since an empty last line has no item of its own to grow.
    rows = (row.partition("\t") for row in betools.read(NAME, fs=fs).content.split("\n"))
    if numbers := [number for number, _, text in rows if number and text not in ("", *MARKERS)]:
        betools.replace_all("$", " é", f"{NAME}:{chance.choice(numbers)}", regex=True, fs=fs)
        is_exact = without_sources(fs[NAME]) == without_sources(data) and len(fs[NAME]) - len(data) in (3, 7)
        counts["one-line edits that changed just those bytes" if is_exact else "INEXACT"] += 1
        betools.trx("rollback", fs=fs)

    for _ in range(EDITS_A_NOTEBOOK):
        total = betools.read(NAME, brief=True, fs=fs).total
        first = chance.randint(min(1, total), total)
        text = "".join(f"{line}\n" for line in chance.choices([*MARKERS, "x = '雪'"], k=chance.randint(1, 3)))
        if first and chance.random() < 0.6:
            address = f"{NAME}:{first}-{min(total, first + chance.randrange(20))}"
            betools.delete(address, brief=True, fs=fs)
        else:
            betools.insert(f"{NAME}:{first}", text, brief=True, fs=fs)
        counts["edits that left a valid notebook" if is_valid(fs[NAME]) else "INVALID"] += 1
    betools.trx("rollback", step=EDITS_A_NOTEBOOK, fs=fs)
    counts["notebooks undone exactly" if fs[NAME] == data else "NOT UNDONE"] += 1


def main() -> None:
    chance, counts = Random(1), Counter[str]()
    for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*.ipynb")):
        data = path.read_bytes()
        if not is_valid(data):
            counts["left out, as not valid to begin with"] += 1
            continue
        try_edits(data, chance, counts)
        if alarm := betools.write(NAME, data.decode(), fs=betools.MemoryFileSystem()).results[0].balance:
            counts["notebooks in whose code the check finds a fault"] += 1
            print(f"{path}: {alarm}")
    for outcome, count in counts.items():
        print(f"{count:,} {outcome}")


if __name__ == "__main__":
    main()
