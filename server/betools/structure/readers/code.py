"""A file in a language that has a grammar."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node, Tree

from betools.structure.base.strings import rigid_strings
from betools.structure.base.trees import parse, with_edits
from betools.structure.brackets.dialects import (
    confusing_branches,
    countable,
    escapes_grammar,
    is_plainly_paired,
    on_uneven_lines,
)
from betools.structure.brackets.from_lexer import lex, lexer_named
from betools.structure.brackets.from_tree import errors_under, stops_short, tokens_under
from betools.structure.brackets.pairing import Pair, Pairing, pair
from betools.structure.brackets.quotes import runaway_quote
from betools.structure.brackets.repair import Repair
from betools.structure.brackets.tokens import Token
from betools.structure.definitions.comments import doc_comment_start
from betools.structure.definitions.definition import Definition
from betools.structure.definitions.search import definitions_in, qualified, variables_in
from betools.structure.languages import Language, Trait
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.excerpts import end_of_next_statement
from betools.structure.recheck.indentation import misindented
from betools.structure.recheck.macros import sure_errors
from betools.structure.recheck.misreadings import Respelling, is_vouched_for, respelled
from betools.structure.recheck.regions import Region, regions_of
from betools.structure.recheck.touched_statements import stays_sound
from betools.structure.recheck.whole_tree import Parsed, damage_between
from betools.structure.results import ByteEdit, GaveUp

_MOST_REPAIRS = 20


class Code(Reading):
    _MORE_RESPELLINGS: ClassVar[Sequence[Respelling]] = ()

    def __init__(self, language: Language, data: bytes, tree: Tree | None = None) -> None:
        """Take the text, and perhaps an earlier version's tree with the edits since, to parse faster."""
        self._language = language
        self.data = data
        self._edited_tree = tree
        self._tree: Tree | None = None

    def _root(self) -> Node:
        if self._tree is None:
            self._tree = parse(self._language.grammar, self.data, self._edited_tree)
            self._edited_tree = None
        return self._tree.root_node

    @cached_property
    def _tokens(self) -> list[Token]:
        return tokens_under(self._root(), self.data, self._language)

    def prepare(self) -> None:
        self._root()

    def enough_for(self, offset: int, *, with_ends: bool = False) -> Reading:
        language = self._language
        # An include guard spans its file, so no first part of it parses.
        is_divisible = language.family == "code" and Trait.PREPROCESSOR not in language.traits
        if not is_divisible or self._tree or self._edited_tree:
            return self
        with_methods = Trait.INDENTATION in language.traits and not with_ends
        end = end_of_next_statement(self.data, offset, with_methods=with_methods)
        head = type(self)(language, self.data[:end]) if end else None
        # A cut inside a string or a block leaves an error.
        return head if head and not head._root().has_error else self

    def definitions(self, *within: range) -> list[Definition]:
        return qualified(self._unqualified(within), self._language)

    def nameable(self, *within: range) -> list[Definition]:
        language = self._language
        variables = variables_in(self._root(), self.data, language, within) if language.variables else []
        return qualified([*self._unqualified(within), *variables], language)

    def doc_comment_start(self, definition: Definition) -> int:
        return doc_comment_start(self._root(), self.data, definition)

    def _unqualified(self, within: Sequence[range]) -> list[Definition]:
        mended = self._mended_definitions if self._may_be_unpaired else None
        return definitions_in(self._root(), self.data, self._language, within) if mended is None else mended

    @cached_property
    def _may_be_unpaired(self) -> bool:
        has_macros = Trait.PREPROCESSOR in self._language.traits
        return self._root().has_error and not (has_macros and is_plainly_paired(self.data))

    @cached_property
    def _mended_definitions(self) -> list[Definition] | None:
        """Find the definitions in a copy with its brackets repaired.

        Return None if nothing can be repaired.
        """
        faults = self.faults()
        branches = (
            confusing_branches(self._tokens, self.data) if Trait.PREPROCESSOR in self._language.traits else []
        )
        if not (faults or branches) or len(faults) > _MOST_REPAIRS:
            return None
        repair = Repair(self.data, faults, branches)
        root = parse(self._language.grammar, repair.data).root_node
        return [
            each._replace(start=repair.original(each.start), end=repair.original(each.end))
            for each in definitions_in(root, repair.data, self._language, [range(len(repair.data))])
        ]

    def rigid_strings(self, within: range) -> list[range]:
        return list(rigid_strings(self._root(), self.data, within, self._language.name))

    def elements(self) -> list[Pair] | None:
        if Trait.JSX not in self._language.traits:
            return None
        return pair([token for token in self._tokens if token.is_tag], self.data).pairs

    def faults(self) -> list[Token]:
        lenient = Trait.JSX in self._language.traits or Trait.SHELL in self._language.traits
        return self._pairing.faults if lenient or self._may_be_unpaired else []

    def pairing(self) -> Pairing:
        return self._pairing

    @cached_property
    def _pairing(self) -> Pairing:
        pairing = self._paired(self._tokens)
        if self._root().has_error:
            return self._best_reading(pairing)
        return Pairing(
            pairing.pairs, [each for each in pairing.faults if escapes_grammar(each, self._language)]
        )

    def _best_reading(self, parsed: Pairing) -> Pairing:
        """Pair the brackets of a broken file in several ways, and choose the one with the fewest faults.

        A parser that is recovering from an error misreads strings, so its reading alone is not trusted.
        """
        root, language = self._root(), self._language
        tags = [fault for fault in parsed.faults if fault.is_tag]
        readings = [self._without(tags)] if tags else []
        # C has errors even when valid, and apostrophes in its directives; its lexer finds open quotes.
        if Trait.PREPROCESSOR not in language.traits and (
            runaway := runaway_quote(root, self.data, language)
        ):
            mended = self._without([runaway])
            # If another quote is then left over, the string was meant to span lines.
            if [fault.name for fault in mended.faults].count(runaway.name) == 1:
                return min([mended, *readings], key=_fault_count)
        incomplete = stops_short(root, self.data)
        if (parsed.faults or incomplete) and not tags:
            with suppress(GaveUp):
                lexed = lex(lexer_named(language.name), self.data)
                if Trait.SHELL in language.traits:
                    return self._agreed(parsed, lexed)
                readings.append(self._paired(lexed))
        return min(readings if incomplete and readings else [parsed, *readings], key=_fault_count)

    def _agreed(self, parsed: Pairing, lexed: list[Token]) -> Pairing:
        """Keep the faults that both parser and lexer find.

        Each misreads some valid shell, but seldom alike.
        """
        readings = [self._paired(on_uneven_lines(each, self.data)).faults for each in (self._tokens, lexed)]
        fewer, more = sorted(readings, key=len)
        confirmed = {fault.symbol for fault in more}
        return Pairing(parsed.pairs, [fault for fault in fewer if fault.symbol in confirmed])

    def _without(self, culprits: list[Token]) -> Pairing:
        """Pair the brackets again with these quotes or JSX tags blanked out.

        After an unclosed one, code is read as text, so the other faults may be only its echo.
        """
        mended = Repair(self.data, culprits).data
        root = parse(self._language.grammar, mended).root_node
        pairs, faults = self._paired(tokens_under(root, mended, self._language))
        return Pairing(pairs, sorted(culprits + faults, key=lambda fault: fault.start))

    def _paired(self, tokens: Sequence[Token]) -> Pairing:
        return pair(countable(tokens, self.data, self._language), self.data)

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        regions = regions_of(self.data, data, edits)
        tree = self._tree or self._edited_tree
        after = type(self)(self._language, data, tree and with_edits(tree, self.data, data, edits))
        if tree and stays_sound(tree.root_node, self.data, data, regions, self._language):
            return after, Damage()
        versions = Parsed(self.data, self._root), Parsed(data, after._root)
        damage = damage_between(*versions, regions, self._language)
        if Trait.PREPROCESSOR in self._language.traits and not damage.faults:
            return after, Damage((), after._suspects_since(self, regions))
        if damage.syntax_errors and not after._suspects:
            return after, Damage()
        return after, damage

    def _suspects_since(self, before: "Code", regions: Sequence[Region]) -> list[int]:
        """Give the error nearest to the edits, if there are more errors now.

        Among macros the tree has errors in valid code too, so only those that `errors` trusts are counted.
        """
        if not self._suspects or len(self._suspects) <= len(before._suspects):
            return []
        offsets = (each.start for each in self._suspects)
        return [min(offsets, key=lambda offset: min(abs(offset - each.new.start) for each in regions))]

    def errors(self) -> Damage:
        return Damage((), [each.start for each in self._suspects[:1]])

    @cached_property
    def _suspects(self) -> list[range]:
        """List the syntax errors that no known gap in the grammar explains, the narrowest first."""
        root, data = self._root(), self.data
        errors = errors_under(root, lambda _: True)
        if not errors and Trait.INDENTATION in self._language.traits:
            offset = misindented(root, data, range(len(data)))
            errors = [] if offset is None else [range(offset, offset)]
        if not errors or is_vouched_for(data, self._language.name):
            return []
        if root.has_error:
            errors = errors_under(self._respelled_root, lambda _: True)
        has_macros = Trait.PREPROCESSOR in self._language.traits
        return sure_errors(data, errors, self._language) if has_macros else errors

    @cached_property
    def _respelled_root(self) -> Node:
        """Parse a copy in which valid code is spelled so that the grammar accepts it."""
        root, language = self._root(), self._language
        text = respelled(self.data, language.name, self._MORE_RESPELLINGS) if root.has_error else self.data
        return root if text == self.data else parse(language.grammar, text).root_node


def _fault_count(pairing: Pairing) -> int:
    return len(pairing.faults)
