from tests.harness.waiting import until


def test_two_documents_that_name_one_idea_differently_share_a_concept(school):
    texts = [
        "Myocardial infarction is the necrosis of heart muscle that follows prolonged ischemia.",
        "A heart attack is the death of cardiac muscle that follows a blocked coronary artery.",
    ]
    for sent in [school.send_file(text) for text in texts]:
        school.processed(sent["id"])
    concepts = school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"]
    (infarction,) = [each for each in concepts if each["term"] == "MESH:D009203"]
    assert (infarction["type"], infarction["passages"]) == ("Disease", 2)


def test_confirming_rejecting_and_undoing_each_reach_the_graph(school):
    school.upload()
    confirmed, rejected = school.task("Digoxin")["id"], school.task("Warfarin")["id"]
    assert school.edges("TEACHES_VERIFIED") == {}
    school.settle(confirmed, "approve")
    school.settle(rejected, "reject")
    (edge,) = school.edges("TEACHES_VERIFIED").values()
    assert edge["verified_by"] == school.teacher.id
    assert "warfarin" not in school.edges("TEACHES")

    school.settle(confirmed, "undo")
    school.settle(rejected, "undo")
    assert school.edges("TEACHES_VERIFIED") == {}
    assert {"digoxin", "warfarin"} <= set(school.edges("TEACHES"))


def test_a_concepts_tags_lead_to_the_shared_outline(school):
    school.upload()
    assert until(lambda: "pharmacology" in school.edges("MAPS_TO"))


def test_concepts_that_were_stored_untagged_get_tags_and_a_persons_stay(school):
    school.upload()
    path = f"/v1/courses/{school.course}/concepts"

    def cells():
        return {
            concept["name"]: [
                tag["code"] for tag in concept["tags"] if tag["axis"] in ("system", "discipline")
            ]
            for concept in school.teacher.get(path)["items"]
        }

    before = cells()
    assert before["Digoxin"] == ["CV", "PHAR"]
    assert {len(codes) for codes in before.values()} == {2}
    warfarin = f"/v1/concepts/{school.task('Warfarin')['subject']}"
    school.teacher.call("PATCH", warfarin, json={"tags": {"system": "GI"}})
    for rows in ("links WHERE", "concepts WHERE stated = '{}' AND"):
        forget = rows.replace(" ", " SET tags = '[]' ", 1)
        school.installation.sql(f"UPDATE extract.{forget} institution = $1", school.id)

    # It queues the job that the upgrade queues.
    school.teacher.post(path, {"name": "Glomerular filtration rate"})

    added = {"Warfarin": ["GI"], "Glomerular filtration rate": ["REN", "PHYS"]}
    until(lambda: cells() == before | added)
