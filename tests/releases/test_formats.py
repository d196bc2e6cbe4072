"""What was written against a release still works. A failure here is mended in the code."""

import copy
import json
from types import SimpleNamespace

import pytest

from journey_contracts.catalogue import EVENTS
from journey_runtime.http import STAFF
from journey_runtime.kafka.delivery import decode
from tests.releases.names import public_names
from tests.releases.recorded import migration_digests, releases, services
from tests.releases.replies import lacking, without_estimates
from tests.releases.routes import broken_routes
from tools.generated.events import breaks, current_schemas
from tools.generated.openapi import document

each_release = pytest.mark.parametrize("release", releases(), ids=lambda each: each.version)


def test_a_release_is_on_record():
    assert releases()


@each_release
def test_its_events_still_parse_and_lose_no_field(release):
    kinds = {each.event_type: each for each in EVENTS}
    for sent in release.read("events"):
        headers = [(name, value.encode()) for name, value in sent["headers"]]
        record = SimpleNamespace(headers=headers, value=json.dumps(sent["value"]).encode())
        event = decode(record, sent["topic"], kinds).event
        assert sent["value"].keys() <= type(event).model_fields.keys()
    assert breaks(release.read("schemas"), current_schemas()) == []


@each_release
def test_its_routes_take_and_give_what_they_did(release):
    assert broken_routes(release.read("openapi"), document(services())) == []


@each_release
def test_its_commands_flags_settings_and_documented_names_are_still_there(release):
    assert sorted({*release.read("names")} - {*public_names()}) == []


@each_release
def test_its_migrations_are_unchanged_and_new_ones_come_after_them(release):
    recorded, now = release.read("migrations"), migration_digests()
    assert [name for name, digest in recorded.items() if now.get(name) != digest] == []
    for name in now.keys() - recorded.keys():
        owner = name.partition("/")[0]
        assert all(each < name for each in recorded if each.startswith(f"{owner}/"))


def _api(body=None, reply=None, parameters=(), path="/v1/notes/{note}", rule="admin"):
    def content(schema):
        return {"content": {"application/json": {"schema": schema or {}}}}

    operation = {
        "x-rule": rule,
        "parameters": list(parameters),
        "requestBody": content({"$ref": "#/components/schemas/Body"}),
        "responses": {"200": content({"type": "array", "items": reply or {}})},
    }
    return {"paths": {path: {"put": operation}}, "components": {"schemas": {"Body": body or {}}}}


def _with(required=(), **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


TEXT, NOTHING = {"type": "string"}, {"type": "null"}
QUERY = {"in": "query", "name": "q", "schema": TEXT}
# From the first to the second is a break, and back again is none.
ONE_WAY = {
    "a dropped parameter": ({"parameters": [QUERY]}, {}),
    "a parameter made required": (
        {"parameters": [QUERY]},
        {"parameters": [QUERY | {"required": True}]},
    ),
    "a field made required": ({"body": _with(a=TEXT)}, {"body": _with("a", a=TEXT)}),
    "a shorter limit": ({"body": TEXT | {"maxLength": 9}}, {"body": TEXT | {"maxLength": 8}}),
    "a new floor": ({"body": TEXT}, {"body": TEXT | {"minLength": 1}}),
    "a smaller enum": ({"body": {"enum": ["a", "b"]}}, {"body": {"enum": ["a"]}}),
    "null no longer taken": ({"body": {"anyOf": [TEXT, NOTHING]}}, {"body": TEXT}),
    "a field gone from a reply": ({"reply": _with(a=TEXT, b=TEXT)}, {"reply": _with(a=TEXT)}),
    "a reply's field made optional": ({"reply": _with("a", a=TEXT)}, {"reply": _with(a=TEXT)}),
    "null in a reply": ({"reply": TEXT}, {"reply": {"anyOf": [TEXT, NOTHING]}}),
}


@pytest.mark.parametrize(("old", "new"), ONE_WAY.values(), ids=ONE_WAY)
def test_a_break_of_a_route_is_caught_and_its_opposite_is_allowed(old, new):
    assert len(broken_routes(_api(**old), _api(**new))) == 1
    assert broken_routes(_api(**new), _api(**old)) == []


def test_a_moved_route_and_another_rule_are_caught_and_a_renamed_parameter_is_not():
    assert broken_routes(_api(), _api(path="/v1/memos/{note}")) == ["PUT /v1/notes/{}: is gone"]
    assert "is for student" in broken_routes(_api(), _api(rule="student"))[0]
    assert broken_routes(_api(rule=STAFF.name), _api(rule="admin"))
    assert broken_routes(_api(rule="admin"), _api(rule=STAFF.name)) == []
    assert broken_routes(_api(), _api(path="/v1/notes/{id}")) == []


def test_a_reply_may_gain_but_a_changed_key_is_caught():
    old = {"items": [{"id": 1, "options": [{"text": "A", "correct": True}]}]}
    new = copy.deepcopy(old)
    new["items"].insert(0, {"id": 2})
    assert list(lacking(old, new | {"more": 1})) == []
    new["items"][1]["options"][0]["correct"] = False
    assert list(lacking(old, new)) == [".items[0].options[0].correct was True, and is False"]


def test_what_a_person_approved_is_compared_and_what_was_only_suggested_is_not():
    draft = {"status": "draft", "stem": "Why?", "objectives": [1], "suggestions": [1, 2]}
    approved = draft | {"status": "approved"}
    assert without_estimates([draft, approved]) == [
        {"status": "draft", "stem": "Why?"},
        {"status": "approved", "stem": "Why?", "objectives": [1]},
    ]
