"""The trusted root: the authorities and logs whose word counts, and for which period."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from asn1crypto.x509 import Certificate
from msgspec import Meta, Struct

from betools_installer.errors import InstallError
from betools_installer.sigstore.records import Encoded, LogId
from betools_installer.sigstore.refusal import UnknownKeyError, require

SHIPPED = Path(__file__).with_name("trusted_root.json")

Moment = Annotated[datetime, Meta(tz=True)]


class Period(Struct):
    start: Moment
    end: Moment | None = None

    def covers(self, time: datetime) -> bool:
        return self.start <= time <= (self.end or time)


class PublicKey(Struct, rename="camel"):
    raw_bytes: bytes
    valid_for: Period


class Log(Struct, rename="camel"):
    log_id: LogId
    public_key: PublicKey


class Chain(Struct):
    certificates: list[Encoded]


class Authority(Struct, rename="camel"):
    cert_chain: Chain
    valid_for: Period

    @property
    def chain(self) -> list[Certificate]:
        return [Certificate.load(each.raw_bytes) for each in self.cert_chain.certificates]

    def counts_at(self, time: datetime) -> bool:
        return self.valid_for.covers(time) and all(is_valid_at(each, time) for each in self.chain)


class TrustedRoot(Struct, rename="camel"):
    certificate_authorities: list[Authority]
    tlogs: list[Log]
    ctlogs: list[Log]
    timestamp_authorities: list[Authority] = []


def read_root(path: Path) -> TrustedRoot:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=TrustedRoot)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InstallError("invalid", "signature.bad_root", path=path, reason=error) from error


def key_of_log(logs: list[Log], key_id: bytes, time: datetime) -> bytes:
    for log in logs:
        if log.log_id.key_id == key_id:
            require(log.public_key.valid_for.covers(time), "signature.log")
            return log.public_key.raw_bytes
    raise UnknownKeyError


def is_valid_at(certificate: Certificate, time: datetime) -> bool:
    return bool(certificate.not_valid_before <= time <= certificate.not_valid_after)
