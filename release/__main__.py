"""The command line. It must start on a bare Python, so most steps are imported late."""

import argparse
import sys
from pathlib import Path

from release.environment import run_module
from release.notes import notes
from release.pins import pin
from release.project import ROOT, ReleaseError, check_tag, version


def bootstrap(installer_arguments: list[str]) -> int:
    out = ROOT / "dist"
    if status := run_module("release", "build", "--out", out):
        return status
    # With `--once`, updates come from the release address, so the clone can be deleted.
    return run_module("betools", "install", "--from", out, "--once", *installer_arguments)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m release", description="Build and check releases.")
    steps = top.add_subparsers(dest="step", required=True)
    steps.add_parser("bootstrap", help="make .venv, build, and install; further arguments go to `install`")
    steps.add_parser("test", help="make .venv and run the tests; further arguments go to pytest")
    build = steps.add_parser("build", help="write this machine's archive and checksums.txt")
    build.add_argument("--out", type=Path, required=True, metavar="DIR")
    build.add_argument("--glibc", metavar="VERSION", help="fail if a Linux binary needs a newer glibc")
    build.add_argument("--publishable", action="store_true", help="fail if SQLite has a known fault")
    trial = steps.add_parser("verify", help="install the archive in DIR aside, and edit a file over MCP")
    trial.add_argument("folder", type=Path, metavar="DIR")
    complete = steps.add_parser("assemble", help="add the channels, scripts and checksums to six archives")
    complete.add_argument("folder", type=Path, metavar="DIR")
    tag_check = steps.add_parser("check-tag", help="fail unless TAG names the version, and has notes")
    tag_notes = steps.add_parser("notes", help="print TAG's section of CHANGELOG.md")
    for step in (tag_check, tag_notes):
        step.add_argument("tag", metavar="TAG", nargs="?", default=f"v{version()}")
    signed = steps.add_parser("check-attestation", help="fail unless the release in DIR is attested")
    signed.add_argument("folder", type=Path, metavar="DIR")
    signed.add_argument("repository", metavar="OWNER/REPO")
    pins = steps.add_parser("pin", help="renew release/constraints.txt and Sigstore's roots (needs uv)")
    pins.add_argument("--packaged-root", action="store_true", help="take the roots inside sigstore-python")
    return top


def run_step(options: argparse.Namespace) -> None:
    match options.step:
        case "build":
            from release.build import build

            print(f"Building into {options.out} ...", file=sys.stderr)
            print(build(options.out, options.glibc, publishable=options.publishable))
        case "verify":
            from release.verify import verify

            verify(options.folder)
        case "assemble":
            from release.assemble import assemble

            assemble(options.folder)
        case "check-attestation":
            from release.attestation import check_attestation

            check_attestation(options.folder, options.repository)
        case "check-tag":
            check_tag(options.tag)
            notes(options.tag)
        case "notes":
            from release.channels.listing import listing

            sys.stdout.buffer.write(listing().with_absolute_links(notes(options.tag)).encode())
        case "pin":
            pin(options.packaged_root)


def main(words: list[str]) -> int:
    try:
        match words:
            case ["bootstrap", *rest]:
                return bootstrap(rest)
            case ["test", *rest]:
                return run_module("pytest", "--numprocesses=auto", *rest)
        run_step(parser().parse_args(words))
    except (ReleaseError, OSError) as error:
        print(f"release: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
