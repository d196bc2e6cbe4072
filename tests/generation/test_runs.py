from tests.harness.school import DRUGS, LECTURE


def test_a_recall_item_has_five_options_with_reasons_and_quotes_its_source(school):
    school.upload()
    school.confirm(*DRUGS)
    item = school.draft("digoxin")
    assert (item["status"], item["style"], item["provider"]) == ("draft", "recall", "builtin")
    assert [option["text"] for option in item["options"] if option["correct"]] == ["Digoxin"]
    assert len([option for option in item["options"] if option["reason"]]) == 5
    assert item["sources"][0]["quote"] in LECTURE


def test_an_unconfirmed_concept_shows_its_passages_and_goes_on_once_they_are_confirmed(school):
    school.upload()
    school.confirm(*DRUGS[2:])
    here, elsewhere = (school.ended(school.start_run(drug)) for drug in ("Digoxin", "Furosemide"))
    (offered,) = here["pause"]["confirmations"]
    assert offered["task"] == school.task("Digoxin")["id"]
    assert offered["excerpts"][0]["quote"] in LECTURE
    assert school.ended(school.act(here))["status"] == "paused"
    school.act(here, tasks=[school.task("Furosemide")["id"]], status=422)
    school.confirm("Furosemide")
    assert school.ended(school.act(here, tasks=[offered["task"]]))["status"] == "drafted"
    assert school.edges("TEACHES_VERIFIED")["digoxin"]["verified_by"] == school.teacher.id
    assert school.once(elsewhere["status_url"], "drafted", "declined")["pause"] is None
    assert "No document of this course teaches" in school.start_run("Insulin", 404)["detail"]


def test_neither_a_rejected_link_nor_one_of_another_course_allows_anything(school):
    other = school.add_course("CV-2")
    school.upload()
    school.confirm("Digoxin")
    school.settle(school.task("Warfarin")["id"], "reject")
    assert "Undo their rejection" in school.ended(school.start_run("Warfarin"))["pause"]["message"]
    school.upload(course=other)
    run = school.admin.post("/v1/runs", {"course": other, "concept": "Digoxin"})
    assert school.ended(run)["pause"]["at"] == "confirmation"


def test_without_a_critic_there_are_no_scores_and_judged_rules_read_not_checked(school):
    school.upload()
    school.confirm(*DRUGS)
    item = school.draft("Warfarin", shell="target")
    assert item["stem"] == "Which of the following enzymes does warfarin inhibit?"
    assert (item["scores"], item["route"], item["provenance"]["dollars"]) == (None, "review", 0)
    assert [item["rules"][rule] for rule in ("N01", "N21", "X01", "X05", "X06", "X07")] == [
        *("passed", "not checked", "not checked", "passed", "passed", "passed")
    ]
    assert len(item["rules"]) == 30
    assert "has been asked" in school.ended(school.start_run("Warfarin", shell="target"))["error"]
    assert "Without Claude" in school.ended(school.start_run("Digoxin", shell="diagnosis"))["error"]
    school.start_run("Digoxin", 422, shell="riddle")
    assert school.admin.post("/v1/golden-set/scorings", None, 409)

    path = f"/v1/items/{item['id']}/revisions"
    asked = {"version": 1, "instruction": "Make it harder"}
    assert "Without Claude" in school.ended(school.teacher.post(path, asked))["error"]
    asked["instruction"] = "Replace “enzymes” with “proteins”."
    (change,) = school.ended(school.teacher.post(path, asked))["diff"]
    assert change["after"] == school.item(item["id"])["lead_in"] != change["before"]


def test_the_drafter_declines_when_it_has_nothing_fair_to_offer(school):
    school.upload("Zorbatrope is the interval between two glimmers of a quillon.")
    school.confirm("Zorbatrope")
    run = school.ended(school.start_run("Zorbatrope"))
    assert (run["status"], run["item"]) == ("declined", None)
    assert run["error"]
