"""Where a name ends, in UTF-8 text."""

import re
import unicodedata

_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1100-\u11ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
"""Scripts that put no space beside a foreign name: Chinese, Japanese, Korean, Thai and Lao."""
_WIDEST = 4

NAME_END = r"(?:$|[^\pL\pN\pM_$]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}])"
"""What may follow a name, for RE2."""


def is_whole(text: bytes, start: int, end: int) -> bool:
    """Tell whether a range is no part of a longer name.

    `load` is whole in `调用load`, but `数据` is not whole in `数据库`.
    """
    inside = text[start:end].decode(errors="replace")
    before = text[max(0, start - _WIDEST) : start].decode(errors="replace")[-1:]
    after = text[end : end + _WIDEST].decode(errors="replace")[:1]
    return bool(inside) and not _continues(inside[0], before) and not _continues(inside[-1], after)


def _continues(edge: str, neighbour: str) -> bool:
    if not neighbour or not _is_in_names(neighbour) or not _is_in_names(edge):
        return False
    return not _UNSPACED.match(neighbour) or bool(_UNSPACED.match(edge))


def _is_in_names(character: str) -> bool:
    return character in "_$" or unicodedata.category(character)[0] in "LNM"
