"""The result of an action that leaves a program in place."""

from collections.abc import Iterable

from betools_installer.folder.layout import InstallFolder
from betools_installer.folder.link import path_link
from betools_installer.folder.receipt import Build
from betools_installer.folder.surroundings import warnings_about
from betools_installer.results import Installed, McpServer, Verified


def report(folder: InstallFolder, build: Build, warnings: Iterable[str] = (), *, changed: bool) -> Installed:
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
        verified=_verified(build),
        signer=build.signer.repository if build.signer else None,
        link=path_link(folder).place(),
        warnings=[*warnings, *warnings_about(folder, build)],
    )


def _verified(build: Build) -> Verified | None:
    if build.signer:
        return "attestation"
    return "checksum" if build.sha256 else None
