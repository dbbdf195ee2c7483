"""Replaces every match in a file, a folder or a glob."""

import os
from collections.abc import Iterator

from betools.calls.declaration import tool
from betools.errors import ArgumentError
from betools.fs.base import FileSystem
from betools.locate.addresses import Addresses
from betools.messages import say
from betools.replies.edit_replies import compact_files_rows
from betools.replies.rendering import Style
from betools.requests import Count, Edit, Id, OldText, Replacement, StrPath
from betools.results.edits import ReplaceAllResult
from betools.session.session import Session


def _rows(result: ReplaceAllResult, style: Style) -> Iterator[str]:
    yield f"replaced={result.replaced} files={len(result.results)}"
    yield from compact_files_rows(result, style)


@tool(
    _rows,
    example="--old load --content fetch --word --path src",
    unlisted="view brief",
)
def replace_all(
    session: Session,
    old: OldText,
    content: Replacement,
    path: StrPath,
    *,
    exclude: str | None = None,
    regex: bool = False,
    word: bool = False,
    ignore_case: bool = False,
    syntax: bool = False,
    count: Count | None = None,
    view: Id | None = None,
    preview: bool = False,
    brief: bool = False,
    encoding: str | None = None,
    raw: bool = False,
    viewed_code_id: Id | None = None,
    fs: FileSystem | None = None,
) -> ReplaceAllResult:
    """Put `content` in place of every `old` under `path`, as one undo step.

    With `regex`, `\\1` in the content is a group. `count` is the number of matches that there must be.
    """
    from betools.editing import apply_steps
    from betools.plan.steps.replace_all import ReplaceAll

    if not path:
        raise ArgumentError(say("argument.missing", name="path"))
    edit = Edit(
        op="replace-all",
        file=os.fspath(path),
        content=content,
        old=old,
        view=view,
        encoding=encoding,
        regex=regex,
        word=word,
        ignore_case=ignore_case,
        syntax=syntax,
        count=count,
        exclude=exclude,
    )
    step = ReplaceAll(edit, Addresses(session))
    outcome = apply_steps(
        session,
        "replace-all",
        [step],
        preview=preview,
        diff="none" if brief else "plain" if preview else "compact",
    )
    return ReplaceAllResult(
        replaced=step.replaced, results=outcome.reports, event_id=outcome.event_id, preview=preview
    )
