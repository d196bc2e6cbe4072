from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.export_formats import EXPORTS
from tests.harness.course_map import CourseMap
from tests.harness.keyed import taught_school
from tests.harness.questions import QUESTIONS, png
from tests.harness.waiting import until

_LIVE_CONCEPTS = "extract.concepts WHERE institution = $1 AND live"
_TAUGHT = """
    item_bank.read_models
    WHERE institution = $1 AND event_type = 'journey.course-concept.changed.v1'
"""
_ON_DIGOXIN = "D,What does digoxin inhibit?,Renin,Sodium pump,Thrombin,,,B,,,\n"


def by_id(school, report):
    return {each["id"]: school.item(each["item"]) for each in report["items"]}


def found(school, **query):
    return sorted(each["outside_id"] for each in school.teacher.get("/v1/items", **query)["items"])


def test_imports_are_secure_drafts_that_are_mapped_checked_and_approved_in_bulk(installation):
    school = taught_school(installation)
    assert school.take_items(QUESTIONS, apply=False)["counts"] == {"added": 3}
    assert found(school) == []
    again = "Q-9,Which nerve supplies the diaphragm?,Vagus,Radial,Phrenic,,,C,,,\n"
    again += "Q-10,Why?,x,,,,,A,,,\n"
    report = school.take_items(QUESTIONS + again)
    assert [each["id"] for each in report["skipped"]] == ["Q-10"]
    items = by_id(school, report)
    first = items["Q-1"]
    assert (first["use"], first["status"], first["category"]) == ("secure", "draft", "Heart/Drugs")
    assert (first["concept_name"], first["profile"]["bloom"]) == ("Digoxin", 1)
    digoxin = school.map.slo("digoxin")["id"]
    assert (first["objectives"], first["suggestions"][0]["objective"]) == ([], digoxin)
    assert (items["Q-3"]["objectives"], len(items["Q-3"]["suggestions"])) == ([], 2)
    assert [items[key]["rules"]["X07"] for key in ("Q-3", "Q-9")] == ["passed", "blocks"]

    tasks = until(lambda: len(it := school.tasks(document=report["id"])) == 4 and it)
    approval = {"verdict": "approve", "choices": {first["task"]: digoxin}}
    made = school.teacher.post(
        "/v1/review/decisions", {"tasks": [it["id"] for it in tasks], **approval}
    )
    for decision in made["decisions"]:
        school.once(decision["status_url"], "in_graph", "refused")
    assert (items["Q-2"]["rules"]["N04"], found(school, status="draft")) == ("warns", ["Q-9"])
    assert len(school.edges("ASSESSES")) == 1
    chain = until(
        lambda: [
            it["type"]
            for it in school.teacher.get(f"/v1/chains/item/{first['id']}")["links"]
            if it["type"] == "ASSESSES"
        ]
    )
    assert chain == ["ASSESSES"]

    waiver, path = (
        {"rule": "N04", "reason": "It is a classic."},
        f"/v1/items/{items['Q-2']['id']}/waivers",
    )
    school.teacher.post(path, waiver, 403)
    assert school.director.post(path, waiver, 201)["rules"]["N04"] == "waived"
    until(lambda: "It is a classic." in str(school.admin.get("/v1/audit", limit=500)))
    # With the first of the two gone, the second is no duplicate.
    school.teacher.put(f"/v1/items/{items['Q-3']['id']}/retirement", {"reason": "Too easy."})
    until(lambda: school.item(items["Q-9"]["id"])["rules"]["X07"] == "passed")


