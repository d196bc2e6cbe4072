"""Roll-ups, root causes, the cohort and early warning, through the public API."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.classroom import attempt, table

TODAY = datetime.now(UTC)


def days_ago(days):
    return (TODAY - timedelta(days=days)).isoformat()


@pytest.fixture(scope="module")
def students(room):
    """S0 gets all wrong but warfarin, and the others get more right the higher their number."""
    enrolled = room.enrol(12)
    room.advisor = room.add_person("advisor", "advisor")
    room.admin.put(f"/v1/people/{enrolled['S0']}/advisors/{room.advisor.id}")
    room.record(
        *(
            attempt(
                name,
                number,
                number > 5 or (place and number < 3 + place // 3),
                exam=f"Quiz {quiz}",
                time=days_ago(30 - 7 * quiz),
            )
            for place, name in enumerate(enrolled)
            for quiz in range(3)
            for number in range(8)
        )
    )
    return enrolled


def test_mastery_has_an_interval_and_a_trend_and_rolls_up(room, students):
    path = f"/v1/students/{students['S0']}"
    concepts = room.mastery(students["S0"], room.advisor)
    digoxin = concepts["Digoxin"]
    assert digoxin["low"] < digoxin["probability"] < digoxin["high"] < 0.5
    assert (digoxin["evidence"], digoxin["standing"], list(concepts)[-1]) == (9, "weak", "Warfarin")
    assert room.mastery(students["S11"])["Digoxin"]["trend"] > 0
    (course,) = room.advisor.get(f"{path}/rollups", by="course")
    mean = sum(each["probability"] for each in concepts.values()) / 3
    assert (course["probability"], course["evidence"]) == (pytest.approx(mean), 24)
    assert sum(each["attempted"] for each in room.advisor.get(f"{path}/rollups", by="system")) == 3
    assert sum(each["evidence"] for each in room.advisor.get(f"{path}/rollups", by="bloom")) == 24


def test_nothing_has_a_mastery_until_a_question_has_assessed_it(room, students):
    path = f"/v1/students/{students['S0']}/rollups"
    text = {"text": "Explain how digoxin acts."}
    made = room.teacher.post(f"/v1/courses/{room.course}/objectives", text)
    room.rest()
    (objective,) = room.advisor.get(path, by="objective")
    assert (objective["concepts"], objective["probability"], objective["evidence"]) == (1, None, 0)
    room.teacher.put(f"/v1/items/{room.items[0]}/alignment", {"objectives": [made["id"]]})
    room.rest()
    (objective,) = room.advisor.get(path, by="objective")
    assert (objective["probability"] < 0.5, objective["evidence"]) == (True, 3)

    # A concept that another course's questions have assessed says nothing of this course.
    moved = "UPDATE mastery.estimates SET courses = $2 WHERE student = $1"
    room.installation.sql(moved, students["S0"], [room.id])
    assert room.advisor.get(path, by="course")[0]["probability"] is None
    assert room.advisor.get(f"/v1/courses/{room.course}/cohort/students") == []
    room.installation.sql(moved, students["S0"], [room.course])


def test_advisors_see_their_own_students_and_students_only_themselves(room, students):
    student = room.student()
    for outsider in (room.advisor, student):
        for part in ("mastery", "root-causes", "rollups"):
            outsider.get(f"/v1/students/{students['S1']}/{part}", 404, by="course")
    room.advisor.get(f"/v1/courses/{room.course}/cohort", 404, student=students["S1"])
    assert room.mastery(student.id, student) == {}
    room.admin.call("DELETE", f"/v1/courses/{room.course}/students/{student.id}")


def test_a_root_cause_is_the_earliest_weak_prerequisite_with_its_released_passages(room, students):
    digoxin, furosemide, warfarin = (
        room.concepts[it] for it in ("Digoxin", "Furosemide", "Warfarin")
    )
    room.teacher.put(f"/v1/concepts/{digoxin}/prerequisites/{furosemide}")
    room.admin.call("PATCH", f"/v1/items/{room.items[3]}", json={"use": "practice"})
    room.rest()
    path = f"/v1/students/{students['S0']}/root-causes"
    (cause,) = room.advisor.get(path, concept=digoxin)
    assert [[it["name"] for it in way] for way in cause["holds_back"]] == [
        ["Furosemide", "Digoxin"]
    ]
    assert (cause["passages"], cause["practice"]) == ([], [{"course": room.course, "items": 1}])
    room.teacher.put(f"/v1/documents/{room.document}/release")
    assert "loop diuretic" in room.advisor.get(path)[0]["passages"][0]["text"]
    assert room.admin.get(f"/v1/students/{students['S11']}/root-causes", concept=warfarin) == []


def test_a_student_is_shown_against_the_cohort_by_system(room, students):
    whole, *systems = room.advisor.get(f"/v1/courses/{room.course}/cohort", student=students["S0"])
    assert (whole["students"], sum(whole["histogram"])) == (12, 12)
    assert whole["own"] < whole["percentiles"]["10"] < whole["percentiles"]["90"]
    assert whole["own_percentile"] == pytest.approx(100 / 24)
    assert "CV" in {each["system"] for each in systems}


def test_a_student_who_awaits_a_result_learns_nothing_from_an_alert(room, students):
    system, student = room.installation, students["S0"]
    held = attempt("S0", 1, False, exam="Quiz 2", time=days_ago(16), held=True)
    room.record(held)
    dates = [{"title": "Midterm", "day": days_ago(-21)[:10]}]
    room.teacher.put(f"/v1/courses/{room.course}/exam-dates", {"dates": dates})
    room.rest()
    assert [each["student"] for each in room.advisor.get("/v1/alerts")["items"]] == [student]
    assert system.count("notifications.notifications WHERE person = $1", student) == 0
    room.record(held | {"revision": 2, "withdrawn": True})
    for rows in ("mastery.alerts", "notifications.notifications"):
        system.sql(f"DELETE FROM {rows} WHERE institution = $1", room.id)


def test_an_alert_comes_weeks_ahead_with_reasons_and_the_model_fits_itself(room, students):
    def exam_in(days):
        dates = [{"title": "Final", "day": days_ago(-days)[:10]}]
        room.teacher.put(f"/v1/courses/{room.course}/exam-dates", {"dates": dates})
        room.rest()
        return room.admin.get("/v1/alerts")["items"]

    assert exam_in(40) == []
    alerts = exam_in(21)
    assert exam_in(20) == alerts
    assert len(alerts) <= 2
    (alert,) = room.advisor.get("/v1/alerts")["items"]
    assert (alert["student"], alert["milestone"]) == (students["S0"], "Final")
    assert "standard deviations below the class" in alert["reasons"][0]
    assert alert["root_causes"][0] in ("Digoxin", "Furosemide")
    assert "default weights" in alert["basis"]
    (told,) = room.advisor.get("/v1/notifications", kind="at_risk")["items"]
    assert room.advisor.get(told["link"])["items"] == [alert]
    supported = "notifications.notifications WHERE kind = 'study_support' AND person = $1"
    assert room.installation.count(supported, students["S0"]) == 1

    path = f"/v1/students/{students['S0']}/interventions"
    room.advisor.post(
        path, {"course": room.course, "kind": "tutoring", "made_at": days_ago(3)}, 201
    )
    room.advisor.put(f"/v1/alerts/{alert['id']}/closure", None, 204)
    assert room.advisor.get("/v1/alerts")["items"] == []
    room.advisor.call("DELETE", f"/v1/alerts/{alert['id']}/closure", 204)
    assert room.advisor.get("/v1/alerts")["items"] == [alert]
    room.advisor.post(path, {"course": room.course, "kind": "other", "made_at": days_ago(-1)}, 422)
    mistake = room.advisor.post(path, {"course": room.course, "kind": "other"})
    room.teacher.call("DELETE", f"{path}/{mistake['id']}", 403)
    room.advisor.call("DELETE", f"{path}/{mistake['id']}", 204)
    room.record(attempt("S0", 0, time=days_ago(1)))
    (logged,) = room.advisor.get(path)
    assert (logged["before"]["share_right"], logged["after"]) == (
        0.25,
        {"count": 1, "share_right": 1},
    )

    past = room.enrol(60, "OLD")
    room.record(
        *(
            attempt(name, number, place % 6 > number, exam="Old quiz", time=days_ago(400))
            for place, name in enumerate(past)
            for number in range(5)
        )
    )
    rows = [
        [name, days_ago(360)[:10], "Pass" if place % 6 else "Fail"]
        for place, name in enumerate(past)
    ]
    form = {
        "files": {"file": ("a.csv", table(["SIS ID", "Date", "Result"], rows))},
        "data": {"apply": True},
    }
    room.admin.call("POST", f"/v1/courses/{room.course}/outcome-imports", 200, **form)
    room.rest()
    model = room.advisor.get("/v1/early-warning")
    assert (model["outcomes"], model["problem"], model["note"][:12]) == (60, None, "Fitted on 60")
    assert model["weights"]["mean_standing"] < -0.8
