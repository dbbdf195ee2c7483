"""The signature's entry in a public log, Rekor: what it records, and the proof that the log holds it."""

import hashlib
import json
import re
from base64 import b64decode, b64encode
from datetime import UTC, datetime

from asn1crypto import pem

from betools_installer.sigstore.records import Envelope, InclusionProof, LogEntry
from betools_installer.sigstore.refusal import refusal, require
from betools_installer.sigstore.root import TrustedRoot, key_of_log
from betools_installer.sigstore.signatures import is_signed

_KEY_HINT_BYTES = 4


def promised_time(entry: LogEntry, root: TrustedRoot) -> datetime | None:
    """Return the time at which the log says that it took the entry. Only Rekor 1 signs such a time."""
    if entry.inclusion_promise is None:
        return None
    time = datetime.fromtimestamp(int(entry.integrated_time), UTC)
    promise = {
        "body": _base64(entry.canonicalized_body),
        "integratedTime": int(entry.integrated_time),
        "logID": entry.log_id.key_id.hex(),
        "logIndex": int(entry.log_index),
    }
    signed = json.dumps(promise, separators=(",", ":")).encode()
    key = key_of_log(root.tlogs, entry.log_id.key_id, time)
    require(entry.kind_version.version == "0.0.1", "signature.log")
    require(is_signed(signed, entry.inclusion_promise.signed_entry_timestamp, key), "signature.log")
    return time


def check_inclusion(entry: LogEntry, time: datetime, root: TrustedRoot) -> None:
    key, proof = key_of_log(root.tlogs, entry.log_id.key_id, time), entry.inclusion_proof
    index, size = int(proof.log_index), int(proof.tree_size)
    leaf = hashlib.sha256(b"\0" + entry.canonicalized_body).digest()
    require(index < size and _tree_hash(leaf, index, size, proof.hashes) == proof.root_hash, "signature.log")
    _check_checkpoint(proof, entry.log_id.key_id, key)


def check_body(entry: LogEntry, envelope: Envelope, certificate: bytes) -> None:
    """Check that the entry is about this very signature, statement and certificate."""
    body = json.loads(entry.canonicalized_body)
    kind, version = entry.kind_version.kind, entry.kind_version.version
    signature = _base64(envelope.signature)
    spec: dict[str, object]
    match kind, version:
        case "dsse", "0.0.1":
            spec = {
                # This digest covers the envelope as it was sent. A bundle lacks that, so we copy it.
                "envelopeHash": {"algorithm": "sha256", "value": str(body["spec"]["envelopeHash"]["value"])},
                "payloadHash": {"algorithm": "sha256", "value": hashlib.sha256(envelope.payload).hexdigest()},
                "signatures": [
                    {"signature": signature, "verifier": _base64(pem.armor("CERTIFICATE", certificate))}
                ],
            }
        case "hashedrekord", "0.0.2":
            digest = _base64(hashlib.sha256(envelope.signed_bytes).digest())
            verifier = {
                "keyDetails": "PKIX_ECDSA_P256_SHA_256",
                "x509Certificate": {"rawBytes": _base64(certificate)},
            }
            record = {
                "data": {"algorithm": "SHA2_256", "digest": digest},
                "signature": {"content": signature, "verifier": verifier},
            }
            spec = {"hashedRekordV002": record}
        case _:
            raise refusal("signature.malformed")
    require(body == {"apiVersion": version, "kind": kind, "spec": spec}, "signature.log")


def _tree_hash(leaf: bytes, index: int, size: int, siblings: list[bytes]) -> bytes:
    """Compute a Merkle tree's hash from one leaf and its siblings, as in RFC 6962, section 2.1."""
    if size == 1 or not siblings:
        require(size == 1 and not siblings, "signature.log")
        return leaf
    *lower, sibling = siblings
    # The left part holds the largest power of two that is below the tree's size.
    left_size = 2 ** ((size - 1).bit_length() - 1)
    if index < left_size:
        left, right = _tree_hash(leaf, index, left_size, lower), sibling
    else:
        left, right = sibling, _tree_hash(leaf, index - left_size, size - left_size, lower)
    return hashlib.sha256(b"\1" + left + right).digest()


def _check_checkpoint(proof: InclusionProof, key_id: bytes, key: bytes) -> None:
    """Check the log's signed note of its size and hash. Signatures by witnesses are ignored."""
    note, signature_lines = proof.checkpoint.envelope.split("\n\n")
    origin, size, root_hash, *_ = note.split("\n")
    require(
        origin.strip() and (size, root_hash) == (proof.tree_size, _base64(proof.root_hash)), "signature.log"
    )
    signatures: dict[bytes, bytes] = {}
    for line in signature_lines.splitlines(keepends=True):
        match = re.fullmatch(r"— \S+ (\S{8,})\n", line)
        if match is None:
            raise refusal("signature.log")
        decoded = b64decode(match[1], validate=True)
        signatures.setdefault(decoded[:_KEY_HINT_BYTES], decoded[_KEY_HINT_BYTES:])
    signature = signatures.get(key_id[:_KEY_HINT_BYTES], b"")
    require(all(signatures.values()) and is_signed(f"{note}\n".encode(), signature, key), "signature.log")


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
