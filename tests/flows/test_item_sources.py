"""A question follows the slides that it quotes, through corrections and withdrawals."""

import pytest

from tests.harness.decks import SLIDES, deck
from tests.harness.school import DRUGS
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet

CORRECTED = SLIDES["Digoxin"].replace("cardiac muscle cells", "heart muscle and the AV node")


@pytest.fixture
def lecture(school):
    document = school.upload(deck(SLIDES), "heart.pptx")
    school.confirm(*DRUGS)
    return document["id"]


def approved(school, concept, **asked):
    item = school.draft(concept, **asked)
    assert school.settle(item["task"], "approve")["status"] == "in_graph"
    return item


def at_rest(school, item):
    wait_until_quiet(school.installation)
    return school.item(item["id"])


def task_of(school, key):
    return school.teacher.get(f"/v1/review/tasks/{key}")


def test_withdrawing_a_lecture_that_only_wrong_options_quote_flags_and_tells(school):
    school.upload(deck({"Digoxin": SLIDES["Digoxin"]}), "digoxin.pptx")
    others = school.upload(deck({drug: SLIDES[drug] for drug in DRUGS[1:]}), "others.pptx")["id"]
    school.confirm(*DRUGS)
    item = approved(school, "Digoxin")
    path = f"/v1/items/{item['id']}/versions"
    draft = school.admin.post(path, {"version": 1, "rationale": "It inhibits the pump."})

    school.teacher.call("DELETE", f"/v1/documents/{others}")
    flags = at_rest(school, item)["flags"]
    assert {(flag["document"], flag["cause"]) for flag in flags} == {(others, "document_withdrawn")}
    (reason,) = {flag["reason"] for flag in flags}
    assert "(others.pptx) has been withdrawn. See option" in reason
    assert task_of(school, school.teacher.get(path)[0]["flag_task"])["status"] == "open"
    for owner in (school.teacher, school.admin):
        until(lambda owner=owner: "wrong options" in str(owner.get("/v1/notifications")))
    assert "has been withdrawn" in school.decide(draft["task"], "approve", 409)["detail"]
    in_bulk = {"tasks": [draft["task"]], "verdict": "approve"}
    assert school.teacher.post("/v1/review/decisions", in_bulk)["decisions"] == []

    own_words = [
        option if option["correct"] else option | {"reason": f"{option['text']} acts elsewhere."}
        for option in item["options"]
    ]
    third = school.teacher.post(path, {"version": 2, "options": own_words})
    assert third["flags"] == []
    school.teacher.call("POST", f"/v1/documents/{others}/versions", data={"back_to": 1})
    school.processed(others)
    wait_until_quiet(school.installation)
    assert [version["flags"] for version in school.teacher.get(path)] == [[], [], []]


def test_a_question_on_a_corrected_slide_is_edited_and_approved_against_it(school, lecture):
    item = approved(school, "Digoxin")
    path = f"/v1/items/{item['id']}/versions"
    school.upload(deck(SLIDES | {"Digoxin": CORRECTED}), "heart.pptx")
    flagged = at_rest(school, item)
    (change,) = task_of(school, flagged["flag_task"])["evidence"]["source_changes"]
    assert (change["before"]["quote"], change["after"]["quote"]) == (SLIDES["Digoxin"], CORRECTED)
    assert school.teacher.post(path, {"version": 1})["version"] == 1
    invented = {"replaces": SLIDES["Digoxin"], "chunk": change["after"]["chunk"], "quote": "Hello"}
    school.teacher.post(path, {"version": 1, "cite": [invented]}, 422)

    lead_in = item["lead_in"].replace("cardiac muscle cells", "heart muscle and the AV node")
    school.teacher.post(path, {"version": 1, "lead_in": lead_in})
    second = at_rest(school, item)
    assert second["sources"] == [change["after"]]
    assert "cardiac muscle cells" not in str(second["options"])
    assert task_of(school, second["task"])["evidence"]["source_changes"] == [change]
    assert "Confirm that link" in school.settle(second["task"], "approve")["problem"]
    school.confirm("Digoxin")
    assert at_rest(school, item)["flags"] == []
    assert school.settle(second["task"], "approve")["status"] == "in_graph"
    school.once(f"/v1/review/tasks/{flagged['flag_task']}", "closed")
    query = """
        MATCH (:AssessmentItem {item: $id, version: 2})-[:SOURCED_FROM]->(chunk)
        RETURN chunk.uid ENDS WITH $chunk AS is_new
    """
    cited = school.installation.cypher(query, id=item["id"], chunk=change["after"]["chunk"])
    assert cited == [{"is_new": True}]


