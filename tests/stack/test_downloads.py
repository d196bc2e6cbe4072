import os
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives.serialization import pkcs12

from journey_stack.errors import StackError
from journey_stack.native import downloads, jars, programs, unprivileged

pytestmark = pytest.mark.usefixtures("empty_cache")


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_homes_that_install_at_once_download_once():
    target, fills = downloads.folder("thing"), []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: downloads.fill_once(target, lambda: fills.append(n)), range(4)))
    assert len(fills) == 1


def test_an_interrupted_install_is_begun_again_from_nothing():
    target = downloads.folder("thing")

    def interrupted():
        (target / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        downloads.fill_once(target, interrupted)
    assert not downloads.is_complete(target)
    downloads.fill_once(target, (target / "whole").touch)
    assert downloads.is_complete(target)
    assert [file.name for file in target.glob("[a-z]*")] == ["whole"]


def test_a_failed_download_shows_what_maven_said_and_what_to_check():
    program(programs.prefix() / "bin" / "mvn", "echo Could not transfer artifact; exit 1")
    with pytest.raises(StackError, match=r"(?s)Kafka.*network.*Could not transfer artifact"):
        jars.install("kafka", print)
    assert not downloads.is_complete(jars.folder("kafka"))


@pytest.mark.filterwarnings("ignore:Parsed a serial number")
def test_maven_is_given_the_certificates_that_python_trusts():
    trusted = ssl.create_default_context().get_ca_certs()
    if not trusted:
        pytest.skip("Python lists no certificates here")
    keep_store = 'mkdir lib; cp "$(echo "$MAVEN_OPTS" | sed "s/[^=]*=//; s/ .*//")" lib/store'
    program(programs.prefix() / "bin" / "mvn", keep_store)
    jars.install("kafka", print)
    store = pkcs12.load_pkcs12((jars.folder("kafka") / "lib" / "store").read_bytes(), None)
    assert len(store.additional_certs) > len(trusted) / 2


def test_root_with_no_way_to_be_someone_else_is_told_what_to_do(tmp_path, monkeypatch):
    program(tmp_path / "bin" / "unshare", "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(StackError, match="as an ordinary user"):
        unprivileged.identity()
