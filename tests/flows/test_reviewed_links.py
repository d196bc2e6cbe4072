"""A person's name stands only on links that they were shown, and flags reach who must act."""

import pytest

from tests.harness.course_map import DIGOXIN, CourseMap
from tests.harness.questions import QUESTIONS
from tests.harness.school import DRUGS, School
from tests.harness.waiting import until

GLUCOSE_TEST = "Draw an oral glucose tolerance test, and explain what digoxin does to it."


def told(person, kind="action_needed"):
    return until(lambda: person.get("/v1/notifications", kind=kind)["items"])[0]


def stale(person, method, path, etag, **body):
    person.call(method, path, 412, json=body or None, headers={"If-Match": f'"{etag}"'})


def imported(school, number=0):
    return school.item(school.take_items(QUESTIONS)["items"][number]["item"])


@pytest.fixture(scope="module")
def taught(installation):
    school = School(installation)
    school.document = school.upload()["id"]
    school.confirm(*DRUGS)
    school.map = CourseMap(school).imported()
    return school


def test_a_batch_does_not_file_a_question_under_the_objective_that_it_was_asked_for(taught):
    path = taught.map.path
    asked_for = taught.teacher.post(f"{path}/objectives", {"text": GLUCOSE_TEST})["id"]
    until(lambda: taught.teacher.get(f"{path}/objectives/{asked_for}")["concepts"])
    batch = taught.teacher.post(f"{path}/batches", {"objectives": [asked_for]})
    taught.teacher.post(f"{batch['status_url']}/actions", {"action": "start"})
    (entry,) = taught.once(batch["status_url"], "finished")["queue"]
    item = taught.item(entry["item"])
    assert asked_for in [suggestion["objective"] for suggestion in item["suggestions"]]
    assert taught.settle(item["task"], "approve")["status"] == "in_graph"
    assert asked_for not in taught.item(item["id"])["objectives"]
    taught.teacher.call("DELETE", f"{path}/objectives/{asked_for}")


def test_a_question_whose_source_is_revoked_is_put_before_the_teachers(taught):
    item = taught.draft("Furosemide")
    taught.settle(item["task"], "approve")
    link = taught.task("Furosemide", "approved")["id"]
    taught.settle(link, "undo")
    assert "no longer verified" in told(taught.teacher)["body"]

    def led_to():
        """One task, or a list if another question's wrong option quotes the same passage."""
        shown = taught.teacher.get(told(taught.teacher)["link"])
        return [task["subject"] for task in shown.get("items", [shown])]

    until(lambda: item["id"] in led_to())
    taught.settle(link, "approve")


def test_a_confirmed_concept_cannot_be_renamed_into_another_idea(taught):
    path = f"/v1/concepts/{taught.task('Metoprolol', 'approved')['subject']}"
    taught.teacher.call("PATCH", path, 409, json={"name": "Aspirin"})
    passage = taught.teacher.get(path)["passages"][0]
    assert taught.teacher.get("/v1/staff-names")[passage["decided_by"]] == "Sample teacher"


def test_a_passage_that_is_split_off_is_confirmed_in_the_splitters_name_until_it_is_undone(taught):
    task = taught.task("Atorvastatin", "approved")
    split = {"name": "Sample statin", "chunks": [task["evidence"]["excerpts"][0]["chunk"]]}
    part = taught.director.post(f"/v1/concepts/{task['subject']}/splits", split)
    assert [passage["decided_by"] for passage in part["passages"]] == [taught.director.id]
    taught.settle(task["id"], "undo")
    assert taught.teacher.get(f"/v1/concepts/{part['id']}")["passages"][0]["verdict"] is None


