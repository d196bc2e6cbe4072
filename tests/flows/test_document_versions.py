"""What a document's next version, or its withdrawal, does to confirmations and questions."""

from tests.harness.decks import SLIDES, deck
from tests.harness.school import DRUGS, LECTURE
from tests.harness.waiting import until
from tests.ingest.test_lifecycle import chunks, concepts
from tests.ingest.test_next_versions import corrected
from tests.system.checks import wait_until_quiet

REVISED = LECTURE.replace("ATPase of cardiac muscle cells", "ATPase and slows the AV node")


def test_a_new_version_keeps_what_is_unchanged_and_flags_the_item_whose_source_changed(school):
    first = school.upload()
    before = chunks(school, first)
    school.confirm(*DRUGS)
    changed, untouched = school.draft("Digoxin"), school.draft("Warfarin")

    second = school.upload(REVISED)
    assert (second["id"], second["version"]) == (first["id"], 2)
    after = chunks(school, second)
    assert [name for name in DRUGS if after[name] != before[name]] == ["Digoxin"]
    assert concepts(school, verified=True) == set(DRUGS) - {"Digoxin"}
    assert set(school.edges("TEACHES_VERIFIED")) == {name.lower() for name in DRUGS[1:]}
    assert school.task("Digoxin")["status"] == "open"
    until(lambda: school.teacher.get(f"/v1/items/{changed['id']}")["flags"])
    flags = school.teacher.get(f"/v1/items/{untouched['id']}")["flags"]
    assert [flag for flag in flags if "wrong options" not in flag["reason"]] == []
    versions = school.teacher.get(f"/v1/documents/{first['id']}/versions")
    assert [(v["change"], v["in_use"]) for v in versions] == [("added", False), ("replaced", True)]


def test_a_renamed_deck_is_offered_as_the_next_version_and_can_be_made_so(school):
    first = school.upload(deck(SLIDES), "heart.pptx")["id"]
    school.confirm(*DRUGS)
    item = school.draft("Digoxin")
    sent = school.send_file(corrected("heart muscle"), "heart-v2.pptx")
    assert sent["may_replace"]["id"] == first != sent["id"]
    assert 'next version of "heart.pptx"' in sent["message"]
    school.processed(sent["id"])

    path = f"/v1/documents/{sent['id']}/predecessor"
    school.teacher.put(path, {"document": sent["id"]}, 422)
    changes = [school.teacher.put(path, {"document": first}, 202)["change"] for _ in range(2)]
    assert changes == ["replaced", None]
    assert school.processed(first)["title"] == "heart-v2.pptx"
    listed = school.teacher.get(f"/v1/courses/{school.course}/documents")["items"]
    assert [(document["id"], document["version"]) for document in listed] == [(first, 2)]
    wait_until_quiet(school.installation)
    assert [flag["cause"] for flag in school.item(item["id"])["flags"]] == ["passage_changed"]
    assert [task["title"] for task in school.tasks(kind="concept_link")] == ["Digoxin"]


def test_a_question_on_the_mistaken_document_is_offered_its_words_in_the_other(school):
    first = school.upload(deck(SLIDES), "heart.pptx")["id"]
    school.teacher.call("DELETE", f"/v1/documents/{first}")
    mistaken = school.upload(corrected("heart muscle"), "heart 2027.pptx")
    assert mistaken["may_replace"] == {"id": first, "title": "heart.pptx", "withdrawn": True}
    wait_until_quiet(school.installation)
    school.confirm(*DRUGS)
    item = school.draft("Digoxin")
    school.teacher.put(f"/v1/documents/{mistaken['id']}/predecessor", {"document": first})
    school.processed(first)
    wait_until_quiet(school.installation)
    (flag,) = until(lambda: school.item(item["id"])["flags"])
    assert flag["changes"][0]["after"]["document"] == first


def test_a_withdrawn_document_leaves_search_the_queue_and_the_graph(school):
    document = school.upload()
    (task,) = school.confirm("Digoxin")
    school.teacher.call("DELETE", document["status_url"], 204)
    school.once(f"/v1/review/tasks/{task}", "closed")
    until(lambda: not school.teacher.get("/v1/search", q="digoxin")["items"])
    left = """
        MATCH (node:Node&!Course&!Section&!TaskShell&!MisconceptionCategory {institution: $school})
        RETURN node.uid
    """
    until(lambda: not school.installation.cypher(left, school=str(school.id)))
    assert school.installation.count("embed.vectors WHERE institution = $1", school.id) == 0
    assert "No document of this course" in school.start_run("Digoxin", 404)["detail"]
