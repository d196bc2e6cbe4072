"""Proposals, mappings and rollover, through the API and into the graph."""

import pytest

from tests.harness.course_map import DIGOXIN, ILOS, SYLLABUS, CourseMap
from tests.harness.waiting import until

RENIN = "Renin is an enzyme that cleaves angiotensinogen."


@pytest.fixture
def course(school):
    return CourseMap(school)


def test_decisions_on_proposals_outlive_a_new_version_of_the_syllabus(school, course):
    document = school.upload(SYLLABUS, "syllabus.md")["id"]
    digoxin, warfarin = (course.task("objective", word) for word in ("digoxin", "warfarin"))
    assert DIGOXIN in digoxin["evidence"]["excerpts"][0]["quote"]
    school.settle(digoxin["id"], "approve", wording="Explain how digoxin acts.")
    school.settle(warfarin["id"], "reject")
    session = course.task("class_session", "Anticoagulants")

    school.upload(SYLLABUS.replace("| Anticoagulants |", "| Clotting |"), "syllabus.md")
    course.task("class_session", "Clotting")
    school.once(f"/v1/review/tasks/{session['id']}", "closed")
    assert {(it["text"][:16], it["status"]) for it in course.listed("objectives")} == {
        ("Explain how digo", "approved"),
        ("Describe how war", "rejected"),
    }
    school.admin.call("DELETE", f"/v1/documents/{document}")
    until(lambda: course.listed("sessions") == [])
    assert course.slo("digoxin")["text"] == "Explain how digoxin acts."
    assert list(school.edges("AT_BLOOM")) == ["understand"]


def test_a_syllabus_from_another_term_has_its_dates_doubted(school, course):
    dates = "Code,Title,Term,Term starts,Term ends\nCV-1,,Spring,2099-01-04,2099-05-28"
    school.take("courses", dates)
    rows = "| Date | Topic |\n|---|---|\n| 2020-05-21 | Valves |\n| 2099-05-21 | Rhythm |\n"
    school.upload(f"# Syllabus\n\n## Schedule\n\n{rows}", "syllabus.md")
    old, new = (course.task("class_session", title)["evidence"] for title in ("Valves", "Rhythm"))
    assert "Its date is outside Spring." in str(old["details"])
    assert "outside" not in str(new["details"])


def test_a_later_lecture_addresses_objectives_and_what_a_teacher_changes_stays(school, course):
    course.imported()
    lecture = school.upload()["id"]
    until(lambda: school.edges("ADDRESSED_BY").keys() >= {"digoxin", "warfarin"})
    heart, clots = (session["id"] for session in course.listed("sessions"))
    chunks = course.ready().listed("placements")
    (warfarin,) = [chunk for chunk in chunks if "Warfarin is" in chunk["opening"]]
    assert warfarin["session"] == clots

    school.teacher.put(f"{course.path}/placements", {"session": heart, "chunks": [warfarin["id"]]})
    tags = f"{course.path}/objectives/{course.slo('warfarin')['id']}/tags"
    school.teacher.call("PATCH", tags, json={"concepts": [], "bloom": 4, "ume": ["PC7"]})
    school.teacher.put(f"{course.path}/suggestions")
    assert warfarin["id"] in [it["id"] for it in course.ready().listed("placements", session=heart)]
    until(lambda: "warfarin" not in school.edges("ADDRESSED_BY"))
    assert school.edges("MAPS_TO_UME")["treatment planning"]["stated_by"] == school.teacher.id
    until(lambda: "UME: PC7 Treatment planning." in str(school.admin.get("/v1/audit")))

    school.admin.call("DELETE", f"/v1/documents/{lecture}")
    until(lambda: not school.edges("FROM_SESSION") and not school.edges("ADDRESSED_BY"))


def test_only_a_second_person_with_the_right_verifies(school, course):
    link = course.imported().link("warfarin", "ILO-2")
    verdict = {"ilo": course.ilo("ILO-2")["id"]}
    school.director.put(link)
    task = course.task("mapping_verification", "ILO-2")["id"]
    for person in (school.teacher, school.director):
        person.put(f"{link}/judgement", verdict, 403)
        school.decide(task, "approve", 403, by=person)
        assert task not in [each["id"] for each in person.get("/v1/review/tasks")["items"]]
    gaps = school.teacher.get(f"{course.path}/unmapped")
    assert [each["drafts"] for each in gaps["orphan_objectives"]] == [1, 1]

    school.admin.put("/v1/mapping-policy", {"second_person": False})
    until(lambda: not school.admin.get(f"/v1/review/tasks/{task}")["barred"])
    school.settle(task, "approve", by=school.director)
    assert school.edges("FULFILLS")["ilo-2"]["verified_by"] == school.director.id
    gaps = school.teacher.get(f"{course.path}/unmapped")
    assert [each["code"] for each in gaps["unfulfilled_ilos"]] == ["ILO-1"]
    school.teacher.call("DELETE", link, 403)


