import json
import re
import shutil
from uuid import uuid4

import pytest

from journey_contracts.catalogue import EVENTS
from journey_contracts.common_events import ActionAudited
from journey_runtime.kafka.envelope import Stamp
from tests.packaging.project import PACKAGE_FOLDERS
from tools import ROOT
from tools.generated.events import FOLDER
from tools.generated.files import BreakingChange, regenerate, wanted_files

AUDITED = ActionAudited.event_type


@pytest.fixture(scope="module")
def wanted():
    return wanted_files()


@pytest.fixture(scope="module")
def asyncapi(wanted):
    return json.loads(wanted["contracts/schemas/asyncapi.json"])


@pytest.fixture
def stored(tmp_path, wanted, monkeypatch):
    """One event's schema, in a folder where all files have just been generated."""
    monkeypatch.setattr("tools.generated.files.wanted_files", lambda: wanted)
    regenerate(tmp_path)
    return tmp_path / FOLDER / f"{AUDITED}.json"


def edit(file, change):
    schema = json.loads(file.read_bytes())
    change(schema["properties"])
    file.write_text(json.dumps(schema))


def test_the_generated_files_are_current(wanted):
    present = {path: (ROOT / path).read_text("utf-8") for path in wanted if (ROOT / path).exists()}
    assert [path for path in wanted if present.get(path) != wanted[path]] == [], "make generated"


def test_regenerating_stores_a_new_optional_field(stored, tmp_path):
    edit(stored, lambda fields: fields.pop("detail"))
    assert regenerate(tmp_path) == [f"Wrote {FOLDER}/{stored.name}"]
    assert "detail" in json.loads(stored.read_bytes())["properties"]


def test_regenerating_cannot_hide_a_break_unless_told_to(stored, tmp_path):
    edit(stored, lambda fields: fields.update(gone={"type": "string"}))
    with pytest.raises(BreakingChange, match=f"{AUDITED}: data.gone was removed"):
        regenerate(tmp_path)
    assert "gone" in json.loads(stored.read_bytes())["properties"]

    regenerate(tmp_path, allow_breaking=True)
    assert "gone" not in json.loads(stored.read_bytes())["properties"]


def test_regenerating_keeps_the_schema_of_a_removed_event_unless_told_not_to(stored, tmp_path):
    removed = shutil.copy(stored, stored.with_name("journey.thing.vanished.v1.json"))
    with pytest.raises(BreakingChange, match=r"vanished\.v1: the event was removed"):
        regenerate(tmp_path)
    assert removed.exists()

    regenerate(tmp_path, allow_breaking=True)
    assert not removed.exists()


def test_asyncapi_has_the_headers_that_the_runtime_sends(asyncapi):
    event = ActionAudited(action="tested", target=uuid4())
    sent = Stamp.now("review", uuid4(), "someone").wrap(event, "a-trace").headers()
    described = asyncapi["components"]["messages"][AUDITED]["headers"]["properties"]
    assert described.keys() == dict(sent).keys()


def test_asyncapi_has_every_topic(asyncapi):
    addresses = {
        channel["address"].replace("{owner}", owner)
        for channel in asyncapi["channels"].values()
        for owner in channel.get("parameters", {}).get("owner", {}).get("enum", [""])
    }
    assert addresses >= {topic for event in EVENTS for topic in event.topics()}


def test_asyncapi_says_who_consumes_an_event(asyncapi):
    consumers = {
        operation["tags"][0]["name"]
        for operation in asyncapi["operations"].values()
        if operation["channel"] == {"$ref": "#/channels/journey.document.chunked.v1"}
    }
    assert consumers >= {"embed", "extract"}
    assert "ingest" not in consumers


def test_every_variable_that_the_source_names_is_on_the_settings_page(wanted):
    files = [file for folder in PACKAGE_FOLDERS for file in (ROOT / folder).rglob("*.py")]
    variables = re.compile(r"\bJOURNEY_[A-Z0-9_]+[A-Z0-9]\b")
    named = {name for file in files for name in variables.findall(file.read_text("utf-8"))}
    assert "JOURNEY_HOME" in named
    assert named - set(variables.findall(wanted["docs/reference/settings.md"])) == set()
