"""HTML, XML, Vue and Svelte, with the scripts and styles in them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from betools.structure.base.spans import Spans, text_of
from betools.structure.brackets.from_markup import OPTIONAL_ENDS, Embedded, Scan, scan
from betools.structure.brackets.pairing import Pair, Pairing, pair
from betools.structure.brackets.templates import without_expressions
from betools.structure.brackets.tokens import residue
from betools.structure.definitions.definition import Definition
from betools.structure.languages import Language, Trait
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.excerpts import edits_from
from betools.structure.recheck.regions import Region, new_faults, regions_of
from betools.structure.results import ByteEdit

_BLOCK_BOUNDARY = re.compile(rb"</?(?:script|style)|<!|-->|\]\]>", re.IGNORECASE)
_LIKELY_BLOCK = re.compile(rb"<(script|style)\b(?:[^<]++|<(?!/\1))*+", re.IGNORECASE)
_MARK = re.compile(rb"""</?[^\s<>/]*|/?>|\{(?:[#/]\w+)?|["'}]""")
_SERVER_TAG = re.compile(rb"\{[{%#]|<[%?]|\$\{")
_TEMPLATE_BLOCK = re.compile(rb"\{[#/]\w+")

Block = tuple[Embedded, Reading]


class Markup(Reading):
    def __init__(self, language: Language, data: bytes, read: Callable[[str, bytes], Reading]) -> None:
        """Take `read`, which opens a script or a style when given a file name for its language."""
        self._language = language
        self.data = data
        self._read = read
        self._known_blocks: list[Block] | None = None

    @cached_property
    def _scan(self) -> Scan:
        text, template_tokens = without_expressions(self.data, self._language)
        tokens, embedded = scan(text, self._language)
        return Scan(sorted(tokens + template_tokens, key=lambda token: token.start), embedded)

    def _blocks(self) -> list[Block]:
        if self._known_blocks is None:
            embedded = self._scan.embedded if Trait.EMBEDS_CODE in self._language.traits else []
            self._known_blocks = [
                (each, self._read(f".{each.language}", text_of(self.data, each.span))) for each in embedded
            ]
        return self._known_blocks

    def _own_pairing(self) -> Pairing:
        return pair(
            self._scan.tokens,
            self.data,
            OPTIONAL_ENDS if Trait.OPTIONAL_END_TAGS in self._language.traits else None,
        )

    def prepare(self) -> None:
        for _, block in self._blocks():
            block.prepare()

    def definitions(self, *within: range) -> list[Definition]:
        parts = self._parts_of_blocks(within)
        return [each.moved(start) for block, start, inside in parts for each in block.definitions(*inside)]

    def nameable(self, *within: range) -> list[Definition]:
        parts = self._parts_of_blocks(within)
        return [each.moved(start) for block, start, inside in parts for each in block.nameable(*inside)]

    def _parts_of_blocks(self, within: Sequence[range]) -> Iterator[tuple[Reading, int, list[range]]]:
        """Yield each block that the ranges overlap, with its start and those ranges counted from there."""
        for (_, span), block in self._blocks():
            if inside := [each for each in within if span.start < each.stop and each.start < span.stop]:
                yield (
                    block,
                    span.start,
                    [range(each.start - span.start, each.stop - span.start) for each in inside],
                )

    def doc_comment_start(self, definition: Definition) -> int:
        for (_, span), block in self._blocks():
            if definition.start in span:
                return span.start + block.doc_comment_start(definition.moved(-span.start))
        return definition.start

    def rigid_strings(self, within: range) -> list[range]:
        return [
            range(span.start + each.start, span.start + each.stop)
            for (_, span), block in self._blocks()
            if span.start < within.stop and within.start < span.stop
            for each in block.rigid_strings(range(within.start - span.start, within.stop - span.start))
        ]

    def elements(self) -> list[Pair]:
        return [each for each in self._own_pairing().pairs if each.opener.is_tag]

    def pairing(self) -> Pairing:
        pairs, faults = self._own_pairing()
        for (_, span), block in self._blocks():
            inner = block.pairing()
            pairs += (each.moved(span.start) for each in inner.pairs)
            faults += (each.moved(span.start) for each in inner.faults)
        return Pairing(pairs, sorted(faults, key=lambda token: token.start))

    def errors(self) -> Damage:
        damage = Damage()
        for (_, span), block in self._blocks():
            # A server fills such a script in before any browser reads it.
            if not (self._language.name == "html" and _SERVER_TAG.search(block.data)):
                damage = damage.plus(block.errors().moved(span.start))
        return damage

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        after = Markup(self._language, data, self._read)
        regions = regions_of(self.data, data, edits)
        if any(_moves_boundary(self.data, data, region) for region in regions):
            damage = self._compare_blocks(after)
        else:
            damage, in_markup = Damage(), regions
            if self._known_blocks is not None or self._may_be_in_block(regions):
                damage = self._carry_blocks(after, edits)
                blocks = Spans(each.span for each, _ in self._blocks())
                in_markup = [region for region in regions if not blocks.hold(region.old.start)]
            if all(self._keeps_shape(text_of(self.data, old), text_of(data, new)) for old, new in in_markup):
                return after, damage
        faults = after._own_pairing().faults
        return after, damage.plus(Damage(faults and new_faults(self._own_pairing().faults, faults, regions)))

    def _may_be_in_block(self, regions: Sequence[Region]) -> bool:
        if Trait.EMBEDS_CODE not in self._language.traits:
            return False
        blocks = Spans(range(*found.span()) for found in _LIKELY_BLOCK.finditer(self.data))
        return any(blocks.touch(region.old.start, region.old.stop) for region in regions)

    def _keeps_shape(self, old: bytes, new: bytes) -> bool:
        """Tell whether two texts leave the same tags open, which spares most edits a scan of the file."""
        return _MARK.findall(old) == _MARK.findall(new) or self._shape(old) == self._shape(new)

    def _shape(self, text: bytes) -> object:
        count = text.count
        tokens = scan(text, self._language).tokens
        tags = (
            residue(tokens),
            [_MARK.findall(text, each.start)[:1] for each in tokens[-1:] if not each.is_tag],
        )
        blocks = _TEMPLATE_BLOCK.findall(text)
        return tags, blocks, count(b"<") - count(b">"), count(b"{") - count(b"}"), count(b'"') % 2

    def _carry_blocks(self, after: "Markup", edits: Sequence[ByteEdit]) -> Damage:
        """Move each script and style to its place after the edits, and check those that were edited inside.

        This needs edits in which no script or style began or ended.
        """
        damage = Damage()
        after._known_blocks = []
        for (language, span), block in self._blocks():
            inside = [edit for edit in edits if span.start <= edit.start and edit.old_end <= span.stop]
            start = span.start + sum(edit.new_end - edit.old_end for edit in edits if edit.start < span.start)
            moved = range(start, start + len(span) + sum(edit.new_end - edit.old_end for edit in inside))
            if inside:
                block, broken = block.edited(text_of(after.data, moved), edits_from(span.start, inside))
                damage = damage.plus(broken.moved(start))
            after._known_blocks.append((Embedded(language, moved), block))
        return damage

    def _compare_blocks(self, after: "Markup") -> Damage:
        """Check each new or changed script or style against the next old one that is gone, if any."""
        old_blocks, new_blocks = self._blocks(), after._blocks()
        old_texts, new_texts = ({block.data for _, block in blocks} for blocks in (old_blocks, new_blocks))
        gone = [(each.language, block) for each, block in old_blocks if block.data not in new_texts]
        damage = Damage()
        for (language, span), block in new_blocks:
            if block.data not in old_texts:
                was = gone.pop(0)[1] if gone and gone[0][0] == language else self._read(f".{language}", b"")
                _, broken = was.edited(block.data, [ByteEdit(0, len(was.data), len(block.data))])
                damage = damage.plus(broken.moved(span.start))
        return damage


def _moves_boundary(old: bytes, new: bytes, region: Region) -> bool:
    return bool(
        _BLOCK_BOUNDARY.search(old, region.old.start, region.old.stop)
        or _BLOCK_BOUNDARY.search(new, region.new.start, region.new.stop)
    )
