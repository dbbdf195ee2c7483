import base64
import ssl
import time
from email.utils import formatdate

import pytest
import trustme

from betools_installer import install, limits
from betools_installer.fetch import addresses, http
from tests.installer.proxies import Proxy
from tests.installer.release_host import ReleaseHost
from tests.installer.samples import ARCHIVE, needs_sh, publish, refused, running_version

pytestmark = needs_sh


@pytest.fixture
def pauses(monkeypatch):
    """The waits that the installer asks for, without the waiting."""
    asked = []
    monkeypatch.setattr(http, "sleep", asked.append)
    monkeypatch.setattr(limits, "BACKOFF_SECONDS", (1, 2, 4))
    return asked


@pytest.fixture
def tls_host(tmp_path, monkeypatch):
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with ReleaseHost(context) as host:
        monkeypatch.setenv("BETTER_EDIT_TOOLS_RELEASES", host.url)
        publish(host, "1.0.0")
        yield host


@pytest.mark.parametrize(
    "faults",
    [[503, 429, 408], [403], ["cut", "ignore-range"], ["cut", 416], ["no-length"], ["gzip-label"]],
    ids=str,
)
def test_passing_faults_are_survived(host, faults):
    publish(host, "1.0.0")
    host.faults = list(faults)
    assert install().version == "1.0.0"
    assert host.faults == []


def test_each_try_resumes_from_the_first_address_for_as_long_as_bytes_arrive(host):
    size = len(publish(host, "1.0.0"))
    host.faults = ["cut"] * 8 + ["short-range"]
    seen = []
    install(progress=lambda done, total: seen.append((done, total)))
    assert host.ranges[:2] == [None, f"bytes={size // 2}-"]
    assert host.paths.count(f"/owner/repo/releases/download/v1.0.0/{ARCHIVE}") == len(host.ranges) >= 9
    assert seen == sorted(seen)
    assert seen[-1] == (size, size)


def test_a_silent_host_times_out_and_is_resumed(host, monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.5)
    size = len(publish(host, "1.0.0"))
    host.faults = ["stall"]
    install()
    assert host.ranges[-1] == f"bytes={size // 2}-"


