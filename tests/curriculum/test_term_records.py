from journey_contracts.concepts import ConceptTeachingChanged
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet


def test_no_record_is_taken_until_the_copies_are_whole_as_after_an_upgrade(school):
    installation = school.installation
    offerings = f"/v1/courses/{school.course}/offerings"
    (ending,) = school.admin.get(offerings)
    next_term = {"term": school.admin.post("/v1/terms", {"name": "Next"})["id"]}
    school.upload()
    school.confirm("Digoxin")
    wait_until_quiet(installation)
    forget = "DELETE FROM curriculum.read_models WHERE institution = $1 AND event_type = $2"
    installation.sql(forget, school.id, ConceptTeachingChanged.event_type)
    school.admin.post(offerings, next_term, 503)

    assert installation.journey("republish", "extract", "--institution", school.id).returncode == 0
    until(lambda: school.admin.raw("POST", offerings, json=next_term).status_code == 201)
    record = school.admin.get(f"{offerings}/{ending['id']}/record")
    assert [concept["name"] for concept in record["concepts"]] == ["Digoxin"]
