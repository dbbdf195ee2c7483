import re
import string
import subprocess
import sys
from pathlib import Path

import betools.cli.installer
import betools_installer
from betools_installer.messages import en, zh


def modules_after(code):
    return subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    ).split()


def test_the_public_names_are_these():
    names = "Checked ClientConfig InstallError Installed McpServer Skill Uninstalled Updated"
    names += " check config install rollback skill uninstall update"
    assert [getattr(betools_installer, name).__name__ for name in betools_installer.__all__] == names.split()


def test_the_installer_loads_nothing_of_the_editor():
    assert "betools" not in modules_after("from betools_installer import *")


def test_marking_a_folder_in_use_loads_nothing_else():
    loaded = set(modules_after("import betools_installer.in_use")) - set(modules_after("pass"))
    assert loaded == {"betools_installer", "betools_installer.in_use"}


def test_listing_the_commands_loads_no_heavy_library():
    loaded = modules_after("from betools.cli.installer import commands; commands()")
    assert not {"httpx", "tarfile", "filelock", "tqdm"} & set(loaded)


def test_the_catalogues_have_the_same_keys_and_placeholders():
    def placeholders(catalogue):
        parse = string.Formatter().parse
        return {key: {name for _, name, _, _ in parse(text) if name} for key, text in catalogue.items()}

    assert placeholders(en.MESSAGES) == placeholders(zh.MESSAGES)


def test_the_catalogues_hold_exactly_the_keys_that_the_code_uses():
    files = [*Path(betools_installer.__file__).parent.rglob("*.py"), Path(betools.cli.installer.__file__)]
    groups = "|".join({key.partition(".")[0] for key in en.MESSAGES})
    code = "".join(file.read_text(encoding="utf-8") for file in files if file.parent.name != "messages")
    used = set(re.findall(rf'"((?:{groups})\.\w+)"', code)) - {"receipt.json"}
    assert used == {key for key in en.MESSAGES if not key.startswith(("help.", "flag."))}
