"""A school from its spreadsheets to a chain from a chunk to an LCME element, role by role."""

from tests.harness.course_map import SYLLABUS, CourseMap
from tests.harness.school import DRUGS, PASSWORD, Client
from tests.harness.waiting import until
from tests.harness.workbooks import workbook
from tests.system.checks import assert_consistent

CHAIN = """
    MATCH (:ContentChunk)-[taught:TEACHES_VERIFIED]->(:SubConcept {id: $concept})
          <-[:ADDRESSED_BY]-(:SLO)-[fulfills:FULFILLS]->(:ILO)
          -[addresses:ADDRESSES_LCME]->(element:LCME_Element)<-[:HAS_ELEMENT]-(:LCME_Standard)
    RETURN DISTINCT taught.verified_by AS taught, fulfills.mapped_by AS mapped,
           fulfills.verified_by AS verified, addresses.verified_by AS accepted
"""


def set_up(school):
    """One workbook, with a sheet for each kind."""
    at = f"@{school.domain}"
    book = workbook(
        Courses=[
            ["Courses of the sample school"],
            ["Course code", "Course name", "Year", "Block", "Term"],
            ["PHARM-2", "Pharmacology", "M2", "Heart", "Spring 2027"],
        ],
        ILOs=[
            ["Course", "Code", "Outcome"],
            ["PHARM-2", 1, "Explain how drugs strengthen the failing heart."],
            [None, 2, "Describe the prevention of blood clots with anticoagulants."],
        ],
        Roster=[
            ["Name", "Email", "Role", "Courses", "Advisor"],
            ["Sample lecturer", f"lecturer{at}", "Faculty", "PHARM-2"],
            ["Sample head", f"head{at}", "Course director", "PHARM-2"],
            ["Sample advisor", f"advisor{at}", "Advisor"],
            ["Sample student", f"student{at}", "Student", "PHARM-2", f"advisor{at}"],
        ],
    )
    for kind in ("courses", "ilos", "roster"):
        school.take(kind, book)
    courses = school.admin.get("/v1/courses")["items"]
    (school.course,) = [each["id"] for each in courses if each["code"] == "PHARM-2"]


def joined(school, name):
    (person,) = school.admin.get("/v1/people", q=f"Sample {name}")["items"]
    code = school.admin.post(f"/v1/people/{person['id']}/invitation", None)["code"]
    chosen = {"code": code, "password": PASSWORD}
    session = Client(school.installation).post("/v1/passwords", chosen)
    client = Client(school.installation, session["access_token"])
    client.id = person["id"]
    return client


def test_a_school_goes_from_spreadsheets_to_a_complete_chain(system, school):
    set_up(school)
    teacher, director, advisor, student = (
        joined(school, name) for name in ("lecturer", "head", "advisor", "student")
    )
    school.teacher, course = teacher, CourseMap(school)

    school.upload(SYLLABUS, "syllabus.md")
    school.settle(course.task("class_session", "Heart failure")["id"], "approve")
    school.settle(course.task("objective", "digoxin")["id"], "approve")
    lecture = school.upload()["id"]
    tasks = [school.task(drug, document=lecture) for drug in DRUGS]
    for task in tasks:
        school.settle(task["id"], "approve")
    item = school.draft()
    school.settle(item["task"], "approve")

    def chain(kind="item", subject=item["id"]):
        return teacher.get(f"/v1/chains/{kind}/{subject}")

    until(lambda: "verified" in chain()["gap"] and "mapping" in chain()["gap"])
    school.settle(course.task("objective_mapping", "digoxin")["id"], "approve")
    assert not chain()["complete"]
    school.settle(course.task("mapping_verification", "1: ")["id"], "approve", by=director)
    assert "LCME" in chain()["gap"]
    element = course.task("framework_mapping", "1: LCME")["id"]
    school.decide(element, "approve", 403, by=director)
    school.settle(element, "approve", by=school.admin)

    subjects = {
        "item": item["id"],
        "chunk": item["sources"][0]["chunk"],
        "concept": item["concept"],
        "objective": course.slo("digoxin")["id"],
        "ilo": course.ilo("1")["id"],
    }
    for kind, subject in subjects.items():
        traced = chain(kind, subject)
        approvers = {it["type"]: it["approved"]["name"] for it in traced["links"] if it["approved"]}
        assert traced["complete"], kind
        assert approvers.items() >= {
            ("TEACHES_VERIFIED", "Sample lecturer"),
            ("FULFILLS", "Sample head"),
            ("ADDRESSES_LCME", "Sample admin"),
        }
    admin = school.admin.get("/v1/me")["id"]
    assert system.cypher(CHAIN, concept=item["concept"]) == [
        {"taught": teacher.id, "mapped": teacher.id, "verified": director.id, "accepted": admin}
    ]
    assert school.edges("FROM_SESSION").keys() == {"heart failure drugs"}

    assert len(student.get(f"{course.path}/ilos")["ilos"]) == 2
    assert {it["id"] for it in advisor.get("/v1/people")["items"]} == {advisor.id, student.id}
    assert [it["id"] for it in student.get("/v1/people")["items"]] == [student.id]
    assert_consistent(system)
    (entry,) = school.admin.get("/v1/audit", action="mapping_verification")["items"]
    assert entry["actor_name"] == "Sample head"
