"""`make service`, and the contracts on their own. Both install from the package index."""

import subprocess
import sys

import pytest

from journey_contracts.attempts import AttemptsRecorded
from tests.harness import installation as harness
from tests.harness.classroom import Classroom, attempt, classroom_services
from tests.harness.installation import Installation, own_corner
from tests.harness.topics import binary
from tests.harness.waiting import until
from tools import ROOT
from tools.service import SERVICES

pytestmark = pytest.mark.installs


def install(name, folder):
    subprocess.run(["make", "service", f"NAME={name}", f"INTO={folder}"], cwd=ROOT, check=True)
    return folder


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_mastery_is_small_and_takes_attempts_with_only_accounts_running(
    stores, tmp_path, monkeypatch
):
    environment = install("mastery", tmp_path / "mastery")
    with (
        own_corner(stores) as corner,
        Installation(corner, tmp_path / "home", classroom_services()) as system,
    ):
        with monkeypatch.context() as patch:
            patch.setattr(harness, "JOURNEY", [str(environment / "bin" / "journey")])
            patch.setattr(system, "forks", False)
            system.launch("mastery")
        system.launch("accounts")
        system.start_all_but("accounts", "mastery")
        system.start("accounts", "mastery")
        room = Classroom(system)
        (student,) = room.enrol(1).values()
        topic = room.integration.topics["attempts"]
        system.stop("others")
        system.url = system.urls["mastery"]
        event = {"system": "sis", "attempts": [attempt("S0", 0)]}
        system.topics.send(topic, binary(AttemptsRecorded.event_type, event))
        assert "Digoxin" in until(lambda: room.mastery(student))
    assert int(output_of("du", "-sm", environment).split()[0]) < 220


@pytest.mark.parametrize("name", [name for name in SERVICES if name != "mastery"])
def test_every_other_service_loads_in_an_environment_of_its_own(name, tmp_path):
    journey = install(name, tmp_path) / "bin" / "journey"
    assert "backup" not in output_of(journey, "--help")


def test_the_contracts_bring_pydantic_alone(tmp_path):
    output_of(sys.executable, "-m", "venv", tmp_path)
    pip = tmp_path / "bin" / "pip"
    output_of(pip, "install", ROOT / "contracts")
    assert "Requires: pydantic\n" in output_of(pip, "show", "journey-contracts")
    code = "from journey_contracts import DocumentSubmitted as D; print(D.event_type)"
    printed = output_of(tmp_path / "bin" / "python", "-I", "-c", code)
    assert printed.strip() == "journey.document.submitted.v1"
