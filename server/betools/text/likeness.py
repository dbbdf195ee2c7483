"""Recognises different texts that look the same. This only explains a miss: nothing is matched by it."""

import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from betools.text.document import Span

_LOOK_ALIKES = {
    "'": "‘’‚‛′`",
    '"': "“”„‟«»「」",
    "-": "‐‑‒–—―−",
    ".": "。",
    ",": "、",
    "[": "【",
    "]": "】",
    "<": "《",
    ">": "》",
    "": "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff",
}
_PLAIN = {ord(each): plain for plain, fancy in _LOOK_ALIKES.items() for each in fancy}


def looks(text: str) -> str:
    """Remove white space, and give one spelling to characters that are easily confused."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())


def lines_that_look_like(lines: list[str], text: str) -> Span | None:
    """Find the first lines that hold what looks like the text."""
    needle, plain = looks(text), list(map(looks, lines))
    start = "".join(plain).find(needle)
    if not needle or start < 0:
        return None
    ends = list(accumulate(map(len, plain)))
    return Span(bisect_right(ends, start), bisect_left(ends, start + len(needle)) + 1)


def differ_in_composition(wanted: str, present: str) -> bool:
    """Tell whether one spells an accent as a character of its own (NFD), and the other does not."""
    composed = [unicodedata.normalize("NFC", each) for each in (wanted, present)]
    return wanted not in present and composed[0] in composed[1]


def first_difference(wanted: str, present: str) -> tuple[str, str]:
    """Find the first characters that differ, when `wanted` is laid over the likeliest part of `present`."""
    from difflib import SequenceMatcher

    blocks = SequenceMatcher(None, wanted, present, autojunk=False).get_matching_blocks()
    longest = max(blocks, key=lambda block: block.size)
    if longest.size and longest.a:
        return wanted[longest.a - 1], present[max(0, longest.b - 1) : longest.b]
    i, j = (longest.size, longest.b + longest.size) if longest.size else (0, 0)
    return wanted[i : i + 1], present[j : j + 1]


def code_point(character: str) -> str:
    return f"{character!r} (U+{ord(character):04X})" if character else "''"
