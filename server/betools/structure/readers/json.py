"""JSON: code whose keys are also found by their path."""

from betools.structure.definitions.definition import Definition
from betools.structure.definitions.keys import find_keys, json_keys
from betools.structure.readers.code import Code


class Json(Code):
    def find(self, name: str) -> list[Definition]:
        # A syntax error hides the keys around it, but the objects and arrays are still found.
        return find_keys(list(json_keys(self._root(), self.data)), name) or super().find(name)

    def doc_comment_start(self, definition: Definition) -> int:
        return definition.start
