"""The same action on many items, with the rights and the records of one at a time."""

import pytest

from journey_item_bank.formats.detection import read_items
from tests.harness.keyed import taught_school
from tests.harness.questions import QUESTIONS
from tests.harness.waiting import until

MORE = """\
Q-4,What colour is bile?,Green,Red,Blue,All of the above,,A,,,
Q-5,Which bone is in the wrist?,Scaphoid,Cuboid,Talus,,,,,,
Q-6,Which organ makes insulin?,Pancreas,Liver,liver,,,A,,,
"""
CASE = (
    "A 70-year-old woman has had swollen ankles and breathlessness at night for a week. She has "
    "crackles at both lung bases, a raised jugular venous pressure and a third heart sound."
)


def imported(school, content=QUESTIONS + MORE, **form):
    report = school.take_items(content, **form)
    until(lambda: len(school.tasks(document=report["id"])) == len(report["items"]))
    return {question["id"]: question["item"] for question in report["items"]}


def selection(school, **query):
    return school.teacher.get("/v1/item-selection", **query)


def act(person, action, items, status=200, **more):
    return person.post("/v1/item-actions", {"action": action, "items": items, **more}, status)


def names(listed):
    return sorted(item["name"].partition(":")[0] for item in listed)


def reasons(report):
    return {item["name"].partition(":")[0]: item["reason"] for item in report["left"]}


def audited(school, action, count):
    def entries():
        listed = school.admin.get("/v1/audit", limit=500)["items"]
        found = [entry for entry in listed if entry["action"] == action]
        return len(found) == count and found

    return until(entries)


@pytest.fixture
def items(school):
    return imported(school)


def test_approving_says_what_it_will_do_and_takes_only_the_versions_that_were_shown(installation):
    school = taught_school(installation)
    items = imported(school)
    plan = act(school.teacher, "approve", selection(school))
    assert names(plan["taken"]) == ["Q-1", "Q-2", "Q-3", "Q-4"]
    assert ("needs a key" in reasons(plan)["Q-5"], "N01" in reasons(plan)["Q-6"]) == (True, True)
    assert selection(school, status="approved") == []

    school.teacher.post(f"/v1/items/{items['Q-3']}/versions", {"version": 1, "rationale": "New."})
    school.settle(school.item(items["Q-4"])["task"], "reject")
    done = act(school.teacher, "approve", plan["taken"], apply=True)
    assert "newer version" in reasons(done)["Q-3"]
    assert "changed since" in reasons(done)["Q-4"]
    until(
        lambda: (
            [made["status"] for made in school.teacher.get(done["status_url"])] == ["in_graph"] * 2
        )
    )
    approved = school.item(items["Q-1"])
    assert (approved["status"], approved["decided_by"]) == ("approved", school.teacher.id)
    assert (bool(approved["suggestions"]), approved["assesses"]) == (True, [])
    audited(school, "item.approve", 2)
    assert act(school.teacher, "approve", plan["taken"], apply=True)["taken"] == []


def test_tags_use_and_retirement_go_both_ways_with_the_rights_of_one_at_a_time(school, items):
    def apply(person, action, **more):
        return act(person, action, selection(school), apply=True, **more)

    tagged = apply(school.teacher, "tag", tags=["Week 1"])
    assert (len(tagged["taken"]), list(reasons(tagged))) == (5, ["Q-1"])
    assert len(selection(school, tag="week 1")) == 6
    apply(school.teacher, "untag", tags=["WEEK 1"])
    assert school.item(items["Q-1"])["tags"] == ["inotropes"]

    assert "Only a course director" in reasons(apply(school.teacher, "release"))["Q-1"]
    assert len(apply(school.director, "release")["taken"]) == 6
    assert len(selection(school, use="practice")) == 6
    apply(school.teacher, "secure")
    assert selection(school, use="practice") == []
    audited(school, "item.use_changed", 12)

    school.settle(school.item(items["Q-1"])["task"], "approve")
    act(school.teacher, "retire", selection(school), 422, apply=True)
    apply(school.teacher, "retire", reason="An old syllabus.")
    assert len(selection(school, status="retired")) == 6
    assert {entry["detail"] for entry in audited(school, "item.retired", 6)} == {"An old syllabus."}
    apply(school.teacher, "restore")
    assert [len(selection(school, status=status)) for status in ("approved", "draft")] == [1, 5]

    stranger = school.add_person("stranger", "faculty", school.add_course("REN-1"))
    act(stranger, "tag", selection(school), 404, tags=["mine"])
    act(school.teacher, "tag", [{"item": items["Q-1"], "version": 0}], 404, tags=["mine"])
    act(school.teacher, "tag", selection(school) * 100, 422, tags=["mine"], apply=True)


def test_an_export_holds_the_versions_that_were_shown_and_says_what_it_leaves(school, items):
    shown = {"items": selection(school)}
    school.teacher.post(f"/v1/items/{items['Q-3']}/versions", {"version": 1, "lead_in": "Which?"})
    preview = school.teacher.post("/v1/item-exports", shown)
    assert (preview["questions"], list(reasons(preview))) == (5, ["Q-5"])
    file = read_items(school.teacher.raw("POST", "/v1/item-exports/csv", json=shown).content)
    assert [entry.version for entry in file.entries] == [1] * 5
    audited(school, "items.exported", 1)


def test_a_cases_questions_are_no_duplicates_and_releasing_one_says_that_it_shows_the_case(school):
    def write(lead_in, **more):
        drugs = "Furosemide", "Amlodipine", "Verapamil"
        options = [{"text": drug, "correct": drug == drugs[0]} for drug in drugs]
        body = {"vignette": CASE, "lead_in": lead_in, "options": options, **more}
        return school.teacher.post(f"/v1/courses/{school.course}/items", body, 201)["id"]

    first = write("Which drug relieves her soonest?")
    second = write("Which drug could lower her potassium?", join_case_of=first)
    copy = write("Which drug relieves her soonest?", join_case_of=first)
    assert [school.item(key)["rules"]["X07"] for key in (second, copy)] == ["passed", "blocks"]
    case = selection(school, case=school.item(second)["case"]["id"])
    (one,) = act(school.director, "release", case[:1])["taken"]
    assert "its case, which 2 exam questions" in one["note"]
    assert [item["note"] for item in act(school.director, "release", case)["taken"]] == [None] * 3
