"""A TUF repository on loopback, laid out like Sigstore's, that serves a trusted root."""

import json
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler

from securesystemslib.signer import CryptoSigner
from tuf.api.metadata import Metadata, MetaFile, Root, Snapshot, TargetFile, Targets, Timestamp

from tests.installer.release_host import LoopbackServer

ROLES = ("root", "targets", "snapshot", "timestamp")


class TufRepository(LoopbackServer):
    """`first_root` is what a program must ship to trust it. `files` holds what it serves, by path."""

    def __init__(self):
        super().__init__(_Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.paths, self.absent_status = {}, [], 404
        self.signers, self.root_version, self.version = {}, 0, 0
        self.rotate_keys()
        self.first_root = self.files["/1.root.json"]

    def rotate_keys(self, *, by_the_old_key=True):
        """Replace every key. A genuine root is signed by the root key before it, too."""
        old = self.signers.get("root")
        self.signers = {role: CryptoSigner.generate_ecdsa() for role in ROLES}
        self.root_version += 1
        root = Metadata(Root(self.root_version, expires=_in_days(30)))
        for role, signer in self.signers.items():
            root.signed.add_key(signer.public_key, role)
        root.sign(self.signers["root"])
        if old and by_the_old_key:
            root.sign(old, append=True)
        self.files[f"/{self.root_version}.root.json"] = root.to_bytes()

    def publish(self, authority, *, expired=None):
        """Serve the authority's trusted root. `expired` names a role whose metadata is out of date."""
        self.version += 1
        content = json.dumps(authority.trusted_root()).encode()
        target = TargetFile.from_data("trusted_root.json", content, ["sha256"])
        self.files[f"/targets/{target.hashes['sha256']}.trusted_root.json"] = content
        listed = MetaFile(self.version)
        for signed, path in [
            (Targets(self.version, targets={target.path: target}), f"/{self.version}.targets.json"),
            (Snapshot(self.version, meta={"targets.json": listed}), f"/{self.version}.snapshot.json"),
            (Timestamp(self.version, snapshot_meta=listed), "/timestamp.json"),
        ]:
            signed.expires = _in_days(-1 if signed.type == expired else 7)
            metadata = Metadata(signed)
            metadata.sign(self.signers[signed.type])
            self.files[path] = metadata.to_bytes()


def _in_days(days):
    return datetime.now(UTC) + timedelta(days=days)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        content = self.server.files.get(self.path)
        self.send_response(self.server.absent_status if content is None else 200)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *_):
        pass
