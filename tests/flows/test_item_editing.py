"""Editing, retiring and undoing, on one class that the tests share. Each has its own questions."""

import pytest

from tests.harness.classroom import Classroom
from tests.harness.course_map import CourseMap
from tests.harness.rich_questions import paragraph

CASE = "A man of 70 has swollen ankles."


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation, use="practice")


def write(room, lead_in, **more):
    options = [
        {"text": text, "correct": text == "Liver", "reason": f"{text} {verdict}."}
        for text, verdict in [("Liver", "fits"), ("Stomach", "does not fit"), ("Lung", "is wrong")]
    ]
    body = {"lead_in": lead_in, "options": options, "rationale": "It makes bile."} | more
    return room.teacher.post(f"/v1/courses/{room.course}/items", body, 201)


def edit(room, item, status=201, **changes):
    latest = room.teacher.get(f"/v1/items/{item['id']}")
    path = f"/v1/items/{item['id']}/versions"
    return room.teacher.post(path, {"version": latest["version"], **changes}, status)


def statuses(room, item):
    """The graph, and what exams and practice draw from, must agree with the bank."""
    room.rest()
    in_bank = [version["status"] for version in room.teacher.get(f"/v1/items/{item}/versions")]
    query = "MATCH (i:AssessmentItem {item: $id}) RETURN i.status AS status ORDER BY i.version"
    assert [row["status"] for row in room.installation.cypher(query, id=item)] == in_bank
    query = "SELECT is_approved FROM exams.items WHERE item = $1 ORDER BY version"
    usable = [row["is_approved"] for row in room.installation.sql(query, item)]
    assert usable == [status == "approved" for status in in_bank]
    return in_bank


def test_saving_with_no_change_does_nothing(room):
    item = room.item(room.items[0])
    whole = {part: item[part] for part in ("vignette", "lead_in", "options", "rationale", "images")}
    for sent in ({}, whole, whole | {"rich_lead_in": [paragraph(item["lead_in"])]}):
        saved = edit(room, item, **sent)
        assert (saved["version"], saved["message"]) == (1, "Nothing was changed.")
    run = room.teacher.post(f"/v1/items/{item['id']}/revisions", {"version": 1, "edit": whole})
    room.ended(run)
    assert statuses(room, item["id"]) == ["approved"]


def test_a_retired_question_is_restored_as_it_was(room):
    key = room.items[1]
    edit(room, {"id": key}, lead_in="Which drug is made from foxglove leaves?")
    room.item(key)
    before = room.teacher.get(f"/v1/items/{key}/versions")
    for _ in range(2):
        room.teacher.put(f"/v1/items/{key}/retirement", {"reason": "By mistake"})
    assert statuses(room, key) == ["retired", "retired"]
    for _ in range(2):
        room.teacher.call("DELETE", f"/v1/items/{key}/retirement", 200)
    assert statuses(room, key) == ["approved", "draft"]
    assert room.teacher.get(f"/v1/items/{key}/versions") == before
    room.approve(key)
    assert statuses(room, key) == ["retired", "approved"]


def test_restoring_brings_back_only_what_the_last_retirement_took(room):
    key, path = room.items[2], f"/v1/items/{room.items[2]}/retirement"
    room.teacher.put(path, {"reason": "It is wrong"})
    edit(room, {"id": key}, lead_in="Which drug can make lights look yellow?")
    room.approve(key)
    room.settle(room.item(key)["task"], "undo")
    assert statuses(room, key) == ["retired", "draft"]
    room.teacher.put(path, {"reason": "Again"})
    room.teacher.call("DELETE", path)
    assert statuses(room, key) == ["retired", "draft"]


def test_undoing_the_approval_of_version_2_puts_version_1_in_use_again(room):
    key = room.items[3]
    second = edit(room, {"id": key}, lead_in="Which drug acts on the loop of Henle?")
    room.approve(key)
    assert statuses(room, key) == ["retired", "approved"]
    room.settle(second["task"], "undo")
    assert statuses(room, key) == ["approved", "draft"]
    body = {"title": "Quiz", "selection": {"items": [key]}}
    exam = room.teacher.post(f"/v1/courses/{room.course}/exams", body | {"use": "practice"})
    assert "thick ascending limb" in str(room.teacher.get(f"/v1/exams/{exam['id']}"))
    room.settle(second["task"], "approve")
    assert statuses(room, key) == ["retired", "approved"]


