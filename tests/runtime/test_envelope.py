import base64
import json
from types import SimpleNamespace
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.external import DocumentSubmitted, external_topic
from journey_contracts.graph import PatchIssued
from journey_runtime.kafka.delivery import decode
from journey_runtime.kafka.envelope import MalformedEvent
from tests.harness.school import SUBMITTED, inline_upload
from tests.harness.topics import binary, envelope, stamped, structured

SCHOOL, INTEGRATION = uuid4(), uuid4()
UPLOADS = external_topic(SCHOOL, INTEGRATION, "uploads")


def from_outside(value, headers):
    record = SimpleNamespace(value=value, headers=headers)
    return decode(record, UPLOADS, {SUBMITTED: DocumentSubmitted})


def test_every_way_of_writing_a_cloudevent_reads_the_same():
    data = inline_upload(title="Héart")
    encoded = envelope(SUBMITTED, None, "e1")
    encoded["data_base64"] = base64.b64encode(json.dumps(data).encode()).decode()
    ways = [
        binary(SUBMITTED, data, "e1"),
        structured(SUBMITTED, data, "e1"),
        (structured(SUBMITTED, data, "e1")[0], []),
        (json.dumps(encoded).encode(), []),
    ]
    read = {(each.event, each.mark) for each in (from_outside(*way) for way in ways)}
    assert [event.title for event, _ in read] == ["Héart"]


def test_the_topic_says_which_school_speaks_whatever_the_event_claims():
    value, headers = binary(SUBMITTED, inline_upload())
    claims = [("ce_institution", str(uuid4()).encode()), ("ce_actor", b"the dean")]
    delivery = from_outside(value, headers + claims)
    assert (delivery.institution, delivery.actor) == (SCHOOL, f"integration:{INTEGRATION}")


def test_a_plain_header_is_no_attribute_of_the_event():
    value, headers = binary(SUBMITTED, inline_upload(), "e1")
    plain = [("id", b"2"), ("type", b"other"), ("source", b"framework"), ("time", b"now")]
    delivery = from_outside(value, headers + plain)
    assert (delivery.sender.event_id, delivery.sender.event_source) == ("e1", "lms")
    assert delivery.time == ""
    value, _ = structured(SUBMITTED, inline_upload(), "e2")
    assert from_outside(value, [("specversion", b"1.0")]).sender.event_id == "e2"


def test_a_patch_cannot_claim_an_owner_other_than_its_topics():
    sent = stamped(PatchIssued(aggregate="a", owner="extract", version=1), SCHOOL)
    record = SimpleNamespace(value=sent.data, headers=sent.headers())
    with pytest.raises(MalformedEvent, match=r"belongs on .*extract"):
        decode(record, f"{PatchIssued.event_type}.ingest", {sent.type: PatchIssued})


_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
_FIELDS = st.sampled_from(
    [*DocumentSubmitted.model_fields, "source", "data", "data_base64", "time"]
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dictionaries(_FIELDS, _JSON, max_size=2), st.booleans())
def test_a_mangled_event_is_either_malformed_or_safe_to_store(changes, in_envelope):
    event = envelope(SUBMITTED, inline_upload() | ({} if in_envelope else changes), "e1")
    try:
        delivery = from_outside(json.dumps(event | (changes if in_envelope else {})).encode(), [])
    except MalformedEvent as fault:
        stored = str(fault)
    else:
        stored = delivery.mark + delivery.event.model_dump_json().replace("\\u0000", "\x00")
    assert b"\x00" not in stored.encode()
