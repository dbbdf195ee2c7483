"""Finds the matches of a syntax pattern in a file's tree. This runs in the worker."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from tree_sitter import Node

from betools.search.syntax.parsing import (
    Branch,
    PatternNode,
    Token,
    Variable,
    is_token,
    parse_pattern,
    trimmed,
)
from betools.search.syntax.results import Capture, Frame, Range, TreeMatch, TreeMatches
from betools.structure.base.clock import check_time
from betools.structure.base.trees import parse
from betools.structure.languages import Language, Trait, language_of

_SEPARATORS = (",", ";")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_GENERATOR = "generator_expression"
_MOST_UNREAD = 20
_STRING_TYPES = ("string", "heredoc", "nowdoc", "block_scalar")


def find_matches(path: str, data: bytes, pattern: str) -> TreeMatches | None:
    """Return None if the file's language has no grammar, or the pattern is not code in it."""
    language = language_of(path, data)
    tree = language and parse_pattern(pattern, language.name)
    if not language or not tree:
        return None
    root = parse(language.grammar, data).root_node
    matching = _Matching(data, language)
    clue = max(_token_texts(tree), key=len, default=b"")
    candidates = (node for node in _nodes_holding(root, data, clue) if node.type == tree.type)
    matches = [match for node in candidates if (match := matching.match(tree, node))]
    unread = _unread(root, data, clue, matches) if root.has_error else []
    return TreeMatches(matches, _newlines_in_strings(root, data, matches), unread)


class _Run(NamedTuple):
    """Some neighbouring children of one node."""

    siblings: Sequence[Node]
    start: int
    end: int

    @property
    def nodes(self) -> Sequence[Node]:
        return self.siblings[self.start : self.end]


class _Progress(NamedTuple):
    """One way in which the pattern has matched so far."""

    bound: dict[str, _Run]
    start: int | None = None
    end: int = 0

    def past(self, place: Range) -> "_Progress":
        return _Progress(self.bound, place[0] if self.start is None else self.start, place[1])


class _Matching:
    """Compares a pattern with code. Each method yields every way of matching, since `$$$` has several.

    Comments and separators in the code are passed over. So is what stands outside the pattern's two ends,
    such as `async` before a function or `else` after an `if`, which then stays outside the match too.
    """

    def __init__(self, data: bytes, language: Language) -> None:
        self._data, self._language = data, language

    def match(self, pattern: PatternNode, node: Node) -> TreeMatch | None:
        progress = next(self._node(pattern, _Run([node], 0, 1), _Progress({}), is_last=True), None)
        if progress is None or progress.start is None:
            return None
        captures = {name: self._capture(run) for name, run in progress.bound.items()}
        place = (progress.start, progress.end)
        return TreeMatch(*place, captures, _comments(node, place, [each.code for each in captures.values()]))

    def _node(
        self, pattern: PatternNode, run: _Run, progress: _Progress, is_last: bool
    ) -> Iterator[_Progress]:
        """Match one node. `is_last` says that nothing of the whole pattern comes after this part."""
        [node] = run.nodes
        if isinstance(pattern, Variable):
            if node.is_named and not _is_comment(node):
                yield from self._bind(pattern, _Run([node], 0, 1), progress)
        elif isinstance(pattern, Branch) and (pattern.type, node.type) == ("argument_list", _GENERATOR):
            # In Python's `f(x for x in y)`, the only argument shares the call's parentheses.
            yield from self._children(pattern.children[1:-1], _Run([node], 0, 0), progress, is_last=False)
        elif pattern.type != node.type:
            return
        elif isinstance(pattern, Branch):
            yield from self._children(pattern.children, _Run(node.children, 0, 0), progress, is_last)
        elif self._data[node.start_byte : node.end_byte] == pattern.text:
            yield progress.past(trimmed(node, self._data))

    def _children(
        self, patterns: Sequence[PatternNode], matched: _Run, progress: _Progress, is_last: bool
    ) -> Iterator[_Progress]:
        """Match the patterns with the siblings that come after `matched`."""
        check_time()
        siblings, position = matched.siblings, matched.end
        if not patterns:
            if is_last or all(map(self._is_filler, siblings[position:])):
                yield progress
            return
        pattern, rest = patterns[0], patterns[1:]
        if isinstance(pattern, Variable) and pattern.takes_many:
            yield from self._many(pattern, rest, matched, progress, is_last)
            return
        for index in range(position, len(siblings)):
            run = _Run(siblings, index, index + 1)
            for further in self._node(pattern, run, progress, is_last and not rest):
                yield from self._children(rest, run, further, is_last)
            is_leading_keyword = progress.start is None and _is_keyword(siblings[index])
            if not is_leading_keyword and not self._is_filler(siblings[index]):
                break
        if _is_comma(pattern) and rest and isinstance(rest[0], Variable) and rest[0].takes_many:
            # In `f($A, $$$REST)`, an empty list needs no comma before it.
            for further in self._bind(rest[0], _Run(siblings, position, position), progress):
                yield from self._children(rest[1:], matched, further, is_last)

    def _many(
        self,
        variable: Variable,
        rest: Sequence[PatternNode],
        matched: _Run,
        progress: _Progress,
        is_last: bool,
    ) -> Iterator[_Progress]:
        """Let the variable take as few siblings as it can or, at the end of a node, all that are left."""
        siblings, position = matched.siblings, matched.end
        for end in range(position if rest else len(siblings), len(siblings) + 1):
            run = _Run(siblings, position, end)
            for further in self._bind(variable, run, progress):
                yield from self._children(rest, run, further, is_last)
                if end == position and rest and _is_comma(rest[0]):
                    # In `f($$$FIRST, $Z)`, an empty list needs no comma after it.
                    yield from self._children(rest[1:], run, further, is_last)

    def _bind(self, variable: Variable, run: _Run, progress: _Progress) -> Iterator[_Progress]:
        earlier = progress.bound.get(variable.name)
        if earlier and self._tokens(earlier) != self._tokens(run):
            return
        if variable.name and not earlier:
            progress = progress._replace(bound=progress.bound | {variable.name: run})
        if run.start < run.end:
            first, last = run.siblings[run.start], run.siblings[run.end - 1]
            progress = progress.past((trimmed(first, self._data)[0], trimmed(last, self._data)[1]))
        yield progress

    def _tokens(self, run: _Run) -> list[bytes]:
        """List the tokens of some code, which stay the same whatever its layout and comments."""
        tokens, pending = [], self._code_in(run)[::-1]
        while pending:
            check_time()
            node = pending.pop()
            if is_token(node, self._data):
                tokens.append(self._data[node.start_byte : node.end_byte])
            else:
                pending += [child for child in reversed(node.children) if not _is_comment(child)]
        return tokens

    def _code_in(self, run: _Run) -> list[Node]:
        """Return a run's nodes without comments, and without a comma at its end."""
        nodes = [node for node in run.nodes if node.type in _SEPARATORS or not self._is_filler(node)]
        while nodes and nodes[-1].type == ",":
            nodes.pop()
        return nodes

    def _is_filler(self, node: Node) -> bool:
        if node.is_named:
            return _is_comment(node)
        return node.type in _SEPARATORS or not self._data[node.start_byte : node.end_byte].strip()

    def _capture(self, run: _Run) -> Capture:
        code = self._code_in(run)
        if not code:
            return Capture((0, 0), (0, 0))
        place = self._range_of(code)
        # A variable takes as little as it can, which leaves the comments after its last node.
        nodes = [*run.nodes, *takewhile(self._is_filler, run.siblings[run.end :])]
        with_comments = self._range_of(
            [node for node in nodes if node.is_named or node in (code[0], code[-1])]
        )
        is_generator = len(code) == 1 and code[0].type == _GENERATOR
        return Capture(place, with_comments, self._frame(run), self._block_owner(code[0]), is_generator)

    def _range_of(self, nodes: list[Node]) -> Range:
        return trimmed(nodes[0], self._data)[0], trimmed(nodes[-1], self._data)[1]

    def _frame(self, run: _Run) -> Frame | None:
        siblings = run.siblings
        opener = next((at for at in reversed(range(run.start)) if siblings[at].type in _OPENERS), None)
        closer = next((at for at in range(run.end, len(siblings)) if siblings[at].type in _CLOSERS), None)
        if opener is None or closer is None:
            return None
        start, end = self._range_of(self._code_in(_Run(siblings, opener + 1, closer)))
        return Frame((siblings[opener].end_byte, start), (end, siblings[closer].start_byte))

    def _block_owner(self, node: Node) -> int | None:
        is_block = node.type == "block" and Trait.INDENTATION in self._language.traits
        return node.parent.start_byte if is_block and node.parent else None


