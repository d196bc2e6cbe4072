"""From an outside system's attempts to mastery, through the public API."""

import random
from datetime import timedelta

import asyncpg
import pytest

from journey_contracts.attempts import AttemptsRecorded
from tests.harness.classroom import KEYS, START, attempt, table, wrong
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.harness.workbooks import workbook

CHAIN = """
    MATCH (:Student {id: $student})-[:ATTEMPTED]->(first) WHERE NOT ()-[:NEXT]->(first)
    MATCH (first)-[:NEXT*0..]->(record)-[:ON_ITEM]->(item)
    RETURN record.at AS at, record.score AS score, item.item AS item ORDER BY record.id
"""
IN_GRAPH = """
    MATCH (:Student {id: $student})-[:HAS_MASTERY]->(mastery)-[:FOR_CONCEPT]->(concept)
    RETURN concept.name AS name, mastery.probability AS probability ORDER BY name
"""


def state(room, student):
    cypher = room.installation.cypher
    return room.mastery(student), cypher(CHAIN, student=student), cypher(IN_GRAPH, student=student)


def test_state_depends_only_on_the_set_of_attempts(room):
    """Each student gets the same attempts: the first in order, the rest each in their own mess."""
    chance, students = random.Random(8), room.enrol(9, "P")
    history = [
        attempt(
            "", chance.randrange(8), chance.random() < 0.6, chance.randrange(30) * 150, id=f"{n:02}"
        )
        for n in range(40)
    ]
    corrections = [
        *(each | {"revision": 2, "option": wrong(each["option"])} for each in history[:4]),
        *(each | {"revision": 2, "withdrawn": True} for each in history[4:7]),
        *(each | {"revision": 3, "time": START.isoformat()} for each in history[2:6]),
    ]
    final = sorted(
        {it["id"]: it for it in history + corrections}.values(),
        key=lambda it: (it["time"], it["id"]),
    )
    rounds = [[] for _ in range(4)]
    for place, name in enumerate(students):
        sent = history + corrections + chance.sample(history + corrections, 15) if place else final
        sent = [each | {"student": name, "id": f"{name}/{each['id']}"} for each in sent]
        if place:
            chance.shuffle(sent)
        size = -(-len(sent) // len(rounds))
        for at, batch in enumerate(rounds):
            batch += sent[at * size : (at + 1) * size]
    for batch in rounds:
        room.record(*batch)

    def assert_all_alike():
        first, *others = (state(room, each) for each in students.values())
        assert (len(first[0]), len(first[1]), len(first[2])) == (3, 39, 3)
        assert all(each == first for each in others)
        return first[0]

    on_defaults = assert_all_alike()
    for model in ("bkt", "filter"):
        room.admin.post("/v1/mastery-model/fits", {"model": model}, 202)
        room.rest()
        fit = room.admin.get("/v1/mastery-model")
        assert (fit["model"], fit["attempts"], fit["problem"]) == (model, 9 * 39, None)
        assert assert_all_alike() != on_defaults
    assert room.installation.count("mastery.graph_sync WHERE state <> 'synced'") == 0
    with pytest.raises(asyncpg.PostgresError):
        room.installation.sql("UPDATE mastery.attempts SET option = 'A'")


def test_attempts_on_unknown_ids_wait_and_count_once_they_are_linked(room):
    (student,) = room.enrol(1, "W").values()
    sent = {"attempts": [attempt("W0", 0), attempt("W0", 3, item="theirs-17", minute=1)]}
    room.installation.topics.send(
        room.integration.topics["attempts"], binary(AttemptsRecorded.event_type, sent)
    )
    waiting = until(lambda: room.admin.get("/v1/outside-ids")["items"])
    assert [
        (it["name"], it["attempts"], it["suggestion"])
        for it in sorted(waiting, key=lambda it: it["kind"])
    ] == [
        ("theirs-17", 1, None),
        ("W0", 2, student),
    ]
    assert room.mastery(student) == {}
    ids = {each["kind"]: each["id"] for each in waiting}
    room.admin.put("/v1/outside-ids", {"links": {ids["student"]: room.items[0]}}, 404)
    room.admin.put(
        "/v1/outside-ids", {"links": {ids["student"]: student, ids["item"]: room.items[3]}}
    )
    room.rest()
    assert room.mastery(student).keys() == {"Digoxin", "Furosemide"}
    room.admin.put("/v1/outside-ids", {"links": {ids["student"]: None}})
    room.rest()
    assert state(room, student) == ({}, [], [])
    room.admin.put("/v1/outside-ids", {"links": {ids["student"]: student}})


def test_attempts_that_come_before_the_roster_count_when_it_does(room):
    room.record(attempt("LATE0", 0))
    (student,) = room.enrol(1, "LATE").values()
    assert room.mastery(student)["Digoxin"]["evidence"] == 1


def test_a_rekeyed_item_and_a_merged_concept_replay_what_they_touch(room):
    (student,) = room.enrol(1, "R").values()
    room.record(attempt("R0", 7, right=False), attempt("R0", 3, minute=1))
    before, item = room.mastery(student), room.item(room.items[7])
    options = [
        it | {"correct": at == "ABCD".index(wrong(KEYS[7]))}
        for at, it in enumerate(item["options"])
    ]
    aligned = {"concepts": [room.concepts["Warfarin"]]}
    room.teacher.put(f"/v1/items/{item['id']}/alignment", aligned)
    room.teacher.post(f"/v1/items/{item['id']}/versions", {"version": 1, "options": options})
    room.rest()
    assert room.mastery(student) == before
    room.approve(item["id"])
    assert room.mastery(student)["Warfarin"]["probability"] > before["Warfarin"]["probability"]

    merge = f"/v1/concepts/{room.concepts['Warfarin']}/merge"
    room.admin.post(merge, {"into": room.concepts["Furosemide"]})
    room.rest()
    assert {name: it["evidence"] for name, it in room.mastery(student).items()} == {"Furosemide": 2}
    room.admin.call("DELETE", merge)
    room.rest()
    assert [each["name"] for each in state(room, student)[2]] == ["Furosemide", "Warfarin"]


def test_results_import_from_either_layout_with_a_dry_run_and_corrections(room):
    students = room.enrol(2, "I")

    def send(content, status=200, name="results.csv", **form):
        path, files = f"/v1/courses/{room.course}/result-imports", {"file": (name, content)}
        return room.teacher.call(
            "POST", path, status, files=files, data={"exam": "Midterm", "numbered": "link"} | form
        )

    wide = "Results\n\nStudent ID;Name;Q0;Q3;Q99;Total\nI0;A;a;D;B;2\nI1;B;B;;A;0\n"
    assert "the exam's day" in send(wide, 422)["detail"]
    report = send(wide, date="2026-03-02")
    assert report["counts"]["attempts"]["added"] == 6
    assert [each["message"][:32] for each in report["remarks"]] == [
        "No one question is known as Q99."
    ]
    assert room.mastery(students["I0"]) == {}
    send(wide, date="2026-03-02", apply=True)
    assert (
        room.mastery(students["I0"])["Digoxin"]["probability"]
        > room.mastery(students["I1"])["Digoxin"]["probability"]
    )

    resaved = "Student ID,q0,Q3,Q4,Remarks\nI0,A,D,,Came late\n"
    again = send(resaved, date="2026-03-02")
    assert (again["counts"]["attempts"]["unchanged"], again["ignored_columns"]) == (
        2,
        ["Q4", "Remarks"],
    )

    day = START.replace(hour=0, tzinfo=None)
    rows = [["I0", "Q0", "A", day], [f"i1@{room.domain}", "Q0", "A", day + timedelta(hours=9)]]
    long = workbook(Results=[["Student", "Question", "Response", "Submitted"], *rows])
    counts = send(long, name="results.xlsx", apply=True)["counts"]["attempts"]
    assert counts == {"added": 0, "changed": 1, "unchanged": 1, "removed": 0}
    room.rest()
    latest = room.teacher.get(f"/v1/students/{students['I1']}/attempts")["items"][0]
    assert (latest["score"], latest["at"]) == (1, "2026-03-02T09:00:00Z")
    faulty = table(["Student", "Q0"], [["I0", "3"], ["no@one.example", "A"]])
    assert [each["row"] for each in send(faulty, 422, date="2026-03-02")["faults"]] == [2, 3]
    assert 'no "Y"' in send("Student,Q0\nI0,Y", 422, date="2026-03-02")["detail"]

    early = {"content": "Student,Q0\nLate0,A", "date": "2026-03-02", "apply": True}
    send(**early)
    (late,) = room.enrol(1, "Late").values()
    assert send(**early)["counts"]["attempts"]["added"] == 0
    room.rest()
    assert room.mastery(late)["Digoxin"]["evidence"] == 1


def test_a_miskey_goes_to_review_and_leaves_when_it_is_mended(room):
    chance, students = random.Random(1), room.enrol(60, "M")
    sent = [
        attempt(
            name, number, (chance.random() < 0.05 + 0.9 * place / 60) != (number == 2), exam="Final"
        )
        for place, name in enumerate(students)
        for number in range(7)
    ]
    room.record(*sent[:70])
    (exam,) = (
        it for it in room.teacher.get("/v1/item-analyses")["items"] if it["title"] == "Final"
    )
    path = f"/v1/item-analyses/{exam['id']}"
    few = room.teacher.get(path)
    assert (few["kr20"], few["note"], few["items"][0]["difficulty"]) == (
        None,
        "not enough data",
        None,
    )
    room.record(*sent[70:])
    (flagged,) = (it for it in room.teacher.get(path)["items"] if "miskey" in it["flags"])
    assert (flagged["item"], flagged["likely_key"]) == (room.items[2], wrong(KEYS[2]))
    assert "miskey" in room.teacher.get(f"/v1/items/{room.items[2]}/statistics")[0]["flags"]
    task = room.task("Probable miskey in Final")
    assert (
        room.settle(room.task("Dead distractors in Final")["id"], "reject")["status"] == "in_graph"
    )
    mended = [
        it | {"revision": 2, "score": it["option"] != KEYS[2]} for it in sent if it["item"] == "Q2"
    ]
    room.record(*mended)
    assert "miskey" not in room.teacher.get(f"/v1/review/tasks/{task['id']}")["title"]