def test_rewording_an_ilo_takes_its_approvals_out_of_the_graph_until_they_are_renewed(
    school, course
):
    course.imported(verify=True)
    until(lambda: school.edges("FULFILLS") and school.edges("ADDRESSES_LCME"))
    edit = {"code": "ILO-1", "text": "Explain how drugs slow the heart."}
    school.admin.put(f"{course.path}/ilos/{course.ilo('ILO-1')['id']}", edit)
    until(lambda: "verified_by" not in school.edges("FULFILLS")["ilo-1"])
    until(lambda: not school.edges("ADDRESSES_LCME"))
    course.ready()
    school.settle(course.task("framework_mapping", "ILO-1: LCME")["id"], "approve", by=school.admin)
    school.settle(course.task("mapping_verification", "ILO-1")["id"], "approve", by=school.director)
    assert school.edges("ADDRESSES_LCME")
    assert school.edges("FULFILLS")["ilo-1"]["verified_by"] == school.director.id


def test_a_rollover_copies_the_map_and_leaves_last_years_as_it_was(school, course):
    school.take("courses", "Code,Title,Term,Term starts\nCV-1,Heart,2027,2027-01-11")
    course.imported(verify=True)
    asked = course.task("objective_mapping", "warfarin")
    (last,) = school.admin.get(f"{course.path}/offerings")

    def record():
        listed = [course.listed(it, offering=last["id"]) for it in ("sessions", "objectives")]
        return listed, course.ilo("ILO-1", offering=last["id"])

    before = record()
    term = school.admin.post("/v1/terms", {"name": "2028", "starts": "2028-01-09"})["id"]
    school.admin.post(f"{course.path}/offerings", {"term": term})
    school.admin.post(f"{course.path}/offerings", {"term": term}, 409)
    assert [it["date"] for it in course.listed("sessions")] == ["2028-01-10", "2028-01-17"]
    assert course.slo("digoxin")["fulfills"][0]["state"] == "verified"
    school.once(f"/v1/review/tasks/{asked['id']}", "closed")

    school.take("ilos", ILOS.replace("strengthen", "weaken"))
    old = f"{course.path}/objectives/{before[0][1][0]['id']}"
    school.admin.put(old, {"text": "Rewrite history."}, 404)
    course.ready()
    assert record() == before
    verified = """
        MATCH (slo:SLO {course: $course})-[link:FULFILLS]->()
        RETURN slo.term = $term AS new, link.verified_by IS NOT NULL AS verified ORDER BY new
    """
    wanted = [{"new": False, "verified": True}, {"new": True, "verified": False}]
    until(lambda: school.installation.cypher(verified, course=school.course, term=term) == wanted)


def handout(*aims):
    listed = "".join(f"- {aim}\n" for aim in aims)
    return f"# Sample lecture\n\n## Learning objectives\n\n{listed}\n## Renin\n\n{RENIN}\n"


def test_one_step_says_that_a_file_is_a_session_and_its_next_version_follows(school, course):
    syllabus = school.upload(SYLLABUS, "autumn.md")
    assert syllabus["kind"] == "syllabus"
    document = school.upload(handout("Describe renin."), "renin.md")["id"]
    path = f"{course.path}/placements/{document}"
    until(lambda: len(course.listed("objectives")) == 3)
    lipids = course.listed("sessions")[2]
    assert (lipids["title"], lipids["status"]) == ("Lipids", "proposed")

    def sessions_of_its_parts():
        passages = course.listed("placements", document=document)
        aims = [aim for aim in course.listed("objectives") if "renin" in aim["text"]]
        return {part["session"] for part in passages + aims}

    assert school.teacher.put(path, {"session": lipids["id"]}, 200)["session"] == lipids["id"]
    assert course.listed("sessions")[2]["status"] == "approved"
    assert sessions_of_its_parts() == {lipids["id"]}

    added = school.teacher.put(path, {"title": "The kidney", "week": 4}, 200)["session"]
    assert school.teacher.put(path, {"title": "the kidney"}, 200)["session"] == added
    assert course.listed("sessions")[3]["id"] == added
    revised = {"file": ("renin.md", handout("Describe renin.", "Measure renin."))}
    school.teacher.call("POST", f"/v1/documents/{document}/versions", files=revised)
    until(lambda: len(course.listed("objectives")) == 4 and sessions_of_its_parts() == {added})

    assert school.teacher.put(path, {"session": None}, 200)["is_stated"]
    assert sessions_of_its_parts() == {None}
    school.teacher.put(path, {}, 422)
    school.teacher.put(f"{course.path}/placements/{syllabus['id']}", {"session": added}, 409)
    school.teacher.put(f"{course.path}/placements/{added}", {"session": added}, 404)