def _is_comma(pattern: PatternNode) -> bool:
    return isinstance(pattern, Token) and pattern.text == b","


def _is_comment(node: Node) -> bool:
    return "comment" in node.type or node.type == "line_continuation"


def _is_keyword(node: Node) -> bool:
    return not node.is_named and node.type.isalpha()


def _nodes_holding(root: Node, data: bytes, clue: bytes) -> Iterator[Node]:
    """Yield the named nodes whose code holds the clue, in order."""
    pending = [root]
    while pending:
        check_time()
        node = pending.pop()
        if data.find(clue, node.start_byte, node.end_byte) >= 0:
            yield node
            pending += reversed(node.named_children)


def _unread(root: Node, data: bytes, clue: bytes, matches: list[TreeMatch]) -> list[int]:
    """Find the clue where it is a token of a node that has an error, and is in no match."""
    broken = (node for node in _nodes_holding(root, data, clue) if node.has_error)
    tokens = (each for node in broken for each in node.children)
    starts = (each.start_byte for each in tokens if data[each.start_byte : each.end_byte] == clue)
    missed = (start for start in starts if not any(each.start <= start < each.end for each in matches))
    return sorted(islice(missed, _MOST_UNREAD))


def _token_texts(pattern: PatternNode) -> Iterator[bytes]:
    if isinstance(pattern, Branch):
        for child in pattern.children:
            yield from _token_texts(child)
    elif isinstance(pattern, Token) and not _is_comma(pattern):
        yield pattern.text


def _comments(top: Node, within: Range, captured: list[Range]) -> list[Range]:
    comments, pending = [], [top]
    while pending:
        node = pending.pop()
        is_captured = any(start <= node.start_byte and node.end_byte <= end for start, end in captured)
        if is_captured or node.start_byte >= within[1]:
            continue
        if "comment" in node.type and node != top:
            comments.append((node.start_byte, node.end_byte))
        else:
            pending += reversed(node.named_children)
    return comments


def _newlines_in_strings(root: Node, data: bytes, matches: list[TreeMatch]) -> list[int]:
    newlines, position = [], 0
    for match in matches:
        position = max(position, match.start)
        while (newline := data.find(b"\n", position, match.end)) >= 0:
            check_time()
            node = root.descendant_for_byte_range(newline, newline + 1)
            if node and any(kind in node.type for kind in _STRING_TYPES):
                newlines.append(newline)
            position = newline + 1
    return newlines
