"""A Sigstore of our own: a certificate authority, two kinds of log and a clock, which sign on request."""

import hashlib
import json
import struct
from base64 import b64encode
from datetime import UTC, datetime, timedelta

from asn1crypto import cms, core, tsp
from asn1crypto.x509 import Certificate
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from cryptography.x509.oid import ExtendedKeyUsageOID

from tests.installer.samples import ARCHIVE, sha256

BUNDLE = "attestation.sigstore.json"
GITHUB_ACTIONS = "https://token.actions.githubusercontent.com"
NOW = datetime(2025, 1, 1, tzinfo=UTC)
YEAR = timedelta(days=365)


def workflow(repository, tag):
    return f"https://github.com/{repository}/.github/workflows/release.yml@refs/tags/{tag}"


def provenance(name, digest):
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [
            {"name": "other", "digest": {"sha256": "0" * 64}},
            {"name": name, "digest": {"sha256": digest}},
        ],
        "predicateType": "https://slsa.dev/provenance/v1",
        "predicate": {},
    }


def key_usage(*wanted):
    names = "digital_signature content_commitment key_encipherment data_encipherment key_agreement"
    names += " key_cert_sign crl_sign encipher_only decipher_only"
    return x509.KeyUsage(**{name: name in wanted for name in names.split()})


def raw_extension(oid, value):
    return x509.UnrecognizedExtension(x509.ObjectIdentifier(oid), value)


def base64(data):
    return b64encode(data).decode()


