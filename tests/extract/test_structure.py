from uuid import UUID

from journey_contracts.common_events import Subject
from journey_extract.reading.jobs import FinishDocument
from tests.harness.waiting import until

KIDNEY = """\
# Sample lecture: the kidney

## Renin

Renin is an enzyme that the kidney secretes when its blood pressure falls.

## Angiotensin II

Angiotensin II is a hormone that is made once renin has cleaved its precursor.

## Aldosterone

Aldosterone is a hormone that the adrenal cortex secretes in response to angiotensin II.

## Enalapril

Enalapril is a drug that inhibits angiotensin-converting enzyme.
Enalapril is contraindicated in pregnancy. Enalapril causes cough.
"""


def test_a_lecture_gets_groups_prerequisites_and_stated_edges_and_no_cycle_is_let_in(school):
    school.upload(KIDNEY)
    listed = school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"]
    ids = {concept["name"].lower(): concept["id"] for concept in listed}
    renin, angiotensin, aldosterone = (ids[n] for n in ("renin", "angiotensin ii", "aldosterone"))

    until(lambda: {"angiotensin ii", "aldosterone"} <= school.edges("PREREQUISITE_OF").keys())
    structure = school.teacher.get(f"/v1/concepts/{aldosterone}/structure")
    assert angiotensin in [each["id"] for each in structure["prerequisites"]]
    assert structure["groups"]
    until(lambda: "renin" in school.edges("HAS_SUBCONCEPT"))
    assert "cough" in school.edges("CAUSES")
    assert "enalapril" in school.edges("CONTRAINDICATES")
    assert school.edges("TARGETS")

    def require(concept, prerequisite, status):
        path = f"/v1/concepts/{concept}/prerequisites/{prerequisite}"
        return school.teacher.call("PUT", path, status)

    require(angiotensin, renin, 204)
    require(aldosterone, angiotensin, 204)
    assert "cycle" in str(require(renin, aldosterone, 409))

    group = school.teacher.get(f"/v1/courses/{school.course}/concept-groups")["items"][0]
    path = f"/v1/courses/{school.course}/concept-groups/{group['id']}/domain"
    school.teacher.call("PUT", path, 204, json={"name": "Sample domain"})
    until(lambda: group["name"].lower() in school.edges("HAS_CONCEPT"))


def lecture(first, second):
    return (
        f"# {first}\n\n{first} is a hormone that raises the blood pressure.\n\n"
        f"# {second}\n\n{second} is a hormone that is secreted in response to {first.lower()}.\n"
    )


def prerequisites(school):
    query = """
        SELECT one.name AS start, other.name AS concept FROM extract.prerequisites AS tie
        JOIN extract.concepts AS one ON one.id = start
        JOIN extract.concepts AS other ON other.id = concept WHERE tie.institution = $1
    """
    return {(it["start"], it["concept"]) for it in school.installation.sql(query, school.id)}


def test_a_cycle_through_three_courses_is_cut_until_one_of_them_withdraws(school):
    ring = ("Aldosterone", "Cortisol"), ("Cortisol", "Glucagon"), ("Glucagon", "Aldosterone")
    documents = {
        pair: school.upload(lecture(*pair), course=school.add_course(f"RING-{number}"))
        for number, pair in enumerate(ring)
    }
    kept = prerequisites(school)
    assert len(kept) == 2
    assert kept < set(ring)

    withdrawn = min(kept)
    school.admin.call("DELETE", f"/v1/documents/{documents[withdrawn]['id']}")
    until(lambda: prerequisites(school) == set(ring) - {withdrawn})


def test_documents_that_finish_together_all_get_their_structure(school):
    pairs = {("Aldosterone", "Cortisol"), ("Glucagon", "Insulin"), ("Oxytocin", "Prolactin")}
    sent = [school.send_file(lecture(*pair), f"{pair[0]}.md") for pair in pairs]
    assert {school.processed(each["id"])["status"] for each in sent} == {"ready"}
    assert prerequisites(school) == pairs


def test_structure_does_not_wait_for_a_document_that_never_finishes(school):
    stuck = school.upload(lecture("Glucagon", "Insulin"))["id"]
    job = """
        INSERT INTO extract.jobs (institution, name, payload, actor, traceparent, due_at)
        VALUES ($1, 'FinishDocument', $2, 'service:extract', '', now() + interval '1 day')
    """
    payload = FinishDocument(document=Subject.document(UUID(stuck), 1))
    school.installation.sql(job, school.id, payload.model_dump_json())
    school.upload(lecture("Oxytocin", "Prolactin"), "second.md")
    until(lambda: ("Oxytocin", "Prolactin") in prerequisites(school))


def test_a_domain_is_proposed_only_where_most_of_a_group_is_in_it(school):
    school.upload(KIDNEY)
    path = f"/v1/courses/{school.course}/concept-groups"
    group = school.teacher.get(path)["items"][0]["id"]

    def proposed(agreement, size):
        update = """
            UPDATE extract.groups SET proposed_domain = 'Renal', agreement = $2, size = $3
            WHERE id = $1
        """
        school.installation.sql(update, UUID(group), agreement, size)
        return school.teacher.get(path)["items"][0]["proposed_domain"]

    assert [proposed(0.14, 50), proposed(1.0, 2), proposed(0.6, 5)] == [None, None, "Renal"]
