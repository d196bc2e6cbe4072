"""What the Docker way asks of the `docker` command. The images themselves are not run."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from journey_stack import backends, stores
from journey_stack.errors import StackError
from journey_stack.home import Home
from journey_stack.probes import Probe


@pytest.fixture(autouse=True)
def engine(tmp_path, monkeypatch):
    state = tmp_path / "engine"
    for folder in ("bin", "containers", "volumes"):
        (state / folder).mkdir(parents=True)
    stand_in = Path(__file__).with_name("docker_stand_in.py")
    command = shlex.join([sys.executable, "-IS", str(stand_in), str(state)])
    (state / "bin" / "docker").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (state / "bin" / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", f"{state / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("JOURNEY_STACK", "auto")
    monkeypatch.setattr(Probe, "__call__", lambda self: True)
    return state


def containers(engine):
    files = (engine / "containers").iterdir()
    return {file.name.rpartition("-")[2]: json.loads(file.read_text()) for file in files}


def volumes(engine):
    return sorted(file.name.rpartition("-")[2] for file in (engine / "volumes").iterdir())


def test_docker_is_chosen_only_where_an_engine_answers(home, engine):
    assert backends.choose(home).way == "docker"
    (engine / "engine-is-off").touch()
    assert backends.choose(home).way == "native"


def test_a_new_home_goes_native_if_the_images_cannot_be_had(home, engine, monkeypatch):
    (engine / "no-registry").touch()
    monkeypatch.setattr(backends.NativeStores, "install", lambda *_: None)
    with monkeypatch.context() as insisting:
        insisting.setenv("JOURNEY_STACK", "docker")
        with pytest.raises(StackError, match="pull access denied"):
            backends.install(home, stores.NAMES, print)
    assert (
        backends.install(home, stores.NAMES, print).way == backends.remembered(home).way == "native"
    )


def test_containers_listen_on_loopback_and_get_passwords_off_the_command_line(home, engine):
    stores.up(home, print)
    started = containers(engine)
    for name in stores.NAMES:
        password, argv = home.secret(f"{name}-password"), " ".join(started[name]["argv"])
        assert f"--publish=127.0.0.1:{home.remembered_port(name)}:" in argv
        assert password not in argv
        assert password in " ".join(started[name]["env"].values())
    assert started["neo4j"]["env"]["NEO4J_db_tx__log_preallocate"] == "false"
    found = {(store.provided, store.running, store.memory) for store in stores.status(home)}
    assert found == {("docker", True, 3 * 2**29)}


def test_a_wiped_neo4j_is_the_only_one_started_again_and_keeps_its_port(home, engine):
    settings = stores.up(home, print)
    stores.wipe_neo4j(home)
    assert volumes(engine) == ["kafka", "postgres"]
    lines = []
    assert stores.up(home, lines.append) == settings
    assert [line for line in lines if line.startswith("Starting")] == ["Starting Neo4j"]


def test_down_keeps_the_volumes_and_leaves_another_home_alone(home, engine, tmp_path):
    other = Home(tmp_path / "other")
    stores.up(home, print)
    stores.up(other, print)
    stores.down(home)
    assert len(volumes(engine)) == 6
    assert [store.running for store in stores.status(home)] == [False] * 3
    assert [store.running for store in stores.status(other)] == [True] * 3


def test_a_container_that_dies_shows_its_log_and_is_replaced_next_time(home, engine):
    (engine / "images-crash").touch()
    with pytest.raises(StackError, match=r"last words of journey-\w+-kafka"):
        stores.up(home, print)
    (engine / "images-crash").unlink()
    stores.up(home, print)
    assert [container["up"] for container in containers(engine).values()] == [True] * 3


def test_a_home_keeps_the_way_it_began_with(home, engine, monkeypatch):
    stores.up(home, print)
    (engine / "engine-is-off").touch()
    with pytest.raises(StackError, match="Start Docker"):
        stores.up(home, print)
    monkeypatch.setenv("JOURNEY_STACK", "native")
    with pytest.raises(StackError, match="its docker stores"):
        stores.up(home, print)
