"""The signer's short-lived certificate: issued by a trusted authority, and published in a log (RFC 6962)."""

import hashlib
import struct
from datetime import datetime
from io import BytesIO

from asn1crypto.core import OctetString
from asn1crypto.x509 import Certificate

from betools_installer.sigstore.refusal import UnknownKeyError, refusal, require
from betools_installer.sigstore.root import TrustedRoot, is_valid_at, key_of_log
from betools_installer.sigstore.signatures import is_signed

_LOG_RECEIPTS = "1.3.6.1.4.1.11129.2.4.2"
_MAY_BE_CRITICAL = {"basic_constraints", "key_usage", "subject_alt_name"}
_VERSION_1, _SHA_256, _PRECERTIFICATE = b"\0", b"\4", 1


def check_certificate(certificate: Certificate, time: datetime, root: TrustedRoot) -> None:
    issuer = _issuer_of(certificate, time, root)
    require(is_valid_at(certificate, time) and _is_for_signing_code(certificate), "signature.certificate")
    _check_log_receipt(certificate, issuer, time, root)


def extension(certificate: Certificate, oid: str) -> bytes | None:
    extensions = certificate["tbs_certificate"]["extensions"]
    return next((each["extn_value"].contents for each in extensions if each["extn_id"].dotted == oid), None)


def _issuer_of(certificate: Certificate, time: datetime, root: TrustedRoot) -> Certificate:
    signed, is_known = certificate["tbs_certificate"].dump(), False
    for authority in root.certificate_authorities:
        for issuer in authority.chain:
            if issuer.subject.dump() != certificate.issuer.dump():
                continue
            key = issuer.public_key.dump()
            has_signed = is_signed(signed, certificate.signature, key, certificate.hash_algo)
            if has_signed and authority.counts_at(time):
                may_issue = issuer.ca and "key_cert_sign" in issuer.key_usage_value.native
                require(may_issue, "signature.certificate")
                return issuer
            # An authority keeps its name when it changes its key, so only the key identifies it.
            is_known |= has_signed or issuer.key_identifier == certificate.authority_key_identifier
    raise refusal("signature.certificate") if is_known else UnknownKeyError


def _is_for_signing_code(certificate: Certificate) -> bool:
    usage, purposes = certificate.key_usage_value, certificate.extended_key_usage_value
    return bool(
        not certificate.ca
        and certificate.public_key.curve == ("named", "secp256r1")
        and certificate.authority_key_identifier
        and certificate.critical_extensions <= _MAY_BE_CRITICAL
        and usage is not None
        and usage.native == {"digital_signature"}
        and purposes is not None
        and "code_signing" in purposes.native
    )


def _check_log_receipt(
    certificate: Certificate, issuer: Certificate, time: datetime, root: TrustedRoot
) -> None:
    """Check the "signed certificate timestamp": the log's signature over the rest of the certificate."""
    embedded = extension(certificate, _LOG_RECEIPTS)
    if embedded is None:
        raise refusal("signature.certificate")
    receipts = BytesIO(_sized(BytesIO(OctetString.load(embedded).native)))
    receipt = BytesIO(_sized(receipts))
    version, log_id, logged_at, extras = receipt.read(1), receipt.read(32), receipt.read(8), _sized(receipt)
    hash_id, _key_type, signature = receipt.read(1), receipt.read(1), _sized(receipt)
    is_all = not receipts.read() and not receipt.read()
    require(is_all and (version, hash_id) == (_VERSION_1, _SHA_256), "signature.certificate")

    fields = certificate["tbs_certificate"].copy()
    fields["extensions"] = [each for each in fields["extensions"] if each["extn_id"].dotted != _LOG_RECEIPTS]
    logged, issuer_id = fields.dump(), hashlib.sha256(issuer.public_key.dump()).digest()
    signed = b"".join(
        (
            struct.pack("!cx8sH32s", version, logged_at, _PRECERTIFICATE, issuer_id),
            len(logged).to_bytes(3) + logged,
            len(extras).to_bytes(2) + extras,
        )
    )
    require(is_signed(signed, signature, key_of_log(root.ctlogs, log_id, time)), "signature.certificate")


def _sized(stream: BytesIO) -> bytes:
    """Read a field that starts with its length in two bytes."""
    size = int.from_bytes(stream.read(2))
    field = stream.read(size)
    require(len(field) == size, "signature.certificate")
    return field
