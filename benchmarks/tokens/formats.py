"""What a model has to write for an edit, in each tool's format."""

import json

from benchmarks.tokens.commits import CONTEXT, Change, Edit


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def new_text(edit: Edit) -> str:
    return "".join(line for change in edit.changes for line in change.lines)


def short_edit(edit: Edit, view: str) -> dict[str, object]:
    return {
        "file": edit.file,
        "view": view,
        "edits": [[_lines(each), _content(each)] for each in edit.changes],
    }


def _lines(change: Change) -> str:
    if change.start == change.end:
        return f"{change.start}+"
    return f"{change.end}" if change.start + 1 == change.end else f"{change.start + 1}-{change.end}"


def _content(change: Change) -> str:
    """Only a blank last line needs its line end."""
    text = "".join(change.lines)
    return text if change.lines[-1:] == ["\n"] else text.removesuffix("\n")


def text_replacement(edit: Edit) -> str:
    """The changed lines, and as few whole lines around them as make the old text unique."""
    start, end, whole = edit.changes[0].start, edit.changes[-1].end, "".join(edit.old)
    while not (old := "".join(edit.old[start:end])) or whole.count(old) > 1:
        if start and (end == len(edit.old) or edit.changes[0].start - start <= end - edit.changes[-1].end):
            start -= 1
        else:
            end += 1
    return as_json({"file_path": edit.file, "old_string": old, "new_string": edit.result(start, end)})


def codex_patch(edit: Edit) -> str:
    """With the three lines of context that Codex asks for. It is free text, so nothing is escaped."""
    lines, position = [], max(0, edit.changes[0].start - CONTEXT)
    for start, end, added in edit.changes:
        for mark, part in ((" ", edit.old[position:start]), ("-", edit.old[start:end]), ("+", added)):
            lines += (mark + line for line in part)
        position = end
    lines += (f" {line}" for line in edit.old[position : position + CONTEXT])
    return f"*** Begin Patch\n*** Update File: {edit.file}\n@@\n{''.join(lines)}*** End Patch"