def test_a_wrong_option_is_in_question_only_if_the_words_that_it_quotes_change(school, lecture):
    item = approved(school, "Digoxin")
    drug = next(name for name in DRUGS[1:] if SLIDES[name].rstrip(".") in str(item["options"]))
    school.upload(deck(SLIDES | {drug: [SLIDES[drug], "It is taken by mouth."]}), "heart.pptx")
    assert at_rest(school, item)["flags"] == []
    reworded = SLIDES[drug].replace(" that ", " that strongly ")
    school.upload(deck(SLIDES | {drug: reworded}), "heart.pptx")
    (flag,) = at_rest(school, item)["flags"]
    assert "wrong options" in flag["reason"]

    school.settle(school.item(item["id"])["flag_task"], "reject")
    restored = school.teacher.call("DELETE", f"/v1/items/{item['id']}/retirement")
    assert restored["status"] == "approved"
    school.once(f"/v1/review/tasks/{restored['flag_task']}", "open")

    edit = {"version": 1, "edit": {"rationale": "It inhibits the pump."}}
    school.ended(school.teacher.post(f"/v1/items/{item['id']}/revisions", edit))
    second = at_rest(school, item)
    assert (second["flags"], second["recited"]) == ([], flag["changes"])
    assert reworded in str(second["options"])
    assert school.settle(second["task"], "approve")["status"] == "in_graph"


def test_citations_follow_inserted_moved_and_removed_slides(school, lecture):
    item = approved(school, "Warfarin", use="practice")
    school.teacher.put(f"/v1/documents/{lecture}/release")
    student = school.add_person("student", "student", school.course)
    wait_until_quiet(school.installation)
    sitting = student.post(f"/v1/courses/{school.course}/practice", {"mode": "timed"})["id"]
    student.put(f"/v1/sittings/{sitting}/answers/1", {"option": "A"})
    student.put(f"/v1/sittings/{sitting}/end")

    welcome = {"Welcome": "Please sit down."}
    for slides, number in [({"Warfarin": ""} | SLIDES, 1), (SLIDES, 5), (welcome | SLIDES, 6)]:
        school.upload(deck(slides), "heart.pptx")
        now = at_rest(school, item)
        assert (now["version"], now["flags"], now["sources"][0]["slide"]) == (1, [], number)
        assert f"slide {number}." in now["argument"]["backing"]
        assert task_of(school, now["task"])["evidence"]["excerpts"][0]["slide"] == number
        (question,) = student.get(f"/v1/sittings/{sitting}/result")["questions"]
        assert question["feedback"]["passages"][0]["slide"] == number
        (cited, *_) = school.teacher.get(f"/v1/chains/item/{item['id']}")["links"]
        assert cited["end"]["name"] == f"heart.pptx, slide {number}"

    school.upload(deck({drug: SLIDES[drug] for drug in DRUGS if drug != "Warfarin"}), "heart.pptx")
    (flag,) = at_rest(school, item)["flags"]
    assert [change["after"] for change in flag["changes"]] == [None]
    assert "slide 6" in flag["reason"], "where it last stood, and not where it was first cited"
    (cited, *_) = school.teacher.get(f"/v1/chains/item/{item['id']}")["links"]
    assert "removed" in cited["end"]["name"]
