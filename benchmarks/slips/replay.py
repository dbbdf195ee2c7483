"""Makes a hunk of a real commit, to see whether it is doubted."""

import betools
from benchmarks.tokens import formats
from benchmarks.tokens.commits import Edit


def doubt_about(hunk: Edit) -> str:
    """Give the reason for which the hunk is `suspect`, or nothing."""
    fs = betools.MemoryFileSystem({hunk.file: "".join(hunk.old)})
    edit = betools.Edit("edit", hunk.file, edits=formats.short_edit(hunk, "0")["edits"])
    try:
        betools.batch([edit], brief=True, fs=fs)
    except betools.SuspectError as error:
        return error.message.partition("\n")[0]
    if fs[hunk.file] != hunk.result().encode():
        raise RuntimeError(f"the edit wrote other bytes than the commit has: {edit}")
    return ""
