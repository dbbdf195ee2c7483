"""Writes a command's reply, and copes with an output that is closed or full."""

import errno
import os
import sys
from typing import TextIO

from betools.cli.command import Reply
from betools.messages import say


def print_reply(reply: Reply, *, as_json: bool) -> bool:
    """Print the reply. Return False if it was lost, and not because its reader had left."""
    has_failed = reply.fields["status"] == "error"
    try:
        if as_json:
            import json

            print(json.dumps(reply.fields, ensure_ascii=False), flush=True)
        else:
            print(reply.text, file=sys.stderr if has_failed else sys.stdout, flush=True)
    except OSError as error:
        _silence(sys.stdout)
        if not has_reader_left(error):
            _report_loss(error, has_failed=has_failed)
            return False
    return True


def has_reader_left(error: OSError) -> bool:
    """Tell whether a write failed because its reader was done, as `head` soon is. Windows says EINVAL."""
    return error.errno in (errno.EPIPE, errno.EINVAL)


def _report_loss(error: OSError, *, has_failed: bool) -> None:
    """Say that the reply is lost, and whether the command ran, so that nobody repeats an edit."""
    key = "output.lost" if has_failed else "output.lost_after_success"
    try:
        print(say(key, reason=error.strerror), file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Keep Python from complaining again when it flushes the stream at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
