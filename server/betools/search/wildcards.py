"""Lines in the syntax of .gitignore, matched against one path at a time."""

import re
from collections.abc import Iterable
from contextlib import suppress

_END = b"\0"
"""Is put after each line and each path, so that a line matches an entry and not also all that is under it.
pathspec would match both. Git asks about each entry by itself, which matters once a line begins with `!`."""
_CLASS_END = b":\1"
"""Hides the bracket of `[:digit:]` from pathspec, which would end the set there. RE2 knows these classes."""
_NEGATED_SET = re.compile(rb"(?<!\\)\[\^(?![-\]])")
"""Finds a set such as `[!a]`, which pathspec would let match a slash."""
_TRAILING_SPACES = re.compile(rb"(?<![ \\]) +$|(?<=\\ ) +$")
_PROGRAM_BYTES = 256 * 1024 * 1024


class Wildcards:
    def __init__(self, lines: Iterable[bytes], *, by_bytes: bool, ignore_case: bool = False) -> None:
        """Compile the lines. With `by_bytes`, `?` is one byte, as it is to git, and not one character."""
        import re2
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        from betools.search.engine import line_finder

        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1 if by_bytes else re2.Options.Encoding.UTF8
        self._errors = "surrogateescape" if by_bytes else "replace"
        options.dot_nl, options.log_errors, options.case_sensitive = True, False, not ignore_case
        options.max_mem = _PROGRAM_BYTES
        # RE2, because `*a*a*a*a*a*b` would keep a backtracking engine busy for ever.
        self._set = re2.Set.SearchSet(options)
        self._rules: list[tuple[bool, bool]] = []
        """For each line: whether it selects (it has no `!`), and whether it is for folders only."""
        regexes = []
        for line in lines:
            line = _TRAILING_SPACES.sub(b"", line)
            # Git too passes over a line that it cannot parse.
            with suppress(ValueError, re2.error):
                regex, selects = GitIgnoreSpecPattern.pattern_to_regex(_closed(line))
                if regex is not None and not line.removesuffix(b"\\\\").endswith(b"\\"):
                    regex = _NEGATED_SET.sub(b"[^/", regex).replace(_CLASS_END, b":]")
                    self._set.Add(regex)
                    regexes.append(b"(?:%b)" % regex)
                    self._rules.append((bool(selects), line.endswith(b"/")))
        self._set.Compile()
        options.never_nl = options.never_capture = True
        any_line = re2.compile(b"(?m)" + (b"|".join(regexes) or _END * 2), options)
        self._matching_lines = line_finder(any_line)

    def matching(self, folder: str, names: list[str]) -> list[str]:
        """Return the names that a line matches, and perhaps a few more.

        This searches all of a folder's names at once, which costs about as much as three verdicts.
        """
        if not self._rules or not names:
            return []
        paths = (folder + f"\0\n{folder}".join(names) + "\0\n").encode(errors=self._errors)
        if paths.count(b"\n") > len(names):
            return names
        return [names[index] for index in self._matching_lines(paths)]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Tell whether the last line that matches selects the path. Return None if no line matches."""
        found: list[int] | None = self._set.Match(path.encode(errors=self._errors) + _END)
        if found:
            for index in sorted(found, reverse=True):
                selects, folders_only = self._rules[index]
                if is_folder or not folders_only:
                    return selects
        return None


def _closed(line: bytes) -> bytes:
    line = re.sub(rb"(\[:[a-z]+):\]", rb"\1" + _CLASS_END, line.removesuffix(b"/"))
    return (line + b"/*" if line.endswith(b"/**") else line) + _END