def test_an_objective_that_no_ilo_fits_gets_none_preselected(school):
    ilos = "Course,Code,Text\nCV-1,I-1,Edge and Feature Detection\nCV-1,I-2,Rigid Registration"
    school.take("ilos", ilos)
    course = CourseMap(school)
    for text in "Identify the organs of the digestive tract.", "Detect edges and features.":
        school.teacher.post(f"{course.path}/objectives", {"text": text})
    poor, good = (course.task("objective_mapping", it)["id"] for it in ("digestive", "edges"))
    school.decide(poor, "approve", 422)
    bulk = school.teacher.post(
        "/v1/review/decisions", {"tasks": [poor, good], "verdict": "approve"}
    )
    assert [left["task"] for left in bulk["undecided"]] == [poor]
    school.settle(poor, "approve", choice=course.ilo("I-2")["id"])
    assert [link["ilo"] for link in course.slo("digestive")["fulfills"]] == [
        course.ilo("I-2")["id"]
    ]


def test_a_rejected_mapping_reaches_its_mapper_with_the_reason(school):
    course = CourseMap(school).imported()
    link = course.link("warfarin", "ILO-1")
    school.teacher.put(link)
    evidence = course.task("mapping_verification", "warfarin")["evidence"]
    assert evidence["proposed_by"] == school.teacher.id
    school.director.put(f"{link}/judgement", {"ilo": None, "reason": "It is about clots."})
    assert "It is about clots. (Sample director)" in told(school.teacher)["body"]
    in_kafka = school.installation.topics.data("journey.notification.requested.v1")
    assert "Sample director" not in str(in_kafka)
    (task,) = school.teacher.get("/v1/review/tasks", assignee=school.teacher.id)["items"]
    assert "ILO-1 was rejected" in task["flag"]["reason"]


def test_rewording_an_objective_unlinks_its_questions_until_a_person_confirms_them(school):
    course = CourseMap(school).imported()
    objective = course.slo("digoxin")["id"]
    item = imported(school)["id"]
    school.settle(school.item(item)["task"], "approve", choice=objective)

    def reword(text):
        school.admin.put(f"{course.path}/objectives/{objective}", {"text": text})

    def signers():
        return [link["verified_by"] for link in school.item(item)["assesses"]]

    reword("Describe the anatomy of the knee.")
    until(lambda: not signers() and not school.edges("ASSESSES"))
    assert "reworded" in told(school.teacher)["body"]
    reword(DIGOXIN)
    until(lambda: signers() == [school.teacher.id])

    reword("Explain how digoxin acts.")
    (task,) = until(lambda: school.item(item)["link_tasks"])
    until(lambda: "digoxin acts" in str(school.tasks(kind="item_link")))
    school.settle(task, "approve", by=school.director)
    assert signers() == [school.director.id]
    school.settle(task, "undo", by=school.director)
    assert signers() == []


def test_an_objective_chosen_for_a_new_version_is_not_claimed_for_the_one_in_use(school):
    course = CourseMap(school).imported()
    item = imported(school, 2)
    school.settle(item["task"], "approve")
    path = f"/v1/items/{item['id']}"
    edited = school.teacher.post(f"{path}/versions", {"version": 1, "lead_in": "Which nerve?"})
    school.teacher.put(f"{path}/alignment", {"objectives": [course.slo("warfarin")["id"]]})
    assert school.teacher.get(f"{path}/versions/1")["assesses"] == []
    school.settle(edited["task"], "reject", by=school.director, reason="Too short.")
    assert told(school.teacher, "question_rejected")["body"] == "Too short."


def test_an_undo_names_the_decision_that_was_seen(school):
    task = imported(school)["task"]
    seen = school.settle(task, "reject")["id"]
    school.settle(task, "undo")
    school.settle(task, "approve")
    refusal = school.decide(task, "undo", 409, by=school.director, undoes=seen)
    assert "Sample teacher has decided it again" in refusal["detail"]


