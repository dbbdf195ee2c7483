"""Notebooks as the programs that people use save them."""

import json

import nbformat

import betools

PLOT = {
    "output_type": "display_data",
    "metadata": {},
    "data": {"image/png": "a+X/" * 1000, "text/plain": ["<Figure>"]},
}
IMAGE = {"map.png": {"image/png": "AAAA"}}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text.splitlines(keepends=True)}


def code(source, *outputs):
    count = 1 if outputs else None
    return {
        "cell_type": "code",
        "execution_count": count,
        "metadata": {},
        "outputs": list(outputs),
        "source": source,
    }


def markdown(source, **more):
    return {**more, "cell_type": "markdown", "metadata": {}, "source": source}


def raw(source):
    return {"cell_type": "raw", "metadata": {}, "source": source}


def _notebook(cells, *, ids, lists, language, order=sorted):
    cells = [
        cell
        | ({"id": f"c{index}"} if ids else {})
        | ({"source": cell["source"].splitlines(keepends=True)} if lists else {})
        for index, cell in enumerate(cells)
    ]
    kernel = {"display_name": language, "language": language, "name": language}
    return {
        "cells": [{key: cell[key] for key in order(cell)} for cell in cells],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5 if ids else 2,
    }


def jupyter(cells, language="python", ids=True):
    notebook = _notebook(cells, ids=ids, lists=True, language=language)
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def colab(cells):
    notebook = _notebook(
        cells, ids=False, lists=True, language="python", order=lambda cell: sorted(cell)[::-1]
    )
    return json.dumps(dict(reversed(notebook.items())), indent=2, ensure_ascii=False)


STYLES = {
    "jupyter": jupyter,
    "without ids": lambda cells: jupyter(cells, ids=False),
    "windows": lambda cells: jupyter(cells).replace("\n", "\r\n"),
    "with a bom": lambda cells: "\ufeff" + jupyter(cells),
    "colab": colab,
    "tabs": lambda cells: json.dumps(json.loads(jupyter(cells)), indent="\t", ensure_ascii=False),
    "escaped, on one line": lambda cells: json.dumps(json.loads(jupyter(cells))),
    "kaggle": lambda cells: json.dumps(
        _notebook(cells, ids=False, lists=False, language="python"), separators=(",", ":"), ensure_ascii=False
    ),
}


def cells_in(fs, name="n.ipynb"):
    """The cells of a notebook that nbformat finds valid, each source as one string."""
    notebook = json.loads(fs[name])
    assert list(nbformat.validator.iter_validate(notebook)) == []
    ids = [cell["id"] for cell in notebook["cells"] if "id" in cell]
    assert len(ids) == len(set(ids))
    return [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]


def edit(fs, *edits):
    return betools.edit("n.ipynb", betools.read("n.ipynb", fs=fs).viewed_code_id, edits, fs=fs)
