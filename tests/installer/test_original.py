"""The Go program that this one succeeds is installed only when its tag is named."""

from pathlib import Path

import pytest

from betools_installer import install, update
from tests.installer.samples import (
    needs_sh,
    pack,
    publish,
    refused,
    release_folder,
    running_version,
    single_file,
)

pytestmark = needs_sh

ORIGINAL = pack(single_file("0.14.0"))


@pytest.fixture(params=["host", "folder"])
def source(request, host, tmp_path):
    publish(host, "0.14.0", ORIGINAL)
    return host.url if request.param == "host" else release_folder(tmp_path, ORIGINAL)


@pytest.mark.parametrize("arguments", [{}, {"tag": "latest"}, {"force": True}])
def test_as_the_latest_it_is_not_found_and_the_advised_tag_installs_it(source, host, folder, arguments):
    with refused("not_found") as caught:
        install(source=source, **arguments)
    assert "release bootstrap" in str(caught.value)
    assert (host.ranges, list(folder.glob("*"))) == ([], [])

    tag = str(caught.value).rpartition(" ")[2].removesuffix(".")
    assert "original" in install(tag, source=source).warnings[0]
    with refused("not_found"):
        install(source=source, **arguments)
    assert running_version(folder) == "0.14.0"


def test_it_does_not_replace_its_successor_by_force(installed, source):
    with refused("not_found"):
        install(source=source, force=True)
    assert running_version(installed) == "1.0.0"


def test_its_successor_gets_a_link_even_where_there_is_nothing_else_to_install(installed, host):
    publish(host, "0.14.0", ORIGINAL)
    with refused("not_found"):
        install()
    result = install(link=True)
    assert (result.changed, result.version, Path(result.link).readlink()) == (False, "1.0.0", result.path)


def test_an_update_says_that_it_is_not_newer(installed, host):
    publish(host, "0.14.0", ORIGINAL)
    result = update()
    assert (result.version, result.latest, result.update_available) == ("1.0.0", "0.14.0", False)


def test_an_update_of_the_original_needs_the_tag_too(host, monkeypatch):
    publish(host, "0.13.0", pack(single_file("0.13.0")))
    install("0.13.0")
    publish(host, "0.14.0", ORIGINAL)
    with refused("not_found"):
        update()
    monkeypatch.setenv("BETTER_EDIT_TOOLS_VERSION", "0.14.0")
    assert update().version == "0.14.0"
