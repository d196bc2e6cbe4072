from tests.harness.school import DRUGS, LECTURE


def test_a_recall_item_has_five_options_with_reasons_and_quotes_its_source(school):
    school.upload()
    school.confirm(*DRUGS)
    item = school.draft("digoxin")
    assert (item["status"], item["style"], item["provider"]) == ("draft", "recall", "builtin")
    assert [option["text"] for option in item["options"] if option["correct"]] == ["Digoxin"]
    assert len([option for option in item["options"] if option["reason"]]) == 5
    assert item["sources"][0]["quote"] in LECTURE


def test_an_unconfirmed_concept_gives_an_error_that_names_the_task_to_confirm(school):
    school.upload()
    task = school.task("Digoxin")["id"]
    assert task in school.start_run("Digoxin", 409)["detail"]
    school.decide(task, "reject")
    assert "rejected" in school.start_run("Digoxin", 409)["detail"]
    assert "No document of this course teaches" in school.start_run("Insulin", 404)["detail"]


def test_confirming_in_one_course_allows_nothing_in_another(school):
    other = school.add_course("CV-2")
    school.upload()
    school.confirm("Digoxin")
    school.upload(course=other)
    school.admin.post("/v1/runs", {"course": other, "concept": "Digoxin"}, 409)


def test_the_drafter_declines_when_it_has_nothing_fair_to_offer(school):
    school.upload("Zorbatrope is the interval between two glimmers of a quillon.")
    school.confirm("Zorbatrope")
    run = school.ended(school.start_run("Zorbatrope"))
    assert (run["status"], run["item"]) == ("declined", None)
    assert run["error"]
