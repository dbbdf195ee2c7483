"""Chooses how a file is read. Each family is imported on first use, with the libraries it needs."""

from betools.structure.languages import Language, language_of
from betools.structure.readers.reading import Reading


def read(path: str, data: bytes) -> Reading:
    return read_as(language_of(path, data), path, data)


def read_as(language: Language | None, path: str, data: bytes) -> Reading:
    if language is None:
        from betools.structure.readers.lexed import Lexed

        return Lexed(path, data)
    if language.family == "markup":
        from betools.structure.readers.markup import Markup

        return Markup(language, data, read)
    if language.family == "markdown":
        from betools.structure.readers.markdown import Markdown

        return Markdown(language, data)
    if language.family == "yaml":
        from betools.structure.readers.yaml import Yaml

        return Yaml(language, data)
    if language.family == "toml":
        from betools.structure.readers.toml import Toml

        return Toml(language, data)
    if language.family == "json":
        from betools.structure.readers.json import JsonWithComments, StrictJson, allows_comments

        return (JsonWithComments if allows_comments(path) else StrictJson)(language, data)
    from betools.structure.readers.code import Code

    return Code(language, data)