def test_a_restored_file_is_in_the_session_that_it_was_put_in(school, course):
    document = school.upload(handout("Describe renin."), "renin.md")["id"]
    path = f"{course.path}/placements/{document}"
    session = school.teacher.put(path, {"title": "Week four"}, 200)["session"]
    edges = until(lambda: school.edges("FROM_SESSION"))

    school.teacher.call("DELETE", f"/v1/documents/{document}", 204)
    until(lambda: not course.listed("placements") and not school.edges("FROM_SESSION"))
    school.upload(handout("Describe renin."), "renin.md")
    until(lambda: {passage["session"] for passage in course.listed("placements")} == {session})
    assert school.teacher.get(path)["session"] == session
    until(lambda: school.edges("FROM_SESSION").keys() == edges.keys())


def test_objectives_return_to_a_removed_session_that_is_added_again(school, course):
    document = school.upload(handout("Describe renin."), "renin.md")["id"]
    school.settle(course.task("objective", "renin")["id"], "approve")
    placing = school.teacher.put(f"{course.path}/placements/{document}", {"title": "Renin"}, 200)
    assert school.teacher.get(f"{course.path}/session-contents") == [
        {"session": placing["session"], "objectives": 1, "documents": ["renin.md"]}
    ]

    school.teacher.call("DELETE", f"{course.path}/sessions/{placing['session']}", 204)
    school.teacher.post(f"{course.path}/sessions", {"title": "Lipids"})
    assert course.ready().slo("renin")["session"] is None
    again = school.teacher.post(f"{course.path}/sessions", {"title": "renin"})["id"]
    until(lambda: course.slo("renin")["session"] == again)
    until(lambda: {passage["session"] for passage in course.listed("placements")} == {again})


def test_an_objectives_approval_maps_it_and_is_not_undone_under_a_verified_mapping(school, course):
    school.take("ilos", ILOS)
    document = school.upload(SYLLABUS, "syllabus.md")["id"]
    until(lambda: course.task("objective", "digoxin")["evidence"]["optional_choices"])
    digoxin, warfarin = (course.task("objective", word)["id"] for word in ("digoxin", "warfarin"))
    ilo = course.ilo("ILO-1")["id"]
    school.decide(digoxin, "approve", 422, choice=document)
    school.settle(digoxin, "approve", choice=ilo)
    school.settle(warfarin, "approve")
    assert course.task("objective_mapping", "warfarin")
    verification = course.task("mapping_verification", "digoxin")["id"]
    school.decide(verification, "approve", 403)
    school.settle(verification, "approve", by=school.director)
    assert "has since been verified" in school.settle(digoxin, "undo")["problem"]

    plan = school.teacher.get(f"{course.path}/lectures/{document}")
    assert [len(objective["fulfills"]) for objective in plan["objectives"]] == [1, 0]
    (progress,) = school.teacher.get(f"{course.path}/lectures")
    assert (progress["proposed"], progress["to_verify"], progress["verified"]) == (0, 0, 1)


def test_the_first_suggestion_does_not_depend_on_when_the_other_objectives_came(school, course):
    def add(kind, **fields):
        return school.admin.post(f"{course.path}/{kind}", fields)

    def first_ilos():
        listed = course.ready().listed("objectives")
        return {slo["text"]: slo["suggestions"][0]["target"] for slo in listed}

    heart = add("ilos", code="ILO-1", text="Explain how drugs act on the heart.")
    add("ilos", code="ILO-2", text="Explain how drugs act on the kidney.")
    shared = "Describe how drugs act on the heart and the kidney."
    add("objectives", text=shared)
    alone = first_ilos()[shared]
    organ = "heart" if alone == heart["id"] else "kidney"
    for topic in ("blood supply", "anatomy", "development", "nerves", "histology", "ageing"):
        add("objectives", text=f"Describe the {topic} of the {organ}.")
    together = first_ilos()
    assert together[shared] != alone

    for text in ("Explain how drugs act on the liver.", heart["text"]):
        school.admin.put(f"{course.path}/ilos/{heart['id']}", {"code": "ILO-1", "text": text})
        ranked_anew = first_ilos()
    assert ranked_anew == together