@pytest.mark.parametrize("route", ["versions", "revisions"])
def test_moving_the_key_clears_what_was_said_for_the_old_one(room, route):
    item = room.item(write(room, f"Which organ makes bile, in {route}?")["id"])
    options = [option | {"correct": option["text"] == "Stomach"} for option in item["options"]]
    if route == "versions":
        saved = edit(room, item, options=options)
        assert saved["cleared"] == ["the reason for A", "the reason for B", "the rationale"]
    else:
        body = {"version": 1, "edit": {"options": options}}
        room.ended(room.teacher.post(f"/v1/items/{item['id']}/revisions", body))
    saved = room.item(item["id"])
    assert [option["reason"] for option in saved["options"]] == ["", "", "Lung is wrong."]
    assert (saved["version"], saved["rationale"]) == (2, "")


def test_a_teacher_may_say_that_the_reasons_still_hold(room):
    item = write(room, "Which organ stores glycogen?")
    item["options"][0]["text"] = "The liver"
    saved = edit(room, item, options=item["options"], keep_reasons=True)
    assert (saved["options"][0]["reason"], saved["cleared"]) == ("Liver fits.", [])


def test_the_bank_works_out_how_a_formula_reads(room):
    item = write(room, "Which organ clears it?")
    formula = {"type": "formula", "latex": "x^2", "text": "something else"}
    saved = edit(room, item, rich_lead_in=[paragraph("Which organ clears ", formula, "?")])
    assert saved["lead_in"] == "Which organ clears x²?"
    broken = [paragraph("Which ", formula | {"latex": r"\frac{1"})]
    assert "can't be read" in edit(room, item, 422, rich_lead_in=broken)["detail"]


def test_a_case_is_edited_in_all_its_questions_which_can_join_and_leave(room):
    first = write(room, "Which organ has failed?", vignette=CASE)
    second = write(room, "Which organ is congested?", join_case_of=first["id"])
    third = write(room, "Which organ should be imaged?", vignette="Another patient.")
    assert edit(room, second, share_case_with=[third["id"]])["also_edited"] == [third["id"]]
    room.approve(first["id"])

    def members():
        latest = [room.teacher.get(f"/v1/items/{item['id']}") for item in (first, second, third)]
        return [(item["vignette"], item["case"] and item["case"]["position"]) for item in latest]

    assert members() == [(CASE, 1), (CASE, 2), (CASE, 3)]
    older = CASE.replace("70", "80")
    assert set(edit(room, third, vignette=older)["also_edited"]) == {first["id"], second["id"]}
    assert members() == [(older, 1), (older, 2), (older, 3)]
    room.item(first["id"])
    assert statuses(room, first["id"])[-2:] == ["approved", "draft"]

    assert edit(room, second, lead_in="Which organ is swollen?")["also_edited"] == []
    assert "can't be empty" in edit(room, second, 422, vignette="")["detail"]
    version = edit(room, third, leave_case=True, vignette=CASE)["version"]
    assert members() == [(older, 1), (older, 2), (CASE, None)]
    assert edit(room, third, leave_case=True)["version"] == version

    oldest = CASE.replace("70", "90")
    body = {"version": room.item(second["id"])["version"], "edit": {"vignette": oldest}}
    room.ended(room.teacher.post(f"/v1/items/{second['id']}/revisions", body))
    assert members() == [(oldest, 1), (oldest, 2), (CASE, None)]


def test_objectives_and_concepts_change_in_the_same_save(room):
    objective = CourseMap(room).imported().slo("digoxin")["id"]
    chosen = {"objectives": [objective], "concepts": [room.concepts["Warfarin"]]}
    item = write(room, "Which organ makes clotting factors?")
    saved = edit(room, item, lead_in="Which organ makes prothrombin?", **chosen)
    assert (saved["version"], saved["objectives"]) == (2, [objective])
    assert saved["concept_name"] == "Warfarin"
    assert edit(room, item, **chosen)["message"] == "Nothing was changed."
    saved = edit(room, item, objectives=[])
    assert (saved["version"], saved["objectives"]) == (2, [])
    edit(room, item, 404, lead_in="Which organ is it?", objectives=[item["id"]])
    assert room.item(item["id"])["version"] == 2
    assert write(room, "Which organ makes albumin?", **chosen)["objectives"] == [objective]