@pytest.mark.parametrize("left", ["sound", "spoilt", "too long"])
def test_the_next_run_resumes_and_starts_over_if_that_part_was_bad(host, installed, left):
    size = len(publish(host, "1.1.0"))
    host.faults = ["cut"] + [500] * 99
    with refused("network"):
        install()
    assert running_version(installed) == "1.0.0"
    (partial,) = (installed / ".better-edit-tools/downloads").iterdir()
    if left != "sound":
        partial.write_bytes(bytes(size // 2 if left == "spoilt" else size * 2))
    host.faults, host.ranges = [], []
    assert install().version == "1.1.0"
    assert host.ranges[0] is not None
    assert host.ranges[1:] == ([] if left == "sound" else [None])
    assert not partial.exists()


def test_retries_back_off_and_end_without_litter(host, folder, pauses):
    publish(host, "1.0.0")
    host.faults = [500] * 99
    with refused("network"):
        install()
    assert pauses == [1, 2, 4]
    assert list(folder.iterdir()) == []


def test_a_host_that_never_gets_further_is_given_up_on(host):
    publish(host, "1.0.0")
    host.faults = [(200, {"Content-Length": 10})] * 99
    with refused("network"):
        install()
    assert len(host.ranges) == len(limits.BACKOFF_SECONDS) + 1


def test_retry_after_is_honoured_as_seconds_and_as_a_date(host, pauses):
    publish(host, "1.0.0")
    values = ("7", formatdate(time.time() + 35, usegmt=True), "soon")
    host.faults = [(429, {"Retry-After": value}) for value in values]
    install()
    assert pauses == [7, pytest.approx(20, abs=15), 4]


@pytest.mark.parametrize("fault", [(429, {"Retry-After": 3600}), 401, 451], ids=str)
def test_a_refusal_that_waiting_will_not_cure_is_not_retried(host, pauses, fault):
    publish(host, "1.0.0")
    host.faults = [fault]
    with refused("network"):
        install()
    assert pauses == []


def test_a_redirect_loop_ends(host):
    publish(host, "1.0.0")
    host.faults = [(302, {"Location": f"{host.url}/download/v1.0.0/{ARCHIVE}"})] * 99
    with refused("network"):
        install()
    assert len(host.ranges) <= limits.REDIRECTS


def test_a_host_that_is_down_is_a_network_failure():
    with ReleaseHost() as gone:
        pass
    with refused("network"):
        install(source=gone.url)


@pytest.mark.parametrize("fault", [None, "no-length"])
def test_an_archive_past_the_limit_is_dropped(host, folder, monkeypatch, fault):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", len(publish(host, "1.0.0")) - 1)
    host.faults = [fault]
    with refused("bad_archive"):
        install()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("host_name", "allowed"),
    [
        ("localhost", True),
        ("127.8.0.1", True),
        ("[::1]", True),
        ("localhost.invalid", False),
        ("0.0.0.0", False),
    ],
)
def test_plain_http_is_for_loopback_only(host_name, allowed):
    url = f"http://{host_name}:8000/releases"
    if allowed:
        assert addresses.releases_url(url + "/") == url
    else:
        with refused("invalid"):
            addresses.releases_url(url)


def test_a_password_in_the_address_is_refused_and_not_repeated(host):
    with refused("invalid") as caught:
        install(source=host.url.replace("//", "//user:secret@"))
    assert "secret" not in str(caught.value)


def test_ssl_cert_file_adds_an_authority(tls_host):
    assert install().source.startswith("https://")


def test_an_unknown_authority_is_refused_at_once(tls_host, monkeypatch, pauses):
    monkeypatch.delenv("SSL_CERT_FILE")
    with refused("network") as caught:
        install()
    assert "SSL_CERT_FILE" in str(caught.value)
    assert (tls_host.paths, pauses) == ([], [])


def test_a_certificate_for_another_name_is_refused(tls_host):
    with refused("network"):
        install(source=tls_host.url.replace("127.0.0.1", "localhost"))
    assert tls_host.paths == []


def test_a_missing_ssl_cert_file_matters_only_to_https(host, tls_host, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    with refused("invalid"):
        install()
    publish(host, "1.0.0")
    assert install(source=host.url).changed


def test_a_redirect_from_https_to_http_is_not_followed(host, tls_host):
    tls_host.faults = [(302, {"Location": f"{host.url}/download/v1.0.0/{ARCHIVE}"})]
    with refused("network"):
        install()
    assert host.paths == []


@pytest.mark.parametrize(
    ("variable", "scheme", "start"),
    [
        ("HTTPS_PROXY", "http://", b"CONNECT"),
        ("https_proxy", "", b"CONNECT"),
        ("ALL_PROXY", "socks5://", b"SOCKS"),
        ("ALL_PROXY", "socks5h://", b"SOCKS"),
        ("all_proxy", "socks://", b"SOCKS"),
    ],
)
def test_tls_goes_through_the_environments_proxy(tls_host, monkeypatch, variable, scheme, start):
    with Proxy(tls_host) as proxy:
        monkeypatch.setenv(variable, f"{scheme}{proxy.address}/")
        monkeypatch.setenv("NO_PROXY", "[::1],*.invalid")
        assert install().changed
    assert len(proxy.requests) == len(tls_host.paths)
    assert all(request.startswith(start) for request in proxy.requests)


def test_a_proxy_gets_its_password(host, monkeypatch):
    publish(host, "1.0.0")
    with Proxy(host) as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://me:p%40ss@{proxy.address}")
        assert install().changed
    assert b"Basic " + base64.b64encode(b"me:p@ss") in proxy.requests[0]


def test_no_proxy_is_honoured(host, monkeypatch):
    publish(host, "1.0.0")
    with Proxy(host) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.address)
        monkeypatch.setenv("NO_PROXY", "[::1], 127.0.0.1")
        assert install().changed
    assert proxy.requests == []


@pytest.mark.parametrize("proxy", ["gopher://me:secret@127.0.0.1:1", "http://me:secret@127.0.0.1:port"])
def test_an_unusable_proxy_is_named_without_its_password(monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with refused("invalid") as caught:
        install()
    assert "secret" not in str(caught.value)
