"""A timestamp authority's word that a signature existed at some time (RFC 3161). Rekor 2 relies on it."""

import hashlib
from datetime import datetime

from asn1crypto.cms import SignedData, SignerInfo
from asn1crypto.tsp import TimeStampResp
from asn1crypto.x509 import Certificate

from betools_installer.sigstore.refusal import UnknownKeyError, refusal, require
from betools_installer.sigstore.root import TrustedRoot
from betools_installer.sigstore.signatures import is_signed

_HASHES = ("sha256", "sha384", "sha512")


def stamped_time(encoded: bytes, signature: bytes, root: TrustedRoot) -> datetime:
    response = TimeStampResp.load(encoded, strict=True)
    # Only the inner part is signed, so the rest must be in the one form that DER allows.
    require(response.copy().dump(force=True) == encoded, "signature.time")
    token = response["time_stamp_token"]["content"]
    content = token["encap_content_info"]
    is_granted = response["status"]["status"].native == "granted"
    require(is_granted and content["content_type"].native == "tst_info", "signature.time")

    stamp = content["content"].parsed
    imprint = stamp["message_imprint"]
    time: datetime = stamp["gen_time"].native
    stamped = _digest(imprint["hash_algorithm"]["algorithm"].native, signature)
    require(imprint["hashed_message"].native == stamped, "signature.time")
    (signer,) = token["signer_infos"]
    require((token["version"].native, signer["version"].native) == ("v3", "v1"), "signature.time")
    chain = _chain_of(signer, time, root)
    enclosed = {each.chosen.dump() for each in token["certificates"] or ()}
    require(enclosed <= {each.dump() for each in chain}, "signature.time")
    require(_is_signed_by(token, signer, chain[0]), "signature.time")
    return time


def _chain_of(signer: SignerInfo, time: datetime, root: TrustedRoot) -> list[Certificate]:
    wanted = signer["sid"].chosen
    named = [
        authority
        for authority in root.timestamp_authorities
        if authority.chain[0].issuer.dump() == wanted["issuer"].dump()
        and authority.chain[0].serial_number == wanted["serial_number"].native
    ]
    for authority in named:
        if authority.counts_at(time):
            return authority.chain
    raise refusal("signature.time") if named else UnknownKeyError


def _is_signed_by(token: SignedData, signer: SignerInfo, certificate: Certificate) -> bool:
    """Check the token's signature. It covers a set of attributes, one of which is the content's digest."""
    hash_name, attributes = signer["digest_algorithm"]["algorithm"].native, signer["signed_attrs"]
    digests = [each["values"].native for each in attributes if each["type"].native == "message_digest"]
    key = certificate.public_key.dump()
    return (
        digests == [[_digest(hash_name, token["encap_content_info"]["content"].contents)]]
        and [each["algorithm"].native for each in token["digest_algorithms"]] == [hash_name]
        and certificate.extended_key_usage_value.native == ["time_stamping"]
        and is_signed(attributes.untag().dump(), signer["signature"].native, key, hash_name)
    )


def _digest(hash_name: str, data: bytes) -> bytes:
    require(hash_name in _HASHES, "signature.time")
    return hashlib.new(hash_name, data).digest()