class Authority:
    def __init__(self):
        self.key = ec.generate_private_key(ec.SECP384R1())
        self.receipt_key, self.clock_key = _new_key(), _new_key()
        self.log_keys = {1: _new_key(), 2: ed25519.Ed25519PrivateKey.generate()}
        self.certificate = self._issue(
            "authority",
            self.key,
            NOW - YEAR,
            NOW + YEAR,
            (x509.BasicConstraints(True, None), True),
            (key_usage("key_cert_sign"), True),
            (x509.SubjectKeyIdentifier.from_public_key(self.key.public_key()), False),
        )
        self.clock = self._issue(
            "clock",
            self.clock_key,
            NOW - YEAR,
            NOW + YEAR,
            (key_usage("digital_signature"), True),
            (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.TIME_STAMPING]), True),
        )

    def trusted_root(self):
        period = {"start": (NOW - YEAR).isoformat()}

        def log(key):
            details = "PKIX_ED25519" if key is self.log_keys[2] else "PKIX_ECDSA_P256_SHA_256"
            public = {"rawBytes": base64(_public(key)), "keyDetails": details, "validFor": period}
            return {
                "baseUrl": "https://log.invalid",
                "hashAlgorithm": "SHA2_256",
                "publicKey": public,
                "logId": {"keyId": base64(_id(key))},
            }

        def authority(*chain):
            certificates = [{"rawBytes": base64(each.public_bytes(Encoding.DER))} for each in chain]
            subject = {"organization": "test", "commonName": "test"}
            return {
                "subject": subject,
                "uri": "https://authority.invalid",
                "certChain": {"certificates": certificates},
                "validFor": period,
            }

        return {
            "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
            "tlogs": [log(key) for key in self.log_keys.values()],
            "ctlogs": [log(self.receipt_key)],
            "certificateAuthorities": [authority(self.certificate)],
            "timestampAuthorities": [authority(self.clock, self.certificate)],
        }

    def attest(self, host, tag=None, repository="owner/repo", **changes):
        """Adds a bundle to a release of `host`, by default its latest."""
        tag = tag or host.latest
        statement = provenance(ARCHIVE, sha256(host.files[tag][ARCHIVE]))
        bundle = self.bundle(**{"identity": workflow(repository, tag), "statement": statement, **changes})
        host.files[tag][BUNDLE] = json.dumps(bundle).encode()

    def bundle(
        self,
        identity,
        statement,
        *,
        rekor=1,
        time=NOW,
        logged=None,
        payload_type="application/vnd.in-toto+json",
        **of_certificate,
    ):
        """`logged` is another payload, for the log to record in place of the signed one."""
        key = _new_key()
        certificate = self._certify(key, identity, **of_certificate)
        payload = json.dumps(statement).encode()
        signature = _sign(key, _signed_bytes(payload_type, payload))
        body = _log_body(rekor, payload_type, logged or payload, signature, certificate)
        stamps = [{"signedTimestamp": base64(self._stamp(signature, time))}] if rekor == 2 else []
        return {
            "mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json",
            "verificationMaterial": {
                "certificate": {"rawBytes": base64(certificate.public_bytes(Encoding.DER))},
                "tlogEntries": [self._log(rekor, body, time)],
                "timestampVerificationData": {"rfc3161Timestamps": stamps},
            },
            "dsseEnvelope": {
                "payload": base64(payload),
                "payloadType": payload_type,
                "signatures": [{"sig": base64(signature)}],
            },
        }

    def _certify(
        self,
        key,
        identity,
        issuer=GITHUB_ACTIONS,
        repository_id="1001",
        built=None,
        receipt_key=None,
        **replaced,
    ):
        """`replaced` changes the extensions named below, as (value, critical), or drops one with None.

        `built` is the source repository's address, if that is not the repository of the workflow.
        """
        built = built or identity.partition("/.github/")[0]
        extensions = {
            "usage": (key_usage("digital_signature"), True),
            "purposes": (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CODE_SIGNING]), False),
            "issuer_key": (x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), False),
            "name": (x509.SubjectAlternativeName([x509.UniformResourceIdentifier(identity)]), True),
            "old_issuer": (raw_extension("1.3.6.1.4.1.57264.1.1", issuer.encode()), False),
            "new_issuer": (raw_extension("1.3.6.1.4.1.57264.1.8", core.UTF8String(issuer).dump()), False),
            "source": (raw_extension("1.3.6.1.4.1.57264.1.12", core.UTF8String(built).dump()), False),
            "id": repository_id
            and (raw_extension("1.3.6.1.4.1.57264.1.15", core.UTF8String(repository_id).dump()), False),
            **replaced,
        }
        receipt_wanted = extensions.pop("receipt", True)
        terms = (
            None,
            key,
            NOW - timedelta(minutes=1),
            NOW + timedelta(minutes=9),
            *filter(None, extensions.values()),
        )
        draft = self._issue(*terms)
        if not receipt_wanted:
            return draft
        logged_at, fields = int(NOW.timestamp() * 1000), draft.tbs_certificate_bytes
        signed = (
            struct.pack("!BBQH", 0, 0, logged_at, 1)
            + _id(self.key)
            + len(fields).to_bytes(3)
            + fields
            + _sized(b"")
        )
        signature = _sign(receipt_key or self.receipt_key, signed)
        receipt = (
            b"\0" + _id(self.receipt_key) + logged_at.to_bytes(8) + _sized(b"") + b"\4\3" + _sized(signature)
        )
        receipts = core.OctetString(_sized(_sized(receipt))).dump()
        return self._issue(*terms, (raw_extension("1.3.6.1.4.1.11129.2.4.2", receipts), False))

    def _issue(self, name, key, start, end, *extensions):
        subject = x509.Name.from_rfc4514_string(f"CN={name}") if name else x509.Name([])
        issuer = x509.Name.from_rfc4514_string("CN=authority")
        serial_number = int.from_bytes(_id(key)[:8])
        builder = x509.CertificateBuilder(issuer, subject, key.public_key(), serial_number, start, end)
        for value, critical in extensions:
            builder = builder.add_extension(value, critical)
        return builder.sign(self.key, hashes.SHA384())

    def _log(self, rekor, body, time):
        """The entry is the third of a log of five."""
        key = self.log_keys[rekor]
        first_two, fourth, fifth = (hashlib.sha256(name).digest() for name in (b"1 and 2", b"4", b"5"))
        third = hashlib.sha256(b"\0" + body).digest()
        root_hash = base64(_node(_node(first_two, _node(third, fourth)), fifth))
        note = f"log.invalid\n5\n{root_hash}\n"
        line = base64(_id(key)[:4] + _sign(key, note.encode()))
        entry = {
            "logIndex": "2",
            "logId": {"keyId": base64(_id(key))},
            "kindVersion": {"kind": json.loads(body)["kind"], "version": f"0.0.{rekor}"},
            "canonicalizedBody": base64(body),
            "inclusionProof": {
                "logIndex": "2",
                "treeSize": "5",
                "rootHash": root_hash,
                "hashes": [base64(each) for each in (fourth, first_two, fifth)],
                "checkpoint": {
                    "envelope": f"{note}\n— log.invalid {line}\n— witness.invalid {base64(bytes(68))}\n"
                },
            },
        }
        if rekor == 1:
            seconds = int(time.timestamp())
            promise = {
                "body": base64(body),
                "integratedTime": seconds,
                "logID": _id(key).hex(),
                "logIndex": 2,
            }
            entry["integratedTime"] = str(seconds)
            entry["inclusionPromise"] = {"signedEntryTimestamp": base64(_sign(key, _canonical(promise)))}
        return entry

    def _stamp(self, signature, time):
        clock, algorithm = Certificate.load(self.clock.public_bytes(Encoding.DER)), {"algorithm": "sha256"}
        imprint = {"hash_algorithm": algorithm, "hashed_message": hashlib.sha256(signature).digest()}
        stamp = tsp.TSTInfo(
            {
                "version": "v1",
                "policy": "1.2.3",
                "message_imprint": imprint,
                "serial_number": 1,
                "gen_time": time,
            }
        )
        digest = hashlib.sha256(stamp.dump()).digest()
        attributes = cms.CMSAttributes(
            [{"type": "content_type", "values": ["tst_info"]}, {"type": "message_digest", "values": [digest]}]
        )
        signer = {
            "version": "v1",
            "sid": {
                "issuer_and_serial_number": {"issuer": clock.issuer, "serial_number": clock.serial_number}
            },
            "digest_algorithm": algorithm,
            "signed_attrs": attributes,
            "signature_algorithm": {"algorithm": "sha256_ecdsa"},
            "signature": _sign(self.clock_key, attributes.dump()),
        }
        token = {
            "version": "v3",
            "digest_algorithms": [algorithm],
            "encap_content_info": {"content_type": "tst_info", "content": stamp},
            "signer_infos": [signer],
        }
        token = {"content_type": "signed_data", "content": token}
        return tsp.TimeStampResp({"status": {"status": "granted"}, "time_stamp_token": token}).dump()


