"""What the installer says, in English and Chinese."""

from betools_installer.language import current_language
from betools_installer.messages import en, zh


def say(key: str, /, **values: object) -> str:
    return (zh.MESSAGES if current_language() == "zh" else en.MESSAGES)[key].format(**values)
