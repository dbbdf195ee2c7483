"""The language of messages. The installer and the editor both take it from here."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_current = ContextVar("language", default="en")


def language_of(tag: str) -> str | None:
    """Return the supported language that a locale tag such as `zh_CN.UTF-8` or `zh-Hans` names."""
    language = tag.strip().lower().replace("_", "-").replace(".", "-").partition("-")[0]
    return language if language in ("en", "zh") else None


def current_language() -> str:
    return _current.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Set the language for this block alone, and not for other threads."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)
