"""Measures how alike two texts are, by the words that they share."""

import re

_CHARACTERS_COMPARED = 20_000
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
"""Chinese and Japanese put no spaces between words, so each of their characters counts as one."""


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(text[:_CHARACTERS_COMPARED]))


def shared_words(first: set[str], second: set[str]) -> float:
    """Give the share of words that the two have in common, from 0 to 1. This is Dice's coefficient."""
    return 2 * len(first & second) / max(1, len(first) + len(second))
