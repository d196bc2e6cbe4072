"""A rename, a merge and a split reach the graph and the questions that cite the concept."""

from tests.harness.school import DRUGS
from tests.harness.waiting import until


def taught(school):
    path = f"/v1/courses/{school.course}/concepts"
    return {each["name"]: each for each in school.teacher.get(path, least_confidence=0.7)["items"]}


def test_links_and_items_follow_a_rename_a_merge_and_its_undoing(school):
    school.upload()
    school.confirm(*DRUGS)
    item = f"/v1/items/{school.draft('Digoxin')['id']}"
    digoxin, warfarin = (taught(school)[name]["id"] for name in ("Digoxin", "Warfarin"))

    school.teacher.call("PATCH", f"/v1/concepts/{digoxin}", json={"name": "Digitalis drug"})
    until(lambda: school.teacher.get(item)["concept_name"] == "Digitalis drug")
    until(lambda: "digitalis drug" in school.edges("TEACHES_VERIFIED"))

    merged = school.teacher.post(f"/v1/concepts/{digoxin}/merge", {"into": warfarin})
    assert [passage["verdict"] for passage in merged["passages"]] == ["approve", "approve"]
    until(lambda: school.teacher.get(item)["concept"] == warfarin)
    until(lambda: "digitalis drug" not in school.edges("TEACHES_VERIFIED"))

    school.teacher.call("DELETE", f"/v1/concepts/{digoxin}/merge")
    until(lambda: school.teacher.get(item)["concept"] == digoxin)
    until(lambda: {"digitalis drug", "warfarin"} <= school.edges("TEACHES_VERIFIED").keys())

    (passage,) = school.teacher.get(f"/v1/concepts/{digoxin}")["passages"]
    split = {"name": "Sample glycoside", "chunks": [passage["chunk"]]}
    new = school.teacher.post(f"/v1/concepts/{digoxin}/splits", split, 201)
    until(lambda: school.teacher.get(item)["concept"] == new["id"])
    until(lambda: "sample glycoside" in school.edges("TEACHES_VERIFIED"))


def test_asking_for_a_question_on_a_mention_opens_the_task_that_confirms_it(school):
    school.upload("Renin is an enzyme that cleaves angiotensinogen in the plasma.")
    run = school.ended(school.start_run("Angiotensinogen"))
    (confirmation,) = run["pause"]["confirmations"]
    assert confirmation["task"] == school.task("Angiotensinogen", kind="concept_link")["id"]
