"""Installs a verified release of better-edit-tools, and looks after the install."""

# Every run of the frozen program imports `in_use` from here, so the rest loads on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from betools_installer.actions.check import check
    from betools_installer.actions.config import config
    from betools_installer.actions.install import install
    from betools_installer.actions.rollback import rollback
    from betools_installer.actions.skill import skill
    from betools_installer.actions.uninstall import uninstall
    from betools_installer.actions.update import update
    from betools_installer.errors import InstallError
    from betools_installer.results import (
        Checked,
        ClientConfig,
        Installed,
        McpServer,
        Skill,
        Uninstalled,
        Updated,
    )
else:

    def __getattr__(name):
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


_MODULES = {
    "InstallError": "errors",
    **{
        name: f"actions.{name}"
        for name in ("check", "config", "install", "rollback", "skill", "uninstall", "update")
    },
    **dict.fromkeys(
        ("Checked", "ClientConfig", "Installed", "McpServer", "Skill", "Uninstalled", "Updated"), "results"
    ),
}

__all__ = [
    "Checked",
    "ClientConfig",
    "InstallError",
    "Installed",
    "McpServer",
    "Skill",
    "Uninstalled",
    "Updated",
    "check",
    "config",
    "install",
    "rollback",
    "skill",
    "uninstall",
    "update",
]
