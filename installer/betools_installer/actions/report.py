"""The result of an action that leaves a program in place."""

from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.receipt import Build
from betools_installer.results import Installed, McpServer


def report(folder: InstallFolder, build: Build, *, changed: bool) -> Installed:
    return Installed(
        path=folder.executable,
        version=build.version,
        tag=build.tag,
        os=folder.target.os,
        arch=folder.target.arch,
        sha256=build.sha256,
        source=build.source,
        changed=changed,
        mcp=McpServer(str(folder.executable), []),
    )
