"""Checks a release's attestation as its users' programs will, before it is published."""

import tempfile
from pathlib import Path

from betools_installer import InstallError, install
from betools_installer.fetch.choosing import source_at
from betools_installer.verify.gate import admit
from betools_installer.verify.release import Request
from betools_installer.verify.signer import Signer
from release.assemble import TARGETS
from release.project import ReleaseError, run, version


def check_attestation(folder: Path, repository: str) -> None:
    tag, source = f"v{version()}", source_at(folder)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for target in TARGETS:
                admit(Request(source, target, tag, signer=Signer(repository), signature_required=True))
            program = install(tag, source=folder, signer=repository, directory=scratch).path
        except InstallError as error:
            raise ReleaseError(f"This release would not install: {error}") from error
        # Once more by the frozen program, with the roots and libraries that it really ships.
        run(program, "install", tag, "--from", source.address, "--signer", repository, "--dir", scratch)
