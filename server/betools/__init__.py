"""File-editing tools for AI coding agents: an MCP server, a CLI and this library."""

# The names load on first use: the program starts through this package, and `--version` needs none of them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from betools._api import *  # noqa: F403
    from betools._version import __version__ as __version__
else:
    import _thread
    import os as _os
    import sys as _sys

    _loading = _thread.RLock()

    def _run_fork_hook(name):
        """Call a hook of `calls/forks.py`, if the library has loaded. A fork waits while it loads."""
        if name == "before":
            _loading.acquire()
        try:
            if forks := _sys.modules.get("betools.calls.forks"):
                getattr(forks, name)()
        finally:
            if name != "before":
                _loading.release()

    if hasattr(_os, "register_at_fork"):
        _os.register_at_fork(
            before=lambda: _run_fork_hook("before"),
            after_in_parent=lambda: _run_fork_hook("after_in_parent"),
            after_in_child=lambda: _run_fork_hook("after_in_child"),
        )

    def __getattr__(name):
        with _loading:
            import betools._api as api
            import betools.calls.forks  # noqa: F401

        public = sorted(each for each in vars(api) if not each.startswith("_") or each == "__version__")
        if name == "__all__":
            return public
        if name not in public:
            raise AttributeError(f"module 'betools' has no attribute {name!r}")
        globals().update({each: getattr(api, each) for each in public})
        return getattr(api, name)

    def __dir__():
        return __getattr__("__all__")
