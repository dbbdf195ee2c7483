"""The installed distributions that the program needs at run time."""

import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from release.project import ROOT, ReleaseError


def runtime_distributions() -> dict[str, metadata.Distribution]:
    """Find the project's dependencies and theirs, by canonical name."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    waiting = [(line, "") for line in project["dependencies"]]
    seen: set[tuple[str, str]] = set()
    found: dict[str, metadata.Distribution] = {}
    while waiting:
        line, wanted_extra = waiting.pop()
        requirement = Requirement(line)
        if requirement.marker and not requirement.marker.evaluate({"extra": wanted_extra}):
            continue
        name = canonicalize_name(requirement.name)
        try:
            found[name] = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise ReleaseError(f'{name} is not installed; run `pip install -e ".[dev]"`.') from None
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += [(each, extra) for each in found[name].requires or []]
    return dict(sorted(found.items()))


def import_names() -> dict[str, set[str]]:
    """List every installed top-level import name, with the canonical names of its distributions."""
    return {
        module: {canonicalize_name(owner) for owner in owners}
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier()
    }
