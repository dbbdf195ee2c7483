"""File-editing tools for AI coding agents: an MCP server, a CLI and this library."""

# The names load on first use: the program starts through this package, and `--version` needs none of them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from betools._api import *  # noqa: F403
    from betools._version import __version__ as __version__
else:

    def __getattr__(name):
        import betools._api as api

        public = sorted(each for each in vars(api) if not each.startswith("_") or each == "__version__")
        if name == "__all__":
            return public
        if name not in public:
            raise AttributeError(f"module 'betools' has no attribute {name!r}")
        globals().update({each: getattr(api, each) for each in public})
        return getattr(api, name)

    def __dir__():
        return __getattr__("__all__")
