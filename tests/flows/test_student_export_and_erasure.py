"""Exporting and erasing a student, across accounts, exams, mastery and notifications."""

from datetime import UTC, datetime, timedelta

from journey_contracts.attempts import AttemptsRecorded, StudentRecordsChanged
from journey_contracts.students import StudentChanged
from tests.harness.classroom import Classroom, attempt, sit
from tests.harness.waiting import until

_TABLES = """
    SELECT format('%I.%I', table_schema, table_name) AS name FROM information_schema.columns
    JOIN pg_tables ON (schemaname, tablename) = (table_schema, table_name)
    WHERE column_name = 'institution' AND table_name NOT IN ('inbox', 'outbox', 'sent_events')
"""


def tables_that_hold(room, text):
    searches = (
        f"(SELECT '{it['name']}' AS name FROM {it['name']} AS row "
        "WHERE institution::text = $1 AND strpos(row::text, $2) > 0 LIMIT 1)"
        for it in room.installation.sql(_TABLES)
    )
    return {it["name"] for it in room.installation.sql("UNION".join(searches), str(room.id), text)}


def in_graph(room, student):
    query = "MATCH (node:Node) WHERE node.uid CONTAINS $id RETURN count(node) AS nodes"
    return room.installation.cypher(query, id=student)[0]["nodes"]


def test_a_student_is_exported_whole_and_erased_for_good(installation):
    room = Classroom(installation)
    leaver, stayer = room.student("leaver"), room.student("stayer")
    room.admin.call("PATCH", f"/v1/people/{leaver.id}", json={"outside_ids": {"sis": "LEAVER-7"}})
    exam = room.set_exam()
    room.teacher.put(f"{exam}/extra-time/{leaver.id}", {"minutes": 5})
    for student in (leaver, stayer):
        sit(student, exam, "ABCA")
    room.teacher.put(f"{exam}/release", {"scores": True})
    outside = [attempt("LEAVER-7", number) for number in (5, 6)]
    room.record(*outside)
    note = {"course": room.course, "kind": "meeting", "note": "A sample note on sleep"}
    room.teacher.post(
        f"/v1/students/{leaver.id}/interventions", note, headers={"Idempotency-Key": "k"}
    )
    until(lambda: in_graph(room, leaver.id) > 6)
    untouched = room.mastery(stayer.id)

    path = f"/v1/students/{leaver.id}"
    exported = room.admin.get(f"{path}/export")
    records = exported["records"]
    assert exported["student"]["name"] == "Sample leaver"
    assert [each["option"] for each in records["exams"]["answers"]] == [*"ABCA"]
    assert records["exams"]["extra_time"][0]["minutes"] == 5
    assert sum(each["stands"] for each in records["mastery"]["attempts"]) == 6
    assert records["mastery"]["interventions"][0]["note"] == note["note"]
    assert records["notifications"]["notifications"]
    assert stayer.id not in str(exported)

    def assert_erased():
        room.rest()
        for text in ("leaver", "LEAVER-7", note["note"]):
            assert tables_that_hold(room, text) == set(), text
        # These hold the bare id: the log, tombstones, emptied patches, and the later sweep.
        kept = {it.partition(".")[2] for it in tables_that_hold(room, leaver.id)}
        assert kept == {"audit_log", "erased_students", "graph_sync", "jobs"}
        assert in_graph(room, leaver.id) == 0
        assert room.mastery(stayer.id) == untouched

    kinds = StudentChanged, AttemptsRecorded, StudentRecordsChanged
    history = installation.topics.read(*(kind.event_type for kind in kinds))
    room.admin.call("DELETE", f"/v1/students/{room.teacher.id}", 404)
    for _ in range(2):
        room.admin.call("DELETE", path, 204)
    assert_erased()
    leaver.get("/v1/me", 401)
    room.admin.get(f"{path}/export", 404)

    installation.topics.send_in_order(
        [
            (it.topic, it.value, [*(dict(it.headers) | {"ce_id": b"again-%d" % at}).items()])
            for at, it in enumerate(history)
            if leaver.id.encode() in it.value
        ]
    )
    room.record(*outside)
    assert_erased()

    # The registry gives the id to someone else, who gets only what comes from now on.
    room.admin.call("PATCH", f"/v1/people/{stayer.id}", json={"outside_ids": {"sis": "LEAVER-7"}})
    later = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    room.record(*outside, attempt("LEAVER-7", 7, time=later))
    assert len(room.admin.get(f"/v1/students/{stayer.id}/attempts")["items"]) == 5
