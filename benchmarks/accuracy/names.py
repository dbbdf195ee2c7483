"""Measures the rule that spares `read ::name` from parsing files which only use a name.

Run from the repository's root: python -m benchmarks.accuracy.names DIR...
"""

import re
import sys
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.accuracy.__main__ import SEED, files_in
from betools.navigate.may_define import DefinitionFilter
from betools.structure.languages import language_of
from betools.structure.syntax import Syntax

FILES = 1500
NAMES_PER_FILE = 10
TARGET = 0.99


def main() -> int:
    random, counts = Random(SEED), Counter[str]()
    paths = [path for path in files_in(list(map(Path, sys.argv[1:])), "") if language_of(path.name, b"")]
    for path in random.sample(paths, min(FILES, len(paths))):
        data = path.read_bytes().replace(b"\r\n", b"\n")
        language = language_of(path.name, data)
        if language is None or language.family != "code" or language.name == "css":
            continue
        syntax = Syntax(path.name, data)
        words = sorted(set(re.findall(r"\b[A-Za-z_]\w{2,}", data.decode(errors="replace"))))
        outlined = sorted({each.name.rpartition(".")[2] for each in syntax.outline()} & {*words})
        for names in (outlined, words):
            for name in random.sample(names, min(NAMES_PER_FILE, len(names))):
                kind = "defined" if syntax.find_definitions(name) else "used"
                passes = DefinitionFilter([name]).may_define(data, language)
                counts[kind] += 1
                counts[f"{kind} and parsed"] += passes
                if kind == "defined" and not passes:
                    print(f"missed: {path}:{syntax.find_definitions(name)[0].start} {name}", file=sys.stderr)
    for kind in ("defined", "used"):
        share = counts[f"{kind} and parsed"] / counts[kind]
        print(f"Names {kind} in a file: {share:.2%} of {counts[kind]:,} parsed")
    return 0 if counts["defined and parsed"] >= TARGET * counts["defined"] else 1


if __name__ == "__main__":
    sys.exit(main())
