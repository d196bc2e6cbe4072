import json

import pytest

from tests.harness.school import LECTURE, SUBMITTED, School, inline_upload
from tests.harness.topics import binary, envelope, structured
from tests.harness.waiting import until


def submit(school, upload):
    event = envelope(SUBMITTED, upload)
    headers = {"content-type": "application/cloudevents+json"}
    school.integration.call("POST", "/v1/events", 202, headers=headers, content=json.dumps(event))
    return school.result_of(event["id"])


def documents(school):
    return school.teacher.get(f"/v1/courses/{school.course}/documents")["items"]


@pytest.mark.parametrize(("mode", "compression"), [(binary, "zstd"), (structured, "snappy")])
def test_a_plain_kafka_client_uploads_and_reads_its_result(school, mode, compression):
    topics, kafka = school.integration.topics, school.installation.topics
    event = mode(SUBMITTED, inline_upload(course="cv-1"), "e1")
    kafka.send(topics["uploads"], event, event, compression_type=compression)
    (result,) = until(lambda: kafka.data(topics["results"]))
    assert (result["event_id"], result["accepted"]) == ("e1", True)
    assert school.processed(result["document"])["status"] == "ready"
    assert len(kafka.data(topics["results"])) == len(documents(school)) == 1


def test_binary_mode_is_taken_over_http_too(school):
    headers = {"ce-specversion": "1.0", "ce-id": "e1", "ce-source": "lms", "ce-type": SUBMITTED}
    school.integration.post("/v1/events", inline_upload(), 202, headers=headers)
    assert school.result_of("e1")["accepted"]
    refusal = school.integration.post("/v1/events", {"id": "x"}, 422, headers=headers)
    assert "Give course and filename" in refusal["detail"]


def test_a_malformed_event_is_dead_lettered_and_answered_with_its_reason(school):
    kafka, uploads = school.installation.topics, school.integration.topics["uploads"]
    kafka.send(uploads, binary(SUBMITTED, inline_upload(revision="first"), "e1"))
    result = school.result_of("e1")
    assert not result["accepted"]
    assert "revision" in result["reason"]
    listed = json.loads(school.installation.journey("dlq", "--json").stdout)
    (letter,) = [each for each in listed if uploads.endswith(each["topic"])]
    assert (letter["service"], letter["cause"]) == ("ingest", result["reason"])
    assert school.installation.journey("dlq", "discard", letter["id"]).returncode == 0
    assert letter["id"] not in [each.id for each in kafka.dead_letters()]


def test_each_rejection_names_its_reason(school):
    rejected = {
        "no course with the code or id NOPE": inline_upload(course="NOPE"),
        "not valid Base64": inline_upload(content_base64="a"),
        "at most 256 KiB": inline_upload("x" * (256 * 1024 + 1)),
        "empty": inline_upload(""),
    }
    for reason, upload in rejected.items():
        result = submit(school, upload)
        assert not result["accepted"]
        assert reason in result["reason"]


def test_an_unreadable_file_is_rejected_however_often_and_however_quickly_it_is_sent(school):
    ids = {"e1": "a", "e2": "b", "e3": "a"}
    events = [binary(SUBMITTED, inline_upload("", id=own), event) for event, own in ids.items()]
    school.installation.topics.send(school.integration.topics["uploads"], *events)
    assert [school.result_of(event)["accepted"] for event in ids] == [False] * 3
    assert "empty" in submit(school, inline_upload("", id="a"))["reason"]


def test_a_uri_is_read_only_under_the_schools_own_allowed_prefix(school, drop_folder):
    own, others = drop_folder / str(school.id), drop_folder / str(School(school.installation).id)
    for folder in (own, others):
        folder.mkdir()
        (folder / "a lecture.md").write_text(LECTURE)
    (own / "link.md").symlink_to(others / "a lecture.md")

    def by_uri(uri):
        return submit(school, inline_upload(content_base64=None, uri=uri))

    for file in (
        others / "a lecture.md",
        own / "link.md",
        own / ".." / others.name / "a lecture.md",
    ):
        assert "not under a prefix" in by_uri(file.as_uri())["reason"]
    assert "no file at the URI" in by_uri((own / "missing.md").as_uri())["reason"]
    assert by_uri((own / "a lecture.md").as_uri())["accepted"]


def test_a_new_revision_keeps_confirmations_only_for_unchanged_passages(school):
    document = submit(school, inline_upload())["document"]
    school.processed(document)
    kept, changed = school.confirm("Digoxin", "Warfarin")
    edited = LECTURE.replace("epoxide reductase", "epoxide reductase in the liver")
    assert submit(school, inline_upload(edited, revision=2))["document"] == document
    assert school.processed(document)["version"] == 2
    school.once(f"/v1/review/tasks/{changed}", "open")
    assert school.teacher.get(f"/v1/review/tasks/{kept}")["status"] == "approved"
    assert set(school.edges("TEACHES_VERIFIED")) == {"digoxin"}


def test_an_old_revision_cannot_undo_a_withdrawal(school):
    assert submit(school, inline_upload(revision=1))["accepted"]
    assert submit(school, {"id": "lms-1", "revision": 3, "withdrawn": True})["accepted"]
    assert "Revision 3" in submit(school, inline_upload(revision=2))["reason"]
    assert documents(school) == []


def test_a_sender_cannot_withdraw_what_a_teacher_also_uploaded(school):
    document = school.send_file()["id"]
    assert submit(school, inline_upload())["document"] == document
    assert submit(school, {"id": "lms-1", "revision": 2, "withdrawn": True})["accepted"]
    assert [each["id"] for each in documents(school)] == [document]


def test_a_long_document_goes_out_in_batches_and_arrives_whole(school):
    padding = "ж" * 4000
    sections = [f"## Part {n}\n\nSection {n} holds {padding}." for n in range(70)]
    document = school.upload("\n\n".join([LECTURE, *sections]))
    sent = school.installation.topics.data("journey.document.chunked.v1")
    assert {each["batch"] for each in sent if each["document"] == document["id"]} == {1, 2}
    assert {stage["done"] for stage in document["stages"][1:4]} == {76}


def test_a_plain_http_header_is_no_attribute_and_an_old_form_replaces_no_key(school):
    headers = {"ce-specversion": "1.0", "ce-id": "e1", "ce-source": "lms", "ce-type": SUBMITTED}
    plain = {"id": "e2", "type": "other"}
    receipt = school.integration.post("/v1/events", inline_upload(), 202, headers=headers | plain)
    assert receipt["result_url"].endswith("=e1")

    (shown,) = school.admin.get("/v1/integrations")["items"]
    path = f"/v1/integrations/{shown['id']}/key"
    school.admin.call("DELETE", path, 204)
    stale = {"json": {"scopes": ["uploads"]}, "headers": {"If-Match": shown["etag"]}}
    school.admin.call("PUT", path, 412, **stale)
