"""What the editor says, in English and Chinese."""

from betools.messages import en
from betools_installer.language import current_language


def say(key: str, /, **values: object) -> str:
    if current_language() == "zh":
        from betools.messages import zh

        return zh.MESSAGES[key].format(**values)
    return en.MESSAGES[key].format(**values)
