"""Every use of the cryptography library."""

from asn1crypto.keys import PublicKeyInfo
from Crypto.Hash import SHA256, SHA384, SHA512
from Crypto.PublicKey import ECC, RSA
from Crypto.Signature import DSS, eddsa, pkcs1_15

_HASHES = {"sha256": SHA256, "sha384": SHA384, "sha512": SHA512}


def is_signed(data: bytes, signature: bytes, public_key: bytes, hash_name: str = "sha256") -> bool:
    """Check a signature with a public key in DER. An Ed25519 key ignores `hash_name`."""
    digest = _HASHES[hash_name].new(data)
    try:
        match PublicKeyInfo.load(public_key).algorithm:
            case "ec":
                DSS.new(ECC.import_key(public_key), "fips-186-3", "der").verify(digest, signature)
            case "ed25519":
                eddsa.new(ECC.import_key(public_key), "rfc8032").verify(data, signature)
            case "rsa":
                pkcs1_15.new(RSA.import_key(public_key)).verify(digest, signature)
            case _:
                return False
    except ValueError:
        return False
    return True