def test_a_second_import_updates_what_changed_and_undoes_no_ones_edit(school):
    items = by_id(school, school.take_items(QUESTIONS))
    school.teacher.post(
        f"/v1/items/{items['Q-3']['id']}/versions", {"version": 1, "lead_in": "Which one?"}
    )
    report = school.take_items(QUESTIONS.replace("Aspirin,,B", "Aspirin,,C"))
    assert report["counts"] == {"changed": 1, "unchanged": 2}
    now = by_id(school, report)
    assert (now["Q-1"]["id"], now["Q-1"]["version"]) == (items["Q-1"]["id"], 2)
    assert (now["Q-1"]["options"][2]["correct"], now["Q-3"]["stem"]) == (True, "Which one?")
    another_exam = "id,stem,A,B,C,answer\nQ-1,What colour is bile?,Green,Red,Blue,A"
    assert school.take_items(another_exam)["counts"] == {"added": 1}

    aiken = "Which organ makes insulin?\nA. Liver\nB. Pancreas\nC. Spleen\nANSWER: {}\n"
    counts = [school.take_items(aiken.format(key), "a.txt")["counts"] for key in "ABB"]
    assert counts == [{"added": 1}, {"changed": 1}, {"unchanged": 1}]
    assert "empty" in school.take_items(b" ", status=422)["detail"]


def test_an_export_comes_back_unchanged_in_every_format_with_its_images(installation):
    school = taught_school(installation)
    generated = school.draft()
    imported = by_id(school, school.take_items(QUESTIONS))["Q-1"]
    path = f"/v1/courses/{school.course}/images"
    image = school.teacher.call("POST", path, 201, files={"file": ("a.png", png())})
    school.teacher.call("POST", path, 422, files={"file": ("a.png", b"no image")})
    assert school.teacher.raw("GET", image["url"]).content == png()
    versions = f"/v1/items/{imported['id']}/versions"
    school.teacher.post(versions, {"version": 1, "images": [{"id": imported["id"]}]}, 422)
    pictured = school.teacher.post(
        versions, {"version": 1, "images": [{"id": image["id"], "alt": "A strip"}]}
    )
    for item in (generated, pictured):
        school.settle(item["task"], "approve")
    preview = school.teacher.get("/v1/item-exports")
    lost = {
        listed["format"]: {loss["feature"]: loss["questions"] for loss in listed["losses"]}
        for listed in preview["formats"]
    }
    assert (preview["questions"], lost["moodle"]) == (2, {"citations": 1})
    assert (lost["csv"]["images"], lost["qti21"]["tags"]) == (1, 1)
    for format in EXPORTS:
        exported = school.teacher.raw("GET", f"/v1/item-exports/{format}").content
        file = read_items(exported)
        assert [(it.id, it.version) for it in file.entries] == [
            (generated["id"], 1),
            (imported["id"], 2),
        ]
        assert len(file.images) == (format != "csv")
        assert school.take_items(exported)["counts"] == {"unchanged": 2}
    school.teacher.post(versions, {"version": 2, "rationale": "A better one."})
    assert school.take_items(exported)["counts"] == {"unchanged": 1, "outdated": 1}


def test_items_are_found_filed_discussed_and_released_for_practice_only_by_a_director(school):
    items = by_id(school, school.take_items(QUESTIONS))
    assert found(school, q="NERVE diaphragm") == ["Q-3"]
    assert (
        found(school, q="%")
        == found(school, category="Hear")
        == found(school, use="practice")
        == []
    )
    assert found(school, category="heart") == found(school, tag="Inotropes") == ["Q-1"]
    path = f"/v1/items/{items['Q-3']['id']}"
    school.teacher.call("PATCH", path, 403, json={"use": "practice"})
    school.director.call("PATCH", path, json={"use": "practice", "tags": ["anatomy"]})
    assert found(school, use="practice") == found(school, tag="anatomy") == ["Q-3"]
    school.teacher.post(f"{path}/comments", {"text": "Too easy?"}, 201)
    assert [it["written_by"] for it in school.director.get(f"{path}/comments")] == [
        school.teacher.id
    ]


