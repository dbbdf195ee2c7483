"""Finds whole words in text, and tells the distinctive ones."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

_LETTERS = re.compile(r"[^\W\d_]+")


def occurrences(text: bytes, words: Collection[str]) -> list[tuple[int, str]]:
    """List where each of the words stands as a whole word, in order."""
    return sorted((start, word) for word in words for start in _starts(text, word))


def holds_any(text: bytes, words: Collection[str]) -> bool:
    """Tell whether one of the words stands in a text as a whole word."""
    return any(True for word in words for _ in _starts(text, word))


def is_distinctive(name: str) -> bool:
    """Tell whether a name is several words joined, such as `load_config` or `LookupDict`."""
    words = _LETTERS.findall(name)
    has_hump = re.search(r"[a-z0-9][A-Z][a-z]|[a-z]{2}[A-Z]|[A-Z]{2}[A-Z][a-z]{2}", name) is not None
    return has_hump or (len(words) > 1 and "_" in name.strip("_"))


def _starts(text: bytes, word: str) -> Iterator[int]:
    for found in _pattern(word).finditer(text) if word else ():
        start, end = found.span()
        before = text[max(start - 4, 0) : start].decode(errors="ignore")[-1:]
        after = text[end : end + 4].decode(errors="ignore")[:1]
        if (before.isascii() or not _is_in_name(before)) and not _is_in_name(after):
            yield start


@lru_cache(maxsize=256)
def _pattern(word: str) -> re.Pattern[bytes]:
    """Match a word with no ASCII letter beside it, but for that of an escape such as `\\n`.

    The word comes first in the pattern, since that lets `re` skip ahead quickly.
    """
    spelled = re.escape(word.encode(errors="surrogateescape"))
    return re.compile(rb"%b(?!\w)(?:(?<!\w%b)|(?<=\\[ntb]%b))" % (spelled, spelled, spelled))


def _is_in_name(character: str) -> bool:
    # Chinese and Japanese put no space around a name in a sentence.
    return character == "_" or (character.isalnum() and character < "\u2e80")
