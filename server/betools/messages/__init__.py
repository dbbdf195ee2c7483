"""What the editor says, in English and Chinese."""

from betools.messages import en
from betools_installer.language import current_language


def say(key: str, /, **values: object) -> str:
    if current_language() == "zh":
        from betools.messages import zh

        return zh.MESSAGES[key].format(**values)
    return en.MESSAGES[key].format(**values)


def say_about(kind: str, tool: str, argument: str) -> str:
    """The words for an argument of this tool, or else for any of that name. Empty if there are none."""
    keys = f"{kind}.{tool}.{argument}", f"{kind}.{argument}"
    return next((say(key) for key in keys if key in en.MESSAGES), "")
