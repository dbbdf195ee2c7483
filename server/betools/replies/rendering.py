"""Results and errors as JSON objects and as compact text, the same for MCP and the command line."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import msgspec

from betools.budget import Budget
from betools.errors import EditError
from betools.messages import say
from betools.results.edits import AnyResult
from betools.state.views import short_form

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=repr).encode


class Style(NamedTuple):
    """How a front end wants its text."""

    budget: Budget
    paint: Callable[[str], str] = str
    """Colours a diff."""


def json_bytes(value: object) -> bytes:
    """Encode a value as JSON. The stray bytes of a file name that is not Unicode become "?"."""
    return _encode(value).encode(errors="replace")


def as_fields(outcome: AnyResult | EditError) -> dict[str, Any]:
    if not isinstance(outcome, EditError):
        return {"status": "ok", **msgspec.to_builtins(outcome)}
    extras = {
        "chip": outcome.chip,
        "viewed_code_id": outcome.viewed_code_id,
        "failures": [each._asdict() for each in outcome.failures],
        "warnings": outcome.warnings,
    }
    fields = {"status": "error", "code": outcome.code, "message": outcome.message}
    return fields | {name: value for name, value in extras.items() if value}


def error_text(error: EditError) -> str:
    return with_warnings([f"{error.code}: {error.message}"], error.warnings)


def with_warnings(rows: Iterable[str], warnings: Iterable[str]) -> str:
    """Join the rows that are not empty, and put the warnings under them."""
    return "\n".join(filter(None, (*rows, *(say("warning", text=each) for each in warnings))))


def view_label(view: str) -> str:
    return f"view={short_form(view)}"