def test_objectives_that_come_later_are_suggested_can_be_changed_and_outlast_a_rollover(school):
    school.upload()
    school.confirm("Digoxin", "Warfarin")
    item = by_id(school, school.take_items(QUESTIONS))["Q-1"]
    assert item["suggestions"] == []
    course = CourseMap(school).imported()
    digoxin, warfarin = (course.slo(word) for word in ("digoxin", "warfarin"))
    until(lambda: digoxin["id"] in str(school.item(item["id"])["suggestions"][:1]))
    until(lambda: school.admin.get(f"/v1/review/tasks/{item['task']}")["evidence"]["choices"])
    school.settle(item["task"], "approve", choice=warfarin["id"])
    assert school.item(item["id"])["objectives"] == [warfarin["id"]]

    path, concept = (
        f"/v1/items/{item['id']}/alignment",
        school.task("Warfarin", "approved")["subject"],
    )
    school.teacher.put(path, {"objectives": [item["id"]]}, 404)
    changed = school.director.put(path, {"objectives": [digoxin["id"]], "concepts": [concept]})
    assert [(it["objective"], it["verified_by"]) for it in changed["assesses"]] == [
        (digoxin["id"], school.director.id)
    ]
    until(
        lambda: school.edges("TARGETS").get("warfarin", {}).get("stated_by") == school.director.id
    )

    term = school.admin.post("/v1/terms", {"name": "Next year"})["id"]
    school.admin.post(f"{course.path}/offerings", {"term": term})
    until(
        lambda: (
            school.item(item["id"])["objectives"] == [digoxin["id"], course.slo("digoxin")["id"]]
        )
    )


def test_an_upgrade_keeps_the_matched_concepts_while_its_read_models_are_still_empty(school):
    school.upload()
    item = by_id(school, school.take_items(QUESTIONS))["Q-1"]
    assert item["concept_name"] == "Digoxin"
    sql = school.installation.sql
    forget = "DELETE FROM item_bank.read_models WHERE institution = $1 AND event_type = $2"
    sql(forget, school.id, "journey.course-concept.changed.v1")
    sql("UPDATE item_bank.items SET due = 1 WHERE id = $1", item["id"])

    school.take_items(QUESTIONS)
    until(
        lambda: (
            not school.installation.count("item_bank.items WHERE id = $1 AND due > 0", item["id"])
        )
    )
    assert school.item(item["id"])["targets"] == item["targets"]


def test_questions_get_tags_and_concepts_in_a_course_with_no_lectures(school):
    items = by_id(school, school.take_items(QUESTIONS + _ON_DIGOXIN))
    assert (items["Q-1"]["system"], items["Q-1"]["discipline"]) == ("CV", "PHAR")
    drug = items["D"]
    assert (drug["concept_name"], drug["system"], drug["discipline"]) == ("Digoxin", "CV", "PHAR")
    assert items["Q-3"]["discipline"] == "ANAT"
    assert all(item["targets"] for item in items.values())
    until(lambda: "digoxin" in school.edges("TARGETS"))
    until(lambda: "pharmacology" in school.edges("MAPS_TO"))
    assert school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"] == []

    def tags():
        item = school.item(drug["id"])
        return item["system"], item["discipline"]

    path = f"/v1/items/{drug['id']}"
    school.teacher.call("PATCH", path, 422, json={"system": "Heart"})
    school.teacher.call("PATCH", path, json={"system": "CV", "discipline": "PHYS"})
    corrected = {"tags": {"system": "MUL", "discipline": "BIOC"}}
    school.teacher.call("PATCH", f"/v1/concepts/{drug['concept']}", json=corrected)
    until(lambda: tags() == ("MUL", "PHYS"))

    school.upload()
    assert school.task("Digoxin")["subject"] == drug["concept"]


def offered(school):
    concepts = school.teacher.get(f"/v1/courses/{school.course}/item-concepts")["items"]
    return [concept["name"] for concept in concepts]


def test_a_concept_that_is_made_for_a_question_is_never_one_of_its_options(school):
    both = "B,Is warfarin or heparin given by mouth?,Warfarin,Heparin,Neither,,,A,,,\n"
    items = by_id(school, school.take_items(QUESTIONS + _ON_DIGOXIN + both))
    for item in items.values():
        (target,) = item["targets"]
        assert target["name"] not in [option["text"] for option in item["options"]]

    # The edit turns the concept that it has into its key.
    drug = items["D"]
    options = [{"text": "Digoxin", "correct": True}, {"text": "Aspirin", "correct": False}]
    edit = {"version": 1, "lead_in": "Which of these is it?", "options": options}
    school.teacher.post(f"/v1/items/{drug['id']}/versions", edit)
    until(lambda: school.item(drug["id"])["targets"][0]["term"].startswith("USMLE:"))