def _log_body(rekor, payload_type, payload, signature, certificate):
    if rekor == 1:
        spec = {
            "envelopeHash": {"algorithm": "sha256", "value": "0" * 64},
            "payloadHash": {"algorithm": "sha256", "value": sha256(payload)},
            "signatures": [
                {"signature": base64(signature), "verifier": base64(certificate.public_bytes(Encoding.PEM))}
            ],
        }
        return _canonical({"apiVersion": "0.0.1", "kind": "dsse", "spec": spec})
    verifier = {
        "keyDetails": "PKIX_ECDSA_P256_SHA_256",
        "x509Certificate": {"rawBytes": base64(certificate.public_bytes(Encoding.DER))},
    }
    data = {
        "algorithm": "SHA2_256",
        "digest": base64(hashlib.sha256(_signed_bytes(payload_type, payload)).digest()),
    }
    record = {"data": data, "signature": {"content": base64(signature), "verifier": verifier}}
    return _canonical({"apiVersion": "0.0.2", "kind": "hashedrekord", "spec": {"hashedRekordV002": record}})


def _signed_bytes(payload_type, payload):
    return f"DSSEv1 {len(payload_type)} {payload_type} {len(payload)} ".encode() + payload


def _new_key():
    return ec.generate_private_key(ec.SECP256R1())


def _sign(key, data):
    return (
        key.sign(data)
        if isinstance(key, ed25519.Ed25519PrivateKey)
        else key.sign(data, ec.ECDSA(hashes.SHA256()))
    )


def _public(key):
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def _id(key):
    return hashlib.sha256(_public(key)).digest()


def _node(left, right):
    return hashlib.sha256(b"\1" + left + right).digest()


def _sized(data):
    return len(data).to_bytes(2) + data


def _canonical(value):
    return json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
