"""A release host on loopback that answers as GitHub does, and misbehaves on request."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

PREFIX = "/owner/repo/releases"


class LoopbackServer(ThreadingHTTPServer):
    """Serves while its `with` block runs."""

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose here."""


class ReleaseHost(LoopbackServer):
    """`url` is the source to install from.

    Each archive request spends one of `faults`: a status, a `(status, headers)` pair, "cut", "stall",
    "ignore-range", "short-range", "no-length" or "gzip-label". `ranges` has those requests' Range headers.
    """

    def __init__(self, tls=None):
        super().__init__(_Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = self.origin + PREFIX
        self.files = {}
        self.latest = None
        self.renamed_to = None
        self.faults = []
        self.ranges = []
        self.paths = []
        self.on_request = lambda path: None

    def publish(self, tag, files):
        """Makes `files` (bytes by name) the latest release, with checksums unless it brings its own."""
        lines = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
        self.files[tag] = {"checksums.txt": lines.encode(), **files}
        self.latest = tag

    def publish_folder(self, tag, folder):
        self.publish(tag, {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.paths.append(self.path)
        host.on_request(self.path)
        prefix = f"/{host.renamed_to}/releases" if host.renamed_to else PREFIX
        if host.renamed_to and self.path.startswith(f"{PREFIX}/"):
            self.reply(301, {"Location": host.origin + self.path.replace(PREFIX, prefix, 1)})
            return
        match unquote(self.path).removeprefix(prefix).split("/")[1:]:
            case ["latest", "download", name] if host.latest:
                self.reply(302, {"Location": f"{host.origin}{prefix}/download/{host.latest}/{name}"})
            case ["download", tag, name] if name in host.files.get(tag, ()):
                self.reply(302, {"Location": f"{host.origin}/signed/{tag}/{name}/blob"})
            case ["signed", tag, "checksums.txt" | "attestation.sigstore.json" as name, "blob"]:
                self.reply(200, {}, host.files[tag][name])
            case ["signed", tag, name, "blob"]:
                self.send_archive(host.files[tag][name])
            case _:
                self.reply(404, {})

    do_HEAD = do_GET

    def send_archive(self, data):
        host, wanted = self.server, self.headers["Range"]
        host.ranges.append(wanted)
        fault = host.faults.pop(0) if host.faults else None
        if isinstance(fault, int | tuple):
            self.reply(*((fault, {}) if isinstance(fault, int) else fault))
            return
        status, headers, body = 200, {}, data
        if wanted and fault != "ignore-range":
            start = int(wanted.removeprefix("bytes=").partition("-")[0])
            if start >= len(data):
                self.reply(416, {"Content-Range": f"bytes */{len(data)}"})
                return
            status, body = 206, data[start : start + 100 if fault == "short-range" else None]
            headers["Content-Range"] = f"bytes {start}-{start + len(body) - 1}/{len(data)}"
        if fault == "gzip-label":
            headers["Content-Encoding"] = "gzip"
        headers["Content-Length"] = None if fault == "no-length" else len(body)
        self.reply(status, headers, body[: len(body) // 2] if fault in ("cut", "stall") else body)
        if fault == "stall":
            host.closing.wait()

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass
