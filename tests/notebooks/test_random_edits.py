"""Random edits of random notebooks, with nbformat as the judge."""

from random import Random

import pytest

import betools
from tests.notebooks.saving import IMAGE, PLOT, STYLES, cells_in, code, markdown, printed, raw

LINES = ["x = 1", "", "print('é\\\\n')", '"雪"', "\ty", "# Title", "![](attachment:map.png)", "a\u2028b"]
MARKERS = {"# %%": "code", "# %% [markdown]": "markdown", "# %% [raw]": "raw"}


def random_cell(chance):
    source = "\n".join(chance.choices(LINES, k=chance.randrange(4)))
    choices = (
        code(source),
        code(source, PLOT),
        code(source, printed("1\n")),
        markdown(source, attachments=IMAGE),
    )
    return chance.choice([*choices, raw(source)])


def listed(cells):
    markers = {kind: marker for marker, kind in MARKERS.items()}
    return [
        line
        for cell in cells
        for line in (markers[cell["cell_type"]], *(cell["source"].split("\n") if cell["source"] else ()))
    ]


def cells_of(lines):
    cells = []
    for line in lines:
        if line in MARKERS:
            cells.append((MARKERS[line], []))
        elif cells:
            cells[-1][1].append(line)
        elif line:
            cells.append(("code", [line]))
    return [(kind, "\n".join(body)) for kind, body in cells]


@pytest.mark.parametrize("style", STYLES)
def test_every_edit_leaves_a_valid_notebook_with_the_cells_that_were_meant(style):
    chance = Random(style)
    for _ in range(12):
        fs = betools.MemoryFileSystem(
            {"n.ipynb": STYLES[style]([random_cell(chance) for _ in range(chance.randrange(5))])}
        )
        history = []
        for _ in range(6):
            before, lines = cells_in(fs), listed(cells_in(fs))
            start = chance.randint(0, len(lines))
            end = chance.randint(start, min(len(lines), start + 3))
            new = chance.choices([*LINES, *MARKERS], k=chance.randint(start == end, 3))
            history.append(fs["n.ipynb"])
            text = "".join(f"{line}\n" for line in new)
            if start == end:
                betools.insert(f"n.ipynb:{start}", text, fs=fs)
            else:
                betools.replace(
                    f"n.ipynb:{start + 1}-{end}", text, old="\n".join(lines[start:end]) + "\n", fs=fs
                )

            after = cells_in(fs)
            assert [(cell["cell_type"], cell["source"]) for cell in after] == cells_of(
                [*lines[:start], *new, *lines[end:]]
            )
            untouched = sum(line in MARKERS for line in lines[: start + 1]) - 2
            assert after[: max(0, untouched)] == before[: max(0, untouched)]
        for data in reversed(history):
            betools.trx("rollback", fs=fs)
            assert fs["n.ipynb"] == data