def test_a_form_that_was_opened_before_a_change_of_the_course_map_is_refused(school):
    course = CourseMap(school).imported()
    admin, path = school.admin, course.path
    ilo, slo, session = course.ilo("ILO-2"), course.slo("warfarin"), course.listed("sessions")[0]
    at_ilo, at_slo = f"{path}/ilos/{ilo['id']}", f"{path}/objectives/{slo['id']}"
    link = f"{at_slo}/fulfills/{ilo['id']}"
    pair = f"{slo['mappings_etag']}.{ilo['etag']}"
    policy = admin.get("/v1/mapping-policy")

    admin.put(at_ilo, {"code": "ILO-2", "text": "Detect edges in images."})
    stale(admin, "PUT", at_ilo, ilo["etag"], code="ILO-2", text=ilo["text"])
    stale(admin, "PUT", f"{at_ilo}/mappings", ilo["mappings_etag"], framework="lcme", code="7.1")
    stale(admin, "PUT", link, pair)
    school.teacher.put(link)
    stale(admin, "PUT", f"{link}/judgement", pair, ilo=ilo["id"])
    admin.put(at_slo, {"text": "Describe the knee."})
    stale(admin, "PUT", at_slo, slo["etag"], text=slo["text"])
    stale(admin, "PATCH", f"{at_slo}/tags", slo["tags_etag"], bloom=3)
    admin.put(f"{path}/sessions/{session['id']}", {"title": "Another"})
    stale(admin, "PUT", f"{path}/sessions/{session['id']}", session["etag"], title="A third")
    admin.put("/v1/mapping-policy", {"second_person": False})
    stale(admin, "PUT", "/v1/mapping-policy", policy["etag"], second_person=True)


def test_a_form_that_was_opened_before_a_change_of_a_question_or_a_setting_is_refused(taught):
    admin, path = taught.admin, taught.map.path
    item = imported(taught, 2)
    at_item = f"/v1/items/{item['id']}"
    objective = taught.map.slo("warfarin")["id"]
    read_as = {"objectives": [objective], "wordings": {objective: "Describe the knee."}}
    admin.put(f"{at_item}/alignment", read_as, 412)
    taught.once(f"/v1/review/tasks/{item['task']}", "open")
    task = admin.get(f"/v1/review/tasks/{item['task']}")
    admin.put("/v1/review/assignments", {"tasks": [task["id"]], "assignee": taught.teacher.id})
    stale(admin, "PUT", "/v1/review/assignments", task["etag"], tasks=[task["id"]], assignee=None)
    admin.put(f"{at_item}/retirement", {"reason": "It is wrong."})
    stale(admin, "POST", f"{at_item}/versions", item["etag"], version=1, lead_in="Which nerve?")
    stale(admin, "PATCH", at_item, item["etag"], category="Back")
    stale(admin, "PUT", f"{at_item}/alignment", item["alignment_etag"], objectives=[objective])

    concept = f"/v1/concepts/{taught.task('Amlodipine', 'approved')['subject']}"
    preferences = "/v1/me/notification-preferences"
    for method, at, change in [
        ("PATCH", concept, {"definition": "Ours."}),
        ("PUT", f"{concept}/term", {"term": None}),
        ("PATCH", preferences, {"mail": {"budget": "never"}}),
    ]:
        etag = admin.get(at)["etag"]
        admin.call(method, at, json=change, headers={"If-Match": etag})
        stale(admin, method, at, etag, **change)

    placing = admin.get(f"{path}/placements/{taught.document}")
    move = {"document": taught.document, "session": None}
    admin.put(f"{path}/placements", move)
    stale(admin, "PUT", f"{path}/placements", placing["etag"], **move)
    shell = admin.get("/v1/task-shells")["mechanism"]
    admin.put("/v1/task-shells/mechanism", shell | {"title": "Ours"})
    for etag in shell.pop("etag"), "unset":
        stale(admin, "PUT", "/v1/task-shells/mechanism", etag, **shell)
    template = {"name": "Ours", "parameters": {}, "replace": False}
    for status in 201, 409:
        admin.post(f"{path}/generation-templates", template, status)
