"""A bare MCP client that counts time and bytes."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any, Self


class Client:
    def __init__(self, command: list[str], folder: Path, environment: dict[str, str]) -> None:
        started = time.perf_counter()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.seconds, self.reply_bytes, self._identifier = 0.0, 0, 0
        client = {"name": "benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})
        self.request("tools/list")
        self.launch_seconds = time.perf_counter() - started

    def request(self, method: str, **params: object) -> Any:
        """Sets `seconds` and `reply_bytes`."""
        assert self._process.stdout
        self._identifier += 1
        started = time.perf_counter()
        self._send({"id": self._identifier, "method": method, "params": params})
        line = self._process.stdout.readline()
        self.seconds, self.reply_bytes = time.perf_counter() - started, len(line)
        return json.loads(line)["result"]

    def call(self, name: str, /, **arguments: object) -> str:
        result = self.request("tools/call", name=name, arguments=arguments)
        text: str = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{name} failed: {text}")
        return text

    def megabytes(self, field: str = "VmHWM") -> float:
        """The peak resident memory or, with "VmRSS", the present one, added up with its children's.

        Pages that they share count twice.
        """
        pid = self._process.pid
        children = [each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")]
        statuses = [Path(f"/proc/{each}/status").read_text() for each in [pid, *"".join(children).split()]]
        return sum(int(each.partition(f"{field}:")[2].split()[0]) for each in statuses) * 1024 / 1e6

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin
        line = json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n"
        self._process.stdin.write(line)
        self._process.stdin.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()
