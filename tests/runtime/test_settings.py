import subprocess

import pytest

from journey_runtime.registry import load_service, service_names
from journey_runtime.settings import BadSettings, Settings, load_settings
from tests.harness.installation import JOURNEY, outside_environment


def test_a_services_own_variable_beats_the_shared_one_unless_it_is_empty():
    environment = {
        "JOURNEY_JOB_SLOTS": "1",
        "JOURNEY_ITEM_BANK_JOB_SLOTS": "2",
        "JOURNEY_REVIEW_JOB_SLOTS": "",
    }
    assert load_settings(Settings, environment, "item-bank").job_slots == 2
    assert load_settings(Settings, environment, "review").job_slots == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("JOURNEY_KAFKA_SERVERS", "kafka"),
        ("JOURNEY_POSTGRES_URL", "mysql://me:hunter2@db/journey"),
        ("JOURNEY_POSTGRES_URL", "postgresql://me:hunter2@db:port/journey"),
        ("JOURNEY_SECRET", "hunter2"),
        ("JOURNEY_SERVICE_URLS", '{"accounts": "accounts"}'),
        ("JOURNEY_SERVICE_URLS", "accounts=http://accounts"),
        ("JOURNEY_INGEST_LISTEN", "0.0.0.0:99999"),
        ("JOURNEY_LOG_LEVEL", "loud"),
        ("JOURNEY_ALLOWED_URIS", "/srv/drop"),
        ("JOURNEY_ORIGINALS", "ftp://files"),
    ],
)
def test_a_wrong_setting_is_named_and_its_secret_is_not_shown(name, value):
    with pytest.raises(BadSettings, match=f"{name} is wrong") as refusal:
        load_service("ingest").load_settings({name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("name", service_names())
def test_every_service_names_what_it_lacks(name):
    with pytest.raises(BadSettings, match=r"JOURNEY_\w+ \(or JOURNEY_\w+\) is not set\. \w"):
        load_service(name).load_settings({})


def test_a_service_without_settings_stops_with_one_line(tmp_path):
    environment = outside_environment() | {"JOURNEY_HOME": str(tmp_path / "none")}
    done = subprocess.run(
        [*JOURNEY, "run", "review"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "JOURNEY_POSTGRES_URL" in line
    assert "JOURNEY_KAFKA_SERVERS" in line
    assert not (tmp_path / "none").exists()
