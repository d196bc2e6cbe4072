"""A short run of `make chaos`'s traffic and checker, and a backup taken in the midst of it."""

import json
import subprocess
import zipfile
from contextlib import contextmanager
from copy import copy
from functools import partial

import pytest

from tests.chaos.faults import Faults
from tests.chaos.ledger import Outcome
from tests.chaos.room import Room
from tests.chaos.traffic import Traffic
from tests.harness.installation import JOURNEY, Installation, own_corner
from tests.harness.school import Client
from tests.harness.waiting import until
from tests.system.checks import events_lost


@pytest.fixture(scope="module")
def traffic_of():
    made = {}
    return lambda system: made.get(system) or made.setdefault(system, Traffic(Room(system)))


@pytest.fixture
def traffic(system, traffic_of):
    return traffic_of(system)


def assert_resumes(traffic):
    assert float("inf") not in traffic.seconds_to_resume().values()


def test_kills_a_pause_and_a_store_restart_lose_and_double_nothing(traffic, own_stores):
    faults = Faults(traffic.room.installation, own_stores[0], {}, lambda name: {}, twice=())
    rounds = [
        [partial(faults.kill, name) for name in ("exams", "mastery")],
        [partial(faults.pause, "extract"), partial(faults.restart, "postgres")],
    ]
    answers = traffic.workloads[-1].entries
    with traffic.flowing():
        assert_resumes(traffic)
        for each in rounds:
            with faults.together(each):
                sent = len(answers)
                until(lambda sent=sent: len(answers) > sent + 2)
                told = traffic.room.teacher.get("/v1/exams", 503)["detail"]
                assert "exams service" in told or "the database" in told
            assert_resumes(traffic)
    assert Outcome.UNKNOWN in {each.outcome for each in answers}
    assert (faults.gone(), traffic.faults()) == ([], [])


def test_kafkas_data_going_back_under_load_loses_nothing_and_the_admin_is_told(traffic, own_stores):
    faults = Faults(traffic.room.installation, own_stores[0], {}, lambda name: {}, twice=())
    if not faults.is_native:
        pytest.skip("Kafka's files are in a container.")
    readers = [partial(faults.kill, name) for name in ("mastery", "embed")]
    with traffic.flowing():
        # So that graph-writer's acknowledgements are lost unread.
        readers.append(partial(faults.pause, "sync-retry"))
        with faults.together([*readers, faults.rewind_kafka]):
            pass
        assert_resumes(traffic)
    assert traffic.faults() == []
    notices = traffic.room.admin.get("/v1/notifications", limit=500)["items"]
    assert [notice for notice in notices if "lost its newest messages" in notice["title"]]


def test_the_checker_catches_planted_bugs(traffic):
    room, system = traffic.room, traffic.room.installation
    attempts = copy(next(each for each in traffic.workloads if each.name == "attempts"))
    attempts.entries = []
    with events_lost(system, "accounts", room.integration.topics["attempts"].partition(".")[2]):
        attempts.step(tries=1)
    room.rest()
    assert [each.partition(":")[0] for each in attempts.faults()] == [
        *("lost", "unfinished", "result lost")
    ]

    # An inbox that forgets, and a copy of the event.
    attempts.entries = []
    attempts.step(tries=1)
    until(lambda: attempts.has_finished(attempts.entries[0]))
    room.rest()
    system.sql("DELETE FROM mastery.inbox WHERE institution = $1", room.id)
    last = system.topics.read(room.integration.topics["attempts"])[-1]
    system.topics.send(last.topic, (last.value, list(last.headers)))
    assert until(lambda: list(attempts.faults()))[0].startswith("result doubled")


@contextmanager
def moved_to(traffic, installation):
    room = traffic.room
    holders = [
        room,
        *vars(room).values(),
        *(v for it in traffic.workloads for v in vars(it).values()),
    ]
    holders = [each for each in holders if each is room or isinstance(each, Client)]
    before = room.installation
    for each in holders:
        each.installation = installation
    try:
        yield
    finally:
        for each in holders:
            each.installation = before


def test_a_backup_under_load_holds_all_that_was_acknowledged(traffic, own_stores, tmp_path):
    system, file = traffic.room.installation, tmp_path / "backup.zip"
    faults = Faults(system, own_stores[0], {}, lambda name: {}, twice=())
    attempts = next(each for each in traffic.workloads if each.name == "attempts").entries
    # While mastery stands still, acknowledged attempts are in Kafka and nowhere else.
    with traffic.flowing(), faults.pause("mastery"):
        sent = len(attempts)
        until(lambda: len(attempts) > sent + 4)
        before = [list(each.entries) for each in traffic.workloads]
        command = [*JOURNEY, "backup", "-"]
        file.write_bytes(subprocess.check_output(command, env=system.environment()))
    assert json.loads(zipfile.ZipFile(file).read("manifest.json"))["events"] >= 4
    assert "is not empty" in system.journey("restore", file).stderr
    traffic.room.rest()

    seed = {"JOURNEY_ACCOUNTS_SIGNING_SEED": system.settings["JOURNEY_ACCOUNTS_SIGNING_SEED"]}
    try:
        with own_corner(own_stores[1]) as corner, Installation(corner, tmp_path, **seed) as empty:
            (tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-100])
            assert "not a whole backup" in empty.journey("restore", tmp_path / "cut.zip").stderr
            with empty.command("restore", file) as restoring:
                assert any("Start the services now" in line for line in restoring.stderr)
                empty.start("all")
                assert "No difference" in restoring.communicate()[0]
            with moved_to(traffic, empty):
                traffic.room.rest()
                for workload, entries in zip(traffic.workloads, before, strict=True):
                    restored = copy(workload)
                    restored.entries = entries
                    assert list(restored.faults()) == []
            originals = [it for it in zipfile.ZipFile(file).namelist() if it.startswith("files/")]
            assert len(originals) == len(list((tmp_path / "originals").glob("*/*"))) > 1
            findings = json.loads(empty.journey("doctor", "--json").stdout)["findings"]
            assert [each for each in findings if not each["is_advice"]] == []
    finally:
        # The two share one Neo4j.
        assert system.journey("graph", "rebuild").returncode == 0
