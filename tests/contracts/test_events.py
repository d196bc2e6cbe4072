import importlib
import pkgutil
import re

import pytest

import journey_contracts
from journey_contracts.base import Event
from journey_contracts.catalogue import EVENTS
from journey_runtime.registry import load_service, service_names
from tools import ROOT
from tools.generated.compatibility import breaking_changes
from tools.generated.events import stored_schemas

each_event = pytest.mark.parametrize("event", EVENTS)

PAST_TENSE = r"([a-z]+ed|begun|built|found|lost|made|read|sent|set|taken|withdrawn|written)"


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


@each_event
@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_an_event_is_read_and_written_as_its_stored_schema_says(event, mode):
    stored = stored_schemas(ROOT).get(event.event_type)
    assert stored, "run `make generated`"
    assert breaking_changes(stored, event.model_json_schema(mode=mode)) == []


def test_every_stored_schema_still_has_its_one_event():
    assert sorted(stored_schemas(ROOT)) == sorted(event.event_type for event in EVENTS)


def test_every_event_is_in_the_catalogue():
    for module in pkgutil.walk_packages(journey_contracts.__path__, "journey_contracts."):
        importlib.import_module(module.name)
    for name in service_names():
        load_service(name)
    ours = {kind for kind in descendants(Event) if kind.__module__.startswith("journey_")}
    bases = {kind for kind in ours if kind.__subclasses__() and not hasattr(kind, "event_type")}
    assert ours - bases == set(EVENTS)


@each_event
def test_an_event_is_named_in_the_past_tense_with_a_version(event):
    name = re.fullmatch(rf"journey(\.[a-z-]+)+\.{PAST_TENSE}\.v[1-9]\d*", event.event_type)
    assert name
    assert name[2].capitalize() in event.__name__


@each_event
def test_an_event_is_keyed_by_a_required_field_or_has_a_key_of_its_own(event):
    if event.key is Event.key:
        assert event.model_fields[event.keyed_by].is_required()
    else:
        assert not hasattr(event, "keyed_by")
