"""What the editor says, in English and Chinese.

A model pays for the messages named `tool.*` and `arg.*` in every request, so those are kept short.
"""

from functools import cache
from importlib import import_module

from betools_installer.language import current_language

TOPICS = (
    "editing",
    "files",
    "history",
    "javascript",
    "patches",
    "reading",
    "refactoring",
    "search",
    "server",
    "syntax",
    "usage",
)


@cache
def catalogue(language: str) -> dict[str, str]:
    """Load all the messages of one language."""
    modules = (import_module(f"betools.messages.{language}.{topic}") for topic in TOPICS)
    return {key: text for module in modules for key, text in module.MESSAGES.items()}


def say(key: str, /, **values: object) -> str:
    return catalogue(current_language())[key].format(**values)


def say_about(kind: str, tool: str, argument: str) -> str:
    """Give the words for this tool's argument, or else those for any argument of that name, or else none."""
    keys = f"{kind}.{tool}.{argument}", f"{kind}.{argument}"
    return next((say(key) for key in keys if key in catalogue(current_language())), "")
