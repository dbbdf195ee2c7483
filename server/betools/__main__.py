"""The program's entry point."""

import os
import sys

from betools._version import __version__


def main() -> int:
    # Installers and health checks ask this often, so it is answered before anything else is imported.
    if sys.argv[1:] in (["--version"], ["-V"]):
        try:
            os.write(sys.stdout.fileno(), f"{__version__}\n".encode())
        except OSError:
            pass  # The usual way, below, says why nothing can be written.
        else:
            return 0

    if sys.argv[1:2] == ["--parser-worker"]:
        # The frozen program has no interpreter to start but itself.
        from betools.worker.entry import run_spawned

        run_spawned(int(sys.argv[2]))

    import gc

    # A command makes many objects and no garbage worth finding. The server turns this on again.
    gc.disable()

    from betools_installer.in_use import mark_in_use

    mark_in_use()

    from betools.cli.program import run

    try:
        status = run(sys.argv[1:])
    except SystemExit as ending:
        status = int(ending.code or 0)
    time_limit = sys.modules.get("betools.search.time_limit")
    if time_limit and time_limit.is_still_matching():
        # A match past its limit may take minutes more, and would abort an orderly exit by ending in it.
        sys.stdout.flush()
        os._exit(status)
    # Or Python searches all those objects once more as it exits.
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())
