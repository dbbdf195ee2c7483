import pytest

from betools_installer.target import Target
from betools_installer.verify.checksums import find_listed
from tests.installer.samples import refused

DIGEST, OTHER = "ab" * 32, "0" * 64


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{DIGEST}  a.tar.gz",
        f"{DIGEST.upper()} *a.tar.gz\r\n",
        f"# 校验和\n\n{OTHER}  a.tar.gz.sbom\n{OTHER}  xa.tar.gz\n{DIGEST} a.tar.gz \n{DIGEST}  a.tar.gz\n",
    ],
)
def test_every_usual_spelling_gives_the_same_digest(text, encoding):
    assert find_listed(text.encode(encoding), ["a.tar.gz"], "source") == ("a.tar.gz", DIGEST)


@pytest.mark.parametrize(
    "line", ["", f"{DIGEST[1:]}  a.tar.gz", f"{DIGEST}  old/a.tar.gz", f"{DIGEST}  a_tar_gz"]
)
def test_only_a_whole_digest_with_exactly_the_name_counts(line):
    with refused("checksum_missing"):
        find_listed(line.encode(), ["a.tar.gz"], "source")


def test_two_digests_for_one_name_are_refused():
    with refused("checksum_mismatch"):
        find_listed(f"{DIGEST}  a\n{OTHER}  a\n".encode(), ["a"], "source")


def test_windows_takes_a_zip_only_when_no_tar_is_listed():
    tar, zipped = names = Target("windows", "arm64").archives
    assert find_listed(f"{DIGEST}  {zipped}\n".encode(), names, "source") == (zipped, DIGEST)
    assert find_listed(f"{OTHER}  {zipped}\n{DIGEST}  {tar}\n".encode(), names, "source") == (tar, DIGEST)
