"""A bundle's JSON, as Sigstore's protobuf specifications define it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Number = Annotated[str, Meta(pattern=r"^[0-9]{1,19}$")]
"""Protobuf writes 64-bit numbers as strings."""


class Record(Struct, rename="camel", forbid_unknown_fields=True):
    """An unknown field could change the meaning of the known ones, so it is refused."""


class Encoded(Record):
    raw_bytes: bytes


class LogId(Record):
    key_id: bytes


class KindVersion(Record):
    kind: str
    version: str


class InclusionPromise(Record):
    signed_entry_timestamp: bytes


class Checkpoint(Record):
    envelope: str


class InclusionProof(Record):
    log_index: Number
    tree_size: Number
    root_hash: bytes
    hashes: list[bytes]
    checkpoint: Checkpoint


class LogEntry(Record):
    log_index: Number
    log_id: LogId
    kind_version: KindVersion
    canonicalized_body: bytes
    inclusion_proof: InclusionProof
    integrated_time: Number = "0"
    inclusion_promise: InclusionPromise | None = None


class Timestamp(Record):
    signed_timestamp: bytes


class Timestamps(Record):
    rfc3161_timestamps: Annotated[list[Timestamp], Meta(max_length=32)] = []


class Material(Record):
    certificate: Encoded
    tlog_entries: tuple[LogEntry]
    timestamp_verification_data: Timestamps | None = None


class Signature(Record):
    sig: bytes
    keyid: str | None = None


class Envelope(Record):
    payload: bytes
    payload_type: str
    signatures: tuple[Signature]

    @property
    def signature(self) -> bytes:
        return self.signatures[0].sig

    @property
    def signed_bytes(self) -> bytes:
        """Return the bytes that the signature covers, in DSSE's pre-authentication encoding."""
        kind = self.payload_type.encode()
        return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(self.payload), self.payload)


class Bundle(Record):
    media_type: Literal[
        "application/vnd.dev.sigstore.bundle.v0.3+json",
        "application/vnd.dev.sigstore.bundle+json;version=0.3",
    ]
    verification_material: Material
    dsse_envelope: Envelope
