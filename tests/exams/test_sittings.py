"""Setting, sitting and releasing exams, through the public API."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.harness.classroom import KEYS, sit
from tests.harness.questions import png
from tests.harness.waiting import until


@pytest.fixture
def section(room, request):
    """One of its own, so that each test's exam has only its own students."""
    name = request.node.name[:60]
    return name, room.admin.post(f"/v1/courses/{room.course}/sections", {"name": name})["id"]


def all_that_they_can_read(student, sitting):
    own = f"/v1/students/{student.id}"
    paths = [
        sitting,
        f"{sitting}/result",
        "/v1/me/exams",
        "/v1/sittings",
        f"{own}/mastery",
        f"{own}/root-causes",
    ]
    paths += [f"{own}/rollups?by={each}" for each in ("course", "objective", "system", "bloom")]

    def without_own_marks(pairs):
        return {
            k: v
            for k, v in pairs
            if k not in ("id", "student", "sitting", "started_at", "deadline", "trace_id")
        }

    return [
        json.loads(student.raw("GET", each).text, object_pairs_hook=without_own_marks)
        for each in paths
    ]


def test_nothing_tells_of_a_key_until_release_and_scores_follow_rulings(room, section):
    good, poor, outsider = (
        room.student(section=section[0]),
        room.student(section=section[0]),
        room.student(),
    )
    exam = room.set_exam(section=section[1], pass_mark=0.6)
    outsider.post(f"{exam}/sittings", None, 404)
    shown = good.post(f"{exam}/sittings", None)
    assert not {"correct", "key", "reason", "rationale", "item"} & set(json.dumps(shown).split('"'))
    best = sit(good, exam, "ABCD")
    room.teacher.put(f"{exam}/release", {"scores": True}, 409)
    worst = sit(poor, exam, "BCDA")
    poor.get(best, 404)
    room.teacher.put(f"{exam}/questions/1/ruling", {"rekeyed_to": ["b"], "reason": "Miskeyed."})
    room.admin.post("/v1/mastery-model/fits", None, 202)
    room.rest()
    assert all_that_they_can_read(good, best) == all_that_they_can_read(poor, worst)
    told = [
        [it["kind"] for it in each.get("/v1/notifications")["items"]] for each in (good, outsider)
    ]
    assert told == [["exam_available"], []]
    assert room.teacher.get(exam.replace("exams", "item-analyses"))["students"] == 2

    room.teacher.put(f"{exam}/release", {"scores": True})
    result = good.get(f"{best}/result")
    assert (result["score"]["right"], result["score"]["passed"], result["questions"]) == (
        3,
        True,
        [],
    )
    room.rest()
    assert (
        room.mastery(good.id, good)["Furosemide"]["probability"]
        > room.mastery(poor.id)["Furosemide"]["probability"]
    )
    room.teacher.put(f"{exam}/questions/4/ruling", {"dropped": True, "reason": "Not taught."})
    room.teacher.put(f"{exam}/release", {"scores": True, "answers": True, "analysis": True})
    result = poor.get(f"{worst}/result")
    assert (result["score"]["right"], result["score"]["out_of"]) == (1, 3)
    rekeyed, second, *_ = result["questions"]
    assert (rekeyed["feedback"]["is_right"], second["feedback"]["why"]) == (True, "It is Digoxin.")
    assert second["shares"] == {"B": 0.5, "C": 0.5}
    room.rest()
    assert room.mastery(good.id).keys() == {"Digoxin"}
    assert poor.get("/v1/notifications")["items"][0]["title"] == "Your result has changed: Quiz"
    assert len(room.edges("INCLUDES")) == 1
    assert '"finished","2","3","66.7","True"' in room.teacher.raw("GET", f"{exam}/results.csv").text