def test_importing_twice_adds_no_concept_and_undoing_takes_the_made_ones_away(school):
    first = school.take_items(QUESTIONS + _ON_DIGOXIN)
    before = by_id(school, first)
    assert school.take_items(QUESTIONS + _ON_DIGOXIN)["counts"] == {"unchanged": 4}
    until(lambda: "digoxin" in school.edges("TARGETS"))
    assert school.edges("TEACHES") == school.edges("TEACHES_VERIFIED") == {}
    assert school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"] == []
    school.teacher.post(f"/v1/import-history/items/{first['id']}/undo", {}, 200)

    after = by_id(school, first)
    assert {item["status"] for item in after.values()} == {"retired"}
    assert [item["targets"] for item in after.values()] == [
        item["targets"] for item in before.values()
    ]
    until(lambda: not school.installation.count(_LIVE_CONCEPTS, school.id))
    until(lambda: "digoxin" not in school.edges("TARGETS"))
    school.teacher.call("GET", f"/v1/concepts/{before['D']['concept']}", 404)
    assert offered(school) == []


def test_a_teacher_chooses_a_tested_concept_and_it_stays_while_any_question_tests_it(school):
    items = by_id(school, school.take_items(QUESTIONS + _ON_DIGOXIN))
    digoxin = items["D"]["concept"]
    assert offered(school) == sorted({item["concept_name"] for item in items.values()})
    chosen = f"/v1/items/{items['Q-2']['id']}"
    school.teacher.put(f"{chosen}/alignment", {"concepts": [school.course]}, 404)
    assert school.teacher.put(f"{chosen}/alignment", {"concepts": [digoxin]})["concept"] == digoxin

    def uses():
        return school.installation.count("extract.tested WHERE concept = $1", digoxin)

    until(lambda: uses() == 2 and "digoxin" in school.edges("TARGETS"))
    school.teacher.put(f"/v1/items/{items['D']['id']}/retirement", {"reason": "Too easy"})
    until(lambda: uses() == 1)
    assert school.teacher.get(f"/v1/concepts/{digoxin}")["name"] in offered(school)
    school.teacher.put(f"{chosen}/retirement", {"reason": "Too hard"})
    until(lambda: "digoxin" not in school.edges("TARGETS"))
    assert "Digoxin" not in offered(school)
    school.teacher.call("DELETE", f"{chosen}/retirement")
    until(lambda: "digoxin" in school.edges("TARGETS"))


def test_a_later_lecture_moves_no_question_to_another_concept_until_a_person_asks(school):
    bank = "id,stem,A,B,C,answer\nW,Which of these does the zorbic reflex raise?,None,One,Two,A"
    item = by_id(school, school.take_items(bank))["W"]
    (broad,) = item["targets"]
    school.upload("# Sample lecture\n\nThe zorbic reflex is a reflex that raises the pulse.\n")
    until(lambda: school.installation.count(_TAUGHT, school.id))
    school.teacher.post(f"/v1/items/{item['id']}/versions", {"version": 1, "rationale": "It is."})
    assert school.item(item["id"])["targets"] == [broad]

    asked = {"action": "find_concepts", "items": [{"item": item["id"], "version": 2}]}
    (taken,) = school.teacher.post("/v1/item-actions", asked, 200)["taken"]
    assert "past answers will move" in taken["note"]
    school.teacher.post("/v1/item-actions", asked | {"apply": True}, 200)
    until(lambda: school.item(item["id"])["concept_name"] == "Zorbic reflex")
    assert school.teacher.get(f"/v1/items/{item['id']}/versions/1")["concept"] != broad["concept"]

    path = f"/v1/items/{item['id']}/alignment"
    unconfirmed = school.item(item["id"])["concept"]
    school.teacher.put(path, {"concepts": [broad["concept"]]}, 404)
    assert school.teacher.put(path, {"concepts": [unconfirmed]})["concept"] == unconfirmed
    (left,) = school.teacher.post("/v1/item-actions", asked, 200)["left"]
    assert left["reason"] == "A person has chosen its concepts."


def test_a_drafted_question_has_the_tags_of_its_concept(installation):
    item = taught_school(installation).draft()
    assert (item["system"], item["discipline"]) == ("CV", "PHAR")
