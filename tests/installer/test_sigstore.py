"""Our check of a bundle, with sigstore-python as the judge: we may accept nothing that it refuses."""

import copy
import json
from base64 import b64decode
from datetime import timedelta

import msgspec
import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from betools_installer import InstallError
from betools_installer.sigstore.bundle import verify_bundle
from betools_installer.sigstore.refusal import UnknownKeyError
from betools_installer.sigstore.root import SHIPPED, TrustedRoot, read_root
from tests.installer.authority import (
    GITHUB_ACTIONS,
    NOW,
    Authority,
    base64,
    key_usage,
    provenance,
    raw_extension,
    workflow,
)
from tests.installer.samples import refused

IDENTITY, STATEMENT = workflow("owner/repo", "v1.0.0"), provenance("a.tar.gz", "ab" * 32)
AUTHORITY, STRANGER = Authority(), Authority()
ROOT = AUTHORITY.trusted_root()
both_logs = pytest.mark.parametrize("rekor", [1, 2])


def verify(bundle, root=ROOT):
    return verify_bundle(json.dumps(bundle).encode(), msgspec.convert(root, TrustedRoot))


def we_accept(bundle):
    try:
        verify(bundle)
    except (InstallError, UnknownKeyError):
        return False
    return True


@pytest.fixture(scope="module")
def judge_accepts(tmp_path_factory):
    models = pytest.importorskip("sigstore.models", reason="sigstore-python is installed only on Linux")
    from sigstore.verify import Verifier, policy

    root_file = tmp_path_factory.mktemp("judge") / "trusted_root.json"
    root_file.write_text(json.dumps(ROOT))
    verifier = Verifier(trusted_root=models.TrustedRoot.from_file(root_file))

    def accepts(bundle):
        expected = policy.Identity(identity=IDENTITY, issuer=GITHUB_ACTIONS)
        try:
            verifier.verify_dsse(models.Bundle.from_json(json.dumps(bundle)), expected)
        except Exception:  # It lets its libraries' errors through.
            return False
        return True

    return accepts


def damaged(value):
    """Copies of a JSON value, each with one part changed, dropped or added."""
    yield None
    if isinstance(value, str):
        yield from ("", "0", f"-{value}", f"{value}0", f"{value}\n", value[1:], 2)
        yield from _with_a_byte_changed(value)
        return
    if isinstance(value, dict):
        yield {**value, "extra": "1"}
    else:
        yield from ([*value, *value[-1:]], value[::-1])
    for key in value if isinstance(value, dict) else range(len(value)):
        changed = copy.copy(value)
        for part in damaged(value[key]):
            changed[key] = part
            yield copy.copy(changed)
        del changed[key]
        yield changed


def _with_a_byte_changed(text):
    try:
        data, encode = b64decode(text, validate=True), base64
    except ValueError:
        data, encode = text.encode(), lambda data: data.decode(errors="replace")
    for at in range(0, len(data), len(data) // 40 + 5):
        yield encode(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


@both_logs
def test_a_sound_bundle_gives_its_signer_and_statement(rekor):
    signed = verify(AUTHORITY.bundle(IDENTITY, STATEMENT, rekor=rekor))
    assert signed == (
        IDENTITY,
        GITHUB_ACTIONS,
        "https://github.com/owner/repo",
        "1001",
        json.dumps(STATEMENT).encode(),
    )


@both_logs
def test_with_each_field_damaged_in_turn_we_accept_nothing_that_the_judge_refuses(rekor, judge_accepts):
    sound = AUTHORITY.bundle(IDENTITY, STATEMENT, rekor=rekor)
    assert judge_accepts(sound)
    bundles = list(damaged(sound))
    # Some parts are not signed, such as a witness's name.
    accepted = list(filter(we_accept, bundles))
    assert len(bundles) > 400 > 10 * len(accepted)
    assert [bundle for bundle in accepted if not judge_accepts(bundle)] == []


@both_logs
@pytest.mark.parametrize(
    "flaw",
    [
        {"time": NOW + timedelta(minutes=10)},
        {"time": NOW - timedelta(minutes=2)},
        {"logged": b"another statement"},
        {"receipt": None},
        {"receipt_key": STRANGER.receipt_key},
        {"usage": None},
        {"usage": (key_usage("key_agreement"), True)},
        {"usage": (key_usage("digital_signature", "key_cert_sign"), True)},
        {"purposes": None},
        {"purposes": (x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)},
        {"issuer_key": None},
        {"name": None},
        {"old_issuer": None, "new_issuer": None},
        {"old_issuer": (raw_extension("1.3.6.1.4.1.57264.1.1", b"https://other.invalid"), False)},
        {"is_authority": (x509.BasicConstraints(True, None), True)},
        {"unknown": (raw_extension("1.2.3.4", b"\5\0"), True)},
    ],
    ids=" ".join,
)
def test_a_flaw_that_is_properly_signed_is_refused_by_both(rekor, flaw, judge_accepts):
    bundle = AUTHORITY.bundle(IDENTITY, STATEMENT, rekor=rekor, **flaw)
    with refused("signature_invalid"):
        verify(bundle)
    assert not judge_accepts(bundle)


@pytest.mark.parametrize("part", ["certificateAuthorities", "tlogs", "ctlogs", "timestampAuthorities"])
def test_an_unknown_log_or_authority_is_told_from_a_retired_one(part):
    bundle = AUTHORITY.bundle(IDENTITY, STATEMENT, rekor=2)
    with pytest.raises(UnknownKeyError):
        verify(bundle, {**ROOT, part: STRANGER.trusted_root()[part]})

    retired = json.loads(json.dumps(ROOT))
    for each in retired[part]:
        each.get("publicKey", each)["validFor"]["end"] = (NOW - timedelta(days=1)).isoformat()
    with refused("signature_invalid"):
        verify(bundle, retired)


def test_an_altered_certificate_of_a_known_authority_is_invalid_and_not_unknown():
    bundle = AUTHORITY.bundle(IDENTITY, STATEMENT)
    certificate = bundle["verificationMaterial"]["certificate"]
    certificate["rawBytes"] = base64(b64decode(certificate["rawBytes"]).replace(b"owner/repo", b"other/repo"))
    with refused("signature_invalid"):
        verify(bundle)


def test_only_an_in_toto_statement_counts():
    with refused("signature_invalid"):
        verify(AUTHORITY.bundle(IDENTITY, STATEMENT, payload_type="text/plain"))


def test_the_shipped_root_is_sigstores_and_does_not_know_the_test_authority():
    root = read_root(SHIPPED)
    assert all((root.tlogs, root.ctlogs, root.timestamp_authorities))
    chain = root.certificate_authorities[-1].chain
    assert chain[-1].subject.native["organization_name"] == "sigstore.dev"
    with pytest.raises(UnknownKeyError):
        verify_bundle(json.dumps(AUTHORITY.bundle(IDENTITY, STATEMENT)).encode(), root)
