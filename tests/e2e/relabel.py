"""Makes further releases from the built one, in a fraction of the time that a build takes."""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from betools import __version__


def other_version(digit):
    """Give a version between the original's and this one. It has this one's length, for patching in place."""
    return f"0.{14 + digit}".rjust(len(__version__), "0")


def publish_relabelled(host, archive, version, replaced=None):
    """The version stands in the contents folder's name, in the executable, and in one module.

    `replaced` gives other content to files, by their last name.
    """
    packed = io.BytesIO()
    with tarfile.open(archive) as source, tarfile.open(fileobj=packed, mode="w:gz", compresslevel=0) as tar:
        for member in source:
            data = source.extractfile(member).read() if member.isfile() else b""
            data = (replaced or {}).get(member.name.rpartition("/")[2], data)
            if member.name.endswith("/betools/_version.pyc"):
                data = data.replace(__version__.encode(), version.encode())
            elif member.isfile() and "/" not in member.name:
                data = _signed(data.replace(f"-{__version__}-".encode(), f"-{version}-".encode()))
            member.name, member.size = member.name.replace(__version__, version, 1), len(data)
            tar.addfile(member, io.BytesIO(data))
    host.publish(f"v{version}", {archive.name: packed.getvalue()})


def _signed(executable):
    """macOS kills a program whose bytes differ from its signature."""
    if sys.platform != "darwin":
        return executable
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "better-edit-tools")
        path.write_bytes(executable)
        subprocess.run(["codesign", "--force", "--sign", "-", path], check=True)
        return path.read_bytes()
