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
