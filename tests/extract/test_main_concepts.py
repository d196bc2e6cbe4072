"""Only a document's main concepts are tasks, and a person can promote any other."""

from tests.harness.school import DRUGS, LECTURE
from tests.harness.waiting import until

NOTE = """\
# Renin

Renin is an enzyme that cleaves angiotensinogen, which hepatocytes release into the plasma.
"""
RECAP = "\n## Next week\n\nBring your notes on digoxin to the ward.\n"


def main_concepts(school, document):
    listed = school.teacher.get(f"/v1/documents/{document}/concepts")["items"]
    return {concept["name"]: concept for concept in listed}


def mentions(school, document, **query):
    listed = school.teacher.get(f"/v1/documents/{document}/mentions", **query)["items"]
    return {concept["name"]: concept for concept in listed}


def link_tasks(school, status="open"):
    tasks = school.tasks(status)
    return {task["title"]: task["kind"] for task in tasks if task["kind"].endswith("concept_link")}


def test_a_mention_is_no_task_until_it_is_promoted_and_stays_promoted_in_the_next_version(school):
    document = school.upload(NOTE)["id"]
    assert main_concepts(school, document)["Renin"]["tasks"] == [school.task("Renin")["id"]]
    assert link_tasks(school) == {"Renin": "concept_link"}
    assert "Hepatocytes" in mentions(school, document)
    (mention,) = mentions(school, document, q="TENSINOGEN").values()
    assert (mention["status"], mention["tasks"]) == ("mentioned", [])

    path = f"/v1/documents/{document}/concepts/{mention['id']}"
    outsider = school.add_person("outsider", "faculty", school.add_course("REN-1"))
    outsider.put(path, status=404)
    school.teacher.put(f"/v1/documents/{document}/concepts/{document}", status=404)
    promoted = school.teacher.put(path)
    assert school.teacher.put(path) == promoted
    assert promoted["tasks"] == [school.task("Angiotensinogen")["id"]]
    assert "Angiotensinogen" not in mentions(school, document)

    assert school.upload(NOTE.replace("the plasma", "the blood"))["version"] == 2
    assert main_concepts(school, document)["Angiotensinogen"]["status"] == "proposed"
    until(lambda: school.task("Angiotensinogen")["evidence"]["summary"].endswith("the blood."))
    school.confirm("Angiotensinogen")
    assert main_concepts(school, document)["Angiotensinogen"]["status"] == "confirmed"
    assert set(school.edges("TEACHES_VERIFIED")) == {"angiotensinogen"}


def test_a_person_may_say_that_a_passage_teaches_what_it_was_read_as_mentioning(school):
    document = school.upload(NOTE)["id"]
    mention = mentions(school, document)["Angiotensinogen"]
    passage = {"chunk": mention["excerpts"][0]["chunk"]}
    school.teacher.post(f"/v1/concepts/{mention['id']}/passages", passage, 201)
    assert school.task("Angiotensinogen")["evidence"]["proposed_by"] == school.teacher.id


def test_a_document_from_before_ranking_keeps_its_tasks_until_asked_and_its_decisions_after(school):
    document = school.upload(f"{LECTURE}\n{NOTE}")["id"]
    path = f"/v1/documents/{document}"
    school.installation.sql(
        """
        UPDATE extract.links
        SET confidence = read_confidence, read_confidence = NULL, is_main = NULL, rank = NULL
        WHERE document = $1::text::uuid
        """,
        document,
    )
    # Any change to one of its concepts restates the document's tasks.
    renin = main_concepts(school, document)["Renin"]["id"]
    school.teacher.call("PATCH", f"/v1/concepts/{renin}", json={"definition": "An enzyme."})
    doubtful = school.task("Angiotensinogen", kind="doubtful_concept_link")["id"]
    undecided = school.task("Hepatocytes", kind="doubtful_concept_link")["id"]
    school.settle(doubtful, "approve")
    school.settle(school.task("Warfarin")["id"], "reject")
    assert school.teacher.get(f"{path}/concepts")["needs_ranking"]

    assert not school.teacher.post(f"{path}/ranking", None)["needs_ranking"]

    school.once(f"/v1/review/tasks/{undecided}", "closed")
    still_asked = {*DRUGS, "Renin"} - {"Warfarin"}
    until(lambda: link_tasks(school) == dict.fromkeys(still_asked, "concept_link"))
    assert link_tasks(school, "approved") == {"Angiotensinogen": "doubtful_concept_link"}
    assert link_tasks(school, "rejected") == {"Warfarin": "concept_link"}
    assert "Hepatocytes" in mentions(school, document)
    assert set(school.edges("TEACHES_VERIFIED")) == {"angiotensinogen"}
    school.settle(doubtful, "undo")
    assert school.edges("TEACHES_VERIFIED") == {}


def test_selected_words_become_one_main_concept_however_often_they_are_sent(school):
    path = f"/v1/documents/{school.upload(NOTE)['id']}/concepts"
    selected = {"name": "Hepatic secretion", "words": "release into the plasma"}
    added, again = (school.teacher.post(path, selected) for _ in range(2))
    assert (again["id"], again["tasks"]) == (added["id"], [school.task("Hepatic secretion")["id"]])
    assert [excerpt["quote"] for excerpt in again["excerpts"]] == [NOTE.splitlines()[-1]]
    assert school.teacher.post(path, {"name": "angiotensinogen"})["status"] == "proposed"
    assert set(link_tasks(school)) >= {"Renin", "Hepatic secretion"}
    for name in "Insulin", "lasm", "(2)":
        school.teacher.post(path, {"name": name}, 422)
    assert len(school.teacher.get(path)["items"]) == 3


def test_words_selected_in_another_passage_add_it_to_their_main_concept(school):
    path = f"/v1/documents/{school.upload(LECTURE + RECAP)['id']}"
    last = school.teacher.get(f"{path}/chunks")["items"][-1]["id"]
    digoxin = school.teacher.post(f"{path}/concepts", {"name": "Digoxin"})
    assert len(digoxin["excerpts"]) == 1
    grown = school.teacher.post(f"{path}/concepts", {"name": "digoxin", "chunk": last})
    assert (grown["tasks"], len(grown["excerpts"])) == (digoxin["tasks"], 2)
