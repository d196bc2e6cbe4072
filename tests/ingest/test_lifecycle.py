from tests.harness.school import DRUGS
from tests.harness.waiting import until


def chunks(school, document):
    listed = school.teacher.get(f"/v1/documents/{document['id']}/chunks")["items"]
    return {chunk["heading"].rpartition(" > ")[2]: chunk["id"] for chunk in listed}


def concepts(school, **query):
    listed = school.teacher.get(f"/v1/courses/{school.course}/concepts", **query)["items"]
    return {concept["name"] for concept in listed}


def test_one_name_may_stand_for_different_documents(school):
    here = school.upload(name="syllabus.md")
    elsewhere = school.upload(name="syllabus.md", course=school.add_course("REN-1"))
    unrelated = school.upload("Renin is an enzyme that cleaves angiotensinogen.", "syllabus.md")
    assert len({here["id"], elsewhere["id"], unrelated["id"]}) == 3
    assert school.processed(here["id"])["version"] == 1


def test_withdrawing_removes_only_what_no_other_document_supports(school):
    withdrawn = school.upload()
    school.upload("Warfarin is an anticoagulant that inhibits vitamin K recycling.", "blood.md")
    school.teacher.call("DELETE", f"/v1/documents/{withdrawn['id']}", 204)

    until(lambda: set(school.edges("TEACHES")) == {"warfarin"})
    assert concepts(school, least_confidence=0.7) == {"Warfarin"}
    until(lambda: "Digoxin" not in {task["title"] for task in school.tasks()})
    until(lambda: len(school.teacher.get("/v1/search", q="digoxin")["items"]) == 1)
    until(
        lambda: (
            not school.installation.cypher(
                "MATCH (n:SubConcept {institution: $school, name: 'Digoxin'}) RETURN n",
                school=str(school.id),
            )
        )
    )


def test_a_replay_that_reads_the_same_changes_nothing(school):
    document = school.upload()
    replay = school.admin.post("/v1/replays", {"course": school.course, "all": True}, 202)
    until(lambda: school.admin.get(replay["status_url"])["finished"])
    (replayed,) = school.admin.get(replay["status_url"])["documents"]
    assert replayed["outcome"] == "unchanged"
    assert school.processed(document["id"])["version"] == 1


def test_a_replay_adds_what_an_older_parser_missed_and_keeps_the_confirmations(school):
    document = school.upload()
    school.confirm(*DRUGS[1:])
    whole = chunks(school, document)
    sql = school.installation.sql
    sql("DELETE FROM ingest.chunks WHERE id = $1", whole["Digoxin"])
    sql("UPDATE ingest.documents SET parser_version = 1 WHERE id = $1", document["id"])

    replay = school.admin.post("/v1/replays", {}, 202)
    until(lambda: school.admin.get(replay["status_url"])["finished"])
    assert [each["outcome"] for each in school.admin.get(replay["status_url"])["documents"]] == [
        "changed"
    ]
    assert school.processed(document["id"])["version"] == 2
    assert chunks(school, document) == whole
    assert concepts(school, verified=True) == set(DRUGS[1:])
