"""Counts o200k tokens with the npm package `gpt-tokenizer`, which ships the ranks and needs no network."""

import json
import subprocess
from pathlib import Path

_PROGRAM = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }))));
"""


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "gpt-tokenizer@4"], check=True)
        self._folder = folder

    def count(self, texts: list[str]) -> list[int]:
        question = json.dumps(texts).encode()
        answer = subprocess.check_output(["node", "-e", _PROGRAM], input=question, cwd=self._folder)
        return json.loads(answer)
