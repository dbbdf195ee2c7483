"""The whole check: who signed which statement."""

from typing import NamedTuple

import msgspec
from asn1crypto.core import UTF8String
from asn1crypto.x509 import Certificate

from betools_installer.sigstore.certificate import check_certificate, extension
from betools_installer.sigstore.log import check_body, check_inclusion, promised_time
from betools_installer.sigstore.records import Bundle, Timestamps
from betools_installer.sigstore.refusal import refusal, require
from betools_installer.sigstore.root import TrustedRoot
from betools_installer.sigstore.signatures import is_signed
from betools_installer.sigstore.timestamp import stamped_time

# Fulcio's extensions. The first is plain text, and is being replaced by the second.
_ISSUER_AS_TEXT = "1.3.6.1.4.1.57264.1.1"
_ISSUER = "1.3.6.1.4.1.57264.1.8"
_REPOSITORY_URL = "1.3.6.1.4.1.57264.1.12"
_REPOSITORY_ID = "1.3.6.1.4.1.57264.1.15"

# asn1crypto parses a field when it is first read, and has no error type of its own.
_MALFORMED = (
    msgspec.DecodeError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    OSError,
    RecursionError,
)


class Signed(NamedTuple):
    identity: str
    issuer: str
    """The service that vouched for the identity."""
    repository_url: str | None
    """The repository that was built. It may have borrowed another repository's workflow."""
    repository_id: str | None
    statement: bytes
    """What was signed: an in-toto statement, as JSON."""


def verify_bundle(content: bytes, root: TrustedRoot) -> Signed:
    """Raise `InstallError` or `UnknownKeyError` unless every signature and proof in the bundle holds."""
    try:
        return _verify(msgspec.json.decode(content, type=Bundle), root)
    except _MALFORMED as error:
        raise refusal("signature.malformed") from error


def _verify(bundle: Bundle, root: TrustedRoot) -> Signed:
    material, envelope = bundle.verification_material, bundle.dsse_envelope
    (entry,) = material.tlog_entries
    certificate = Certificate.load(material.certificate.raw_bytes, strict=True)

    # The certificate lasts ten minutes, so a third party must say when the signature was made.
    stamps = (material.timestamp_verification_data or Timestamps()).rfc3161_timestamps
    times = [stamped_time(each.signed_timestamp, envelope.signature, root) for each in stamps]
    if promised := promised_time(entry, root):
        times.append(promised)
    require(times and len({each.signed_timestamp for each in stamps}) == len(stamps), "signature.time")
    for time in times:
        check_certificate(certificate, time, root)
        check_inclusion(entry, time, root)

    key = certificate.public_key.dump()
    require(is_signed(envelope.signed_bytes, envelope.signature, key), "signature.altered")
    check_body(entry, envelope, material.certificate.raw_bytes)
    require(envelope.payload_type == "application/vnd.in-toto+json", "signature.malformed")
    return Signed(
        identity=_identity(certificate),
        issuer=_issuer(certificate),
        repository_url=_text(certificate, _REPOSITORY_URL),
        repository_id=_text(certificate, _REPOSITORY_ID),
        statement=envelope.payload,
    )


def _identity(certificate: Certificate) -> str:
    (name,) = certificate.subject_alt_name_value
    require(name.name in ("uniform_resource_identifier", "rfc822_name"), "signature.certificate")
    # Not `native`, which would undo percent escapes.
    return str(name.chosen.contents.decode("ascii"))


def _issuer(certificate: Certificate) -> str:
    plain = extension(certificate, _ISSUER_AS_TEXT)
    issuers = {None if plain is None else plain.decode(), _text(certificate, _ISSUER)}
    (issuer,) = (each for each in issuers if each is not None)
    return issuer


def _text(certificate: Certificate, oid: str) -> str | None:
    encoded = extension(certificate, oid)
    return None if encoded is None else UTF8String.load(encoded, strict=True).native
