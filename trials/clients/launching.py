"""How each client is pointed at the scripted model, and allowed to call our tools."""

import json
from collections.abc import Callable
from typing import NamedTuple

from trials.clients.apis import Anthropic, Api, Google, OpenAI

SERVER = "better-edit-tools"
_PROMPT, _KEY = "Edit app.py.", "not-a-key"


class Launch(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]
    settings: dict[str, object] | None = None
    """Beside our snippet, in the same file."""


class Client(NamedTuple):
    command: str
    api: Api
    launch: Callable[[str], Launch]
    """From the model's address."""
    add_folder: str | None = None
    """The flag for a folder that the client then offers as a root."""


def _claude_code(address: str) -> Launch:
    return Launch(
        ["--print", _PROMPT, "--allowedTools", f"mcp__{SERVER}"],
        {
            "ANTHROPIC_BASE_URL": address,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
    )


def _codex(address: str) -> Launch:
    settings = (
        'model_provider="scripted"',
        f'model_providers.scripted={{name="scripted",base_url="{address}"}}',
        f'mcp_servers.{SERVER}.default_tools_approval_mode="approve"',
    )
    return Launch(["exec", _PROMPT, *(f"--config={each}" for each in settings)], {})


def _gemini(address: str) -> Launch:
    return Launch(
        ["--prompt", _PROMPT, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"],
        {"GOOGLE_GEMINI_BASE_URL": address, "GEMINI_API_KEY": _KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {"security": {"auth": {"selectedType": "gemini-api-key"}}},
    )


def _opencode(address: str) -> Launch:
    provider = {"anthropic": {"options": {"baseURL": address}, "models": {"scripted": {}}}}
    return Launch(
        ["run", _PROMPT, "--model", "anthropic/scripted"],
        {"ANTHROPIC_API_KEY": _KEY, "OPENCODE_DISABLE_MODELS_FETCH": "1"},
        {"provider": provider},
    )


def with_settings(snippet: str, launch: Launch) -> str:
    return json.dumps(json.loads(snippet) | launch.settings) if launch.settings else snippet


CLIENTS = {
    "claude-code": Client("claude", Anthropic(), _claude_code, "--add-dir"),
    "codex": Client("codex", OpenAI(), _codex),
    "gemini": Client("gemini", Google(), _gemini, "--include-directories"),
    "opencode": Client("opencode", Anthropic(), _opencode),
}