def test_the_server_keeps_the_clock_and_extra_time_lengthens_it(room, section):
    hurried, helped, absent = (room.student(section=section[0]) for _ in range(3))
    exam = room.set_exam(section=section[1], opens=600)
    hurried.post(f"{exam}/sittings", None, 409)
    assert hurried.get("/v1/me/exams")[0]["status"] == "upcoming"
    room.publish(exam, section=section[1])
    first, second = (sit(each, exam, "A ", finish=False) for each in (hurried, helped))
    room.teacher.put(f"{exam}/extra-time/{helped.id}", {"minutes": 15})
    assert helped.get(second)["seconds_left"] == pytest.approx(45 * 60, abs=60)

    answer = f"{first}/answers/2"
    hurried.put(answer, {"option": "B", "sequence": 9})
    assert hurried.put(answer, {"option": "C", "sequence": 8})["option"] == "B"
    hurried.put(answer, {"option": "E"}, 422)
    hurried.put(f"{first}/answers/5", {"option": "A"}, 404)
    helped.put(answer, {"option": "A"}, 404)
    again = hurried.post(f"{exam}/sittings", None)
    assert [each["chosen"] for each in again["questions"]] == ["A", "B", None, None]

    room.publish(exam, opens=-60, closes=0.3, section=section[1])
    until(lambda: not hurried.get(first)["is_open"])
    hurried.put(f"{first}/answers/3", {"option": "C"}, 409)
    hurried.put(answer, {"option": "B"}, 200)
    absent.post(f"{exam}/sittings", None, 409)
    helped.put(f"{second}/answers/3", {"option": "C"}, 200)
    attempts = until(lambda: room.teacher.get(f"/v1/students/{hurried.id}/attempts")["items"])
    assert [each["score"] for each in attempts] == [0, 0, 1, 1]
    statuses = {each["student"]: each["status"] for each in room.teacher.get(f"{exam}/results")}
    assert statuses == {hurried.id: "finished", helped.id: "sitting", absent.id: "not_started"}
    room.teacher.call("DELETE", f"{exam}/publication", 409)


def test_a_blueprint_counts_a_question_under_the_system_that_a_teacher_gave_it(room, section):
    path = f"/v1/items/{room.items[2]}"
    system = room.item(room.items[2])["system"]
    room.teacher.call("PATCH", path, json={"system": "SKN"})
    room.rest()
    blueprint = {"section": section[1], "length": 1, "systems": {"SKN": {"min": 1}}}
    asked = {"title": "Skin", "blueprint": blueprint}
    exam = room.teacher.post(f"/v1/courses/{room.course}/exams", asked)
    assert [question["item"] for question in exam["questions"]] == [room.items[2]]
    room.teacher.call("PATCH", path, json={"system": system})
    room.rest()


def test_a_blueprint_leaves_out_what_was_seen_and_can_be_pinned_and_swapped(room, section):
    room.student(section=section[0])
    room.set_exam(range(2), section=section[1])
    path = f"/v1/courses/{room.course}/exams"

    def made(status=201, pinned=(), **blueprint):
        body = {
            "title": "Final",
            "blueprint": {"section": section[1]} | blueprint,
            "pinned": pinned,
        }
        return room.teacher.post(path, body, status)

    detail = made(422, length=7)["detail"]
    assert "Length: 7 items, but the pool has 6: 1 missing. Left out of the pool: 2 that" in detail
    exam = made(length=3, pinned=[room.items[0]], systems={"CV": {"min": 2}})
    before = [each["item"] for each in exam["questions"]]
    assert room.items[0] in before
    assert room.items[1] not in before
    number = next(it["number"] for it in exam["questions"] if not it["pinned"])
    url = f"/v1/exams/{exam['id']}"
    after = [
        each["item"]
        for each in room.teacher.post(f"{url}/questions/{number}/swaps", {})["questions"]
    ]
    assert [old != new for old, new in zip(before, after, strict=True)].count(True) == 1
    room.teacher.put(f"{url}/questions/{number}/pin", {"pinned": True})
    again = room.teacher.post(f"{url}/assemblies", {"blueprint": {"length": 2, "unseen": False}})
    assert {each["item"] for each in again["questions"]} == {room.items[0], after[number - 1]}
    room.teacher.call("DELETE", url, 204)


def test_an_exam_keeps_its_version_and_shows_its_images_only_during_the_sitting(room, section):
    student, item = room.student(section=section[0]), room.items[7]
    room.illustrate(7)
    exam = room.set_exam([7], section=section[1])
    room.teacher.post(
        f"/v1/items/{item}/versions", {"version": 2, "lead_in": "Which drug kills rats?"}
    )
    room.approve(item)
    (question,) = student.post(f"{exam}/sittings", None)["questions"]
    assert "first sold" in question["lead_in"]
    assert student.raw("GET", question["images"][0]["url"]).content == png()
    sit(student, exam, KEYS[7])
    student.get(question["images"][0]["url"], 404)


def test_a_score_that_is_shown_as_the_pass_mark_passes(room, section):
    student = room.student(section=section[0])
    exam = room.set_exam(range(3), section=section[1], pass_mark=0.667)
    sit(student, exam, "ABD")
    assert '"2","3","66.7","True"' in room.teacher.raw("GET", f"{exam}/results.csv").text
    room.publish(exam, section=section[1], pass_mark=0.668)
    assert '"2","3","66.7","False"' in room.teacher.raw("GET", f"{exam}/results.csv").text


