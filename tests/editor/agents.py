"""Calls tools as one MCP server does for its agent, without the cost of a process."""

import betools
from betools.budget import FOR_MODEL
from betools.catalogue import tool_named
from betools.session.session import Session


class Agent:
    def __init__(self, fs=None):
        self.session = Session(
            betools.RootedFileSystem(".") if fs is None else fs, "server", budget=FOR_MODEL
        )

    def __call__(self, tool, /, **arguments):
        return tool_named(tool).serving(arguments).call(self.session, arguments)
