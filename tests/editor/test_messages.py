import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import betools
from betools.messages import TOPICS, catalogue
from betools_installer.language import language_of

COMPOSED = ("tool.", "arg.", "summary.", "flag.", "old.cause.", "balance.", "syntax.gave_up.")
"""Keys that the code puts together from a name."""


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name}


def test_the_catalogues_have_the_same_keys_and_placeholders():
    assert list(catalogue("zh")) == list(catalogue("en"))
    for key, message in catalogue("en").items():
        assert placeholders(catalogue("zh")[key]) == placeholders(message), key
        assert re.search("[一-鿿]", catalogue("zh")[key]), key


def test_no_two_topics_hold_one_key():
    counts = [len(import_module(f"betools.messages.en.{topic}").MESSAGES) for topic in TOPICS]
    assert sum(counts) == len(catalogue("en"))


def test_the_code_and_the_catalogue_know_the_same_keys():
    package = Path(betools.__file__).parent
    # The installer's commands speak from the installer's catalogue.
    skipped = {*package.glob("messages/*/*.py"), package / "cli" / "installer.py"}
    files = [path for path in package.rglob("*.py") if path not in skipped]
    source = "\n".join(path.read_text("utf-8") for path in files).replace("'", '"')
    assert set(re.findall(r'\bsay\(\s*"([^"]+)"', source)) <= catalogue("en").keys()
    assert [key for key in catalogue("en") if f'"{key}"' not in source and not key.startswith(COMPOSED)] == []


@pytest.mark.parametrize(
    ("tag", "language"),
    [("zh_CN.UTF-8", "zh"), ("zh-Hans", "zh"), ("ZH", "zh"), ("en_GB", "en"), ("C.UTF-8", None), ("", None)],
)
def test_a_locale_tag_names_its_language(tag, language):
    assert language_of(tag) == language
