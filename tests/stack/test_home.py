import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from journey_stack import ports
from journey_stack.errors import StackError
from journey_stack.home import Home


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_home_comes_from_the_environment_and_is_private(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir(mode=0o755)
    monkeypatch.setenv("JOURNEY_HOME", str(tmp_path / "mine"))
    home = Home.from_environment()
    assert home.path == (tmp_path / "mine").resolve()
    assert mode(home.path) == 0o700


def test_a_file_in_place_of_the_home_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StackError, match="JOURNEY_HOME"):
        Home(tmp_path / "file")


def test_a_folder_that_everyone_shares_is_not_made_private(tmp_path):
    shared = tmp_path / "shared"
    shared.mkdir()
    shared.chmod(0o1777)
    with pytest.raises(StackError, match="other users share it"):
        Home(shared)
    assert mode(shared) == 0o1777


def test_a_secret_is_made_once_however_many_ask_at_once(home):
    with ThreadPoolExecutor(8) as pool:
        (secret,) = set(pool.map(lambda _: Home(home.path).secret("key"), range(8)))
    assert secret != home.secret("other")
    assert len(secret) >= 32
    assert quote(secret, safe="") == secret
    assert not secret.startswith("-")
    assert mode(home.path / "secrets" / "key") == 0o600


def test_a_private_file_replaces_a_readable_one(home):
    (home.path / "settings").write_text("old")
    file = home.write_private("settings", "né")
    assert (file.read_text(encoding="utf-8"), mode(file)) == ("né", 0o600)


def test_a_port_is_remembered_and_no_client_socket_can_get_it(home):
    port = home.port("web")
    assert Home(home.path).port("web") == port
    assert port not in ports.ephemeral_range()


def test_a_port_that_something_else_took_is_replaced(home):
    first = home.port("web")
    with socket.create_server((ports.LOOPBACK, first)):
        second = home.port("web")
    assert second != first
    assert home.port("web") == second


def test_a_server_that_has_just_closed_its_connections_keeps_its_port(home):
    port = home.port("web")
    address = (ports.LOOPBACK, port)
    with socket.create_server(address) as server, socket.create_connection(address):
        server.accept()[0].close()
    assert home.port("web") == port


def test_no_port_goes_to_two_names_or_two_homes(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(ports, "PREFERRED", range(11_000, 11_030))
    homes = [Home(tmp_path / name) for name in "ab"]
    wanted = [(home, f"service-{number}") for number in range(10) for home in homes]
    with ThreadPoolExecutor(8) as pool:
        given = set(pool.map(lambda pair: pair[0].port(pair[1]), wanted))
    assert len(given) == 20


def test_the_lock_can_be_taken_again_by_its_holder_and_by_no_other_process(home):
    attempt = "import filelock, sys; filelock.FileLock(sys.argv[1]).acquire(blocking=False)"

    def another_process_gets_it():
        argv = [sys.executable, "-c", attempt, home.path / "home.lock"]
        return subprocess.run(argv, capture_output=True).returncode == 0

    with home.lock():
        with Home(home.path).lock():
            pass
        assert not another_process_gets_it()
    assert another_process_gets_it()
