"""JSON. Its keys are found by their path, and in most files a comment or a repeated key is a fault."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from betools.structure.base.clock import check_time
from betools.structure.base.spans import Spans
from betools.structure.brackets.tokens import Role, Token
from betools.structure.definitions.definition import Definition
from betools.structure.definitions.keys import find_keys, json_keys
from betools.structure.readers.code import Code
from betools.structure.readers.reading import Reading
from betools.structure.recheck.damage import Damage
from betools.structure.recheck.misreadings import Respelling
from betools.structure.recheck.regions import new_faults, regions_of
from betools.structure.recheck.repeats import repeated_keys
from betools.structure.results import ByteEdit

_ALLOWS_COMMENTS = re.compile(
    r"\.jsonc$|(?:^|/)(?:\.(?:vscode|devcontainer|zed|theia)|snippets|common/config)/"
    r"|(?:^|/)(?:\.(?!package-lock)[^/]+|(?:[^/]+[.-])?(?:[tj]sconfig|api-extractor|appsettings|color-theme|icon-theme"
    r"|language-configuration|devcontainer|eslintrc|cspell|tsdoc|typedoc|tslint)(?:[._-][^/]*)?"
    r"|deno|turbo|nx|project|angular|rush|heft|rig|jest\.config|babel\.config|renovate|pyrightconfig|coc-settings|wrangler"
    r"|settings|launch|tasks|keybindings|launchsettings|global|host|local\.settings|omnisharp|cmakesettings"
    r")\.json$|/tsconfigs?/",
    re.IGNORECASE,
)
_REMARK_KEY = re.compile(r"\W*(?:_*comments?_*)?|//.*", re.IGNORECASE)


def allows_comments(path: str) -> bool:
    """Tell whether the programs that read a file of this name take comments and trailing commas."""
    return _ALLOWS_COMMENTS.search(path.replace("\\", "/")) is not None


class Json(Code):
    def find(self, name: str) -> list[Definition]:
        # A syntax error hides the keys around it, but the objects and arrays are still found.
        return find_keys(list(json_keys(self._respelled_root, self.data)), name) or super().find(name)

    def doc_comment_start(self, definition: Definition) -> int:
        return definition.start


class JsonWithComments(Json):
    _MORE_RESPELLINGS: ClassVar[Sequence[Respelling]] = [
        (rb'"(?:\\.|[^"\\\n])*+"|//.*|/\*(?s:.*?)\*/|(,)(?:\s|//.*+|/\*(?s:.*?)\*/)*+[}\]]', b" ")
    ]


class StrictJson(Json):
    def errors(self) -> Damage:
        return super().errors().plus(Damage(self._forbidden(Spans([range(len(self.data))]))))

    def edited(self, data: bytes, edits: Sequence[ByteEdit]) -> tuple[Reading, Damage]:
        after, damage = super().edited(data, edits)
        assert isinstance(after, StrictJson)
        regions = regions_of(self.data, data, edits)
        if damage.faults or not (now := after._forbidden(Spans(each.new for each in regions))):
            return after, damage
        was = self._forbidden(Spans(each.old for each in regions))
        return after, damage.plus(Damage(new_faults(was, now, regions)))

    def _forbidden(self, near: Spans) -> list[Token]:
        """List the comments and repeated keys, at least those around `near`."""
        return sorted(self._forbidden_near(near), key=lambda token: token.start)

    def _forbidden_near(self, near: Spans) -> Iterator[Token]:
        stack = [self._root()]
        while stack:
            check_time()
            node = stack.pop()
            stack += [child for child in node.named_children if near.touch(*child.byte_range)]
            if node.type == "comment":
                yield Token(node.start_byte, node.end_byte, "//", Role.COMMENT)
            elif node.type == "object" and not node.has_error:
                # A key such as "//" is how strict JSON is annotated, and may be repeated.
                yield from (
                    key for key in repeated_keys(node, self.data) if not _REMARK_KEY.fullmatch(key.name)
                )
