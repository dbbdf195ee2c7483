"""What the text of a comment says about its purpose, in any language."""

import re

_MARKED = re.compile(rb"/\*\*(?![*/])|///(?!/)|---(?!-)")
_ABOUT_THE_FILE = re.compile(
    rb"#!|/[/*]!|#\s*%%|///\s*<reference"
    rb"|\W*(?:(?:end)?region\b|MARK:|-\*-|coding[:=]|vim:|frozen_string_literal|go:build"
    rb"|@ts-nocheck|@flow\b|@jsx|eslint-(?:disable|enable|env)\s|(?:fmt|ruff|mypy|flake8):)"
    rb"|.*?(?:Copyright\s(?:\(|\d|\xc2\xa9|[A-Z])|SPDX-|@license\b|@file(?:overview)?\b|@packageDocumentation)",
    re.DOTALL,
)
_LEADING_COMMENT = re.compile(
    rb"\s*(?:(/\*.*?\*/|(?://|--|#(?!\[|\s*define\b|\w+\s*[(=;]))[^\n]*)|#\[[^\n]*)", re.DOTALL
)


def is_marked_as_doc(comment: bytes) -> bool:
    """Tell whether a comment opens with a mark that is kept for documentation, such as `/**` or `///`."""
    return _MARKED.match(comment) is not None


def is_about_the_file(comment: bytes) -> bool:
    """Tell whether a comment is a licence, a shebang or an order to a tool, which no definition owns."""
    return _ABOUT_THE_FILE.match(comment) is not None


def replaces_doc(content: bytes, doc: bytes) -> bool:
    """Tell whether content opens with its own doc comment. A plain remark does not replace a marked one."""
    needs_mark = is_marked_as_doc(doc.lstrip())
    position = 0
    while found := _LEADING_COMMENT.match(content, position):
        if found[1] and (is_marked_as_doc(found[1]) or not needs_mark):
            return True
        position = found.end()
    return False
