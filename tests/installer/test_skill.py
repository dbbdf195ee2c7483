"""Follows the skill as an agent with only a shell would."""

import re
import subprocess

from betools_installer import skill
from tests.installer.samples import PROGRAM, TARGET, needs_sh, refused, write_files


@needs_sh
def test_its_commands_work_in_order_by_the_path_that_it_names(binary, tmp_path):
    text = subprocess.check_output([binary, "self", "skill"], text=True)
    program = re.search(r"type:\n\n +(.+)", text)[1]
    write_files(tmp_path, {"app.py": b"def total(items):\n    return 0\n", "util.py": b"a = 1\n"})
    view = ""
    for block in re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        commands = re.sub(f"(?m)^{PROGRAM}", program, block).replace("482913", view)
        output = subprocess.check_output(["sh", "-ec", commands], cwd=tmp_path, text=True)
        view = view or re.search(r"view=(\d{6})", output)[1]
    assert "+def add_up(items):" in output
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "app.py": '"""Sums."""\ndef subtotal(items):\n    return sum(items, 0)\n',
        "helpers.py": "a = 1\n",
        "notes.md": "# Notes\nRenamed.\n",
    }


def test_with_no_program_it_names_the_usual_places_unless_a_folder_was_given(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", [str(tmp_path / TARGET.executable)])
    assert f"~/.local/share/{PROGRAM}/bin/{PROGRAM}" in skill().text
    with refused("not_found"):
        skill(directory=tmp_path)