def test_a_form_that_was_opened_earlier_changes_nothing(room, section):
    student = room.student(section=section[0])
    exam = room.set_exam(section=section[1])
    sitting = sit(student, exam, "A", finish=False)
    shown = room.teacher.get(exam)
    (row,) = room.teacher.get(f"{exam}/results")
    room.publish(exam, section=section[1], minutes=50)
    room.teacher.put(f"{exam}/extra-time/{student.id}", {"minutes": 10})
    room.teacher.put(f"{exam}/questions/1/ruling", {"dropped": True, "reason": "Not taught."})
    before = room.teacher.get(exam)
    stale_forms = [
        ("PUT", "/publication", shown["publication"], shown),
        ("PATCH", "", {"title": "Old"}, shown),
        ("PUT", "/release", {}, shown),
        ("PUT", f"/extra-time/{student.id}", {"minutes": 0}, row),
        ("PUT", "/questions/1/ruling", {"reason": "As it was."}, shown["questions"][0]),
    ]
    for method, path, body, seen in stale_forms:
        headers = {"If-Match": seen.get("etag", "none")}
        room.teacher.call(method, exam + path, 412, json=body, headers=headers)
    assert room.teacher.get(exam) == before
    assert student.get(sitting)["seconds_left"] == pytest.approx(3600, abs=90)
    # Another question's ruling is no change to this one.
    headers = {"If-Match": shown["questions"][1]["etag"]}
    ruling = {"rekeyed_to": ["A"], "reason": "Miskeyed."}
    room.teacher.call("PUT", f"{exam}/questions/2/ruling", json=ruling, headers=headers)


def test_a_draft_is_not_published_pinned_or_swapped_from_a_page_that_showed_other_questions(room):
    selection = {"items": room.items[:2]}
    shown = room.teacher.post(
        f"/v1/courses/{room.course}/exams", {"title": "Draft", "selection": selection}
    )
    exam = f"/v1/exams/{shown['id']}"
    room.teacher.post(f"{exam}/questions/1/swaps", {"item": room.items[2]})
    window = {"opens_at": "2100-01-01T09:00Z", "closes_at": "2100-01-01T10:00Z", "minutes": 9}
    for method, path, body, seen in (
        ("PUT", "/publication", window, shown),
        ("PUT", "/questions/1/pin", {"pinned": False}, shown["questions"][0]),
        ("POST", "/questions/1/swaps", {"item": room.items[3]}, shown["questions"][0]),
    ):
        headers = {"If-Match": seen.get("etag", "none")}
        room.teacher.call(method, exam + path, 412, json=body, headers=headers)


def test_a_student_who_is_taken_out_of_the_course_can_answer_no_more(room, section):
    student = room.student(section=section[0])
    sitting = sit(student, room.set_exam(section=section[1]), "A", finish=False)
    room.admin.call("DELETE", f"/v1/courses/{room.course}/students/{student.id}")
    until(lambda: student.raw("GET", sitting).status_code == 403, 5)
    student.put(f"{sitting}/answers/2", {"option": "B"}, 403)
    assert student.put(f"{sitting}/end")["answered"] == 1


def test_an_exam_follows_its_section_to_a_new_name(room, section):
    begun, waiting = (room.student(section=section[0]) for _ in range(2))
    exam = room.set_exam(section=section[1])
    sit(begun, exam, "A")
    room.admin.put(f"/v1/courses/{room.course}/sections/{section[1]}", {"name": "Renamed"})
    room.rest()
    sit(waiting, exam, "A")


def test_notices_and_exports_are_in_the_schools_time_zone(room, section):
    """Last, as it changes the school."""
    room.admin.put("/v1/school", room.admin.get("/v1/school") | {"time_zone": "Asia/Tokyo"})
    room.teacher = room.sign_in("teacher")
    student = room.student(section=section[0])
    window = {"opens_at": "2100-01-01T20:00Z", "closes_at": "2100-01-01T22:00Z"}
    exam = room.set_exam(section=section[1], **window)
    (notice,) = until(lambda: student.get("/v1/notifications")["items"])
    assert notice["body"] == "It opens on Jan 2, 2100, 05:00 JST."
    assert "Jan 2, 2100, 05:00 JST" in student.post(f"{exam}/sittings", None, 409)["detail"]

    room.publish(exam, section=section[1])
    until(lambda: "2100" not in student.get("/v1/notifications")["items"][0]["body"])
    started = datetime.fromisoformat(student.get(sit(student, exam, "A"))["started_at"])
    in_tokyo = f"{started.astimezone(ZoneInfo('Asia/Tokyo')):%Y-%m-%d %H:%M:%S}+09:00"
    assert in_tokyo in room.teacher.raw("GET", f"{exam}/results.csv").text
